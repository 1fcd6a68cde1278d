/* A simulation that picks its next runs through a callback.
 *
 * It looks for the settings of a damped spring that settle soonest, among many candidates. Each
 * batch is diverse, keeps away from the runs already made, and favours the neighbourhood of the
 * best run so far.
 *
 *   simulation [CANDIDATES]
 */
#include "example.h"

#include <math.h>
#include <string.h>

enum { SETTINGS = 3, BATCH = 8, BATCHES = 5, RUNS = BATCH * BATCHES };

typedef double candidate[SETTINGS]; /* mass, damping and stiffness, each in [0, 1] */

/* The expensive part: the mean squared displacement of a spring that is let go at 1. */
static double simulate(const double *setting) {
  double mass = 0.5 + setting[0], damping = 6 * setting[1], stiffness = 0.5 + 4 * setting[2];
  double x = 1, speed = 0, total = 0;
  for (int step = 0; step < 1000; step++) {
    speed -= 0.01 * (stiffness * x + damping * speed) / mass;
    x += 0.01 * speed;
    total += x * x;
  }
  return total / 1000;
}

static double similarity(size_t i, size_t j, void *user) {
  candidate *candidates = user;
  double squared = 0;
  for (int c = 0; c < SETTINGS; c++) squared += pow(candidates[i][c] - candidates[j][c], 2);
  return exp(-8 * squared);
}

static int among(size_t item, const size_t *items, size_t count) {
  while (count--)
    if (items[count] == item) return 1;
  return 0;
}

int main(int argc, char **argv) {
  size_t n = argc > 1 ? strtoul(argv[1], NULL, 10) : 1000000;
  candidate *candidates = allocate(n, sizeof *candidates);
  double *quality = allocate(n, sizeof *quality);
  for (size_t i = 0; i < n; i++)
    for (int c = 0; c < SETTINGS; c++) candidates[i][c] = rand() / (double)RAND_MAX;

  kdpp_kernel *kernel;
  check(kdpp_kernel_callback(n, similarity, candidates, NULL, NULL, &kernel));
  kdpp_options *options = kdpp_options_new();
  size_t done[RUNS], drawn[RUNS], runs = 0, best = 0;
  double least = INFINITY;

  for (int batch = 0; batch < BATCHES; batch++) {
    /* k counts the included items, and the draw contains them. */
    size_t k = runs + BATCH;
    kdpp_sampler *sampler;
    check(kdpp_sampler_new(kernel, k, (uint64_t)batch, options, &sampler));
    check(kdpp_sampler_draw(sampler, drawn, RUNS, NULL));
    for (size_t at = 0; at < k; at++) {
      if (among(drawn[at], done, runs)) continue;
      double result = simulate(candidates[drawn[at]]);
      if (result < least) least = result, best = drawn[at];
    }
    memcpy(done, drawn, k * sizeof *drawn);
    runs = k;
    printf("%2zu runs: best %.5f (by %s, error at most %.0e)\n", runs, least,
           kdpp_sampler_method(sampler), kdpp_sampler_error_bound(sampler));
    kdpp_sampler_free(sampler);

    for (size_t i = 0; i < n; i++) quality[i] = similarity(i, best, candidates);
    check(kdpp_options_set_reals(options, "quality", quality, n));
    check(kdpp_options_set_items(options, "include", done, runs));
  }

  kdpp_options_free(options);
  kdpp_kernel_free(kernel);
  free(quality);
  free(candidates);
  return 0;
}
