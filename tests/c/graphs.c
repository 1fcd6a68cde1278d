/* The graph calls, from C. */
#include <math.h>
#include <stdint.h>

#include "check.h"

static int near(double a, double b) { return fabs(a - b) < 1e-12; }

static void getters_take_null(void) {
  CHECK(!kdpp_graph_vertices(NULL) && !kdpp_graph_edges(NULL) && !kdpp_graph_components(NULL));
  CHECK(!kdpp_graph_label(NULL, 0) && !kdpp_graph_component(NULL, 0));
  CHECK(!kdpp_graph_edge_from(NULL, 0) && !kdpp_graph_edge_to(NULL, 0));
  CHECK(kdpp_graph_edge_weight(NULL, 0) == 0);
  kdpp_graph_free(NULL);
}

static void failures_leave_null(void) {
  size_t from[] = {0, 1}, to[] = {1, 5};
  double weight[] = {1, -2};
  kdpp_graph *graph = (kdpp_graph *)from;
  kdpp_kernel *kernel = (kdpp_kernel *)from;
  FAILS(kdpp_graph_read("no such file", NULL, &graph), KDPP_IO, "no such file");
  CHECK(!graph);
  FAILS(kdpp_graph_parse("1 2\n3\n", 6, NULL, &graph), KDPP_PARSE, "line 2");
  FAILS(kdpp_graph_from_edges(3, 2, from, to, NULL, NULL, &graph), KDPP_INVALID_ARGUMENT, "edge 1");
  FAILS(kdpp_graph_from_edges(6, 2, from, to, weight, NULL, &graph), KDPP_INVALID_ARGUMENT, "-2");
  FAILS(kdpp_graph_from_edges(6, 2, NULL, to, NULL, NULL, &graph), KDPP_INVALID_ARGUMENT, "from");
  FAILS(kdpp_graph_from_edges(SIZE_MAX, 2, from, to, NULL, NULL, &graph), KDPP_TOO_LARGE, "limit");
  FAILS(kdpp_graph_from_ids(2, (int32_t[]){4, 7}, (int32_t[]){7, INT32_MIN}, NULL, NULL, &graph),
        KDPP_INVALID_ARGUMENT, "edge 1: the id -2147483648");
  FAILS(kdpp_kernel_laplacian_pinv(NULL, NULL, &kernel), KDPP_INVALID_ARGUMENT, "graph");
  CHECK(!graph && !kernel);
}

static void a_weight_column_is_text_or_a_number(void) {
  const char *text = "from,to,year,miles\na,b,1990,4\n";
  kdpp_options *options = kdpp_options_new();
  kdpp_graph *graph;
  OK(kdpp_options_set_int(options, "weight_column", 4));
  OK(kdpp_options_set_text(options, "weight_is", "length"));
  OK(kdpp_graph_parse(text, strlen(text), options, &graph));
  CHECK(kdpp_graph_edge_weight(graph, 0) == 0.25);
  kdpp_graph_free(graph);
  OK(kdpp_options_set_text(options, "weight_column", "mile"));
  FAILS(kdpp_graph_parse(text, strlen(text), options, &graph), KDPP_INVALID_ARGUMENT, "\"miles\"");
  kdpp_options_free(options);
}

static void ids_become_labels(void) {
  kdpp_graph *graph;
  OK(kdpp_graph_from_ids(2, (int32_t[]){INT32_MAX, 4}, (int32_t[]){7, 7}, NULL, NULL, &graph));
  CHECK(kdpp_graph_vertices(graph) == 3 && kdpp_graph_edge_from(graph, 0) == 2);
  CHECK(!strcmp(kdpp_graph_label(graph, 2), "2147483647"));
  kdpp_graph_free(graph);
  OK(kdpp_graph_from_ids(0, NULL, NULL, NULL, NULL, &graph));
  CHECK(graph && kdpp_graph_vertices(graph) == 0);
  kdpp_graph_free(graph);
}

static void from_edges_to_a_draw(void) {
  size_t from[] = {1, 1, 2, 0}, to[] = {0, 2, 0, 1}, nearest[4], chosen[] = {2}, items[2], vertex;
  const char *label[] = {"a", "b", NULL, "d"};
  double distance[4], value;
  kdpp_graph *graph;
  OK(kdpp_graph_from_labelled_edges(4, 4, from, to, NULL, label, NULL, &graph));
  CHECK(kdpp_graph_vertices(graph) == 4 && kdpp_graph_edges(graph) == 3);
  CHECK(kdpp_graph_components(graph) == 2 && kdpp_graph_component(graph, 3) == 1);
  CHECK(kdpp_graph_edge_from(graph, 1) == 1 && kdpp_graph_edge_to(graph, 1) == 2);
  CHECK(kdpp_graph_edge_weight(graph, 2) == 1 && kdpp_graph_edge_weight(graph, 3) == 0);
  CHECK(!strcmp(kdpp_graph_label(graph, 3), "d") && !kdpp_graph_label(graph, 2));
  OK(kdpp_graph_find(graph, "b", &vertex));
  CHECK(vertex == 1);

  OK(kdpp_graph_nearest(graph, chosen, 1, NULL, nearest, NULL, 4));
  OK(kdpp_graph_nearest(graph, chosen, 1, NULL, NULL, distance, 4));
  CHECK(nearest[0] == 2 && distance[0] == 1 && nearest[3] == SIZE_MAX && isinf(distance[3]));
  FAILS(kdpp_graph_nearest(graph, chosen, 1, NULL, nearest, NULL, 3), KDPP_INVALID_ARGUMENT, "4");
  OK(kdpp_graph_commute_time(graph, 0, 1, NULL, &value));
  CHECK(near(value, 4));

  kdpp_kernel *kernel;
  kdpp_sampler *sampler;
  OK(kdpp_kernel_laplacian_pinv(graph, NULL, &kernel));
  kdpp_graph_free(graph);
  CHECK(!strcmp(kdpp_kernel_label(kernel, 1), "b"));
  FAILS(kdpp_sampler_new(kernel, 3, 1, NULL, &sampler), KDPP_INFEASIBLE, "rank 2");
  OK(kdpp_sampler_new(kernel, 2, 1, NULL, &sampler));
  kdpp_kernel_free(kernel);
  OK(kdpp_sampler_draw(sampler, items, 2, NULL));
  OK(kdpp_sampler_log_probability(sampler, items, 2, &value));
  CHECK(near(value, -log(3)));
  kdpp_sampler_free(sampler);
}

int main(void) {
  getters_take_null();
  failures_leave_null();
  a_weight_column_is_text_or_a_number();
  ids_become_labels();
  from_edges_to_a_draw();
  return 0;
}
