/* The design calls, as C uses them. */
#include <math.h>

#include "check.h"

enum { K = 12, D = 3, CELLS = K * D };

static void check_latin(const size_t *levels) {
  for (size_t column = 0; column < D; column++) {
    int seen[K] = {0};
    for (size_t row = 0; row < K; row++) {
      CHECK(levels[row * D + column] < K && !seen[levels[row * D + column]]++);
    }
  }
}

static int cancel(const char *stage, uint64_t done, uint64_t total, void *calls) {
  (void)done, (void)total;
  CHECK(*stage);
  return ++*(int *)calls;
}

static void draws(const kdpp_kernel *kernel) {
  size_t levels[CELLS], again[CELLS];
  double points[CELLS], log_det;
  kdpp_sampler *sampler;
  OK(kdpp_sampler_new(kernel, K, 7, NULL, &sampler));
  CHECK(!strcmp(kdpp_sampler_method(sampler), "rejection") && kdpp_sampler_error_bound(sampler) == 0);
  FAILS(kdpp_sampler_draw_design(sampler, levels, points, CELLS - 1), KDPP_INVALID_ARGUMENT, "36");
  FAILS(kdpp_sampler_draw(sampler, levels, CELLS, NULL), KDPP_UNSUPPORTED, "draw_design");
  CHECK(kdpp_sampler_position(sampler) == 0);
  OK(kdpp_sampler_draw_design(sampler, NULL, NULL, 0));
  OK(kdpp_sampler_draw_design(sampler, levels, NULL, CELLS));
  OK(kdpp_sampler_seek(sampler, 1));
  OK(kdpp_sampler_draw_design(sampler, again, points, CELLS));
  check_latin(levels);
  CHECK(!memcmp(levels, again, sizeof levels));
  for (size_t cell = 0; cell < CELLS; cell++) CHECK((size_t)(points[cell] * K) == levels[cell]);
  OK(kdpp_kernel_design_log_det(kernel, K, levels, &log_det));
  CHECK(log_det < 0 && log_det > -2);
  kdpp_sampler_free(sampler);
  FAILS(kdpp_sampler_new(kernel, SIZE_MAX / 2, 1, NULL, &sampler), KDPP_TOO_LARGE, "addressed");
}

static void best(const kdpp_kernel *kernel) {
  size_t levels[CELLS];
  double points[CELLS], distance;
  OK(kdpp_kernel_best_design(kernel, K, 1, NULL, levels, points, CELLS));
  check_latin(levels);
  OK(kdpp_kernel_design_score(kernel, K, points, NULL, &distance));
  CHECK(distance * K > sqrt(29.5));
  FAILS(kdpp_kernel_best_design(kernel, K, 1, NULL, levels, NULL, 1), KDPP_INVALID_ARGUMENT, "levels");
  FAILS(kdpp_kernel_best_design(kernel, SIZE_MAX, 1, NULL, NULL, NULL, 0), KDPP_TOO_LARGE, "addressed");
  FAILS(kdpp_kernel_design_log_det(kernel, K, NULL, &distance), KDPP_INVALID_ARGUMENT, "NULL");
  FAILS(kdpp_kernel_design_score(NULL, K, points, NULL, &distance), KDPP_INVALID_ARGUMENT, "NULL");
  FAILS(kdpp_kernel_best(kernel, 2, NULL, levels, CELLS), KDPP_UNSUPPORTED, "best_design");

  int calls = 0;
  kdpp_options *endless = kdpp_options_new();
  OK(kdpp_options_set_real(endless, "effort", 1e9));
  OK(kdpp_options_set_progress(endless, cancel, &calls));
  memset(levels, 0, sizeof levels);
  CHECK(kdpp_kernel_best_design(kernel, K, 1, endless, levels, NULL, CELLS) == KDPP_CANCELLED);
  CHECK(calls == 1);
  check_latin(levels);
  kdpp_options_free(endless);
}

int main(void) {
  kdpp_kernel *kernel;
  FAILS(kdpp_kernel_lhs(0, NULL, &kernel), KDPP_INVALID_ARGUMENT, "dimensions");
  CHECK(!kernel);
  OK(kdpp_kernel_lhs(D, NULL, &kernel));
  double dimensions;
  OK(kdpp_kernel_info(kernel, "dimensions", &dimensions, 1, NULL));
  CHECK(dimensions == D);
  draws(kernel);
  best(kernel);
  kdpp_kernel_free(kernel);

  size_t level = 0;
  const double one = 1;
  OK(kdpp_kernel_dense(1, &one, NULL, &kernel));
  FAILS(kdpp_kernel_best_design(kernel, 1, 1, NULL, &level, NULL, 1), KDPP_UNSUPPORTED, "use draw, best");
  kdpp_kernel_free(kernel);
  return 0;
}
