/* The process of any size: its two forms, conditioning, moments, and learning. */
#include "shim.h"

SEXP r_is_marginal(SEXP kernel) {
  return Rf_ScalarLogical(kdpp_kernel_is_marginal(kernel_of(kernel)));
}

/* Finishes a kernel that may hold a whole matrix of its own. */
static SEXP derived(SEXP pointer, kdpp_status status) {
  double size = kdpp_kernel_size(*kernel_in(pointer));
  handle_weigh(pointer, sizeof(double) * size * (size < 16384 ? size : 1));
  return kernel_made(pointer, status);
}

SEXP r_convert_form(SEXP kernel, SEXP marginal, SEXP options, SEXP state) {
  SEXP made = PROTECT(handle_new(KERNEL, state));
  return derived(made,
                 (Rf_asLogical(marginal) ? kdpp_kernel_to_marginal : kdpp_kernel_to_likelihood)(
                     kernel_of(kernel), options_of(options), kernel_in(made)));
}

SEXP r_restrict_to(SEXP kernel, SEXP items, SEXP options, SEXP state) {
  SEXP made = PROTECT(handle_new(KERNEL, state));
  return derived(made, kdpp_kernel_restrict(kernel_of(kernel), items_from(items), XLENGTH(items),
                                            options_of(options), kernel_in(made)));
}

SEXP r_condition(SEXP kernel, SEXP options, SEXP state) {
  SEXP made = PROTECT(handle_new(KERNEL, state));
  return derived(made,
                 kdpp_kernel_condition(kernel_of(kernel), options_of(options), kernel_in(made)));
}

SEXP r_next_item(SEXP kernel, SEXP options) {
  size_t item, size = kdpp_kernel_size(kernel_of(kernel));
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"item", "probabilities", ""}));
  double *probabilities = REAL(new_element(result, 1, REALSXP, size));
  check(kdpp_kernel_next_item(kernel_of(kernel), options_of(options), &item, probabilities, size));
  SET_VECTOR_ELT(result, 0, items_to(&item, 1));
  UNPROTECT(1);
  return result;
}

SEXP r_log_inclusion(SEXP kernel, SEXP items, SEXP options) {
  double value;
  check(kdpp_kernel_log_inclusion(kernel_of(kernel), items_from(items), XLENGTH(items),
                                  options_of(options), &value));
  return Rf_ScalarReal(value);
}

SEXP r_covariance(SEXP kernel, SEXP items, SEXP options) {
  int count = Rf_length(items);
  SEXP matrix = PROTECT(new_matrix(REALSXP, count, count));
  check(kdpp_kernel_covariance(kernel_of(kernel), items_from(items), count, options_of(options),
                               REAL(matrix), XLENGTH(matrix)));
  UNPROTECT(1);
  return matrix;
}

SEXP r_size_moments(SEXP kernel, SEXP options) {
  SEXP moments = PROTECT(Rf_mkNamed(REALSXP, (const char *[]){"mean", "variance", ""}));
  check(kdpp_kernel_size_moments(kernel_of(kernel), options_of(options), REAL(moments),
                                 REAL(moments) + 1));
  UNPROTECT(1);
  return moments;
}

SEXP r_size_distribution(SEXP kernel, SEXP options) {
  SEXP law = PROTECT(Rf_allocVector(REALSXP, kdpp_kernel_size(kernel_of(kernel)) + 1));
  check(kdpp_kernel_size_distribution(kernel_of(kernel), options_of(options), REAL(law),
                                      XLENGTH(law)));
  UNPROTECT(1);
  return law;
}

SEXP r_fit(SEXP size, SEXP lengths, SEXP items, SEXP options, SEXP state) {
  SEXP made = PROTECT(handle_new(KERNEL, state));
  size_t sets = XLENGTH(lengths), *offsets = new_items(sets + 1);
  offsets[0] = 0;
  for (size_t set = 0; set < sets; set++) offsets[set + 1] = offsets[set] + INTEGER(lengths)[set];
  return kernel_made(made, kdpp_fit(size_from(size), sets, offsets, items_from(items),
                                    options_of(options), kernel_in(made)));
}

SEXP r_distance(SEXP first, SEXP second, SEXP options) {
  double value;
  check(kdpp_kernel_distance(kernel_of(first), kernel_of(second), options_of(options), &value));
  return Rf_ScalarReal(value);
}
