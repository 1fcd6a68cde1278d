/* Compares ways to pick k items of a tree: uniformly, by the "proportional" baseline of Wehbe's
 * thesis (section 2.5), as a k-DPP, and as the best set. It takes the arguments of species.c.
 * With --list before them, it prints the baseline's sets instead: the items of one set a line.
 *
 * The baseline shares each node's picks among its children in proportion to their numbers of
 * items, rounding at random. That is systematic sampling along the items in a depth-first order
 * with shuffled children.
 */
#include "tree_input.h"

#include <math.h>

enum { REPEATS = 50 };
#define NO_ITEM SIZE_MAX

typedef struct {
  size_t root, *first_child, *children, *item, *stack, *order;
} adjacency;

static adjacency list_children(tree_input input) {
  size_t nodes = kdpp_tree_nodes(input.tree), items = kdpp_kernel_size(input.kernel);
  adjacency tree = {0, allocate(nodes + 2, sizeof(size_t)), allocate(nodes, sizeof(size_t)),
                    allocate(nodes, sizeof(size_t)), allocate(nodes, sizeof(size_t)),
                    allocate(items, sizeof(size_t))};
  for (size_t node = 0; node < nodes; node++) {
    int64_t parent = kdpp_tree_parent(input.tree, node);
    if (parent < 0) tree.root = node;
    else tree.first_child[parent + 2]++;
    tree.item[node] = NO_ITEM;
  }
  for (size_t node = 0; node < nodes; node++) tree.first_child[node + 2] += tree.first_child[node + 1];
  for (size_t node = 0; node < nodes; node++)
    if (node != tree.root) tree.children[tree.first_child[kdpp_tree_parent(input.tree, node) + 1]++] = node;
  for (size_t item = 0; item < items; item++)
    tree.item[kdpp_kernel_source(input.kernel, item)] = tree.order[item] = item;
  return tree;
}

/* Moves a random choice of `chosen` values to the front, in random order. */
static void shuffle(size_t *values, size_t count, size_t chosen, uint64_t *state) {
  for (size_t i = 0; i < chosen; i++) {
    size_t j = i + random_below(state, count - i), value = values[j];
    values[j] = values[i];
    values[i] = value;
  }
}

static void pick_in_proportion(adjacency tree, size_t k, uint64_t *state, size_t *picked) {
  size_t items = 0, height = 0;
  tree.stack[height++] = tree.root;
  while (height) {
    size_t node = tree.stack[--height], count = tree.first_child[node + 1] - tree.first_child[node];
    if (tree.item[node] != NO_ITEM) tree.order[items++] = tree.item[node];
    memcpy(tree.stack + height, tree.children + tree.first_child[node], count * sizeof(size_t));
    shuffle(tree.stack + height, count, count, state);
    height += count;
  }
  size_t offset = random_below(state, items);
  for (size_t i = 0; i < k; i++) picked[i] = tree.order[(offset + i * items) / k];
}

/* Prints the mean and spread of the diversity of some sets, and how far they leave the items. */
static void report(const char *law, tree_input input, const size_t *sets, size_t count) {
  size_t items = kdpp_kernel_size(input.kernel);
  double *distance = allocate(items, sizeof *distance), sum = 0, squares = 0, distances = 0;
  for (const size_t *set = sets; set < sets + count * input.k; set += input.k) {
    double diversity;
    check(kdpp_kernel_diversity(input.kernel, set, input.k, &diversity));
    check(kdpp_kernel_representatives(input.kernel, set, input.k, NULL, distance, items));
    sum += diversity;
    squares += diversity * diversity;
    for (size_t item = 0; item < items; item++) distances += distance[item];
  }
  double mean = sum / (double)count, spread = sqrt(fmax(0, squares / (double)count - mean * mean));
  printf("%-14s %10.6g %8.3g %18.4g\n", law, mean, spread, distances / (double)(count * items));
  free(distance);
}

static void list_baseline(tree_input input, adjacency tree, size_t *set) {
  uint64_t state = input.seed;
  for (size_t repeat = 0; repeat < REPEATS; repeat++) {
    pick_in_proportion(tree, input.k, &state, set);
    for (size_t i = 0; i < input.k; i++) printf("%zu%c", set[i], i + 1 < input.k ? ' ' : '\n');
  }
}

static void compare(tree_input input, adjacency tree, size_t *sets) {
  size_t k = input.k;
  uint64_t state = input.seed;
  printf("%-14s %10s %8s %18s\n", "law", "diversity", "spread", "distance to a pick");

  for (size_t i = 0; i < REPEATS; i++) {
    shuffle(tree.order, kdpp_kernel_size(input.kernel), k, &state);
    memcpy(sets + i * k, tree.order, k * sizeof *sets);
  }
  report("uniform", input, sets, REPEATS);

  for (size_t i = 0; i < REPEATS; i++) pick_in_proportion(tree, k, &state, sets + i * k);
  report("proportional", input, sets, REPEATS);

  kdpp_sampler *sampler;
  check(kdpp_sampler_new(input.kernel, k, input.seed, NULL, &sampler));
  check(kdpp_sampler_draw_many(sampler, REPEATS, sets, REPEATS * k));
  report("k-DPP", input, sets, REPEATS);

  check(kdpp_kernel_best(input.kernel, k, NULL, sets, k));
  report("best set", input, sets, 1);
  kdpp_sampler_free(sampler);
}

int main(int argc, char **argv) {
  int listing = argc > 1 && !strcmp(argv[1], "--list");
  if (listing) argv[1] = argv[0];
  tree_input input = open_tree(argc - listing, argv + listing, 20000);
  size_t *sets = allocate(REPEATS * input.k, sizeof *sets);
  adjacency tree = list_children(input);
  if (listing) list_baseline(input, tree, sets);
  else compare(input, tree, sets);

  size_t *owned[] = {sets, tree.first_child, tree.children, tree.item, tree.stack, tree.order};
  for (size_t i = 0; i < sizeof owned / sizeof *owned; i++) free(owned[i]);
  close_tree(input);
  return 0;
}
