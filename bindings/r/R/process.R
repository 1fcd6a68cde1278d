# The process of any size: its two forms, conditioning and moments.

# The state of a kernel made from another, whose data and function it may go on using.
derived_state <- function(kernel, renumbered = FALSE) {
  parent <- kernel_state(kernel)
  state <- as.environment(as.list(parent))
  state$parent <- parent
  state$cache <- NULL
  if (renumbered && is.null(all_labels(kernel))) state$renumbered <- TRUE
  state
}

is_marginal <- function(x) .Call(C_is_marginal, kernel_from(x))

convert_form <- function(x, marginal, options) {
  kernel <- kernel_from(x)
  options <- call_options("kernel_to_marginal", options)
  .Call(C_convert_form, kernel, marginal, options, derived_state(kernel))
}

as_marginal <- function(x, ...) convert_form(x, TRUE, list(...))

as_likelihood <- function(x, ...) convert_form(x, FALSE, list(...))

restrict_to <- function(x, items, ...) {
  kernel <- kernel_from(x)
  options <- call_options("kernel_restrict", list(...))
  .Call(C_restrict_to, kernel, as_items(items, kernel), options, derived_state(kernel, TRUE))
}

condition_on <- function(x, include = NULL, exclude = NULL, ...) {
  kernel <- kernel_from(x)
  given <- list(include = include, exclude = exclude, ...)
  options <- call_options("kernel_condition", given, kernel)
  .Call(C_condition, kernel, options, derived_state(kernel, TRUE))
}

next_item <- function(x, include = NULL, ...) {
  kernel <- kernel_from(x)
  options <- call_options("kernel_next_item", list(include = include, ...), kernel)
  found <- .Call(C_next_item, kernel, options)
  list(
    item = `names<-`(found$item, labels_of(kernel, found$item)),
    probabilities = by_item(found$probabilities, kernel)
  )
}

log_inclusion <- function(x, items = NULL, ...) {
  kernel <- kernel_from(x)
  options <- call_options("kernel_log_inclusion", list(...))
  .Call(C_log_inclusion, kernel, set_of(x, items, kernel), options)
}

inclusion_covariance <- function(x, items = NULL, ...) {
  kernel <- kernel_from(x)
  options <- call_options("kernel_covariance", list(...))
  items <- set_of(x, items, kernel, all_items(kernel))
  by_pair(kernel, items, function(items) .Call(C_covariance, kernel, items, options))
}

size_moments <- function(x, ...) {
  .Call(C_size_moments, kernel_from(x), call_options("kernel_size_moments", list(...)))
}

size_distribution <- function(x, ...) {
  options <- call_options("kernel_size_distribution", list(...))
  law <- .Call(C_size_distribution, kernel_from(x), options)
  `names<-`(law, seq_along(law) - 1L)
}
