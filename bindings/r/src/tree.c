/* Trees, and what only their kernels can tell. */
#include <math.h>

#include "shim.h"

static const double BYTES_A_NODE = 64;

static kdpp_tree **tree_in(SEXP pointer) { return &handle_of(pointer, TREE)->as.tree; }

/* Also unprotects the pointer. */
static SEXP tree_made(SEXP pointer, kdpp_status status) {
  check(status);
  handle_weigh(pointer, BYTES_A_NODE * kdpp_tree_nodes(*tree_in(pointer)));
  UNPROTECT(1);
  return pointer;
}

SEXP r_tree_read(SEXP path, SEXP options, SEXP state) {
  SEXP tree = PROTECT(handle_new(TREE, state));
  return tree_made(tree, kdpp_tree_read(path_from(path), options_of(options), tree_in(tree)));
}

SEXP r_tree_parse(SEXP bytes, SEXP options, SEXP state) {
  SEXP tree = PROTECT(handle_new(TREE, state));
  return tree_made(tree,
                   kdpp_tree_parse(RAW(bytes), XLENGTH(bytes), options_of(options), tree_in(tree)));
}

SEXP r_tree_from_parents(SEXP parents, SEXP lengths, SEXP labels, SEXP state) {
  SEXP tree = PROTECT(handle_new(TREE, state));
  size_t nodes = XLENGTH(parents);
  const int *from_one = INTEGER_RO(parents);
  int64_t *parent = (int64_t *)R_alloc(nodes + 1, sizeof *parent);
  /* NA and 0 become negative, which marks the root. */
  for (size_t node = 0; node < nodes; node++) parent[node] = (int64_t)from_one[node] - 1;
  return tree_made(tree, kdpp_tree_from_parents(nodes, parent, reals_or_null(lengths),
                                                texts_or_null(labels), NULL, tree_in(tree)));
}

SEXP r_tree_counts(SEXP pointer) {
  const kdpp_tree *tree = *tree_in(pointer);
  SEXP counts = Rf_mkNamed(REALSXP, (const char *[]){"nodes", "leaves", ""});
  REAL(counts)[0] = kdpp_tree_nodes(tree);
  REAL(counts)[1] = kdpp_tree_leaves(tree);
  return counts;
}

SEXP r_tree_shape(SEXP pointer) {
  const kdpp_tree *tree = *tree_in(pointer);
  size_t nodes = kdpp_tree_nodes(tree);
  SEXP shape = PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"parent", "length", ""}));
  int *parents = INTEGER(new_element(shape, 0, INTSXP, nodes));
  double *lengths = REAL(new_element(shape, 1, REALSXP, nodes));
  for (size_t node = 0; node < nodes; node++) {
    int64_t parent = kdpp_tree_parent(tree, node);
    double length = kdpp_tree_length(tree, node);
    parents[node] = parent < 0 ? NA_INTEGER : (int)parent + 1;
    lengths[node] = isnan(length) ? NA_REAL : length;
  }
  UNPROTECT(1);
  return shape;
}

SEXP r_tree_texts(SEXP pointer, SEXP nodes) {
  const char *(*const getters[])(const kdpp_tree *, size_t) = {kdpp_tree_label, kdpp_tree_name,
                                                               kdpp_tree_rank};
  const kdpp_tree *tree = *tree_in(pointer);
  const size_t count = XLENGTH(nodes), *node = items_from(nodes);
  SEXP texts = PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"label", "name", "rank", ""}));
  for (int field = 0; field < 3; field++) {
    SEXP column = new_element(texts, field, STRSXP, count);
    for (size_t i = 0; i < count; i++) {
      SET_STRING_ELT(column, i, text_to(getters[field](tree, node[i])));
    }
  }
  UNPROTECT(1);
  return texts;
}

SEXP r_tree_find(SEXP pointer, SEXP label) {
  size_t node;
  check(kdpp_tree_find(*tree_in(pointer), text_from(label), &node));
  return items_to(&node, 1);
}

SEXP r_tree_diversity(SEXP kernel, SEXP items) {
  double diversity;
  check(kdpp_kernel_diversity(kernel_of(kernel), items_from(items), XLENGTH(items), &diversity));
  return Rf_ScalarReal(diversity);
}

SEXP r_tree_newick(SEXP kernel, SEXP items, SEXP options) {
  const size_t count = XLENGTH(items), *chosen = items_from(items);
  /* A guess that nearly always spares a second call. */
  size_t capacity, size = 256 * (count + 1);
  char *text;
  kdpp_status status;
  do {
    text = R_alloc(capacity = size, 1);
    status = kdpp_kernel_newick(kernel_of(kernel), chosen, count, options_of(options), text,
                                capacity, &size);
  } while (status == KDPP_INVALID_ARGUMENT && size > capacity);
  check(status);
  return Rf_ScalarString(text_to(text));
}

SEXP r_tree_representatives(SEXP kernel, SEXP chosen) {
  size_t size = kdpp_kernel_size(kernel_of(kernel)), *nearest = new_items(size);
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"nearest", "distance", ""}));
  double *distance = REAL(new_element(result, 1, REALSXP, size));
  check(kdpp_kernel_representatives(kernel_of(kernel), items_from(chosen), XLENGTH(chosen), nearest,
                                    distance, size));
  SET_VECTOR_ELT(result, 0, items_to(nearest, size));
  UNPROTECT(1);
  return result;
}
