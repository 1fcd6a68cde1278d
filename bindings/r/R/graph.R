# Graphs.

kdpp_graph <- function(data = NULL, ..., text = NULL) {
  options <- named_options(list(...))
  if (is_readable(data) || !is.null(text)) return(read_graph(data, text, options))
  if (inherits(data, "kdpp_graph")) {
    refuse_options(options, "to a graph that is already made")
    return(data)
  }
  column <- options[["weight_column"]]
  options$weight_column <- NULL
  edges <- edges_of(data, column)
  graph_of(edges, call_options("graph_from_edges", options))
}

graph_of <- function(edges, options) {
  weights <- if (!is.null(edges$weight)) as_reals(edges$weight, "the weights")
  state <- new_state(layout = edges$layout)
  graph <- if (is.null(edges$size) && is.integer(edges$from)) {
    .Call(C_graph_from_ids, edges$from, edges$to, weights, options, state)
  }
  are_ids <- !is.null(graph)
  if (!are_ids) {
    if (is.null(edges$size)) edges <- numbered_ends(edges)
    edges[c("from", "to")] <- lapply(edges[c("from", "to")], as.integer)
    graph <- .Call(
      C_graph_from_edges, edges$size, edges$from, edges$to, weights, edges$labels, options, state
    )
  }
  dropped <- .Call(C_graph_counts, graph)[["edges"]] < length(edges$from)
  if (dropped && is.null(edges$unordered)) {
    state$given <- list(from = edges$from, to = edges$to, are_ids = are_ids)
  }
  graph
}

# Each edge's number in the igraph or table, as text, if loops or repeats have made that another.
given_edge_numbers <- function(graph) {
  state <- .Call(C_handle_state, graph)
  given <- state$given
  if (!is.null(given)) {
    state$rows <- as.character(.Call(C_graph_rows, graph, given$from, given$to, given$are_ids))
    state$given <- NULL
  }
  state$rows
}

read_graph <- function(file, text, options) {
  if (is.numeric(options[["weight_column"]])) {
    options$weight_column <- as.character(options$weight_column)
  }
  options <- call_options("graph_read", options)
  read_input(
    file, text,
    function(path) .Call(C_graph_read, path, options, new_state()),
    function(bytes) .Call(C_graph_parse, bytes, options, new_state())
  )
}

# A list of `from`, `to` and `weight`. It has a `size` if the ends are vertices, and not ids.
edges_of <- function(data, column) {
  if (inherits(data, "igraph")) return(igraph_edges(data, column))
  if (is.data.frame(data)) return(table_edges(data, column))
  if (!is.matrix(data) && !is_s4_matrix(data)) {
    abort("a graph must be a path, an igraph, a data frame or a matrix, not ", described(data))
  }
  if (is.character(data) || nrow(data) != ncol(data) && ncol(data) %in% 2:3) {
    return(table_edges(as_table(as.matrix(data)), column))
  }
  adjacency_edges(data, column)
}

# The weights among some named columns: the one that `column` asks for, or the one called weight.
chosen_weights <- function(columns, column) {
  if (identical(column, "none")) return(NULL)
  place <- if (is.null(column)) column_named(columns, "weight") else column
  if (is.null(place)) return(NULL)
  if (!is_whole(place, 1, length(columns)) && !(is_string(place) && place %in% names(columns))) {
    abort("`weight_column` is ", described(column), ", but there is only ", listed(names(columns)))
  }
  columns[[place]]
}

igraph_edges <- function(graph, column) {
  need_package("igraph", "an igraph")
  ends <- igraph::as_edgelist(graph, names = FALSE)
  labels <- igraph::vertex_attr(graph, "name")
  list(
    size = igraph::vcount(graph), from = ends[, 1], to = ends[, 2],
    weight = chosen_weights(igraph::edge_attr(graph), column),
    labels = if (!is.null(labels)) id_text(labels), layout = igraph::graph_attr(graph, "layout")
  )
}

table_edges <- function(table, column) {
  if (ncol(table) < 2) abort("a graph's data frame needs two columns of vertices")
  ends <- c(column_named(table, c("from", "source")), column_named(table, c("to", "target")))
  if (length(ends) < 2) ends <- 1:2
  # R's names for a table that has no header.
  if (is.null(column) && identical(names(table)[1:3], c("V1", "V2", "V3"))) column <- 3
  from <- table[[ends[1]]]
  to <- table[[ends[2]]]
  are_numbers <- is.numeric(from) && is.numeric(to)
  weight <- chosen_weights(table, column)
  c(id_columns(from = from, to = to), list(weight = weight, are_numbers = are_numbers))
}

# For ids that the library does not take. As in a file, whole ones come in ascending order unless
# one is negative, and others by first appearance.
numbered_ends <- function(edges) {
  ids <- edges[c("from", "to")]
  if (anyNA(ids, recursive = TRUE)) {
    abort("row ", which(is.na(ids$from) | is.na(ids$to))[1], " of the graph lacks a vertex")
  }
  labels <- unique(as.vector(rbind(ids$from, ids$to)))
  values <- if (edges$are_numbers) as.double(labels) else -1
  if (all(values >= 0 & values == trunc(values))) labels <- labels[order(values)]
  c(lapply(ids, match, labels), list(labels = labels, size = length(labels)))
}

adjacency_edges <- function(x, column) {
  if (nrow(x) != ncol(x)) {
    abort("an adjacency matrix must be square, not ", nrow(x), " by ", ncol(x))
  }
  if (is.matrix(x) && ncol(x) %in% 2:3 && isTRUE(any(diag(x) != 0) & any(x != t(x)))) {
    abort("this matrix could be an adjacency matrix or a list of edges; give edges as a data frame")
  }
  entries <- if (is.matrix(x)) {
    cells <- which(is.na(x) | x != 0, arr.ind = TRUE, useNames = FALSE)
    list(i = cells[, 1], j = cells[, 2], x = as.vector(x[cells]))
  } else {
    Matrix::mat2triplet(x, uniqT = inherits(x, "TsparseMatrix"))
  }
  list(
    size = nrow(x), from = entries$j, to = entries$i,
    weight = chosen_weights(list(weight = entries[["x"]]), column),
    labels = rownames(x) %||% colnames(x), unordered = TRUE
  )
}

graph_vertices <- function(graph, labels = NULL) {
  graph <- kdpp_graph(graph)
  table <- .Call(C_graph_vertices, graph)
  found <- found_or_all(labels, length(table$label), C_graph_find, graph)
  table <- lapply(table, `[`, found)
  table_of(c(list(vertex = found), table["component"]), table["label"])
}

graph_edges <- function(graph) list2DF(.Call(C_graph_edges, kdpp_graph(graph)))

commute_time <- function(graph, from, to) {
  graph <- kdpp_graph(graph)
  vertices <- function(x, what) {
    if (is.numeric(x)) as_positions(x, what) else found_or_all(x, 0, C_graph_find, graph)
  }
  steps <- function(from, to) .Call(C_graph_commute_time, graph, from, to)
  as.double(mapply(steps, vertices(from, "`from`"), vertices(to, "`to`")))
}
