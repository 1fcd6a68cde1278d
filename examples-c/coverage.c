/* Samples a graph's vertices, and prints how well the sample covers it beside a uniform one.
 *
 *   coverage FILE K [KERNEL [OPTION=VALUE ...]]
 *
 * KERNEL is any kernel on vertices, and laplacian_pinv by default. For example:
 *
 *   coverage roads.mtx.gz 200 low_frequency rank=200 component=largest
 */
#include "example.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

enum { DRAWS = 10, SHOWN = 10 };

/* Sums over draws, among the vertices that reach a chosen one. */
typedef struct {
  double mean_distance, worst_distance, reached;
} coverage;

/* Sets each NAME=VALUE, as a number if it is one. */
static void set_options(kdpp_options *options, int count, char **settings) {
  for (int i = 0; i < count; i++) {
    char *value = strchr(settings[i], '='), *end;
    if (!value) {
      fprintf(stderr, "error: expected NAME=VALUE, not %s\n", settings[i]);
      exit(2);
    }
    *value++ = '\0';
    double number = strtod(value, &end);
    check(*value && !*end ? kdpp_options_set_real(options, settings[i], number)
                          : kdpp_options_set_text(options, settings[i], value));
  }
}

static void measure(const kdpp_graph *graph, const kdpp_kernel *kernel, const size_t *items,
                    size_t k, coverage *sums) {
  size_t vertices = kdpp_graph_vertices(graph), reached = 0;
  size_t *chosen = allocate(k, sizeof *chosen);
  double *distance = allocate(vertices, sizeof *distance), total = 0, worst = 0;
  for (size_t i = 0; i < k; i++) chosen[i] = kdpp_kernel_source(kernel, items[i]);
  check(kdpp_graph_nearest(graph, chosen, k, NULL, NULL, distance, vertices));
  for (size_t vertex = 0; vertex < vertices; vertex++) {
    if (isinf(distance[vertex])) continue;
    reached++;
    total += distance[vertex];
    worst = fmax(worst, distance[vertex]);
  }
  sums->mean_distance += total / (double)reached;
  sums->worst_distance += worst;
  sums->reached += (double)reached / (double)vertices;
  free(distance);
  free(chosen);
}

/* Moves a uniform sample of k of the n items to the front. */
static void shuffle_front(size_t *items, size_t n, size_t k, uint64_t *state) {
  for (size_t i = 0; i < k; i++) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    size_t other = i + (size_t)(*state >> 24) % (n - i), item = items[other];
    items[other] = items[i];
    items[i] = item;
  }
}

static void print_row(const char *name, coverage sums) {
  printf("%-16s %13.2f %14.2f %8.1f%%\n", name, sums.mean_distance / DRAWS,
         sums.worst_distance / DRAWS, 100 * sums.reached / DRAWS);
}

int main(int argc, char **argv) {
  size_t k = argc > 2 ? strtoul(argv[2], NULL, 10) : 0;
  if (k == 0) {
    fprintf(stderr, "usage: %s FILE K [KERNEL [OPTION=VALUE ...]]\n", argv[0]);
    return 2;
  }
  const char *name = argc > 3 ? argv[3] : "laplacian_pinv";

  kdpp_graph *graph;
  check(kdpp_graph_read(argv[1], NULL, &graph));
  printf("%zu vertices, %zu edges, %zu components\n", kdpp_graph_vertices(graph),
         kdpp_graph_edges(graph), kdpp_graph_components(graph));

  double start = seconds();
  kdpp_kernel *kernel;
  kdpp_options *options = kdpp_options_new();
  check(kdpp_options_set_graph(options, "graph", graph));
  if (argc > 4) set_options(options, argc - 4, argv + 4);
  check(kdpp_kernel_new(name, options, &kernel));
  kdpp_options_free(options);

  kdpp_sampler *sampler;
  options = kdpp_options_new();
  check(kdpp_options_set_int(options, "draws", DRAWS));
  check(kdpp_sampler_new(kernel, k, 1, options, &sampler));
  kdpp_options_free(options);
  size_t *drawn = allocate(DRAWS * k, sizeof *drawn);
  check(kdpp_sampler_draw_many(sampler, DRAWS, drawn, DRAWS * k));
  printf("%d draws by method %s, with error bound %g, in %.3f s\nthe first has", DRAWS,
         kdpp_sampler_method(sampler), kdpp_sampler_error_bound(sampler), seconds() - start);
  for (size_t i = 0; i < k && i < SHOWN; i++) printf(" %s", kdpp_kernel_label(kernel, drawn[i]));
  puts(k > SHOWN ? " ..." : "");

  size_t n = kdpp_kernel_size(kernel), *items = allocate(n, sizeof *items);
  for (size_t item = 0; item < n; item++) items[item] = item;
  coverage diverse = {0, 0, 0}, uniform = {0, 0, 0};
  uint64_t state = 1;
  for (size_t draw = 0; draw < DRAWS; draw++) {
    measure(graph, kernel, drawn + draw * k, k, &diverse);
    shuffle_front(items, n, k, &state);
    measure(graph, kernel, items, k, &uniform);
  }
  printf("\n%-16s %13s %14s %9s\n", "sample", "mean distance", "worst distance", "reached");
  print_row(name, diverse);
  print_row("uniform", uniform);

  free(items);
  free(drawn);
  kdpp_sampler_free(sampler);
  kdpp_kernel_free(kernel);
  kdpp_graph_free(graph);
  return 0;
}
