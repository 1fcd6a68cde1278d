# Making kernels.

kdpp_kernel <- function(data, type = NULL, ...) {
  if (missing(data)) data <- NULL
  if (inherits(data, "kdpp_kernel") && is.null(type)) {
    refuse_options(list(...), "to a kernel that is already made")
    return(data)
  }
  make_kernel(kernel_plan(data, type), named_options(list(...)))
}

# The type of kernel that is wanted, and its data. Either may come first.
kernel_plan <- function(data, type) {
  if (is_string(data) && data %in% .Call(C_registry_names)) return(list(type = data, data = type))
  list(type = if (is.null(type)) usual_type(data) else as_string(type, "`type`"), data = data)
}

usual_type <- function(data) {
  if (is.matrix(data)) {
    if (nrow(data) == ncol(data)) "dense" else "points"
  } else if (is.function(data)) {
    "function"
  } else if (inherits(data, c("phylo", "multiPhylo", "kdpp_tree"))) {
    "intersection"
  } else if (inherits(data, c("igraph", "kdpp_graph"))) {
    "laplacian_pinv"
  } else if (is_string(data)) {
    file_type(data)
  } else if (is.data.frame(data)) {
    table_type(data)
  } else if (is_s4_matrix(data)) {
    s4_matrix_type(data)
  } else if (is.numeric(data)) {
    "points"
  } else {
    abort(
      "a kernel comes from a tree, a graph, a matrix, a data frame, a function, a path or the ",
      "name of a type, not ", described(data)
    )
  }
}

table_type <- function(table) {
  columns <- tolower(names(table))
  if ("parent" %in% columns) {
    "intersection"
  } else if (all(c("from", "to") %in% columns) || all(c("source", "target") %in% columns)) {
    "laplacian_pinv"
  } else {
    "points"
  }
}

# No kernel but zero has a zero diagonal, so such a matrix can only be a graph's.
s4_matrix_type <- function(x) {
  if (nrow(x) != ncol(x)) return("points")
  if (isTRUE(all(Matrix::diag(x) == 0))) "laplacian_pinv" else "dense"
}

file_type <- function(path) {
  ends_in <- function(endings) grepl(sprintf("[.](%s)([.]gz)?$", endings), path, ignore.case = TRUE)
  if (ends_in("nwk|newick|nw|tre|trees?|treefile|contree|nex|nexus|nxs|nhx|dnd|dmp")) {
    return("intersection")
  }
  if (ends_in("mtx|graph|metis|edges|edgelist")) return("laplacian_pinv")
  if (!file.exists(path)) {
    abort(
      quoted(path), " is neither a file nor a type of kernel; the types are ",
      toString(.Call(C_registry_names))
    )
  }
  abort(
    "the name ", quoted(path), " does not say what the file holds; read it with kdpp_tree(), ",
    "kdpp_graph() or read.csv()"
  )
}

make_kernel <- function(plan, options) {
  type <- plan$type
  data <- plan$data
  if (is.null(data) && type %in% c("dense", "features", "points")) {
    data <- options[["matrix"]] %||% abort("the kernel ", quoted(type), " needs a matrix")
    options$matrix <- NULL
  }
  switch(type,
    dense = ,
    features = ,
    points = array_kernel(type, data, options),
    "function" = function_kernel(data, options),
    lhs = design_kernel(with_data(options, data, type)),
    registry_kernel(type, with_data(options, data, type))
  )
}

# The data are a kernel's first required option.
with_data <- function(options, data, type) {
  if (is.null(data)) return(options)
  table <- kernel_table(type)
  first <- table$name[is.na(table$default)][1]
  if (is.na(first)) abort("the kernel ", quoted(type), " takes no data; name its options")
  if (!is.null(options[[first]])) abort("`", first, "` is given twice")
  options[[first]] <- data
  options
}

registry_kernel <- function(type, options) {
  table <- kernel_table(type)
  state <- new_state(type = type)
  kinds <- option_types[table$type[match(names(options), table$name)]]
  for (i in which(kinds %in% c("tree", "graph", "matrix"))) {
    state[[kinds[i]]] <- options[[i]] <- switch(kinds[i],
      tree = .Call(C_handle_share, kdpp_tree(options[[i]])),
      graph = .Call(C_handle_share, kdpp_graph(options[[i]])),
      matrix = as_numeric_matrix(options[[i]], paste0("`", names(options)[i], "`"))
    )
  }
  rows <- rownames(state$matrix) %||% unlist(lapply(options[kinds %in% "numbers"], names)[1])
  handle <- make_options(table, options, columns = unname(rows))
  kernel <- .Call(C_kernel_new, type, handle, state)
  if (!is.null(handle)) .Call(C_handle_close, handle)
  note_labels(kernel, state, unname(rows))
}

