/* The eigenvalues of a random Hermitian matrix, without the matrix.
 *
 * On a fine grid with a Gaussian weight, an orthogonal polynomial ensemble is the Gaussian unitary
 * ensemble. The eigenvalues of an N × N matrix fill a semicircle of radius 2√N, and their squares
 * add up to N² on average.
 */
#include "example.h"

#include <math.h>

enum { N = 25, GRID = 2600, DRAWS = 400, BINS = 13 };

int main(void) {
  static double x[GRID], weight[GRID];
  static size_t items[DRAWS * N];
  for (int i = 0; i < GRID; i++) {
    x[i] = (i + 0.5) / 100 - 13;
    weight[i] = exp(-x[i] * x[i] / 2);
  }
  kdpp_kernel *kernel;
  kdpp_sampler *sampler;
  kdpp_options *options = kdpp_options_new();
  check(kdpp_options_set_int(options, "draws", DRAWS));
  check(kdpp_kernel_orthogonal_polynomial(GRID, x, weight, N, NULL, &kernel));
  check(kdpp_sampler_new(kernel, N, 1, options, &sampler));
  check(kdpp_sampler_draw_many(sampler, DRAWS, items, DRAWS * N));

  int counts[BINS] = {0};
  double squares = 0;
  for (int i = 0; i < DRAWS * N; i++) {
    counts[items[i] * BINS / GRID]++;
    squares += x[items[i]] * x[items[i]];
  }
  for (int bin = 0; bin < BINS; bin++) {
    printf("%4d ", 2 * bin - 12);
    for (int mark = 0; mark < counts[bin] / 25; mark++) putchar('#');
    putchar('\n');
  }
  printf("sum of squares over N^2: %.1f\n", squares / DRAWS / (N * N));

  kdpp_sampler_free(sampler);
  kdpp_kernel_free(kernel);
  kdpp_options_free(options);
  return 0;
}
