/* What fuzzing found, each cut down to its cause. */
#include <math.h>

#include "check.h"

static void a_lone_node_without_a_label_is_written_as_a_tree(void) {
  kdpp_tree *tree, *again;
  kdpp_kernel *kernel;
  char text[16];
  OK(kdpp_tree_from_parents(1, (int64_t[]){-1}, NULL, NULL, NULL, &tree));
  OK(kdpp_kernel_intersection(tree, NULL, &kernel));
  OK(kdpp_kernel_newick(kernel, (size_t[]){0}, 1, NULL, text, sizeof text, NULL));
  OK(kdpp_tree_parse(text, strlen(text), NULL, &again));
  CHECK(kdpp_tree_nodes(again) == 1 && !kdpp_tree_label(again, 0));
}

static void sets_that_tie_share_the_probability_at_a_huge_power(void) {
  kdpp_options *options = kdpp_options_new();
  kdpp_kernel *kernel;
  kdpp_sampler *sampler;
  double chances[3], log_probability;
  OK(kdpp_kernel_features(3, 1, (double[]){2, 1, 2}, NULL, &kernel));
  OK(kdpp_options_set_real(options, "power", 1e100));
  OK(kdpp_options_set_int(options, "steps", 1));
  OK(kdpp_sampler_new(kernel, 1, 1, options, &sampler));
  OK(kdpp_sampler_inclusion(sampler, chances, 3));
  OK(kdpp_sampler_log_probability(sampler, (size_t[]){2}, 1, &log_probability));
  CHECK(chances[0] == 0.5 && chances[1] == 0 && chances[2] == 0.5);
  CHECK(fabs(log_probability - log(0.5)) < 1e-12);
}

static kdpp_status diffusion_with_a_mean_size(double time, kdpp_sampler **sampler) {
  kdpp_options *options = kdpp_options_new();
  kdpp_graph *graph;
  kdpp_kernel *kernel;
  OK(kdpp_graph_from_edges(2, 1, (size_t[]){0}, (size_t[]){1}, NULL, NULL, &graph));
  OK(kdpp_kernel_diffusion(graph, time, NULL, &kernel));
  OK(kdpp_options_set_real(options, "expected_size", 1.375));
  return kdpp_sampler_new_any_size(kernel, 1, options, sampler);
}

static void tiny_eigenvalues_are_scaled_to_a_mean_size_or_refused(void) {
  kdpp_sampler *sampler;
  double chances[2];
  OK(diffusion_with_a_mean_size(1e6, &sampler));
  OK(kdpp_sampler_inclusion(sampler, chances, 2));
  CHECK(fabs(chances[0] + chances[1] - 1.375) < 1e-8);
  FAILS(diffusion_with_a_mean_size(1e160, &sampler), KDPP_INFEASIBLE, "rank");
}

static void the_size_has_a_law_at_the_least_scale(void) {
  double entries[] = {4, 2, 1, 2, 4, 2, 1, 2, 4}, chances[4];
  kdpp_kernel *kernel;
  for (double scale = 1e-150; scale > 0; scale /= 1e4) {
    double scaled[9];
    for (size_t at = 0; at < 9; at++) scaled[at] = scale * entries[at];
    OK(kdpp_kernel_dense(3, scaled, NULL, &kernel));
    OK(kdpp_kernel_size_distribution(kernel, NULL, chances, 4));
    CHECK(fabs(chances[0] - 1) < 1e-12 && chances[1] < 1e-12);
    kdpp_kernel_free(kernel);
  }
}

int main(void) {
  the_size_has_a_law_at_the_least_scale();
  a_lone_node_without_a_label_is_written_as_a_tree();
  sets_that_tie_share_the_probability_at_a_huge_power();
  tiny_eigenvalues_are_scaled_to_a_mean_size_or_refused();
  return 0;
}
