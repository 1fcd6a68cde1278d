/* Room for results, and for converted arguments. */
#define _DEFAULT_SOURCE
#include <sys/mman.h>

#include "shim.h"

/* Page faults take several times as long as filling a fresh, large array does. */
static void *prefer_huge_pages(void *values, size_t bytes) {
#ifdef MADV_HUGEPAGE
  const uintptr_t page = 2 << 20, address = (uintptr_t)values;
  const uintptr_t start = (address + page - 1) / page * page, end = (address + bytes) / page * page;
  if (start < end) madvise((void *)start, end - start, MADV_HUGEPAGE);
#else
  (void)bytes;
#endif
  return values;
}

void *values_of(SEXP numbers) { return Rf_isReal(numbers) ? (void *)REAL(numbers) : INTEGER(numbers); }

static SEXP for_filling(SEXP vector) {
  if (Rf_isString(vector)) return vector;
  size_t width = Rf_isReal(vector) ? sizeof(double) : sizeof(int);
  prefer_huge_pages(values_of(vector), XLENGTH(vector) * width);
  return vector;
}

size_t *new_items(size_t count) {
  return prefer_huge_pages(R_alloc(count + 1, sizeof(size_t)), count * sizeof(size_t));
}

SEXP new_vector(SEXPTYPE type, size_t length) { return for_filling(Rf_allocVector(type, length)); }

SEXP new_matrix(SEXPTYPE type, int rows, int columns) {
  return for_filling(Rf_allocMatrix(type, rows, columns));
}

SEXP new_element(SEXP list, int place, SEXPTYPE type, size_t length) {
  return SET_VECTOR_ELT(list, place, new_vector(type, length));
}
