# Samplers and their draws.

kdpp_sampler <- function(data, k = NULL, ..., type = NULL, seed = NULL) {
  if (!is.null(k)) k <- as_count(k, "`k`")
  if (!is.null(seed)) seed <- as_uint64(seed, "`seed`")
  made <- kernel_and_options(data, type, list(...), "sampler")
  kernel <- made$kernel
  options <- call_options("sampler", made$options, kernel)
  state <- new_state(kernel = kernel, origin = .Call(C_handle_state, kernel), k = k, seed = seed)
  .Call(C_sampler_new, kernel, k, seed, options, state)
}

kdpp_sample <- function(data, k = NULL, ..., type = NULL, seed = NULL, draws = NULL) {
  sampler <- if (is.null(draws)) {
    kdpp_sampler(data, k, ..., type = type, seed = seed)
  } else {
    draws <- as_count(draws, "`draws`")
    kdpp_sampler(data, k, ..., type = type, seed = seed, draws = max(draws, 1))
  }
  on.exit(.Call(C_handle_close, sampler))
  draw(sampler, draws)
}

sampler_state <- function(sampler) {
  if (!inherits(sampler, "kdpp_sampler")) {
    abort("`sampler` must come from kdpp_sampler(), not be ", described(sampler))
  }
  .Call(C_handle_state, sampler)
}

draw <- function(sampler, n = NULL, labels = FALSE) {
  state <- sampler_state(sampler)
  if (!is.null(n)) n <- as_count(n, "`n`")
  if (!isFALSE(labels)) require_labels(sampler, labels)
  # With no seed, every call asks R's generator, so set.seed() rules it and forked workers differ.
  if (is.null(state$seed)) .Call(C_sampler_seek, sampler, NULL)
  if (is.null(n)) return(draw_one(sampler, state, labels))
  if (is.null(state$k) || state$origin$type == "lhs") {
    return(draw_list(sampler, state, n, labels))
  }
  items <- .Call(C_sampler_draw_many, sampler, state$k, n)
  if (labels) array(all_labels(sampler)[items], dim(items)) else items
}

require_labels <- function(sampler, labels) {
  if (!isTRUE(labels)) abort("`labels` must be TRUE or FALSE, not ", described(labels))
  if (is.null(all_labels(sampler))) abort("the items have no labels")
}

draw_one <- function(sampler, state, labels) {
  origin <- state$origin
  if (origin$type == "lhs") {
    return(new_design(.Call(C_design_draw, sampler, state$k, origin$dimensions), origin))
  }
  items <- .Call(C_sampler_draw, sampler, state$k)
  if (labels) all_labels(sampler)[items] else new_sample(items, sampler, origin, state$kernel)
}

# As in the library, a call that fails does not advance the position.
draw_list <- function(sampler, state, n, labels) {
  start <- .Call(C_sampler_position, sampler)
  on.exit(if (.Call(C_handle_is_open, sampler)) .Call(C_sampler_seek, sampler, start))
  draws <- lapply(seq_len(n), function(i) draw_one(sampler, state, labels))
  on.exit()
  draws
}

seek.kdpp_sampler <- function(con, where = NA, ...) {
  if (is.null(sampler_state(con)$seed)) {
    abort("only a sampler with a `seed` has a position; this one follows R's generator")
  }
  before <- as.numeric(.Call(C_sampler_position, con))
  if (identical(where, NA)) return(before)
  .Call(C_sampler_seek, con, as_uint64(where, "`where`", least = 1))
  invisible(before)
}

sampler_info <- function(sampler) {
  state <- sampler_state(sampler)
  c(.Call(C_sampler_facts, sampler), list(k = state$k, seed = state$seed, kernel = state$kernel))
}

log_probability <- function(sampler, items) {
  sampler_state(sampler)
  one <- function(set) .Call(C_sampler_log_probability, sampler, as_items(set, sampler))
  if (is.matrix(items)) items <- asplit(items, 1)
  if (is.list(items)) vapply(items, one, 0) else one(items)
}

inclusion <- function(x, ...) {
  if (inherits(x, "kdpp_sampler")) {
    refuse_options(list(...), "to a sampler that is already made")
  } else {
    x <- kdpp_sampler(x, ...)
    on.exit(close(x))
  }
  by_item(.Call(C_sampler_inclusion, x), x)
}

close_handle <- function(con, ...) invisible(.Call(C_handle_close, con))
