/* The first bytes choose the options and the rest is the file. What is read must be usable. */
#include "host.h"

enum { CHOICES = 10 };

void fuzz_trees(const uint8_t *bytes, size_t size) {
  kdpp_tree *tree, *again;
  kdpp_kernel *kernel;
  char text[1 << 16];
  size_t roots = 0, first = 0, node;
  if (size < CHOICES) return;
  start_input(bytes, CHOICES);
  if (!TRY(kdpp_tree_parse(bytes + CHOICES, size - CHOICES, options_of("tree_read"), &tree))) return;
  for (size_t i = 0; i < kdpp_tree_nodes(tree); i++) {
    EXPECT(kdpp_tree_parent(tree, i) < (int64_t)kdpp_tree_nodes(tree));
    roots += kdpp_tree_parent(tree, i) < 0;
  }
  EXPECT(roots == 1);
  if (kdpp_tree_label(tree, 0)) TRY(kdpp_tree_find(tree, kdpp_tree_label(tree, 0), &node));
  if (TRY(kdpp_kernel_intersection(tree, NULL, &kernel))) {
    sample(kernel);
    if (TRY(kdpp_kernel_newick(kernel, &first, 1, NULL, text, sizeof text, NULL))) {
      kdpp_options *newick = kdpp_options_new();
      kdpp_options_set_text(newick, "format", "newick");
      TRACE("%s\n", text);
      EXPECT(TRY(kdpp_tree_parse(text, strlen(text), newick, &again)));
      kdpp_tree_free(again);
      kdpp_options_free(newick);
    }
  }
  kdpp_kernel_free(kernel);
  kdpp_tree_free(tree);
}

void fuzz_graphs(const uint8_t *bytes, size_t size) {
  kdpp_graph *graph;
  kdpp_kernel *kernel = NULL;
  if (size < CHOICES) return;
  start_input(bytes, CHOICES);
  if (!TRY(kdpp_graph_parse(bytes + CHOICES, size - CHOICES, options_of("graph_parse"), &graph)))
    return;
  size_t vertices = kdpp_graph_vertices(graph);
  for (size_t edge = 0; edge < kdpp_graph_edges(graph); edge++) {
    size_t from = kdpp_graph_edge_from(graph, edge), to = kdpp_graph_edge_to(graph, edge);
    double weight = kdpp_graph_edge_weight(graph, edge);
    EXPECT(from < vertices && to < vertices && from != to && weight > 0 && isfinite(weight));
  }
  if (vertices < ROOM && TRY(kdpp_kernel_laplacian_pinv(graph, NULL, &kernel))) sample(kernel);
  kdpp_kernel_free(kernel);
  kdpp_graph_free(graph);
}
