# Items by number or by label. `kernel` may also be a sampler, which outlives its kernel's handle.

new_state <- function(...) as.environment(list(...))

# What R knows about a kernel: its `type`, and any of `tree`, `graph`, `matrix` and `labels`, the
# last by source.
kernel_state <- function(kernel) {
  state <- .Call(C_handle_state, kernel)
  state$origin %||% state
}

all_items <- function(kernel) seq_len(.Call(C_kernel_size, kernel))

labels_of <- function(kernel, items, state = kernel_state(kernel)) {
  if (!is.null(state$labels)) {
    are_sources <- is.null(state$tree) && is.null(state$parent)
    return(state$labels[if (are_sources) items else .Call(C_kernel_sources, kernel, items)])
  }
  # Their draws are so large that looking for labels would take as long as drawing.
  is_bare <- state$type == "ascents" || items_are_edges(state)
  labels <- if (!is_bare) .Call(C_kernel_labels, kernel, items)
  # As the rows of a data frame do, items that were renumbered keep their old numbers as names.
  if (is.null(labels) && !is.null(state$renumbered)) {
    labels <- as.character(.Call(C_kernel_sources, kernel, items))
  }
  labels
}

# Making millions of strings is slow, so a kernel keeps them.
all_labels <- function(kernel) {
  state <- kernel_state(kernel)
  if (is.null(state$cache)) state$cache <- list(labels_of(kernel, all_items(kernel), state))
  state$cache[[1]]
}

find_items <- function(labels, kernel, what) {
  state <- kernel_state(kernel)
  known_to_r <- !is.null(state$labels) && is.null(state$tree) || !is.null(state$renumbered)
  if (known_to_r) {
    match_once(labels, all_labels(kernel), what, "item")
  } else {
    .Call(C_kernel_find, kernel, labels, TRUE)
  }
}

match_once <- function(labels, known, what, noun) {
  places <- match(labels, known)
  if (anyNA(places)) abort(what, ": no ", noun, " has the label ", listed(labels[is.na(places)]))
  found <- known[known %in% labels]
  if (anyDuplicated(found)) {
    abort(
      what, ": the label ", quoted(found[anyDuplicated(found)]), " is ambiguous, as several ",
      noun, "s have it"
    )
  }
  places
}

# Item numbers from numbers, labels, or one logical an item.
as_items <- function(x, kernel, what = "`items`") {
  if (is.numeric(x) || is.null(kernel)) return(as_positions(x, what))
  if (!length(x)) return(integer())
  if (!is.character(x) && !is.factor(x) && !is.logical(x)) {
    abort(what, " must hold numbers, labels or logicals, not ", described(x))
  }
  if (anyNA(x)) abort(what, " must not hold NA")
  if (is.logical(x)) marked_items(x, kernel, what) else find_items(as.character(x), kernel, what)
}

# The items that a call is about: those given, or else the sample `x` itself.
set_of <- function(x, items, kernel, otherwise = abort("give `items`, or a whole sample as `x`")) {
  as_items(items %||% if (inherits(x, "kdpp_sample")) x else otherwise, kernel)
}

marked_items <- function(x, kernel, what) {
  if (!is.null(names(x))) x <- x[order_by_label(names(x), kernel, what)]
  size <- .Call(C_kernel_size, kernel)
  if (length(x) != size) abort(what, " has ", length(x), " logicals for ", size, " items")
  which(unname(x))
}

# Where each of `wanted` is among the names `keys`. Other names are ignored.
order_by_name <- function(keys, wanted, what, noun, places = match(wanted, keys)) {
  if (identical(keys, wanted)) return(seq_along(keys))
  if (anyNA(places)) abort(what, " has no value for the ", noun, " ", listed(wanted[is.na(places)]))
  used <- c(keys[places[duplicated(places)]], keys[duplicated(keys) & keys %in% wanted])
  if (length(used)) {
    abort(what, " cannot be matched by name, as ", quoted(used[1]), " is repeated; use unname()")
  }
  places
}

order_by_label <- function(keys, kernel, what) {
  labels <- all_labels(kernel)
  if (is.null(labels) || identical(keys, labels)) return(seq_along(keys))
  places <- match(labels, keys)
  if (anyNA(places) && !is.null(kernel_state(kernel)$tree)) {
    # A taxonomy also knows its items by their scientific names.
    others <- which(!keys %in% labels)
    items <- .Call(C_kernel_find, kernel, keys[others], FALSE)
    places[items[!is.na(items)]] <- others[!is.na(items)]
  }
  order_by_name(keys, labels, what, "item", places)
}

by_item <- function(values, kernel) `names<-`(values, all_labels(kernel))

by_pair <- function(kernel, items, compute) {
  values <- compute(items)
  labels <- labels_of(kernel, items)
  if (!is.null(labels)) dimnames(values) <- list(labels, labels)
  values
}

new_sample <- function(items, kernel, state = kernel_state(kernel), owner = kernel) {
  attributes(items) <- list(
    names = labels_of(kernel, items, state), kernel = .Call(C_link_new, owner),
    class = c("kdpp_sample", "integer")
  )
  items
}

sample_kernel <- function(sample) {
  .Call(C_link_target, attr(sample, "kernel")) %||% abort(
    "this sample was saved or sent from another process, and its kernel did not come along; ",
    "give the kernel too"
  )
}

labels.kdpp_kernel <- function(object, ...) all_labels(object)

length.kdpp_kernel <- function(x) if (.Call(C_handle_is_open, x)) .Call(C_kernel_size, x) else 0L

labels.kdpp_sample <- function(object, ...) names(object)

item_table <- function(x, items = NULL) {
  kernel <- kernel_from(x)
  items <- set_of(x, items, kernel, all_items(kernel))
  size <- .Call(C_kernel_size, kernel)
  if (any(items > size)) abort("there is no item ", max(items), ": the kernel has ", size)
  source <- .Call(C_kernel_sources, kernel, items)
  state <- kernel_state(kernel)
  details <- if (!is.null(state$tree)) {
    .Call(C_tree_texts, state$tree, source)[c("name", "rank")]
  } else if (items_are_edges(state)) {
    lapply(.Call(C_graph_edges, state$graph), `[`, source)
  }
  table_of(list(item = items, source = source), c(list(label = labels_of(kernel, items)), details))
}

items_are_edges <- function(state) state$type == "spanning_tree"

# A data frame of `columns`, and of those of `optional` that hold anything.
table_of <- function(columns, optional) {
  # Looking at the first alone spares R from writing out labels that it holds as numbers.
  holds_any <- function(column) isFALSE(is.na(column[1])) || !all(is.na(column))
  list2DF(c(columns, Filter(holds_any, optional)))
}
