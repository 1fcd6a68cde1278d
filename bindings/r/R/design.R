# Latin hypercubes.

is_design <- function(kernel) kernel_state(kernel)$type == "lhs"

design_kernel <- function(options) {
  columns <- names(options[["lower"]]) %||% names(options[["upper"]])
  if (is.character(options[["dimensions"]])) {
    columns <- options$dimensions
    options$dimensions <- length(columns)
  }
  bounds <- max(length(options[["lower"]]), length(options[["upper"]]))
  if (is.null(options[["dimensions"]]) && bounds) options$dimensions <- bounds
  fixed <- list(layout = "column")
  handle <- make_options(kernel_table("lhs"), options, columns = columns, fixed = fixed)
  state <- new_state(type = "lhs", columns = columns, dimensions = options[["dimensions"]])
  kernel <- .Call(C_kernel_new, "lhs", handle, state)
  if (!is.null(columns) && length(columns) != state$dimensions) {
    abort("there are ", state$dimensions, " dimensions, but names for ", length(columns))
  }
  # Plain data, so that a design can be saved and still be scored and plotted.
  options$dimensions <- NULL
  options$lower <- `names<-`(.Call(C_kernel_info, kernel, "lower"), columns)
  options$upper <- `names<-`(.Call(C_kernel_info, kernel, "upper"), columns)
  state$recipe <- options
  kernel
}

new_design <- function(points, state) {
  if (!is.null(state$columns)) dimnames(points) <- list(NULL, state$columns)
  attr(points, "recipe") <- state$recipe
  class(points) <- c("kdpp_design", "matrix", "array")
  points
}

design_origin <- function(design) make_kernel(list(type = "lhs"), attr(design, "recipe"))

# The kernel of a call on designs, and the options that are left for `call`.
design_and_options <- function(dimensions, options, call) {
  if (!inherits(dimensions, "kdpp_kernel")) {
    return(planned_kernel(list(type = "lhs", data = dimensions), options, call))
  }
  if (!is_design(dimensions)) abort("a design needs an \"lhs\" kernel", class = "unsupported")
  list(kernel = dimensions, options = options)
}

# A matrix with the kernel's columns, matched by name where both have names.
design_table <- function(x, kernel, what) {
  state <- kernel_state(kernel)
  if (!is.null(state$columns) && !is.null(colnames(x))) {
    x <- x[, order_by_name(colnames(x), state$columns, what, "column"), drop = FALSE]
  }
  x <- as_numeric_matrix(x, what)
  if (ncol(x) != state$dimensions) {
    abort(what, " has ", ncol(x), " columns, but the design has ", state$dimensions)
  }
  x
}

best_design <- function(k, dimensions = NULL, ..., seed = NULL) {
  k <- as_count(k, "`k`")
  if (!is.null(seed)) seed <- as_uint64(seed, "`seed`")
  made <- design_and_options(dimensions, list(...), "kernel_best_design")
  options <- made$options
  if (!is.null(options[["existing"]])) {
    options$existing <- design_table(options$existing, made$kernel, "`existing`")
  }
  options <- make_options(c(call_table("kernel_best_design"), by_column = TRUE), options)
  state <- kernel_state(made$kernel)
  new_design(.Call(C_design_best, made$kernel, k, state$dimensions, seed, options), state)
}

random_design <- function(k, dimensions = NULL, ..., seed = NULL) {
  made <- design_and_options(dimensions, list(...), "sampler")
  do.call(kdpp_sample, c(list(made$kernel, as_count(k, "`k`"), seed = seed), made$options))
}

design_levels <- function(design) {
  if (!inherits(design, "kdpp_design")) abort("`design` must be a design, not ", described(design))
  `dimnames<-`(attr(design, "cells"), dimnames(design))
}

design_score <- function(design, criterion = "maximin", ...) {
  options <- named_options(list(criterion = criterion, ...))
  recipe <- attr(design, "recipe")
  options <- c(options, recipe[setdiff(names(recipe), names(options))])
  bounds_named <- !is.null(names(options[["lower"]]) %||% names(options[["upper"]]))
  made <- design_and_options(if (!bounds_named) NCOL(design), options, "kernel_design_score")
  points <- design_table(design, made$kernel, "`design`")
  .Call(C_design_score, made$kernel, points, call_options("kernel_design_score", made$options))
}

design_log_det <- function(kernel, levels) {
  if (inherits(levels, "kdpp_design")) levels <- design_levels(levels)
  levels <- design_table(levels, kernel, "the levels")
  .Call(C_design_log_det, kernel, array(as_positions(levels, "the levels"), dim(levels)))
}
