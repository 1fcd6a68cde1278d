/* Users' kernels from C: layouts, borrowing, bad input, and the life of a callback's data. */
#include <math.h>

#include "check.h"

enum { N = 300, K = 3 };

static kdpp_options *with_text(const char *name, const char *value) {
  kdpp_options *options = kdpp_options_new();
  OK(kdpp_options_set_text(options, name, value));
  return options;
}

static double entry_of(const kdpp_kernel *kernel, size_t i, size_t j) {
  size_t items[] = {i, j};
  double matrix[4];
  OK(kdpp_kernel_submatrix(kernel, items, 2, matrix, 4));
  return matrix[1];
}

static void layouts_agree_copied_or_borrowed(void) {
  for (int variant = 0; variant < 4; variant++) {
    int by_column = variant & 1, borrow = variant >> 1;
    double rows[] = {1, 2, 3, 4, 5, 7}, columns[] = {1, 3, 5, 2, 4, 7}, read[6];
    double skew[] = {2, 1, -1, 2}, *values = by_column ? columns : rows;
    kdpp_options *options = with_text("layout", by_column ? "column" : "row");
    OK(kdpp_options_set_int(options, "borrow", borrow));
    kdpp_kernel *features, *points, *dense;
    OK(kdpp_kernel_features(3, 2, values, options, &features));
    OK(kdpp_kernel_points(3, 2, values, options, &points));
    FAILS(kdpp_kernel_dense(2, skew, options, &dense), KDPP_INVALID_KERNEL, "symmetric");
    OK(kdpp_options_set_int(options, "symmetric", 0));
    OK(kdpp_kernel_dense(2, skew, options, &dense));
    if (!borrow) values[0] = skew[1] = NAN;

    CHECK(entry_of(features, 0, 2) == 19 && entry_of(dense, 0, 1) == (by_column ? -1 : 1));
    double s = sqrt(3 * (4 / (16 / 3.0) + 4 / (76 / 9.0)));
    CHECK(fabs(entry_of(points, 0, 1) - (1 + s) * exp(-s)) < 1e-14);
    size_t count;
    OK(kdpp_kernel_info(features, "features", read, 6, &count));
    CHECK(count == 6 && read[0] == 1 && read[1] == 2 && read[4] == 5);
    OK(kdpp_kernel_info(features, "rank", read, 6, NULL));
    CHECK(read[0] == 2);
    OK(kdpp_kernel_info(points, "bandwidth", read, 6, &count));
    CHECK(count == 2 && fabs(read[0] - sqrt(16 / 3.0)) < 1e-14);
    kdpp_kernel_free(features), kdpp_kernel_free(points), kdpp_kernel_free(dense);
    kdpp_options_free(options);
  }
}

static void bad_arrays_are_refused(void) {
  double values[] = {1, 0, INFINITY, 1};
  kdpp_kernel *kernel;
  FAILS(kdpp_kernel_dense(2, values, NULL, &kernel), KDPP_INVALID_ARGUMENT, "(1, 0) is inf");
  values[2] = NAN;
  FAILS(kdpp_kernel_features(2, 2, values, NULL, &kernel), KDPP_INVALID_ARGUMENT, "(1, 0) is NaN");
  FAILS(kdpp_kernel_points(1, 4, values, NULL, &kernel), KDPP_INVALID_ARGUMENT, "(0, 2) is NaN");
  FAILS(kdpp_kernel_dense(2, NULL, NULL, &kernel), KDPP_INVALID_ARGUMENT, "NULL");
  FAILS(kdpp_kernel_points(2, 0, values, NULL, &kernel), KDPP_INVALID_ARGUMENT, "column");
  FAILS(kdpp_kernel_dense(SIZE_MAX / 2, values, NULL, &kernel), KDPP_TOO_LARGE, "");
  kdpp_options *options = with_text("shape", "gaussian");
  FAILS(kdpp_kernel_features(1, 1, values, options, &kernel), KDPP_INVALID_ARGUMENT, "shape");
  CHECK(!kernel);
  kdpp_options_free(options);
}

