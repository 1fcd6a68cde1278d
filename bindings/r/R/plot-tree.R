# Draws a tree, with the paths from the root to a sample marked.

plot_tree <- function(tree, marks, ..., prune = NULL) {
  shape <- .Call(C_tree_shape, tree)
  parent <- shape$parent
  lengths <- if (all(is.na(shape$length))) rep(1, length(parent)) else shape$length
  lengths[is.na(lengths) | is.na(parent)] <- 0
  marked <- on_paths(parent, marks$at)
  if ((prune %||% (.Call(C_tree_counts, tree)[["leaves"]] > 5000)) && any(marked)) {
    kept <- which(marked)
    parent <- match(parent[kept], kept)
    lengths <- lengths[kept]
    marks$at <- match(marks$at, kept)
    marked <- marked[kept]
  }
  place <- tree_layout(parent, lengths)
  draw_branches <- function(nodes, ...) {
    above <- parent[nodes]
    graphics::segments(place$x[above], place$y[above], y1 = place$y[nodes], ...)
    graphics::segments(place$x[above], place$y[nodes], x1 = place$x[nodes], ...)
  }

  text_width <- max(0, graphics::strwidth(marks$text, "inches", cex = 0.7))
  share <- min(0.5, 1.1 * text_width / graphics::par("pin")[1])
  blank_plot(c(place$x, max(place$x) / (1 - share)), place$y, list(), list(...))
  graphics::axis(1, at = Filter(function(at) at <= max(place$x), pretty(place$x)))
  draw_branches(which(!marked), col = faint)
  draw_branches(which(marked), col = marks$col, lwd = if (length(marks$at) > 100) 1 else 2)
  draw_marks(place$x[marks$at], place$y[marks$at], marks, pos = 4)
}

on_paths <- function(parent, nodes) {
  marked <- logical(length(parent))
  while (length(nodes)) {
    marked[nodes] <- TRUE
    nodes <- unique(parent[nodes])
    nodes <- nodes[!is.na(nodes) & !marked[nodes]]
  }
  marked
}

# Each node's sum of `values` along its path to the root, by doubling the reach of `parent`.
path_sums <- function(parent, values) {
  while (length(below <- which(!is.na(parent)))) {
    values[below] <- values[below] + values[parent[below]]
    parent[below] <- parent[parent[below]]
  }
  values
}

# x is the distance from the root, and y the middle of the rows of a node's leaves.
tree_layout <- function(parent, lengths) {
  depth <- path_sums(parent, rep(1, length(parent)))
  leaves <- as.numeric(!seq_along(parent) %in% parent)
  # The leaves of a node's earlier siblings.
  before <- numeric(length(parent))
  for (node in order(-depth)[-length(parent)]) {
    before[node] <- leaves[parent[node]]
    leaves[parent[node]] <- before[node] + leaves[node]
  }
  list(x = path_sums(parent, lengths), y = path_sums(parent, before) + leaves / 2)
}
