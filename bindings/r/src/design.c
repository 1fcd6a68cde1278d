/* Latin hypercubes. Their kernels have R's layout, so no table is transposed. */
#include "shim.h"

/* The matrix of points, with the levels as its attribute "cells". Also unprotects the points. */
static SEXP design_made(SEXP points, const size_t *levels, kdpp_status status) {
  check(status);
  SEXP cells = PROTECT(items_to(levels, XLENGTH(points)));
  Rf_setAttrib(cells, R_DimSymbol, Rf_getAttrib(points, R_DimSymbol));
  Rf_setAttrib(points, Rf_install("cells"), cells);
  UNPROTECT(2);
  return points;
}

SEXP r_design_draw(SEXP sampler, SEXP k, SEXP dimensions) {
  SEXP points = PROTECT(new_matrix(REALSXP, Rf_asInteger(k), Rf_asInteger(dimensions)));
  size_t area = XLENGTH(points), *levels = new_items(area);
  kdpp_sampler *source = handle_of(sampler, SAMPLER)->as.sampler;
  return design_made(points, levels, kdpp_sampler_draw_design(source, levels, REAL(points), area));
}

SEXP r_design_best(SEXP kernel, SEXP k, SEXP dimensions, SEXP seed, SEXP options) {
  SEXP points = PROTECT(new_matrix(REALSXP, Rf_asInteger(k), Rf_asInteger(dimensions)));
  size_t area = XLENGTH(points), *levels = new_items(area);
  uint64_t start = Rf_isNull(seed) ? random_uint63() : uint64_from(seed);
  return design_made(points, levels,
                     kdpp_kernel_best_design(kernel_of(kernel), size_from(k), start,
                                             options_of(options), levels, REAL(points), area));
}

SEXP r_design_log_det(SEXP kernel, SEXP levels) {
  double value;
  size_t k = Rf_nrows(levels);
  check(kdpp_kernel_design_log_det(kernel_of(kernel), k, items_from(levels), &value));
  return Rf_ScalarReal(value);
}

SEXP r_design_score(SEXP kernel, SEXP points, SEXP options) {
  double score;
  check(kdpp_kernel_design_score(kernel_of(kernel), Rf_nrows(points), REAL_RO(points),
                                 options_of(options), &score));
  return Rf_ScalarReal(score);
}