typedef struct {
  long calls_left; /* it fails once this reaches 0 */
  int released;
  kdpp_sampler *inner; /* drawn from, once, in the next call */
  kdpp_status inner_status;
} state;

static double entry(size_t i, size_t j, void *user) {
  state *s = user;
  CHECK(!s->released);
  if (s->inner) {
    size_t items[K];
    kdpp_sampler *inner = s->inner;
    s->inner = NULL;
    s->inner_status = kdpp_sampler_draw(inner, items, K, NULL);
  }
  if (s->calls_left-- == 0) return NAN;
  return i == j ? 1 : 0.5;
}

static int batch(size_t count, const size_t *i, const size_t *j, double *out, void *user) {
  for (size_t t = 0; t < count; t++)
    if (isnan(out[t] = entry(i[t], j[t], user))) return 7;
  return 0;
}

static void release(void *user) { ((state *)user)->released++; }

static kdpp_status make(int batched, state *s, const kdpp_options *options, kdpp_kernel **out) {
  return batched ? kdpp_kernel_batch_callback(N, batch, s, release, options, out)
                 : kdpp_kernel_callback(N, entry, s, release, options, out);
}

static void failed_creation_releases_once(int batched) {
  kdpp_kernel *kernel;
  kdpp_options *unknown = with_text("colour", "red");
  state s[4] = {{.calls_left = 5}, {.calls_left = -1}, {.calls_left = -1}, {.calls_left = -1}};
  FAILS(make(batched, &s[0], NULL, &kernel), KDPP_CALLBACK, "(0, 5)");
  FAILS(make(batched, &s[1], unknown, &kernel), KDPP_INVALID_ARGUMENT, "colour");
  FAILS(make(batched, &s[2], NULL, NULL), KDPP_INVALID_ARGUMENT, "NULL");
  FAILS(batched ? kdpp_kernel_batch_callback(N, NULL, &s[3], release, NULL, &kernel)
                : kdpp_kernel_callback(N, NULL, &s[3], release, NULL, &kernel),
        KDPP_INVALID_ARGUMENT, "NULL");
  for (int at = 0; at < 4; at++) CHECK(s[at].released == 1);
  kdpp_options_free(unknown);
}

static void a_sampler_outlives_failures(int batched, const char *method) {
  state s = {.calls_left = -1};
  kdpp_kernel *kernel;
  kdpp_sampler *sampler, *twin;
  kdpp_options *options = with_text("method", method);
  OK(kdpp_options_set_int(options, "steps", 200));
  OK(make(batched, &s, NULL, &kernel));
  OK(kdpp_sampler_new(kernel, K, 1, options, &sampler));
  OK(kdpp_sampler_new(kernel, K, 1, options, &twin));
  kdpp_kernel_free(kernel);

  size_t items[K], expected[K];
  OK(kdpp_sampler_draw(twin, expected, K, NULL));
  s.calls_left = 100;
  FAILS(kdpp_sampler_draw(sampler, items, K, NULL), KDPP_CALLBACK, "entry (");
  s.inner = sampler;
  OK(kdpp_sampler_draw(sampler, items, K, NULL));
  CHECK(s.inner_status == KDPP_INVALID_ARGUMENT && !memcmp(items, expected, sizeof items));
  s.inner = twin;
  OK(kdpp_sampler_draw(sampler, items, K, NULL));
  CHECK(s.inner_status == KDPP_OK);

  kdpp_sampler_free(sampler);
  CHECK(s.released == 0);
  kdpp_sampler_free(twin);
  CHECK(s.released == 1);
  kdpp_options_free(options);
}

int main(void) {
  layouts_agree_copied_or_borrowed();
  bad_arrays_are_refused();
  for (int batched = 0; batched < 2; batched++) {
    failed_creation_releases_once(batched);
    a_sampler_outlives_failures(batched, batched ? "swap" : "down-up");
  }
  return 0;
}
