/* Plans a computer experiment on the borehole model of water flow, and writes it as CSV.
 *
 *   experiment [RUNS [MORE]] > plan.csv
 *
 * The first RUNS points (40) are a space-filling design. MORE (20) are then added as a second
 * stage, as if the first had been run and had proved too coarse. */
#include "example.h"

enum { PARAMETERS = 8 };

static const char *const names[PARAMETERS] = {
    "well_radius_m",        "influence_radius_m", "upper_transmissivity", "upper_head_m",
    "lower_transmissivity", "lower_head_m",       "well_length_m",        "conductivity"};
static const double lower[PARAMETERS] = {0.05, 100, 63070, 990, 63.1, 700, 1120, 9855};
static const double upper[PARAMETERS] = {0.15, 50000, 115600, 1110, 116, 820, 1680, 12045};

static size_t count_argument(int argc, char **argv, int place, size_t otherwise) {
  if (place >= argc) return otherwise;
  char *end;
  unsigned long count = strtoul(argv[place], &end, 10);
  if (*end || end == argv[place] || count > 100000) {
    fprintf(stderr, "usage: %s [RUNS [MORE]], each from 0 to 100000\n", argv[0]);
    exit(2);
  }
  return count;
}

int main(int argc, char **argv) {
  size_t first = count_argument(argc, argv, 1, 40);
  size_t all = first + count_argument(argc, argv, 2, 20);
  double *points = allocate(all * PARAMETERS, sizeof *points);

  kdpp_options *box = kdpp_options_new();
  check(kdpp_options_set_reals(box, "lower", lower, PARAMETERS));
  check(kdpp_options_set_reals(box, "upper", upper, PARAMETERS));
  kdpp_kernel *kernel;
  check(kdpp_kernel_lhs(PARAMETERS, box, &kernel));

  /* MaxPro keeps the points apart even if only a few of the parameters turn out to matter. */
  kdpp_options *search = kdpp_options_new();
  check(kdpp_options_set_text(search, "criterion", "maxpro"));
  check(kdpp_kernel_best_design(kernel, first, 1, search, NULL, points, all * PARAMETERS));

  /* The first stage stays as it is, and the second fills the gaps that it leaves. */
  check(kdpp_options_set_matrix(search, "existing", points, first, PARAMETERS));
  check(kdpp_kernel_best_design(kernel, all, 2, search, NULL, points, all * PARAMETERS));

  printf("stage");
  for (size_t column = 0; column < PARAMETERS; column++) printf(",%s", names[column]);
  for (size_t row = 0; row < all; row++) {
    printf("\n%d", row < first ? 1 : 2);
    for (size_t column = 0; column < PARAMETERS; column++)
      printf(",%.12g", points[row * PARAMETERS + column]);
  }
  printf("\n");

  kdpp_options_free(search);
  kdpp_options_free(box);
  kdpp_kernel_free(kernel);
  free(points);
  return 0;
}
