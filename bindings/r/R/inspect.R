# Asking a kernel about its entries.

submatrix <- function(x, items = NULL) {
  kernel <- kernel_from(x)
  items <- set_of(x, items, kernel, all_items(kernel))
  by_pair(kernel, items, function(items) .Call(C_kernel_submatrix, kernel, items))
}

as.matrix.kdpp_kernel <- function(x, ...) submatrix(x)

log_det <- function(x, items = NULL) {
  if (inherits(x, "kdpp_design")) return(design_log_det(design_origin(x), x))
  kernel <- kernel_from(x)
  if (is_design(kernel)) return(design_log_det(kernel, items))
  .Call(C_kernel_log_det, kernel, set_of(x, items, kernel))
}

kernel_info <- function(x, name) {
  kernel <- kernel_from(x)
  values <- .Call(C_kernel_info, kernel, as_string(name, "`name`"))
  state <- kernel_state(kernel)
  columns <- state$columns %||% colnames(state$matrix)
  if (name %in% c("matrix", "features")) {
    labels <- all_labels(kernel)
    values <- matrix(values, nrow = .Call(C_kernel_size, kernel), byrow = TRUE)
    if (!is.null(labels)) dimnames(values) <- list(labels, if (name == "matrix") labels)
  } else if (name %in% c("bandwidth", "lower", "upper") && length(values) == length(columns)) {
    names(values) <- columns
  }
  values
}

best <- function(data, k, ..., type = NULL) {
  k <- as_count(k, "`k`")
  made <- kernel_and_options(data, type, list(...), "best")
  kernel <- made$kernel
  if (is_design(kernel)) abort("for a design, use best_design()", class = "unsupported")
  size <- .Call(C_kernel_size, kernel)
  if (k > size) abort("k is ", k, ", but there are only ", size, " items", class = "infeasible")
  new_sample(.Call(C_kernel_best, kernel, k, call_options("best", made$options, kernel)), kernel)
}

representatives <- function(x, items = NULL) {
  kernel <- kernel_from(x)
  state <- kernel_state(kernel)
  items <- set_of(x, items, kernel)
  found <- if (is.null(state$graph) || items_are_edges(state)) {
    .Call(C_tree_representatives, kernel, items)
  } else {
    near <- .Call(C_graph_nearest, state$graph, item_table(kernel, items)$source)
    if (is.null(state$parent) && length(near$nearest) == .Call(C_kernel_size, kernel)) {
      near
    } else {
      vertices <- .Call(C_kernel_sources, kernel, all_items(kernel))
      list(nearest = match(near$nearest[vertices], vertices), distance = near$distance[vertices])
    }
  }
  labels <- all_labels(kernel)
  table_of(found, list(label = labels, nearest_label = labels[found$nearest]))
}
