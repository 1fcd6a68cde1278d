mammals <- system.file("extdata", "mammals.nwk", package = "kdpp")

# A small kernel with labels, and no symmetry that would hide a mix-up of items.
small <- local({
  x <- c(a = 0, b = 0.3, c = 1.1, d = 1.5, e = 3)
  exp(-abs(outer(x, x, "-"))) * tcrossprod(c(1, 2, 1, 0.7, 1.2))
})

edges <- data.frame(
  from = c("p", "q", "r", "r", "s"), to = c("q", "r", "p", "s", "t"), weight = c(1, 2, 3, 4, 5)
)

numbers <- function(sample) as.vector(unclass(sample))

expect_refused <- function(call, pattern, class = "invalid_argument") {
  testthat::expect_error(call, pattern, class = paste0("kdpp_", class))
}

# The law of sets of k items, by enumeration.
enumerate <- function(matrix, k) {
  sets <- utils::combn(nrow(matrix), k, simplify = FALSE)
  weights <- vapply(sets, function(set) det(matrix[set, set]), 0)
  list(sets = sets, law = weights / sum(weights))
}

p_value <- function(draws, truth) {
  seen <- factor(vapply(draws, toString, ""), vapply(truth$sets, toString, ""))
  stats::chisq.test(table(seen), p = truth$law)$p.value
}

# A search that runs for minutes unless it is stopped.
long_work <- function() kdpp::best_design(300, 10, effort = 1000)
