/* The diffusion and low_frequency kernels, from C. */
#include "check.h"

#include <math.h>
#include <stdint.h>

enum { RING = 600, RANK = 5 };

static double info(const kdpp_kernel *kernel, const char *name) {
  double value;
  size_t count;
  OK(kdpp_kernel_info(kernel, name, &value, 1, &count));
  return value;
}

/* Draws, and checks the draw's probability against its determinant. */
static double draw_log_total(const kdpp_kernel *kernel, double least_error, double most_error) {
  kdpp_sampler *sampler;
  size_t set[RANK];
  double log_det, log_probability;
  kdpp_options *many = kdpp_options_new();
  OK(kdpp_options_set_int(many, "draws", 1000));
  OK(kdpp_sampler_new(kernel, RANK, 1, many, &sampler));
  kdpp_options_free(many);
  CHECK(!strcmp(kdpp_sampler_method(sampler), "spectral"));
  CHECK(kdpp_sampler_error_bound(sampler) >= least_error);
  CHECK(kdpp_sampler_error_bound(sampler) <= most_error);
  OK(kdpp_sampler_draw(sampler, set, RANK, NULL));
  OK(kdpp_kernel_log_det(kernel, set, RANK, &log_det));
  OK(kdpp_sampler_log_probability(sampler, set, RANK, &log_probability));
  kdpp_sampler_free(sampler);
  return log_det - log_probability;
}

int main(void) {
  size_t from[RING], to[RING];
  for (size_t i = 0; i < RING; i++) from[i] = i, to[i] = (i + 1) % RING;
  kdpp_graph *graph;
  OK(kdpp_graph_from_edges(RING, RING, from, to, NULL, NULL, &graph));

  kdpp_kernel *low, *heat;
  FAILS(kdpp_kernel_low_frequency(graph, 0, NULL, &low), KDPP_INVALID_ARGUMENT, "rank");
  FAILS(kdpp_kernel_low_frequency(graph, SIZE_MAX, NULL, &low), KDPP_INVALID_ARGUMENT, "rank");
  FAILS(kdpp_kernel_diffusion(graph, -1, NULL, &heat), KDPP_INVALID_ARGUMENT, "time");
  FAILS(kdpp_kernel_diffusion(graph, NAN, NULL, &heat), KDPP_INVALID_ARGUMENT, "time");
  CHECK(kdpp_kernel_diffusion(NULL, 1, NULL, &heat) == KDPP_INVALID_ARGUMENT);
  CHECK(!low && !heat);

  const double time = 14e4, turn = 2 * acos(-1) / RING;
  OK(kdpp_kernel_low_frequency(graph, RANK - 1, NULL, &low));
  OK(kdpp_kernel_diffusion(graph, time, NULL, &heat));
  kdpp_graph_free(graph);
  CHECK(info(low, "rank") == RANK && info(heat, "time") == time);

  /* At so long a time, the five lowest modes have nearly all the weight. */
  double lowest = 2 * (1 - cos(turn)) + 2 * (1 - cos(2 * turn));
  CHECK(fabs(draw_log_total(low, 0, 0)) < 1e-9);
  CHECK(fabs(draw_log_total(heat, 1e-308, 1e-6) + time * lowest) < 1e-7);
  kdpp_kernel_free(low);
  kdpp_kernel_free(heat);
  return 0;
}
