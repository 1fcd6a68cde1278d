/* Requests just past each stated limit, and absurd ones. None may start on the work, so the whole
   program runs within a little memory and processor time. */
#define _POSIX_C_SOURCE 200809L
#include <sys/resource.h>

#include "survive_inputs.h"

#define REFUSED(call, phrase) FAILS(call, KDPP_TOO_LARGE, phrase)

static const size_t absurd[] = {(size_t)1 << 40, SIZE_MAX / 8, SIZE_MAX};
static size_t items[MOST];
static double reals[MOST];
static kdpp_kernel *none;
static kdpp_sampler *sampler;

static kdpp_kernel *made(kind which, size_t n) {
  kdpp_kernel *kernel;
  OK(make_kernel(which, n, kdpp_options_new(), &kernel));
  return kernel;
}

static kdpp_options *with(const char *name, const char *text) {
  kdpp_options *options = kdpp_options_new();
  OK(kdpp_options_set_text(options, name, text));
  return options;
}

static void absurd_inputs(size_t n) {
  kdpp_tree *tree;
  kdpp_graph *graph;
  REFUSED(kdpp_tree_from_parents(n, parent, NULL, NULL, NULL, &tree), "");
  REFUSED(kdpp_graph_from_edges(n, 0, from, to, NULL, NULL, &graph), "");
  REFUSED(kdpp_kernel_lhs(n, NULL, &none), "");
  REFUSED(kdpp_kernel_dense(n, values, NULL, &none), "");
  REFUSED(kdpp_kernel_features(n, n, values, NULL, &none), "");
  REFUSED(kdpp_kernel_points(n, n, values, NULL, &none), "");
  REFUSED(kdpp_kernel_ascents(n, NULL, &none), "");
  REFUSED(kdpp_fit(n, 1, (size_t[]){0, 1}, (size_t[]){0}, NULL, &none), "");
  REFUSED(kdpp_options_set_matrix(kdpp_options_new(), "matrix", values, n, n), "");
  /* A callback kernel holds nothing, so it may be the sampler that refuses. */
  kdpp_status status = kdpp_kernel_callback(n, nearness, NULL, NULL, NULL, &none);
  REFUSED(status ? status : kdpp_sampler_new(none, 2, 1, NULL, &sampler), "");
}

static void absurd_requests(kind which) {
  kdpp_kernel *kernel = made(which, 20);
  for (size_t i = 0; i < COUNT(absurd); i++) {
    kdpp_status status = kdpp_sampler_new(kernel, absurd[i], 1, NULL, &sampler);
    CHECK(status && status != KDPP_INTERNAL);
    status = kdpp_kernel_best(kernel, absurd[i], NULL, items, MOST);
    CHECK(status && status != KDPP_INTERNAL);
    OK(kdpp_sampler_new(kernel, which == SPANNING_TREE ? 19 : RANK, 1, NULL, &sampler));
    status = kdpp_sampler_draw_many(sampler, absurd[i], items, MOST);
    CHECK(status && status != KDPP_INTERNAL);
  }
}

static void trees_and_graphs(void) {
  kdpp_tree *tree;
  kdpp_graph *graph;
  REFUSED(kdpp_tree_from_parents(2000000001, parent, NULL, NULL, NULL, &tree), "2000000000");
  REFUSED(kdpp_graph_from_edges(100000001, 0, from, to, NULL, NULL, &graph), "100000000");
  OK(kdpp_graph_from_edges(3, 2, (size_t[]){0, 1}, (size_t[]){1, 2}, (double[]){1, 1e151}, NULL,
                           &graph));
  REFUSED(kdpp_kernel_spanning_tree(graph, NULL, &none), "1e150");
  OK(kdpp_graph_from_edges(2, 1, (size_t[]){0}, (size_t[]){1}, (double[]){1e290}, NULL, &graph));
  REFUSED(kdpp_kernel_laplacian_pinv(graph, NULL, &none), "280");
  REFUSED(kdpp_graph_from_edges(2000000001, 1000000000, from, to, NULL, NULL, &graph), "2000000000");
  const char *sparse = "%%MatrixMarket matrix coordinate pattern general\n4000003 4000003 1\n1 2\n";
  REFUSED(kdpp_graph_parse(sparse, strlen(sparse), NULL, &graph), "4000003");
  OK(make_graph(300000, &graph));
  REFUSED(kdpp_kernel_low_frequency(graph, 1700, NULL, &none), "500000000");
  kdpp_kernel *heat;
  OK(kdpp_kernel_diffusion(graph, 10, NULL, &heat));
  REFUSED(kdpp_sampler_new(heat, 5, 1, with("method", "down-up"), &sampler), "limit of 600");
}

