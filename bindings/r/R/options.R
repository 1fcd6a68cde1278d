# Converts options by the library's own description of them, so a new kernel needs no code here.

option_types <- c("integer", "number", "string", "numbers", "items", "matrix", "tree", "graph")

# R's memory and single thread leave no choice about these.
fixed_options <- c("layout", "borrow", "thread_safe")

call_tables <- new.env(parent = emptyenv())
kernel_tables <- new.env(parent = emptyenv())

call_table <- function(call) {
  call_tables[[call]] %||% assign(call, .Call(C_describe_call, call), call_tables)
}

kernel_table <- function(type) {
  if (type == "function") return(call_table("kernel_batch_callback"))
  (if (nzchar(type)) kernel_tables[[type]]) %||%
    assign(type, .Call(C_describe_kernel, type), kernel_tables)
}

# The options that were given, without those that are NULL.
named_options <- function(options) {
  if (!length(options)) return(options)
  keys <- names(options)
  if (is.null(keys) || !all(nzchar(keys))) abort("options must be named, as in `threads = 2`")
  if (anyDuplicated(keys)) abort("the option `", keys[anyDuplicated(keys)], "` is given twice")
  if (any(keys %in% fixed_options)) {
    abort("`", intersect(keys, fixed_options)[1], "` is not an option in R, which sets it itself")
  }
  options[!vapply(options, is.null, NA)]
}

# A handle for the C code, or NULL for the defaults. `kernel` resolves labels, and `columns` orders
# named numbers where there is no kernel yet. `fixed` holds options that the package sets.
make_options <- function(table, options, kernel = NULL, columns = NULL, fixed = NULL) {
  if (!length(options) && is.null(fixed)) return(NULL)
  options <- c(named_options(options), fixed)
  keys <- names(options)
  types <- table$type[match(keys, table$name)]
  # The library refuses an unknown name, and suggests the nearest.
  options[is.na(types)] <- list(0)
  for (i in which(!is.na(types))) {
    what <- paste0("`", keys[i], "`")
    options[[i]] <- switch(option_types[types[i]],
      integer = as_integer_option(options[[i]], what),
      number = as_number(options[[i]], what),
      string = as_string(options[[i]], what),
      numbers = as_numbers(options[[i]], what, kernel, columns),
      items = as_items(options[[i]], kernel, what),
      matrix = laid_out(as_numeric_matrix(options[[i]], what), table),
      tree = kdpp_tree(options[[i]]),
      graph = kdpp_graph(options[[i]])
    )
  }
  types[is.na(types)] <- 1L
  .Call(C_options_new, options, types)
}

call_options <- function(call, options, kernel = NULL) {
  if (length(options)) make_options(call_table(call), options, kernel)
}

as_integer_option <- function(x, what) {
  if (isTRUE(x) || isFALSE(x)) return(as.integer(x))
  if (!is_whole(x, -2^53, 2^53)) abort(what, " must be a whole number, not ", described(x))
  x
}

as_number <- function(x, what) {
  if (!is.numeric(x) || length(x) != 1) abort(what, " must be one number, not ", described(x))
  x
}

as_numbers <- function(x, what, kernel, columns) {
  values <- as_reals(x, what)
  keys <- names(x) %||% rownames(x)
  if (is.null(keys)) {
    values
  } else if (is.null(kernel)) {
    if (is.null(columns)) values else values[order_by_name(keys, columns, what, "column")]
  } else {
    values[order_by_label(keys, kernel, what)]
  }
}

# The library reads a matrix row by row, unless the table is marked as having R's layout.
laid_out <- function(x, table) {
  if (isTRUE(table$by_column)) x else `dim<-`(t(x), dim(x))
}

# Shares out the options of a one-line call: `first` for the kernel and `second` for the call.
split_options <- function(options, first, second) {
  options <- named_options(options)
  keys <- names(options)
  in_first <- keys %in% first$name
  in_second <- keys %in% second$name
  unknown <- keys[!in_first & !in_second]
  if (length(unknown)) {
    known <- setdiff(c(first$name, second$name), fixed_options)
    nearest <- known[which.min(utils::adist(unknown[1], known))]
    abort("there is no option `", unknown[1], "` here; the nearest is `", nearest, "`")
  }
  list(first = options[in_first], second = options[!in_first | in_second & keys == "threads"])
}

kernel_types <- function() {
  types <- .Call(C_registry_names)
  help <- vapply(types, function(type) kernel_table(type)$about, "", USE.NAMES = FALSE)
  help_table(type = types, help = help)
}

kdpp_options <- function(topic) {
  topic <- as_string(topic, "`topic`")
  call <- c(
    kdpp_tree = "tree_read", kdpp_graph = "graph_read", kdpp_sampler = "sampler", best = "best",
    best_design = "kernel_best_design", design_score = "kernel_design_score",
    newick = "kernel_newick", condition_on = "kernel_condition", kdpp_fit = "fit",
    kernel_distance = "kernel_distance"
  )[topic]
  table <- if (is.na(call)) kernel_table(topic) else call_table(call)
  if (topic == "kdpp_tree") {
    table$default[table$name == "index"] <- "1"
    table$help[table$name == "index"] <- "which tree of several"
  }
  shown <- !table$name %in% fixed_options
  help_table(
    option = table$name[shown], type = option_types[table$type[shown]],
    default = table$default[shown], help = table$help[shown]
  )
}

help_table <- function(...) structure(data.frame(...), class = c("kdpp_help", "data.frame"))

load_plugin <- function(path) {
  before <- .Call(C_registry_names)
  .Call(C_registry_load, normalizePath(as_string(path, "`path`"), mustWork = FALSE))
  invisible(setdiff(.Call(C_registry_names), before))
}
