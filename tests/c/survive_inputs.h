/* A kernel of every kind, at any size, on generated inputs. */
#ifndef KDPP_TESTS_SURVIVE_INPUTS_H
#define KDPP_TESTS_SURVIVE_INPUTS_H

#include <math.h>

#include "check.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* Passes a failure on to the caller. */
#define TRY(call)                      \
  do {                                 \
    kdpp_status outcome = (call);      \
    if (outcome) return outcome;       \
  } while (0)

enum { MOST = 1 << 21, COLUMNS = 6, RANK = 5 };

typedef enum {
  TREE, PINV, DIFFUSION, LOW_FREQUENCY, SPANNING_TREE, LHS, GAUSSIAN_LHS, DENSE, MARGINAL, SKEW,
  FEATURES, POINTS, CALLBACK, ASCENTS, POLYNOMIAL, FITTED
} kind;

/* They are static so that the host itself needs no memory under a cap. */
static double values[MOST];
static size_t from[MOST], to[MOST];
static int64_t parent[MOST];

static inline double scattered(size_t i) { return (double)(i * i % 1000003 * 7919 % 10007) / 10007; }

static inline double nearness(size_t i, size_t j, void *unused) {
  (void)unused;
  return 0.2 / (1 + 4 * fabs((double)i - (double)j));
}

/* A path with a chord at each vertex: connected, and with no small cuts. */
static inline kdpp_status make_graph(size_t n, kdpp_graph **out) {
  for (size_t i = 0; i < 2 * n; i++) {
    from[i] = i / 2;
    to[i] = i % 2 ? (size_t)(scattered(i) * (double)n) : (i / 2 + 1) % n;
    values[i] = 1 + scattered(i + 1);
  }
  return kdpp_graph_from_edges(n, 2 * n, from, to, values, NULL, out);
}

static inline kdpp_status make_on_graph(kind which, size_t n, kdpp_options *options,
                                        kdpp_kernel **out) {
  kdpp_graph *graph;
  TRY(make_graph(n, &graph));
  kdpp_status status = which == PINV            ? kdpp_kernel_laplacian_pinv(graph, options, out)
                       : which == DIFFUSION     ? kdpp_kernel_diffusion(graph, 2, options, out)
                       : which == LOW_FREQUENCY ? kdpp_kernel_low_frequency(graph, RANK, options, out)
                                                : kdpp_kernel_spanning_tree(graph, options, out);
  kdpp_graph_free(graph);
  return status;
}

/* A ladder, which is as deep as a tree gets. */
static inline kdpp_status make_on_tree(size_t n, kdpp_options *options, kdpp_kernel **out) {
  kdpp_tree *tree;
  for (size_t i = 0; i < 2 * n - 1; i++) parent[i] = i ? (int64_t)(i - 1) / 2 * 2 : -1;
  TRY(kdpp_tree_from_parents(2 * n - 1, parent, NULL, NULL, NULL, &tree));
  kdpp_status status = kdpp_kernel_intersection(tree, options, out);
  kdpp_tree_free(tree);
  return status;
}

/* The text of a star, or of a path as an edge list, with n labels. */
static char text[16 * MOST];

static inline size_t write_text(kind which, size_t n) {
  char *end = text;
  for (size_t i = 0; i < n; i++)
    end += which == TREE ? sprintf(end, "%ct%zu:1%s", i ? ',' : '(', i, i + 1 < n ? "" : ");")
                         : sprintf(end, "v%zu,v%zu\n", i, i + 1);
  return (size_t)(end - text);
}

/* It may add to the options, which must not be NULL. */
static inline kdpp_status make_kernel(kind which, size_t n, kdpp_options *options,
                                      kdpp_kernel **out) {
  if (which == GAUSSIAN_LHS) TRY(kdpp_options_set_text(options, "shape", "gaussian"));
  if (which == MARGINAL) TRY(kdpp_options_set_text(options, "form", "marginal"));
  if (which == SKEW) TRY(kdpp_options_set_int(options, "symmetric", 0));
  for (size_t i = 0; i < n * COLUMNS && i < MOST; i++) values[i] = scattered(i + 100);
  switch (which) {
    case TREE: return make_on_tree(n, options, out);
    case LHS:
    case GAUSSIAN_LHS: return kdpp_kernel_lhs(3, options, out);
    case DENSE:
    case MARGINAL:
    case SKEW:
      for (size_t i = 0; i < n * n; i++)
        values[i] = nearness(i / n, i % n, NULL) * (which == SKEW && i / n > i % n ? -1 : 1);
      return kdpp_kernel_dense(n, values, options, out);
    case FEATURES: return kdpp_kernel_features(n, COLUMNS, values, options, out);
    case POINTS: return kdpp_kernel_points(n, COLUMNS, values, options, out);
    case CALLBACK: return kdpp_kernel_callback(n, nearness, NULL, NULL, options, out);
    case ASCENTS: return kdpp_kernel_ascents(n, options, out);
    case POLYNOMIAL: return kdpp_kernel_orthogonal_polynomial(n, values, NULL, RANK, options, out);
    case FITTED:
      for (size_t i = 0; i <= 2 * n; i++) from[i] = 2 * i, to[i] = (i / 2 + i % 2) % n;
      TRY(kdpp_options_set_int(options, "rank", RANK));
      TRY(kdpp_options_set_int(options, "iterations", 3));
      return kdpp_fit(n, n, from, to, options, out);
    default: return make_on_graph(which, n, options, out);
  }
}

#endif
