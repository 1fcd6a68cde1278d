/* The parts of the table that Python would slow down. */
#include <math.h>

#include "kdpp.h"

/* The Gaussian kernel of bandwidth 0.5 on points of 5 coordinates, as a user would write it. */
double gaussian(size_t i, size_t j, void *user) {
  const double *a = (const double *)user + 5 * i, *b = (const double *)user + 5 * j;
  double squared = 0;
  for (int c = 0; c < 5; c++) squared += (a[c] - b[c]) * (a[c] - b[c]);
  return exp(-2 * squared);
}

/* The whole life of a small problem. Non-zero if it fails. */
int small(size_t n, const double *matrix, size_t k) {
  kdpp_kernel *kernel = NULL;
  kdpp_sampler *sampler = NULL;
  size_t items[20];
  int failed = kdpp_kernel_dense(n, matrix, NULL, &kernel) ||
               kdpp_sampler_new(kernel, k, 1, NULL, &sampler) ||
               kdpp_sampler_draw(sampler, items, 20, NULL);
  kdpp_sampler_free(sampler);
  kdpp_kernel_free(kernel);
  return failed;
}
