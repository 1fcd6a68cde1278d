# These checks need the repository, and so are no part of the package.

`%||%` <- function(x, otherwise) if (is.null(x)) otherwise else x

root <- normalizePath(file.path("..", "..", ".."))
build <- Sys.getenv("KDPP_BUILD")

real_data <- function(name) {
  path <- file.path(root, "..", "shared", "data", name)
  if (file.exists(path)) return(normalizePath(path))
  if (nzchar(Sys.getenv("CI"))) stop("CI needs ", path)
}

# The output of a program, which must succeed.
run_program <- function(program, ..., env = character()) {
  output <- suppressWarnings(system2(program, shQuote(c(...)), TRUE, TRUE, env = env))
  if (!is.null(attr(output, "status"))) stop(paste(c(program, output), collapse = "\n"))
  output
}
