/* Between R's vectors and C's arrays. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "shim.h"

size_t size_from(SEXP number) { return (size_t)Rf_asReal(number); }

uint64_t uint64_from(SEXP number_or_digits) {
  if (!Rf_isString(number_or_digits)) return (uint64_t)Rf_asReal(number_or_digits);
  const char *digits = text_from(number_or_digits);
  errno = 0;
  uint64_t value = strtoull(digits, NULL, 10);
  if (errno) fail(KDPP_INVALID_ARGUMENT, "%.40s does not fit in 64 bits", digits);
  return value;
}

uint64_t random_uint63(void) {
  GetRNGstate();
  uint64_t value = 0;
  for (int part = 0; part < 3; part++) value = value << 21 | (uint64_t)(unif_rand() * (1 << 21));
  PutRNGstate();
  return value;
}

size_t *items_from(SEXP integers) {
  size_t count = XLENGTH(integers), *items = new_items(count);
  const int *from_one = INTEGER_RO(integers);
  for (size_t i = 0; i < count; i++) items[i] = (size_t)from_one[i] - 1;
  return items;
}

SEXP items_to(const size_t *items, size_t count) {
  SEXP integers = new_vector(INTSXP, count);
  int *from_one = INTEGER(integers);
  for (size_t i = 0; i < count; i++) {
    from_one[i] = items[i] == SIZE_MAX ? NA_INTEGER : (int)items[i] + 1;
  }
  return integers;
}

const double *reals_or_null(SEXP reals) { return Rf_isNull(reals) ? NULL : REAL_RO(reals); }

const char *text_from(SEXP string) { return Rf_translateCharUTF8(STRING_ELT(string, 0)); }

const char *path_from(SEXP string) { return Rf_translateChar(STRING_ELT(string, 0)); }

/* Written here, they take a tenth of the time that R's own strings would. */
static const char *const *numerals(SEXP integers) {
  enum { WIDTH = 12 };
  size_t count = XLENGTH(integers);
  const int *values = INTEGER_RO(integers);
  const char **texts = (const char **)R_alloc(count + 1, sizeof *texts);
  char *room = R_alloc(count + 1, WIDTH);
  for (size_t i = 0; i < count; i++) {
    char *start = room + WIDTH * (i + 1);
    long long rest = llabs(values[i]);
    *--start = '\0';
    do *--start = (char)('0' + rest % 10);
    while (rest /= 10);
    if (values[i] < 0) *--start = '-';
    texts[i] = values[i] == NA_INTEGER ? NULL : start;
  }
  return texts;
}

const char *const *texts_or_null(SEXP strings) {
  if (Rf_isNull(strings)) return NULL;
  if (TYPEOF(strings) == INTSXP) return numerals(strings);
  size_t count = XLENGTH(strings);
  const SEXP *elements = STRING_PTR_RO(strings);
  const char **texts = (const char **)R_alloc(count + 1, sizeof *texts);
  for (size_t i = 0; i < count; i++) {
    texts[i] = elements[i] == NA_STRING ? NULL : Rf_translateCharUTF8(elements[i]);
  }
  return texts;
}

SEXP text_to(const char *text) { return text ? Rf_mkCharCE(text, CE_UTF8) : NA_STRING; }

/* The columns of a numeric matrix. R's own subsetting takes four times as long. */
SEXP r_matrix_columns(SEXP matrix) {
  const size_t rows = Rf_nrows(matrix), width = Rf_isReal(matrix) ? sizeof(double) : sizeof(int);
  SEXP columns = PROTECT(Rf_allocVector(VECSXP, Rf_ncols(matrix)));
  for (int place = 0; place < Rf_length(columns); place++) {
    SEXP column = new_element(columns, place, TYPEOF(matrix), rows);
    const char *values = DATAPTR_RO(matrix);
    if (rows) memcpy(values_of(column), values + place * rows * width, rows * width);
  }
  UNPROTECT(1);
  return columns;
}
