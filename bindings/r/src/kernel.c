/* Making kernels, and asking about their items. */
#include <limits.h>
#include <string.h>

#include "shim.h"

static const double BYTES_AN_ITEM = 32;

kdpp_kernel **kernel_in(SEXP pointer) { return &handle_of(pointer, KERNEL)->as.kernel; }

SEXP kernel_made(SEXP pointer, kdpp_status status) {
  check(status);
  size_t size = kdpp_kernel_size(kernel_of(pointer));
  if (size > INT_MAX) fail(KDPP_TOO_LARGE, "R can number at most %d items, not %zu", INT_MAX, size);
  handle_weigh(pointer, BYTES_AN_ITEM * size);
  UNPROTECT(1);
  return pointer;
}

SEXP r_kernel_new(SEXP name, SEXP options, SEXP state) {
  SEXP kernel = PROTECT(handle_new(KERNEL, state));
  return kernel_made(kernel,
                     kdpp_kernel_new(text_from(name), options_of(options), kernel_in(kernel)));
}

/* These constructors borrow R's own array, of which the registry would need a copy. */
SEXP r_kernel_array(SEXP name, SEXP matrix, SEXP options, SEXP state) {
  SEXP kernel = PROTECT(handle_new(KERNEL, state));
  size_t rows = Rf_nrows(matrix), columns = Rf_ncols(matrix);
  const double *values = REAL_RO(matrix);
  const char *type = text_from(name);
  MARK_NOT_MUTABLE(matrix);
  /* An ALTREP vector may move its values. */
  bool borrow = !ALTREP(matrix), points = !strcmp(type, "points");
  if (points || !borrow) handle_weigh(kernel, (double)sizeof *values * rows * columns);
  const kdpp_options *given = array_options_of(options, borrow);
  kdpp_kernel **out = kernel_in(kernel);
  if (points) return kernel_made(kernel, kdpp_kernel_points(rows, columns, values, given, out));
  return kernel_made(kernel, strcmp(type, "dense")
                                 ? kdpp_kernel_features(rows, columns, values, given, out)
                                 : kdpp_kernel_dense(rows, values, given, out));
}

typedef struct {
  SEXP function;
  size_t count;
  const size_t *i, *j;
  double *out;
} batch;

static SEXP evaluate(void *data) {
  const batch *pairs = data;
  /* The call is kernel(i, j), so that a traceback does not spell out the vectors. */
  SEXP kernel = Rf_install("kernel"), i = Rf_install("i"), j = Rf_install("j");
  SEXP frame = PROTECT(R_NewEnv(R_BaseEnv, FALSE, 0));
  Rf_defineVar(kernel, pairs->function, frame);
  Rf_defineVar(i, PROTECT(items_to(pairs->i, pairs->count)), frame);
  Rf_defineVar(j, PROTECT(items_to(pairs->j, pairs->count)), frame);
  SEXP values = PROTECT(Rf_eval(PROTECT(Rf_lang3(kernel, i, j)), frame));
  if (!Rf_isNumeric(values)) {
    fail(KDPP_CALLBACK, "the kernel's function must return numbers, not an object of type %s",
         Rf_isFactor(values) ? "factor" : Rf_type2char(TYPEOF(values)));
  }
  if ((size_t)XLENGTH(values) != pairs->count) {
    fail(KDPP_CALLBACK,
         "the kernel's function returned %zu value(s) for %zu pairs; it must be vectorised, as for "
         "outer(): see Vectorize()",
         (size_t)XLENGTH(values), pairs->count);
  }
  SEXP reals = PROTECT(Rf_coerceVector(values, REALSXP));
  memcpy(pairs->out, REAL_RO(reals), pairs->count * sizeof(double));
  UNPROTECT(6);
  return R_NilValue;
}

static int entries(size_t count, const size_t *i, const size_t *j, double *out, void *function) {
  batch pairs = {function, count, i, j, out};
  return guarded(evaluate, &pairs);
}

