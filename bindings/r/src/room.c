/* Room for results, and for converted arguments. */
#include "shim.h"

void *values_of(SEXP numbers) { return Rf_isReal(numbers) ? (void *)REAL(numbers) : INTEGER(numbers); }

static SEXP for_filling(SEXP vector) {
  if (Rf_isString(vector)) return vector;
  size_t width = Rf_isReal(vector) ? sizeof(double) : sizeof(int);
  kdpp_advise_filling(values_of(vector), XLENGTH(vector) * width);
  return vector;
}

size_t *new_items(size_t count) {
  size_t *items = (size_t *)R_alloc(count + 1, sizeof *items);
  kdpp_advise_filling(items, count * sizeof *items);
  return items;
}

SEXP new_vector(SEXPTYPE type, size_t length) { return for_filling(Rf_allocVector(type, length)); }

SEXP new_matrix(SEXPTYPE type, int rows, int columns) {
  return for_filling(Rf_allocMatrix(type, rows, columns));
}

SEXP new_element(SEXP list, int place, SEXPTYPE type, size_t length) {
  return SET_VECTOR_ELT(list, place, new_vector(type, length));
}