static void designs(void) {
  kdpp_kernel *wide, *gaussian = made(GAUSSIAN_LHS, 1);
  REFUSED(kdpp_kernel_lhs(1000001, NULL, &none), "1000000");
  OK(kdpp_kernel_lhs(1, NULL, &wide));
  REFUSED(kdpp_kernel_design_score(wide, 3200000, calloc(3200000, 8), NULL, reals), "1e13");
  for (size_t i = 0; i < 3 * 10001; i++) items[i] = i / 3;
  REFUSED(kdpp_kernel_design_log_det(gaussian, 10001, items, reals), "10000");
}

static void whole_matrices(void) {
  kdpp_kernel *kernel = made(CALLBACK, 16385);
  kdpp_kernel *skew;
  kdpp_options *unsymmetric = kdpp_options_new();
  OK(kdpp_options_set_int(unsymmetric, "symmetric", 0));
  OK(kdpp_kernel_callback(16385, nearness, NULL, NULL, unsymmetric, &skew));
  REFUSED(kdpp_kernel_to_marginal(skew, NULL, &none), "16384");
  REFUSED(kdpp_kernel_size_distribution(skew, NULL, reals, MOST), "16384");
  REFUSED(kdpp_kernel_distance(kernel, kernel, NULL, reals), "16384");
  REFUSED(kdpp_sampler_new_any_size(kernel, 1, with("method", "lu"), &sampler), "16384");
  REFUSED(kdpp_kernel_info(made(CALLBACK, 10001), "rank", reals, 1, NULL), "100000000");
}

static void ascents(void) {
  kdpp_options *conditioned = with("method", "ascents");
  OK(kdpp_options_set_items(conditioned, "include", (size_t[]){0}, 1));
  REFUSED(kdpp_kernel_ascents((size_t)1 << 32, NULL, &none), "4294967295");
  REFUSED(kdpp_sampler_new_any_size(made(ASCENTS, 8193), 1, conditioned, &sampler), "8192");
  REFUSED(kdpp_sampler_new(made(ASCENTS, 801), 400, 1, conditioned, &sampler), "800");
  OK(kdpp_sampler_new_any_size(made(ASCENTS, 50001), 1, NULL, &sampler));
  REFUSED(kdpp_sampler_log_probability(sampler, (size_t[]){0}, 1, reals), "50000");
}

static void fits(void) {
  for (size_t i = 0; i <= 4097; i++) items[i] = i;
  kdpp_options *moments = with("method", "moments");
  OK(kdpp_options_set_int(moments, "rank", 2));
  REFUSED(kdpp_fit(4097, 4097, items, items, NULL, &none), "rank 4097");
  REFUSED(kdpp_fit(4097, 4097, items, items, moments, &none), "4096 items");
}

int main(void) {
  CHECK(!setrlimit(RLIMIT_CPU, &(struct rlimit){20, 20}));
  CHECK(!setrlimit(RLIMIT_AS, &(struct rlimit){1 << 30, 1 << 30}));
  for (size_t i = 0; i < COUNT(absurd); i++) absurd_inputs(absurd[i]);
  for (kind which = TREE; which <= FITTED; which++) absurd_requests(which);
  trees_and_graphs();
  designs();
  whole_matrices();
  ascents();
  fits();
  return 0;
}
