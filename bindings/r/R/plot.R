# Plots of a sample on its tree, graph or points, and of a design.

faint <- "grey70"

# Calls a plotting function with defaults that the user's arguments override.
with_defaults <- function(plotter, data, defaults, arguments) {
  call <- c(lapply(names(data), as.name), utils::modifyList(defaults, arguments))
  do.call(plotter, call, envir = list2env(data))
}

blank_plot <- function(x, y, defaults, arguments) {
  blank <- list(type = "n", axes = FALSE, xlab = "", ylab = "")
  with_defaults(
    graphics::plot.default, list(x = range(x), y = range(y)), utils::modifyList(blank, defaults),
    arguments
  )
}

plot.kdpp_sample <- function(x, y = NULL, ..., col = "#D55E00", labels = length(x) <= 40) {
  kernel <- kernel_from(y %||% x)
  state <- kernel_state(kernel)
  chosen <- item_table(kernel, x)
  marks <- list(
    at = chosen$source, col = col,
    text = if (labels) chosen[["name"]] %||% chosen[["label"]]
  )
  if (!is.null(state$tree)) {
    plot_tree(state$tree, marks, ...)
  } else if (!is.null(state$graph)) {
    plot_graph(state$graph, marks, items_are_edges(state), ...)
  } else if (!is.null(state$matrix) && state$type %in% c("points", "features", "function")) {
    plot_points(as.matrix(state$matrix), marks, ...)
  } else {
    plot_line(seq_len(max(item_table(kernel)$source)), marks, "item", ...)
  }
  invisible(x)
}

draw_marks <- function(x, y, marks, ...) {
  graphics::points(x, y, pch = 19, col = marks$col)
  if (length(marks$text)) graphics::text(x, y, marks$text, cex = 0.7, xpd = NA, ...)
}

plot_line <- function(x, marks, name, ...) {
  blank_plot(x, 0:1, list(xlab = name), list(...))
  graphics::axis(1)
  graphics::segments(x, 0, y1 = 0.1, col = faint)
  if (length(marks$text)) marks$text <- paste("  ", marks$text)
  draw_marks(x[marks$at], rep(0.1, length(marks$at)), marks, srt = 90, adj = c(0, 0.5))
}

plot_points <- function(points, marks, ..., columns = seq_len(min(ncol(points), 5))) {
  points <- with_column_names(points)[, columns, drop = FALSE]
  names <- colnames(points)
  if (ncol(points) == 1) return(plot_line(points[, 1], marks, names, ...))
  if (ncol(points) == 2) {
    defaults <- list(pch = 20, col = faint, xlab = names[1], ylab = names[2])
    with_defaults(graphics::plot.default, list(points = points), defaults, list(...))
    return(draw_marks(points[marks$at, 1], points[marks$at, 2], marks, pos = 3))
  }
  panel <- function(x, y, ...) {
    graphics::points(x, y, pch = 20, cex = 0.7, col = faint)
    graphics::points(x[marks$at], y[marks$at], pch = 19, col = marks$col)
  }
  with_defaults(graphics::pairs, list(points = points), list(panel = panel, gap = 0.3), list(...))
}

with_column_names <- function(x) {
  if (is.null(colnames(x))) colnames(x) <- paste0("x", seq_len(ncol(x)))
  x
}

plot_graph <- function(graph, marks, of_edges, ..., layout = NULL) {
  edges <- .Call(C_graph_edges, graph)
  size <- .Call(C_graph_counts, graph)[["vertices"]]
  stored <- .Call(C_handle_state, graph)$layout
  layout <- layout %||% (if (is.matrix(stored)) stored) %||% graph_layout(edges, size)
  layout <- as_numeric_matrix(layout, "`layout`")
  if (nrow(layout) != size || ncol(layout) < 2) {
    abort("`layout` needs two columns, and a row for each of the ", size, " vertices")
  }
  x <- layout[, 1]
  y <- layout[, 2]
  draw_edges <- function(which, ...) {
    from <- edges$from[which]
    to <- edges$to[which]
    graphics::segments(x[from], y[from], x[to], y[to], ...)
  }
  blank_plot(x, y, list(asp = 1), list(...))
  draw_edges(seq_along(edges$from), col = "grey85")
  if (of_edges) draw_edges(marks$at, col = marks$col, lwd = 2.5)
  graphics::points(x, y, pch = 20, cex = if (size > 1000) 0.3 else 0.8, col = faint)
  if (!of_edges) draw_marks(x[marks$at], y[marks$at], marks, pos = 3)
}

graph_layout <- function(edges, size) {
  need_package("igraph", "plotting a graph without a `layout`")
  if (size > 20000) abort("give a `layout` to plot over 20,000 vertices", class = "too_large")
  graph <- igraph::make_graph(rbind(edges$from, edges$to), n = size, directed = FALSE)
  if (size <= 1000 && igraph::is_connected(graph)) {
    igraph::layout_with_kk(graph)
  } else {
    igraph::layout_with_fr(graph)
  }
}

plot.kdpp_design <- function(x, ..., col = "#D55E00", columns = seq_len(min(ncol(x), 6))) {
  all_points <- with_column_names(as.matrix(x))
  points <- all_points[, columns, drop = FALSE]
  names <- colnames(points)
  if (ncol(points) == 1) {
    plot_line(points[, 1], list(at = seq_len(nrow(x)), col = col), names, ...)
  } else if (ncol(points) == 2) {
    recipe <- attr(x, "recipe")
    cuts <- lapply(match(names, colnames(all_points)), function(column) {
      seq(recipe$lower[column], recipe$upper[column], length.out = nrow(x) + 1)
    })
    defaults <- list(axes = TRUE, xaxs = "i", yaxs = "i", xlab = names[1], ylab = names[2])
    blank_plot(cuts[[1]], cuts[[2]], defaults, list(...))
    if (nrow(x) <= 60) graphics::abline(v = cuts[[1]], h = cuts[[2]], col = "grey90")
    graphics::box()
    graphics::points(points, pch = 19, col = col, xpd = NA)
  } else {
    defaults <- list(pch = 20, col = col, gap = 0.3)
    with_defaults(graphics::pairs, list(points = points), defaults, list(...))
  }
  invisible(x)
}
