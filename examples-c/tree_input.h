/* The tree that the tree examples work on: the user's file, or a generated taxonomy. */
#ifndef KDPP_TREE_INPUT_H
#define KDPP_TREE_INPUT_H

#include "example.h"

#include <string.h>

typedef struct {
  kdpp_tree *tree;
  kdpp_kernel *kernel;
  size_t k;
  uint64_t seed;
} tree_input;

/* A number below `bound`, from a linear congruential generator. */
static inline size_t random_below(uint64_t *state, size_t bound) {
  *state = *state * 6364136223846793005u + 1442695040888963407u;
  return (size_t)((*state >> 33) % bound);
}

/* Most new taxa join a group in proportion to its size, as in a real taxonomy. */
static inline kdpp_tree *generate_taxonomy(size_t nodes) {
  int64_t *parent = allocate(nodes, sizeof *parent);
  uint64_t state = 1;
  parent[0] = -1;
  for (size_t node = 1; node < nodes; node++) {
    size_t other = random_below(&state, node);
    parent[node] = other == 0 || random_below(&state, 4) == 0 ? (int64_t)other : parent[other];
  }
  kdpp_tree *tree;
  check(kdpp_tree_from_parents(nodes, parent, NULL, NULL, NULL, &tree));
  free(parent);
  return tree;
}

/* Reads the command line. Without a path it generates a tree of `nodes` nodes. */
static inline tree_input open_tree(int argc, char **argv, size_t nodes) {
  tree_input input = {NULL, NULL, 0, 1};
  kdpp_options *reading = kdpp_options_new(), *choosing = kdpp_options_new();
  const char *path = NULL, *rank = NULL;
  for (int i = 1; i < argc; i++) {
    const char *flag = argv[i], *value = flag[0] == '-' && i + 1 < argc ? argv[++i] : NULL;
    if (flag[0] != '-') path = flag;
    else if (value && !strcmp(flag, "--k")) input.k = strtoull(value, NULL, 10);
    else if (value && !strcmp(flag, "--seed")) input.seed = strtoull(value, NULL, 10);
    else if (value && !strcmp(flag, "--nodes")) nodes = strtoull(value, NULL, 10);
    else if (value && !strcmp(flag, "--rank")) rank = value;
    else if (value && !strcmp(flag, "--names")) check(kdpp_options_set_text(reading, "names", value));
    else if (value && !strcmp(flag, "--clade")) check(kdpp_options_set_text(choosing, "clade", value));
    else if (value && !strcmp(flag, "--min-length"))
      check(kdpp_options_set_real(choosing, "min_length", atof(value)));
    else if (value && !strcmp(flag, "--missing-length"))
      check(kdpp_options_set_real(choosing, "missing_length", atof(value)));
    else {
      fprintf(stderr,
              "usage: %s [TREE | --nodes N] [--k 200] [--seed 1] [--names names.dmp]\n"
              "       [--clade NAME] [--rank RANK] [--min-length X] [--missing-length X]\n",
              argv[0]);
      exit(2);
    }
  }
  if (path) check(kdpp_tree_read(path, reading, &input.tree));
  else input.tree = generate_taxonomy(nodes);

  /* In a taxonomy people mean species, although many leaves are strains. */
  for (size_t node = 0; !rank && node < kdpp_tree_nodes(input.tree); node++) {
    const char *own = kdpp_tree_rank(input.tree, node);
    if (own && !strcmp(own, "species")) rank = own;
  }
  if (rank) check(kdpp_options_set_text(choosing, "taxon_rank", rank));
  check(kdpp_kernel_intersection(input.tree, choosing, &input.kernel));
  kdpp_options_free(reading);
  kdpp_options_free(choosing);

  size_t items = kdpp_kernel_size(input.kernel);
  if (!input.k) input.k = items >= 200 ? 200 : (items + 1) / 2;
  printf("%s: %zu nodes, %zu items (%s)\n", path ? path : "generated tree",
         kdpp_tree_nodes(input.tree), items, rank ? rank : "leaves");
  return input;
}

static inline void close_tree(tree_input input) {
  kdpp_kernel_free(input.kernel);
  kdpp_tree_free(input.tree);
}

#endif
