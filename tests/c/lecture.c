/* The model, the classical processes and learning, through the C interface. */
#include <math.h>

#include "check.h"

#define CLOSE(found, expected) CHECK(fabs((found) - (expected)) < 1e-6)

static const size_t ALL[] = {0, 1, 2};

static void model(void) {
  /* The minors are 1; 1, 1, 1; 2, 1, 1; and 2: 10 in all. */
  const double entries[] = {1, 1, 0, -1, 1, 0, 0, 0, 1};
  double out[9], mean, variance;
  size_t item;
  kdpp_kernel *kernel, *marginal, *back, *part, *given;
  kdpp_options *options = kdpp_options_new();
  OK(kdpp_options_set_int(options, "symmetric", 0));
  OK(kdpp_kernel_dense(3, entries, options, &kernel));
  FAILS(kdpp_kernel_to_marginal(kernel, options, &marginal), KDPP_INVALID_ARGUMENT, "symmetric");
  CHECK(marginal == NULL);
  kdpp_options_free(options);

  OK(kdpp_kernel_to_marginal(kernel, NULL, &marginal));
  OK(kdpp_kernel_to_likelihood(marginal, NULL, &back));
  CHECK(kdpp_kernel_is_marginal(marginal) && !kdpp_kernel_is_marginal(back));
  CHECK(!kdpp_kernel_is_marginal(NULL));
  OK(kdpp_kernel_submatrix(back, ALL, 3, out, 9));
  for (int i = 0; i < 9; i++) CLOSE(out[i], entries[i]);

  OK(kdpp_kernel_log_inclusion(kernel, ALL, 2, NULL, out));
  CLOSE(out[0], log(0.4));
  OK(kdpp_kernel_covariance(marginal, ALL, 2, NULL, out, 4));
  CLOSE(out[1], 0.4 - 0.6 * 0.6);
  FAILS(kdpp_kernel_covariance(marginal, ALL, 3, NULL, out, 4), KDPP_INVALID_ARGUMENT, "capacity");
  OK(kdpp_kernel_size_distribution(kernel, NULL, out, 4));
  CLOSE(out[2], 0.4);
  FAILS(kdpp_kernel_size_distribution(kernel, NULL, out, 3), KDPP_INVALID_ARGUMENT, "capacity");
  OK(kdpp_kernel_size_moments(kernel, NULL, &mean, &variance));
  CLOSE(mean, 1.7);
  CLOSE(variance, 0.81);
  OK(kdpp_kernel_restrict(kernel, ALL + 1, 2, NULL, &part));
  CHECK(kdpp_kernel_size(part) == 2 && kdpp_kernel_source(part, 1) == 2);

  options = kdpp_options_new();
  OK(kdpp_options_set_items(options, "include", ALL, 1));
  OK(kdpp_kernel_next_item(kernel, options, &item, NULL, 0));
  CHECK(item == 1);
  OK(kdpp_kernel_next_item(marginal, options, &item, out, 3));
  CLOSE(out[1], 2.0 / 3);
  OK(kdpp_kernel_condition(kernel, options, &given));
  kdpp_kernel_free(kernel);
  OK(kdpp_kernel_submatrix(given, ALL, 2, out, 4));
  CLOSE(out[0], 2);

  kdpp_options_free(options);
  kdpp_kernel *made[] = {marginal, back, part, given};
  for (int i = 0; i < 4; i++) kdpp_kernel_free(made[i]);
}

/* Draws k items, whose log-probability must be `expected`, and frees the kernel. */
static void draws_evenly(kdpp_kernel *kernel, size_t k, const char *method, double expected) {
  size_t items[3];
  double found;
  kdpp_sampler *sampler;
  OK(kdpp_sampler_new(kernel, k, 1, NULL, &sampler));
  kdpp_kernel_free(kernel);
  CHECK(!method || strcmp(kdpp_sampler_method(sampler), method) == 0);
  OK(kdpp_sampler_draw(sampler, items, 3, NULL));
  OK(kdpp_sampler_log_probability(sampler, items, k, &found));
  CLOSE(found, expected);
  kdpp_sampler_free(sampler);
}

