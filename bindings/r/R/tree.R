# Trees.

kdpp_tree <- function(data = NULL, ..., text = NULL) {
  if (is_readable(data) || !is.null(text)) return(read_tree(data, text, list(...)))
  refuse_options(list(...), "to a tree that is already in memory")
  if (inherits(data, "kdpp_tree")) {
    data
  } else if (inherits(data, "phylo")) {
    tree_from_phylo(data)
  } else if (inherits(data, "multiPhylo")) {
    abort("`data` holds ", length(data), " trees; choose one, as in `trees[[1]]`")
  } else if (is.data.frame(data)) {
    tree_from_table(data)
  } else if (is.numeric(data) && is.null(dim(data))) {
    tree_from_parents(data, NULL, names(data))
  } else {
    abort(
      "a tree must be a path, a phylo, a data frame or a vector of parents, not ", described(data)
    )
  }
}

read_tree <- function(file, text, options) {
  if (!is.null(options[["index"]])) {
    options$index <- as_positions(as_count(options$index, "`index`"), "`index`") - 1L
  }
  if (is_string(options[["names"]])) options$names <- path.expand(options$names)
  options <- call_options("tree_read", options)
  read_input(
    file, text,
    function(path) .Call(C_tree_read, path, options, new_state()),
    function(bytes) .Call(C_tree_parse, bytes, options, new_state())
  )
}

tree_from_parents <- function(parents, lengths, labels) {
  if (!is.integer(parents)) {
    known <- !is.na(parents) & parents > 0
    parents <- replace(integer(length(known)), known, as_positions(parents[known], "the parents"))
  }
  if (!is.null(lengths)) lengths <- as_reals(lengths, "the lengths")
  state <- new_state(labels = if (!is.null(labels)) as.character(labels))
  .Call(C_tree_from_parents, parents, lengths, labels, state)
}

# Nodes keep ape's numbers, so a tip's item is its number in ape.
tree_from_phylo <- function(phylo) {
  edge <- phylo$edge
  nodes <- length(phylo$tip.label) + as_count(phylo$Nnode, "the phylo's `Nnode`")
  if (!is.matrix(edge) || !identical(dim(edge), c(nodes - 1L, 2L))) {
    abort("the phylo's `edge` must have two columns, and a row for each node but the root")
  }
  child <- as_positions(edge[, 2], "the phylo's `edge`")
  if (max(child, 0L) > nodes) abort("the phylo's `edge` has node ", max(child), " of ", nodes)
  parents <- integer(nodes)
  parents[child] <- as_positions(edge[, 1], "the phylo's `edge`")
  lengths <- NULL
  if (!is.null(phylo$edge.length)) {
    if (length(phylo$edge.length) != nodes - 1) abort("the phylo needs one `edge.length` an edge")
    lengths <- rep.int(phylo$root.edge[1] %||% NA_real_, nodes)
    lengths[child] <- phylo$edge.length
  }
  inner <- as.character(phylo$node.label %||% character(phylo$Nnode))[seq_len(phylo$Nnode)]
  tree_from_parents(parents, lengths, c(id_text(phylo$tip.label), inner))
}

tree_from_table <- function(table) {
  if (ncol(table) < 2) abort("a tree's data frame needs a column of nodes and one of their parents")
  parent_at <- column_named(table, "parent") %||% 2L
  others <- setdiff(seq_along(table), parent_at)
  node_at <- column_named(table, c("node", "child", "id")) %||% others[1]
  label_at <- column_named(table, "label")
  spare <- setdiff(others, c(node_at, label_at))
  length_at <- column_named(table, paste0(c("", "branch.", "branch_", "edge."), "length")) %||%
    if (length(spare) == 1 && is.numeric(table[[spare]])) spare

  columns <- id_columns(table[[node_at]], table[[parent_at]])
  ids <- columns[[1]]
  above <- columns[[2]]
  if (anyNA(ids)) abort("row ", which(is.na(ids))[1], " of the tree has no node")
  if (anyDuplicated(ids)) {
    abort("row ", anyDuplicated(ids), " repeats the node ", quoted(ids[anyDuplicated(ids)]))
  }
  if (is.character(above)) above[above %in% ""] <- NA
  parents <- match(above, ids)
  # A table of edges has no row for the root.
  orphans <- which(is.na(parents) & !is.na(above))
  unlisted <- unique(above[orphans])
  if (length(unlisted) > all(above != ids & !is.na(above))) {
    row <- match(unlisted[length(unlisted)], above)
    abort("row ", row, " has the unknown parent ", quoted(above[row]))
  }
  parents[orphans] <- length(ids) + 1L
  padded <- function(column) c(column, rep(NA, length(unlisted)))
  tree_from_parents(
    padded(parents), if (length(length_at)) padded(table[[length_at]]),
    c(if (length(label_at)) id_text(table[[label_at]]) else ids, unlisted)
  )
}

tree_nodes <- function(tree, labels = NULL) {
  tree <- kdpp_tree(tree)
  shape <- .Call(C_tree_shape, tree)
  nodes <- found_or_all(labels, length(shape$parent), C_tree_find, tree)
  table_of(
    c(list(node = nodes), lapply(shape, `[`, nodes)), .Call(C_tree_texts, tree, nodes)
  )
}

found_or_all <- function(labels, count, find, handle) {
  if (is.null(labels)) return(seq_len(count))
  vapply(id_text(labels), function(label) .Call(find, handle, label), 0L, USE.NAMES = FALSE)
}

phylo_diversity <- function(x, items = NULL) {
  kernel <- kernel_from(x)
  .Call(C_tree_diversity, kernel, set_of(x, items, kernel))
}

newick <- function(x, items = NULL, ...) {
  kernel <- kernel_from(x)
  .Call(C_tree_newick, kernel, set_of(x, items, kernel), call_options("kernel_newick", list(...)))
}
