# Learning a kernel from observed sets.

kdpp_fit <- function(sets, items = NULL, ..., seed = NULL) {
  observed <- observed_sets(sets)
  members <- observed$members
  items <- items %||% observed$items
  by_label <- is.character(members)
  if (anyNA(members)) abort("`sets` must not hold NA")
  if (!by_label) members <- as_positions(members %||% integer(), "`sets`")
  items <- items %||% if (by_label) unique(members) else max(members, 0L)
  labels <- if (!is.numeric(items)) as.character(items)
  size <- if (is.null(labels)) as_count(items, "`items`") else length(labels)
  if (by_label) members <- match_once(members, labels, "`sets`", "item")

  seed <- seed %||% sample.int(.Machine$integer.max, 1)
  options <- call_options("fit", list(..., seed = seed))
  .Call(C_fit, size, observed$sizes, members, options, new_state(type = "fit", labels = labels))
}

# Each set's size, all the members one set after another, and the items if `sets` names them.
observed_sets <- function(sets) {
  if (is.data.frame(sets)) {
    if (all(vapply(sets, is.logical, NA))) return(observed_sets(as.matrix(sets)))
    if (ncol(sets) != 2) abort("a data frame of `sets` needs two columns: the set, and the item")
    if (anyNA(sets[[1]])) abort("`sets` must not hold NA")
    sets <- split(id_text(sets[[2]]), factor(sets[[1]], unique(sets[[1]])))
  }
  if (is_s4_matrix(sets)) sets <- as.matrix(sets != 0)
  if (is.matrix(sets)) return(sets_in_rows(sets))
  if (!is.list(sets)) abort("`sets` must be a list, matrix or data frame, not ", described(sets))
  sets <- lapply(sets, function(set) if (is.factor(set)) as.character(set) else as.vector(set))
  filled <- sets[lengths(sets) > 0]
  if (!all(vapply(filled, is.numeric, NA)) && !all(vapply(filled, is.character, NA))) {
    abort("`sets` must hold either numbers or labels throughout")
  }
  list(sizes = lengths(sets), members = unlist(filled, use.names = FALSE))
}

sets_in_rows <- function(x) {
  if (anyNA(x)) abort("`sets` must not hold NA")
  if (!is.logical(x) && !(is.numeric(x) && all(x %in% 0:1))) {
    return(list(sizes = rep(ncol(x), nrow(x)), members = as.vector(t(x))))
  }
  members <- (which(t(x) != 0) - 1) %% ncol(x) + 1
  if (!is.null(colnames(x))) members <- colnames(x)[members]
  list(sizes = as.integer(rowSums(x)), members = members, items = colnames(x) %||% ncol(x))
}

kernel_distance <- function(x, y, ...) {
  x <- kernel_from(x)
  y <- kernel_from(y)
  labels <- all_labels(x)
  others <- all_labels(y)
  if (!identical(labels, others) && !is.null(labels) && length(labels) == length(others)) {
    y <- reordered(y, order_by_name(others, labels, "`y`", "item"))
  }
  .Call(C_distance, x, y, call_options("kernel_distance", list(...)))
}

# The same kernel, in the same form, with its items in another order.
reordered <- function(kernel, order) {
  entries <- submatrix(kernel, order)
  form <- if (is_marginal(kernel)) "marginal" else "likelihood"
  kdpp_kernel(entries, form = form, symmetric = isSymmetric(entries))
}
