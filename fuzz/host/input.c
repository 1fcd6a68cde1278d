/* Bytes become numbers, lists, trees, graphs and options: mostly sensible, sometimes extreme. */
#include "host.h"

int tracing;
item_list included, excluded;
size_t list_length;

static const uint8_t *next, *end;

void start_input(const uint8_t *bytes, size_t size) {
  tracing = getenv("KDPP_TRACE") != NULL;
  next = bytes;
  end = bytes + size;
}

int input_remains(void) { return next < end; }

size_t below(size_t bound) { return next < end && bound ? *next++ % bound : 0; }

int succeeded(const char *call, kdpp_status status) {
  TRACE("%s: %s\n", call, status ? kdpp_last_error() : "ok");
  EXPECT(status != KDPP_INTERNAL && (!status || *kdpp_last_error()));
  return status == KDPP_OK;
}

size_t some_size(void) {
  static const size_t absurd[] = {(size_t)1 << 40, SIZE_MAX / 8, SIZE_MAX / 2, SIZE_MAX};
  size_t choice = below(256), size = choice < 252 ? (choice + 1) % 7 : absurd[choice - 252];
  TRACE("size %zu\n", size);
  return size;
}

static double some_real(void) {
  static const double extreme[] = {1e-8,   1e8,   1e-17, 1e17, 1e-100, 1e100,   1e-160,   1e160,
                                   1e-300, 1e300, 5e-324, 1.7e308, -1, -1e300, INFINITY, NAN};
  size_t choice = below(256);
  double value = choice < 240 ? (double)((choice + 4) % 16) / 8 : extreme[choice - 240];
  TRACE("%g ", value);
  return value;
}

void some_reals(double *values, size_t count) {
  for (size_t i = 0; i < count; i++) values[i] = some_real();
}

item_list some_items(void) {
  item_list list = {{0}, below(5)};
  for (size_t i = 0; i < list.count; i++) {
    list.items[i] = below(16) == 15 ? some_size() : below(list_length);
    TRACE("#%zu ", list.items[i]);
  }
  return list;
}

static void set_tree(kdpp_options *options, const char *name) {
  int64_t parent[SMALL];
  double length[SMALL];
  size_t nodes = 1 + below(SMALL);
  kdpp_tree *tree;
  for (size_t i = 0; i < nodes; i++) {
    parent[i] = (int64_t)below(i);
    TRACE("^%d ", (int)parent[i]);
  }
  some_reals(length, nodes);
  if (TRY(kdpp_tree_from_parents(nodes, parent, length, NULL, NULL, &tree)))
    TRY(kdpp_options_set_tree(options, name, tree));
  kdpp_tree_free(tree);
}

static void set_graph(kdpp_options *options, const char *name) {
  size_t from[2 * SMALL], to[2 * SMALL], vertices = 1 + below(SMALL), edges = below(2 * SMALL);
  double weight[2 * SMALL];
  int32_t ids[2][2 * SMALL], gap = (int32_t[]){0, 0, 0, 1, 1000, -1}[below(6)];
  kdpp_graph *graph;
  TRACE("%zu vertices, ids %d apart ", vertices, (int)gap);
  for (size_t i = 0; i < edges; i++) {
    from[i] = below(vertices);
    to[i] = below(vertices);
    ids[0][i] = gap * (int32_t)from[i];
    ids[1][i] = gap * (int32_t)to[i];
    TRACE("%zu-%zu ", from[i], to[i]);
  }
  some_reals(weight, edges);
  if (gap ? TRY(kdpp_graph_from_ids(edges, ids[0], ids[1], weight, NULL, &graph))
          : TRY(kdpp_graph_from_edges(vertices, edges, from, to, weight, NULL, &graph)))
    TRY(kdpp_options_set_graph(options, name, graph));
  kdpp_graph_free(graph);
}

