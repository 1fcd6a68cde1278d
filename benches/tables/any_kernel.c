/* The Gaussian kernel of bandwidth 0.5 on points of 5 coordinates, as a user would write it. */
#include <math.h>
#include <stddef.h>

double gaussian(size_t i, size_t j, void *user);

double gaussian(size_t i, size_t j, void *user) {
  const double *a = (const double *)user + 5 * i, *b = (const double *)user + 5 * j;
  double squared = 0;
  for (int c = 0; c < 5; c++) squared += (a[c] - b[c]) * (a[c] - b[c]);
  return exp(-2 * squared);
}
