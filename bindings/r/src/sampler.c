/* Samplers. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "shim.h"

static const double BYTES_AN_ITEM = 64;

static kdpp_sampler *sampler_of(SEXP pointer) { return handle_of(pointer, SAMPLER)->as.sampler; }

SEXP r_sampler_new(SEXP kernel, SEXP k, SEXP seed, SEXP options, SEXP state) {
  SEXP pointer = PROTECT(handle_new(SAMPLER, state));
  handle *self = handle_of(pointer, SAMPLER);
  self->kernel = handle_of(kernel, KERNEL);
  self->kernel->shares++;
  const kdpp_kernel *shared = self->kernel->as.kernel;
  const kdpp_options *given = options_of(options);
  kdpp_sampler **out = &self->as.sampler;
  /* With no seed, the randomness comes from seeking before each draw. */
  uint64_t start = Rf_isNull(seed) ? 0 : uint64_from(seed);
  check(Rf_isNull(k) ? kdpp_sampler_new_any_size(shared, start, given, out)
                     : kdpp_sampler_new(shared, size_from(k), start, given, out));
  handle_weigh(pointer, BYTES_AN_ITEM * kdpp_kernel_size(shared));
  UNPROTECT(1);
  return pointer;
}

SEXP r_sampler_facts(SEXP pointer) {
  const kdpp_sampler *sampler = sampler_of(pointer);
  SEXP facts = PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"method", "error_bound", ""}));
  SET_VECTOR_ELT(facts, 0, Rf_mkString(kdpp_sampler_method(sampler)));
  SET_VECTOR_ELT(facts, 1, Rf_ScalarReal(kdpp_sampler_error_bound(sampler)));
  UNPROTECT(1);
  return facts;
}

/* As digits, which lose nothing past 2^53. */
SEXP r_sampler_position(SEXP sampler) {
  char digits[24];
  snprintf(digits, sizeof digits, "%" PRIu64, kdpp_sampler_position(sampler_of(sampler)) + 1);
  return Rf_mkString(digits);
}

/* NULL seeks to a draw that R's generator picks. */
SEXP r_sampler_seek(SEXP sampler, SEXP draw) {
  uint64_t position = Rf_isNull(draw) ? random_uint63() : uint64_from(draw) - 1;
  check(kdpp_sampler_seek(sampler_of(sampler), position));
  return R_NilValue;
}

SEXP r_sampler_draw(SEXP pointer, SEXP k) {
  handle *self = handle_of(pointer, SAMPLER);
  size_t count, capacity = Rf_isNull(k) ? kdpp_kernel_size(kernel_of(pointer)) : size_from(k);
  if (!self->room && !(self->room = malloc((capacity + 1) * sizeof(size_t)))) {
    fail(KDPP_TOO_LARGE, "there is no memory for a draw of %zu items", capacity);
  }
  check(kdpp_sampler_draw(self->as.sampler, self->room, capacity, &count));
  return items_to(self->room, count);
}

SEXP r_sampler_draw_many(SEXP sampler, SEXP k, SEXP draws) {
  enum { BAND = 64 };
  size_t rows = size_from(draws), columns = size_from(k);
  SEXP matrix = PROTECT(new_matrix(INTSXP, (int)rows, (int)columns));
  size_t *items = new_items(rows * columns);
  check(kdpp_sampler_draw_many(sampler_of(sampler), rows, items, rows * columns));
  int *out = INTEGER(matrix);
  for (size_t top = 0; top < rows; top += BAND) {
    size_t bottom = top + BAND < rows ? top + BAND : rows;
    for (size_t column = 0; column < columns; column++) {
      for (size_t row = top; row < bottom; row++) {
        out[column * rows + row] = (int)items[row * columns + column] + 1;
      }
    }
  }
  UNPROTECT(1);
  return matrix;
}

SEXP r_sampler_log_probability(SEXP sampler, SEXP items) {
  double value;
  check(kdpp_sampler_log_probability(sampler_of(sampler), items_from(items), XLENGTH(items),
                                     &value));
  return Rf_ScalarReal(value);
}

SEXP r_sampler_inclusion(SEXP sampler) {
  SEXP shares = PROTECT(new_vector(REALSXP, kdpp_kernel_size(kernel_of(sampler))));
  check(kdpp_sampler_inclusion(sampler_of(sampler), REAL(shares), XLENGTH(shares)));
  UNPROTECT(1);
  return shares;
}