/* Any table, or a square with a heavy diagonal, which is often a valid kernel. */
static void set_matrix(kdpp_options *options, const char *name) {
  double values[SMALL * SMALL], scale;
  size_t rows = 1 + below(8), style = below(4), columns = style ? rows : 1 + below(4);
  TRACE("%zu x %zu, style %zu: ", rows, columns, style);
  some_reals(values, rows * columns);
  some_reals(&scale, 1);
  for (size_t i = 0; style > 1 && i < rows; i++)
    for (size_t j = 0; j <= i; j++) {
      double entry = values[i * rows + j] * scale / (i == j ? 1 : 2.0 * (double)rows);
      values[i * rows + j] = entry;
      values[j * rows + i] = style == 2 || i == j ? entry : -entry;
    }
  list_length = columns;
  TRY(kdpp_options_set_matrix(options, name, values, rows, columns));
}

static void set_text(kdpp_options *options, const char *name) {
  static const char *const words[][14] = {
      {"method", "tree", "forest", "elimination", "spectral", "down-up", "swap", "lu", "wilson",
       "ascents", "rejection", "column-swap", "shuffle", "moments"},
      {"shape", "product", "matern32", "matern52", "exponential", "gaussian"},
      {"criterion", "maximin", "maxpro", "discrepancy", "entropy"},
      {"format", "newick", "nexus", "ncbi", "table", "edges", "mtx", "metis"},
      {"branch_weights", "nodes", "lengths"},
      {"items", "nodes"},
      {"laplacian", "combinatorial"},
      {"component", "largest"},
      {"layout", "column"},
      {"form", "marginal"},
      {"check", "full"},
      {"norm", "max"},
      {"weight_column", "none", "1", "3", "weight"},
      {"weight_is", "length"},
      {"repeats", "sum", "mean"}};
  for (size_t row = 0; row < COUNT(words); row++) {
    size_t count = 1;
    if (strcmp(words[row][0], name)) continue;
    while (count < COUNT(*words) && words[row][count]) count++;
    const char *word = words[row][1 + below(count - 1)];
    TRACE("%s ", word);
    TRY(kdpp_options_set_text(options, name, word));
  }
}

static int64_t some_integer(const char *name) {
  if (strstr("normalize symmetric borrow jitter header", name)) return (int64_t)below(2);
  return strcmp(name, "threads") ? (int64_t)some_size() : 2;
}

static void set_option(kdpp_options *options, const char *name, kdpp_option_type type) {
  double values[ROOM];
  size_t length = list_length < ROOM ? list_length : ROOM;
  item_list list;
  TRACE("%s = ", name);
  switch (type) {
    case KDPP_OPTION_INT:
      TRY(kdpp_options_set_int(options, name, some_integer(name)));
      break;
    case KDPP_OPTION_REAL:
      some_reals(values, 1);
      TRY(kdpp_options_set_real(options, name, *values));
      break;
    case KDPP_OPTION_REALS:
      some_reals(values, length);
      TRY(kdpp_options_set_reals(options, name, values, length));
      break;
    case KDPP_OPTION_ITEMS:
      list = some_items();
      if (!strcmp(name, "include")) included = list;
      if (!strcmp(name, "exclude")) excluded = list;
      TRY(kdpp_options_set_items(options, name, list.items, list.count));
      break;
    case KDPP_OPTION_TEXT: set_text(options, name); break;
    case KDPP_OPTION_MATRIX: set_matrix(options, name); break;
    case KDPP_OPTION_TREE: set_tree(options, name); break;
    case KDPP_OPTION_GRAPH: set_graph(options, name); break;
  }
}

/* Long work is cancelled, so that only work that cannot be cancelled counts as a hang. */
static int cancel(const char *stage, uint64_t done, uint64_t total, void *user) {
  (void)done, (void)total, (void)user;
  TRACE("cancelling %s\n", stage);
  return 1;
}

kdpp_options *some_options(const kdpp_option_info *table, size_t count) {
  kdpp_options *options = kdpp_options_new();
  included.count = excluded.count = 0;
  kdpp_options_set_progress(options, cancel, NULL);
  for (size_t i = 0; i < count; i++)
    if (!table[i].default_text || below(8) == 7) set_option(options, table[i].name, table[i].type);
  return options;
}

/* They last until the next call of this function. */
kdpp_options *options_of(const char *call) {
  static kdpp_options *options;
  const kdpp_option_info *table;
  size_t count;
  EXPECT(!kdpp_options_describe(call, &table, &count));
  kdpp_options_free(options);
  return options = some_options(table, count);
}
