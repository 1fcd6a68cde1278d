# Print methods.

counted <- function(count, one, many = paste0(one, "s")) {
  paste(format(count, big.mark = ",", scientific = FALSE), if (count == 1) one else many)
}

# The summary is only worked out if the handle is open.
print_handle <- function(x, summary) {
  text <- if (.Call(C_handle_is_open, x)) summary else "closed or restored; make it again"
  cat("<", class(x)[1], "> ", paste(text, collapse = "\n"), "\n", sep = "")
  invisible(x)
}

print.kdpp_tree <- function(x, ...) print_handle(x, tree_summary(.Call(C_tree_counts, x)))

tree_summary <- function(counts) {
  paste0(counted(counts[["leaves"]], "leaf", "leaves"), ", ", counted(counts[["nodes"]], "node"))
}

print.kdpp_graph <- function(x, ...) print_handle(x, graph_summary(.Call(C_graph_counts, x)))

graph_summary <- function(counts) {
  toString(c(
    counted(counts[["vertices"]], "vertex", "vertices"), counted(counts[["edges"]], "edge"),
    counted(counts[["components"]], "component")
  ))
}

print.kdpp_kernel <- function(x, ...) print_handle(x, c(kernel_summary(x), label_summary(x)))

kernel_summary <- function(kernel) {
  state <- kernel_state(kernel)
  if (is_design(kernel)) return(paste0("lhs, ", counted(state$dimensions, "dimension")))
  toString(c(
    state$type, if (is_marginal(kernel)) "marginal", counted(.Call(C_kernel_size, kernel), "item")
  ))
}

label_summary <- function(kernel) {
  labels <- labels_of(kernel, seq_len(min(length(kernel), 4)))
  if (length(labels)) paste("labels:", toString(c(labels, if (length(kernel) > 4) "...")))
}

print.kdpp_sampler <- function(x, ...) print_handle(x, sampler_summary(x, sampler_info(x)))

sampler_summary <- function(sampler, info) {
  bound <- info$error_bound
  accuracy <- if (bound == 0) {
    "exact"
  } else if (bound < 1) {
    paste("within", format(bound, digits = 2), "in total variation")
  } else {
    "with no proven error bound"
  }
  randomness <- if (is.null(info$seed)) {
    "none; follows set.seed()"
  } else {
    paste0(format(info$seed, scientific = FALSE), ", at draw ", .Call(C_sampler_position, sampler))
  }
  c(
    if (is.null(info$k)) "any size" else paste("k =", info$k),
    paste("kernel:", kernel_summary(sampler)),
    paste0("method: ", info$method, ", ", accuracy),
    paste("seed:  ", randomness)
  )
}

print.kdpp_sample <- function(x, ...) {
  cat("<kdpp_sample> ", counted(length(x), "item"), "\n", sep = "")
  if (length(x)) print(plain(x), ...)
  invisible(x)
}

print.kdpp_design <- function(x, ...) {
  cat(sprintf("<kdpp_design> %s, %s\n", counted(nrow(x), "point"), counted(ncol(x), "dimension")))
  print(as.matrix(x), ...)
  invisible(x)
}

print.kdpp_help <- function(x, ...) {
  if (!nrow(x) || is.null(x$help) || is.null(x$type)) return(NextMethod())
  help <- x$help
  if (!is.null(x$default)) {
    usual <- ifelse(is.na(x$default), "required", paste("default:", x$default))
    help <- paste0(help, " (", x$type, "; ", usual, ")")
  }
  width <- getOption("width")
  writeLines(formatDL(x[[1]], help, width = width, indent = min(max(nchar(x[[1]])) + 3, width / 2)))
  invisible(x)
}
