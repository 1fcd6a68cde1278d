/* Where walkers that never meet stand at one time.
 *
 * Six walkers start at heights 0 to 5. Each goes up in 15 of 30 steps, and no two ever share a
 * height. Their heights at any one time are an orthogonal polynomial ensemble.
 */
#include "example.h"

#include <math.h>

enum { WALKERS = 6, STEPS = 30, UPS = 15, TIME = 15, HEIGHTS = TIME + WALKERS };

static double log_factorial(int m) { return lgamma(m + 1.0); }

int main(void) {
  double height[HEIGHTS], weight[HEIGHTS], occupied[HEIGHTS];
  for (int x = 0; x < HEIGHTS; x++) {
    height[x] = x;
    weight[x] = exp(-log_factorial(x) - log_factorial(TIME + WALKERS - 1 - x) -
                    log_factorial(UPS + WALKERS - 1 - x) - log_factorial(STEPS - TIME - UPS + x));
  }
  kdpp_kernel *kernel;
  kdpp_sampler *sampler;
  check(kdpp_kernel_orthogonal_polynomial(HEIGHTS, height, weight, WALKERS, NULL, &kernel));
  check(kdpp_sampler_new(kernel, WALKERS, 1, NULL, &sampler));

  for (int draw = 0; draw < 5; draw++) {
    size_t walkers[WALKERS];
    char line[HEIGHTS + 1] = {0};
    check(kdpp_sampler_draw(sampler, walkers, WALKERS, NULL));
    for (int x = 0; x < HEIGHTS; x++) line[x] = '.';
    for (int i = 0; i < WALKERS; i++) line[walkers[i]] = 'o';
    puts(line);
  }

  double mean = 0;
  check(kdpp_sampler_inclusion(sampler, occupied, HEIGHTS));
  for (int x = 0; x < HEIGHTS; x++) mean += x * occupied[x] / WALKERS;
  printf("mean height %.3f\n", mean);

  kdpp_sampler_free(sampler);
  kdpp_kernel_free(kernel);
  return 0;
}