/* The state holds the function, and whatever shares the kernel holds the state. */
SEXP r_kernel_callback(SEXP size, SEXP function, SEXP options, SEXP state) {
  SEXP kernel = PROTECT(handle_new(KERNEL, state));
  return kernel_made(kernel, kdpp_kernel_batch_callback(size_from(size), entries, function, NULL,
                                                        options_of(options), kernel_in(kernel)));
}

SEXP r_kernel_size(SEXP kernel) {
  return Rf_ScalarInteger((int)kdpp_kernel_size(kernel_of(kernel)));
}

SEXP r_kernel_sources(SEXP pointer, SEXP items) {
  const kdpp_kernel *kernel = kernel_of(pointer);
  size_t count = XLENGTH(items), *source = items_from(items);
  for (size_t i = 0; i < count; i++) source[i] = kdpp_kernel_source(kernel, source[i]);
  return items_to(source, count);
}

/* NULL if none of these items has a label. */
SEXP r_kernel_labels(SEXP pointer, SEXP items) {
  const kdpp_kernel *kernel = kernel_of(pointer);
  R_xlen_t count = XLENGTH(items), first = 0;
  while (first < count && !kdpp_kernel_label(kernel, INTEGER_ELT(items, first) - 1)) first++;
  if (first == count) return R_NilValue;
  SEXP labels = PROTECT(Rf_allocVector(STRSXP, count));
  for (R_xlen_t i = first; i < count; i++) {
    const char *label = kdpp_kernel_label(kernel, INTEGER_ELT(items, i) - 1);
    if (label) SET_STRING_ELT(labels, i, text_to(label));
  }
  UNPROTECT(1);
  return labels;
}

/* Unless `strict`, a label that does not name one item gives NA. */
SEXP r_kernel_find(SEXP pointer, SEXP labels, SEXP strict) {
  const kdpp_kernel *kernel = kernel_of(pointer);
  const char *const *texts = texts_or_null(labels);
  SEXP items = PROTECT(Rf_allocVector(INTSXP, XLENGTH(labels)));
  for (R_xlen_t i = 0; i < XLENGTH(labels); i++) {
    size_t item;
    kdpp_status status = kdpp_kernel_find(kernel, texts[i], &item);
    if (Rf_asLogical(strict)) check(status);
    INTEGER(items)[i] = status == KDPP_OK ? (int)item + 1 : NA_INTEGER;
  }
  UNPROTECT(1);
  return items;
}

SEXP r_kernel_info(SEXP kernel, SEXP name) {
  double only;
  size_t count;
  kdpp_status status = kdpp_kernel_info(kernel_of(kernel), text_from(name), &only, 1, &count);
  if (count <= 1) {
    check(status);
    return count ? Rf_ScalarReal(only) : Rf_allocVector(REALSXP, 0);
  }
  SEXP values = PROTECT(Rf_allocVector(REALSXP, count));
  check(kdpp_kernel_info(kernel_of(kernel), text_from(name), REAL(values), count, NULL));
  UNPROTECT(1);
  return values;
}

SEXP r_kernel_submatrix(SEXP kernel, SEXP items) {
  int count = Rf_length(items);
  SEXP matrix = PROTECT(new_matrix(REALSXP, count, count));
  check(kdpp_kernel_submatrix_by_columns(kernel_of(kernel), items_from(items), count, REAL(matrix),
                                         XLENGTH(matrix)));
  UNPROTECT(1);
  return matrix;
}

SEXP r_kernel_log_det(SEXP kernel, SEXP items) {
  double log_det;
  check(kdpp_kernel_log_det(kernel_of(kernel), items_from(items), XLENGTH(items), &log_det));
  return Rf_ScalarReal(log_det);
}

SEXP r_kernel_best(SEXP kernel, SEXP k, SEXP options) {
  size_t count = size_from(k), *items = new_items(count);
  check(kdpp_kernel_best(kernel_of(kernel), count, options_of(options), items, count));
  return items_to(items, count);
}
