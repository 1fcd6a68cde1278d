/* A Gaussian kernel on points, as a C program would give it. */
#include <math.h>
#include <stddef.h>

enum { COLUMNS = 5 };

int gaussian(size_t count, const size_t *i, const size_t *j, double *out, void *user) {
  const double *points = user;
  for (size_t t = 0; t < count; t++) {
    double squared = 0;
    for (size_t column = 0; column < COLUMNS; column++) {
      double gap = points[COLUMNS * i[t] + column] - points[COLUMNS * j[t] + column];
      squared += gap * gap;
    }
    out[t] = exp(-2 * squared);
  }
  return 0;
}