# Labels come from the tree, from the library, or from the names on the data, in that order.
note_labels <- function(kernel, state, rows) {
  size <- .Call(C_kernel_size, kernel)
  if (!is.null(state$tree)) state$labels <- .Call(C_handle_state, state$tree)$labels
  if (!is.null(state$tree) || !size || !is.null(.Call(C_kernel_labels, kernel, 1L))) return(kernel)
  if (length(rows) == size) state$labels <- rows
  if (items_are_edges(state)) {
    state$labels <- given_edge_numbers(state$graph)
  } else if (!is.null(state$graph) && size < .Call(C_graph_counts, state$graph)[["vertices"]]) {
    state$renumbered <- TRUE
  }
  kernel
}

array_kernel <- function(type, x, options) {
  x <- as_numeric_matrix(x, "`data`")
  names <- dimnames(x)
  labels <- names[[1]]
  if (type == "dense") {
    shape <- dim(x)
    if (shape[1] != shape[2]) abort("a kernel must be square, not ", shape[1], " by ", shape[2])
    if (is.null(labels)) labels <- names[[2]]
  }
  options <- if (length(options)) make_options(kernel_table(type), options, columns = names[[2]])
  .Call(C_kernel_array, type, x, options, new_state(type = type, matrix = x, labels = labels))
}

function_kernel <- function(f, options) {
  if (!is.function(f)) abort("`data` must be a function, not ", described(f))
  over <- options[["over"]]
  if (is.null(over) == is.null(options[["n"]])) {
    abort("a function needs either `n`, the number of items, or `over`, the items themselves")
  }
  size <- if (is.null(over)) as_count(options[["n"]], "`n`") else NROW(over)
  labels <- options[["labels"]] %||% labels_in(over)
  if (!is.null(labels) && length(labels) != size) {
    abort("there are ", length(labels), " `labels` for ", size, " items")
  }
  state <- new_state(
    type = "function", entries = if (is.null(over)) f else applied_to(f, over),
    labels = if (!is.null(labels)) id_text(labels), matrix = if (is.numeric(over)) over
  )
  options[function_options] <- NULL
  options <- call_options("kernel_batch_callback", options)
  .Call(C_kernel_callback, size, state$entries, options, state)
}

function_options <- c("n", "over", "labels")

labels_in <- function(over) {
  if (is.data.frame(over)) return(if (.row_names_info(over) > 0) rownames(over))
  if (is.matrix(over)) rownames(over) else names(over) %||% if (is.character(over)) over
}

# The function of item numbers that gives `f` the items themselves. They come without their names,
# as copying those would cost more than most functions do.
applied_to <- function(f, over) {
  force(f)
  if (is.data.frame(over)) {
    rows <- function(i) list2DF(lapply(over, `[`, i))
    return(function(i, j) f(rows(i), rows(j)))
  }
  if (is.matrix(over)) {
    rownames(over) <- NULL
    return(function(i, j) f(over[i, , drop = FALSE], over[j, , drop = FALSE]))
  }
  over <- unname(over)
  function(i, j) f(over[i], over[j])
}

# The kernel of a kernel, a sampler, a sample, or any data.
kernel_from <- function(x) {
  if (inherits(x, c("kdpp_kernel", "kdpp_sampler"))) return(x)
  if (inherits(x, "kdpp_sample")) sample_kernel(x) else kdpp_kernel(x)
}

# The kernel of a one-line call, and the options that are left for `call`.
kernel_and_options <- function(data, type, options, call) {
  if (inherits(data, "kdpp_kernel") && is.null(type)) return(list(kernel = data, options = options))
  planned_kernel(kernel_plan(data, type), options, call)
}

planned_kernel <- function(plan, options, call) {
  if (!length(options)) return(list(kernel = make_kernel(plan, options), options = options))
  own <- c(kernel_table(plan$type)$name, if (plan$type == "function") function_options)
  parts <- split_options(options, list(name = own), call_table(call))
  list(kernel = make_kernel(plan, parts$first), options = parts$second)
}
