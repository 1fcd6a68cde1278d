/* Every routine that R calls, with its number of arguments. `name` is C_name in R, r_name in C. */
#ifndef ROUTINES_H
#define ROUTINES_H

#define ROUTINES(X)             \
  X(handle_state, 1)            \
  X(handle_is_open, 1)          \
  X(handle_share, 1)            \
  X(handle_close, 1)            \
  X(link_new, 1)                \
  X(link_target, 1)             \
  X(options_new, 2)             \
  X(describe_call, 1)           \
  X(describe_kernel, 1)         \
  X(registry_names, 0)          \
  X(registry_load, 1)           \
  X(version, 0)                 \
  X(matrix_columns, 1)          \
  X(tree_read, 3)               \
  X(tree_parse, 3)              \
  X(tree_from_parents, 4)       \
  X(tree_counts, 1)             \
  X(tree_shape, 1)              \
  X(tree_texts, 2)              \
  X(tree_find, 2)               \
  X(tree_diversity, 2)          \
  X(tree_newick, 3)             \
  X(tree_representatives, 2)    \
  X(graph_read, 3)              \
  X(graph_parse, 3)             \
  X(graph_from_edges, 7)        \
  X(graph_from_ids, 5)          \
  X(graph_counts, 1)            \
  X(graph_vertices, 1)          \
  X(graph_edges, 1)             \
  X(graph_rows, 4)              \
  X(graph_find, 2)              \
  X(graph_nearest, 2)           \
  X(graph_commute_time, 3)      \
  X(kernel_new, 3)              \
  X(kernel_array, 4)            \
  X(kernel_callback, 4)         \
  X(kernel_size, 1)             \
  X(kernel_sources, 2)          \
  X(kernel_labels, 2)           \
  X(kernel_find, 3)             \
  X(kernel_info, 2)             \
  X(kernel_submatrix, 2)        \
  X(kernel_log_det, 2)          \
  X(kernel_best, 3)             \
  X(sampler_new, 5)             \
  X(sampler_facts, 1)           \
  X(sampler_position, 1)        \
  X(sampler_seek, 2)            \
  X(sampler_draw, 2)            \
  X(sampler_draw_many, 3)       \
  X(sampler_log_probability, 2) \
  X(sampler_inclusion, 1)       \
  X(design_draw, 3)             \
  X(design_best, 5)             \
  X(design_log_det, 2)          \
  X(design_score, 3)            \
  X(is_marginal, 1)             \
  X(convert_form, 4)            \
  X(restrict_to, 4)             \
  X(condition, 3)               \
  X(next_item, 2)               \
  X(log_inclusion, 3)           \
  X(covariance, 3)              \
  X(size_moments, 2)            \
  X(size_distribution, 2)       \
  X(fit, 5)                     \
  X(distance, 3)

#define ARGUMENTS_0 void
#define ARGUMENTS_1 SEXP
#define ARGUMENTS_2 SEXP, SEXP
#define ARGUMENTS_3 SEXP, SEXP, SEXP
#define ARGUMENTS_4 SEXP, SEXP, SEXP, SEXP
#define ARGUMENTS_5 SEXP, SEXP, SEXP, SEXP, SEXP
#define ARGUMENTS_7 SEXP, SEXP, SEXP, SEXP, SEXP, SEXP, SEXP
#define DECLARE(name, count) SEXP r_##name(ARGUMENTS_##count);
ROUTINES(DECLARE)

#endif
