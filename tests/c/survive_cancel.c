/* Calls that would take from seconds to days, cancelled at their first report. With any argument,
   it prints the processor time that each took. */
#define _POSIX_C_SOURCE 200809L
#include <sys/resource.h>
#include <time.h>

#include "survive_inputs.h"

#define CANCELLED(call) (begin(), end(#call, (call)))

static size_t items[8 * MOST];
static double reals[MOST];
static int armed, timing, failures;
static clock_t started;

static int cancel(const char *stage, uint64_t done, uint64_t total, void *unused) {
  (void)unused;
  CHECK(*stage && (!total || done <= total));
  return armed;
}

static void begin(void) { armed = 1, started = clock(); }

static void end(const char *call, kdpp_status status) {
  if (timing) printf("%.2f s %s\n", (double)(clock() - started) / CLOCKS_PER_SEC, call);
  if (status != KDPP_CANCELLED)
    failures++, fprintf(stderr, "%s gave %d: %s\n", call, status, status ? kdpp_last_error() : "");
  armed = 0;
}

static kdpp_options *watched(void) {
  kdpp_options *options = kdpp_options_new();
  OK(kdpp_options_set_progress(options, cancel, NULL));
  return options;
}

static kdpp_kernel *made(kind which, size_t n) {
  kdpp_kernel *kernel;
  OK(make_kernel(which, n, watched(), &kernel));
  return kernel;
}

/* Sets up and draws without end, in the longest calls that fit the buffer. At k = 0, any size. */
static kdpp_status draw(kind which, size_t n, size_t k, const char *method) {
  armed = 0;
  kdpp_kernel *kernel = made(which, n);
  kdpp_options *options = watched();
  kdpp_sampler *sampler;
  OK(kdpp_options_set_text(options, "method", method));
  begin();
  TRY(k ? kdpp_sampler_new(kernel, k, 1, options, &sampler)
        : kdpp_sampler_new_any_size(kernel, 1, options, &sampler));
  if (which == LHS || which == GAUSSIAN_LHS)
    return kdpp_sampler_draw_design(sampler, items, NULL, COUNT(items));
  return k ? kdpp_sampler_draw_many(sampler, COUNT(items) / k, items, COUNT(items))
           : kdpp_sampler_draw(sampler, items, COUNT(items), NULL);
}

static void draws(void) {
  CANCELLED(draw(TREE, 100000, 100, "tree"));
  CANCELLED(draw(PINV, 100000, 100, "forest"));
  CANCELLED(draw(PINV, 3000, 100, "elimination"));
  CANCELLED(draw(DIFFUSION, 30000, 20, "auto"));
  CANCELLED(draw(LOW_FREQUENCY, 100, RANK, "spectral"));
  CANCELLED(draw(SPANNING_TREE, 10000, 9999, "wilson"));
  CANCELLED(draw(LHS, 20000, 20000, "column-swap"));
  CANCELLED(draw(GAUSSIAN_LHS, 400, 400, "column-swap"));
  CANCELLED(draw(GAUSSIAN_LHS, 200, 200, "shuffle"));
  CANCELLED(draw(DENSE, 300, 100, "spectral"));
  CANCELLED(draw(MARGINAL, 300, 90, "spectral"));
  CANCELLED(draw(SKEW, 300, 70, "lu"));
  CANCELLED(draw(FEATURES, 100000, RANK, "spectral"));
  CANCELLED(draw(POINTS, 100000, 1000, "down-up"));
  CANCELLED(draw(CALLBACK, 100000, 1000, "swap"));
  CANCELLED(draw(CALLBACK, 9000, 0, "spectral"));
  CANCELLED(draw(CALLBACK, 9000, 0, "lu"));
  CANCELLED(draw(ASCENTS, 5000, 2000, "ascents"));
  CANCELLED(draw(POLYNOMIAL, 100000, RANK, "spectral"));
}

static void other_calls(void) {
  kdpp_kernel *out, *callback = made(CALLBACK, 9000), *pinv = made(PINV, 20000);
  kdpp_kernel *points = made(POINTS, 100000), *lhs = made(LHS, 1), *steps = made(ASCENTS, 2000000);
  kdpp_options *options = watched(), *full = watched();
  kdpp_graph *graph;
  OK(kdpp_options_set_text(full, "check", "full"));
  OK(make_graph(100000, &graph));
  CANCELLED(kdpp_kernel_low_frequency(graph, 200, options, &out));
  CANCELLED(kdpp_kernel_callback(9000, nearness, NULL, NULL, full, &out));
  CANCELLED(kdpp_kernel_best(points, 1000, options, items, MOST));
  CANCELLED(kdpp_kernel_best(pinv, 1000, options, items, MOST));
  CANCELLED(kdpp_kernel_best_design(lhs, 20000, 1, options, items, NULL, MOST));
  CANCELLED(kdpp_kernel_design_score(lhs, 200000, reals, options, reals));
  CANCELLED(kdpp_kernel_to_marginal(callback, options, &out));
  CANCELLED(kdpp_kernel_distance(callback, callback, options, reals));
  CANCELLED(kdpp_kernel_size_distribution(steps, options, reals, MOST));
  for (size_t i = 0; i < 20000; i++) items[i] = i, values[i] = (double)i;
  CANCELLED(kdpp_kernel_orthogonal_polynomial(20000, values, NULL, 1000, options, &out));
  CANCELLED(kdpp_fit(2000, 2000, items, items, options, &out));

  /* Calls that take no options hear from their kernel's callback. */
  kdpp_kernel *dense_lhs = made(GAUSSIAN_LHS, 1);
  OK(kdpp_kernel_info(dense_lhs, "dimensions", reals, 1, NULL));
  for (size_t cell = 0, d = (size_t)*reals; cell < 9000 * d; cell++) items[cell] = cell / d;
  CANCELLED(kdpp_kernel_design_log_det(dense_lhs, 9000, items, reals));
  /* Cancelled early, this touches few of its pages. */
  double *zeros = calloc(200000000, sizeof *zeros);
  CHECK(zeros);
  CANCELLED(kdpp_kernel_points(10000000, 20, zeros, options, &out));
}

int main(int count, char **arguments) {
  (void)arguments;
  timing = count > 1;
  /* A call that never reports ends the test here, not days later. */
  CHECK(!setrlimit(RLIMIT_CPU, &(struct rlimit){60, 60}));
  draws();
  other_calls();
  return failures;
}
