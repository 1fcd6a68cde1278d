/* Prints 200 diverse species of a tree, then times further draws.
 *
 *   species                                   a generated tree of 1.8 million nodes
 *   species birds.nwk --k 50
 *   species nodes.dmp --names names.dmp --clade Eukaryota
 */
#include "tree_input.h"

enum { MORE_DRAWS = 200 };

static void print_item(tree_input input, size_t item) {
  size_t node = kdpp_kernel_source(input.kernel, item);
  const char *label = kdpp_kernel_label(input.kernel, item);
  const char *name = kdpp_tree_name(input.tree, node);
  if (label && name) printf("  %s\t%s\n", label, name);
  else if (label) printf("  %s\n", label);
  else printf("  node %zu\n", node);
}

int main(int argc, char **argv) {
  double start = seconds();
  tree_input input = open_tree(argc, argv, 1800000);

  kdpp_options *options = kdpp_options_new();
  check(kdpp_options_set_int(options, "draws", 1 + MORE_DRAWS));
  kdpp_sampler *sampler;
  check(kdpp_sampler_new(input.kernel, input.k, input.seed, options, &sampler));
  size_t *items = allocate(MORE_DRAWS * input.k, sizeof *items);
  check(kdpp_sampler_draw(sampler, items, input.k, NULL));
  double first = seconds() - start;

  for (size_t i = 0; i < input.k; i++) print_item(input, items[i]);
  double diversity;
  check(kdpp_kernel_diversity(input.kernel, items, input.k, &diversity));
  printf("%zu items in %.2f s from the start, by method \"%s\" with error bound %g\n", input.k,
         first, kdpp_sampler_method(sampler), kdpp_sampler_error_bound(sampler));
  printf("their phylogenetic diversity is %g\n", diversity);

  start = seconds();
  check(kdpp_sampler_draw_many(sampler, MORE_DRAWS, items, MORE_DRAWS * input.k));
  printf("further samples: %.0f a second\n", MORE_DRAWS / (seconds() - start));

  free(items);
  kdpp_sampler_free(sampler);
  kdpp_options_free(options);
  close_tree(input);
  return 0;
}