static void classical(void) {
  const size_t to[] = {1, 2, 0};
  const double x[] = {-1, 0, 1};
  kdpp_graph *graph;
  kdpp_kernel *kernel;
  OK(kdpp_graph_from_edges(3, 3, ALL, to, NULL, NULL, &graph));
  OK(kdpp_kernel_spanning_tree(graph, NULL, &kernel));
  kdpp_graph_free(graph);
  draws_evenly(kernel, 2, "wilson", -log(3));
  OK(kdpp_kernel_ascents(2, NULL, &kernel));
  draws_evenly(kernel, 1, "ascents", -log(2));
  OK(kdpp_kernel_orthogonal_polynomial(3, x, NULL, 1, NULL, &kernel));
  draws_evenly(kernel, 1, NULL, -log(3));

  kdpp_options *options = kdpp_options_new();
  OK(kdpp_options_set_reals(options, "x", x, 3));
  OK(kdpp_options_set_int(options, "rank", 3));
  OK(kdpp_kernel_new("orthogonal_polynomial", options, &kernel));
  draws_evenly(kernel, 3, NULL, 0);
  FAILS(kdpp_kernel_new("ascents", NULL, &kernel), KDPP_INVALID_ARGUMENT, "\"n\"");
  FAILS(kdpp_kernel_spanning_tree(NULL, NULL, &kernel), KDPP_INVALID_ARGUMENT, "graph is NULL");
  FAILS(kdpp_kernel_orthogonal_polynomial(3, NULL, NULL, 1, NULL, &kernel), KDPP_INVALID_ARGUMENT,
        "x is NULL");
  kdpp_options_free(options);
}

static void learning(void) {
  /* {}, {0}, {1} and {0, 1}, once each: independent items of odds 1. */
  const size_t offsets[] = {0, 0, 1, 2, 4}, items[] = {0, 1, 1, 0};
  double value;
  kdpp_kernel *likelihood, *moments, *none;
  kdpp_options *options = kdpp_options_new();
  OK(kdpp_options_set_text(options, "method", "moments"));
  OK(kdpp_fit(2, 4, offsets, items, NULL, &likelihood));
  OK(kdpp_fit(2, 4, offsets, items, options, &moments));
  OK(kdpp_kernel_info(likelihood, "log_likelihood", &value, 1, NULL));
  CLOSE(value, -log(4));
  OK(kdpp_kernel_distance(likelihood, moments, NULL, &value));
  CHECK(value < 0.05);

  FAILS(kdpp_kernel_distance(likelihood, moments, options, &value), KDPP_INVALID_ARGUMENT, "method");
  FAILS(kdpp_fit(1, 4, offsets, items, NULL, &none), KDPP_INVALID_ARGUMENT, "set 2: item 1");
  FAILS(kdpp_fit(2, 0, NULL, NULL, NULL, &none), KDPP_INVALID_ARGUMENT, "no sets");
  FAILS(kdpp_fit(2, 4, offsets, NULL, NULL, &none), KDPP_INVALID_ARGUMENT, "items is NULL");
  kdpp_options_free(options);
  kdpp_kernel_free(likelihood);
  kdpp_kernel_free(moments);
}

static void advice_changes_no_contents(void) {
  enum { COUNT = 1 << 20 };
  size_t *items = calloc(COUNT, sizeof *items);
  CHECK(items);
  items[COUNT / 2] = 7;
  kdpp_advise_filling(items, COUNT * sizeof *items);
  kdpp_advise_filling(NULL, SIZE_MAX);
  CHECK(items[COUNT / 2] == 7 && items[COUNT / 2 + 1] == 0);
  free(items);
}

static void a_matrix_comes_by_columns_too(void) {
  size_t items[] = {2, 0, 1};
  double rows[9], columns[9];
  kdpp_kernel *kernel;
  OK(kdpp_kernel_ascents(3, NULL, &kernel));
  OK(kdpp_kernel_submatrix(kernel, items, 3, rows, 9));
  OK(kdpp_kernel_submatrix_by_columns(kernel, items, 3, columns, 9));
  for (size_t at = 0; at < 9; at++) CHECK(columns[at] == rows[at % 3 * 3 + at / 3]);
  CHECK(rows[5] != rows[7]);
  FAILS(kdpp_kernel_submatrix_by_columns(kernel, items, 3, columns, 8), KDPP_INVALID_ARGUMENT, "9");
  items[0] = 3;
  FAILS(kdpp_kernel_submatrix_by_columns(kernel, items, 3, rows, 9), KDPP_INVALID_ARGUMENT, "range");
  kdpp_kernel_free(kernel);
}

int main(void) {
  a_matrix_comes_by_columns_too();
  advice_changes_no_contents();
  model();
  classical();
  learning();
  return 0;
}
