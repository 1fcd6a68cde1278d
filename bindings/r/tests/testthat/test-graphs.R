adjacency <- matrix(0, 5, 5, dimnames = rep(list(c("p", "q", "r", "s", "t")), 2))
adjacency[cbind(c(edges$from, edges$to), c(edges$to, edges$from))] <- edges$weight
pseudo_inverse <- solve(diag(rowSums(adjacency)) - adjacency + 1 / 5) - 1 / 5

expect_that_graph <- function(graph) {
  kernel <- kdpp::kdpp_kernel(graph, laplacian = "combinatorial")
  testthat::expect_equal(as.matrix(kernel), pseudo_inverse, tolerance = 1e-6)
}

test_that("tables, files and matrices give the same graph", {
  path <- withr::local_tempfile(fileext = ".csv")
  write.csv(edges, path, row.names = FALSE)
  expect_that_graph(edges)
  expect_that_graph(edges[c(3, 2, 1)])
  expect_that_graph(transform(edges, from = factor(from), to = factor(to)))
  expect_that_graph(kdpp_graph(path))
  expect_that_graph(kdpp_graph(adjacency))
  expect_that_graph(kdpp_graph(text = do.call(paste, edges), weight_column = 3))
  expect_that_graph(kdpp_graph(read.table(text = do.call(paste, edges))))
  expect_that_graph(kdpp_graph(
    transform(edges, km = 1 / weight), weight_column = "km", weight_is = "length"
  ))
  expect_identical(graph_edges(kdpp_graph(edges, weight_column = "none"))$weight, rep(1, 5))
  expect_length(kdpp_kernel(path, "laplacian_pinv"), 5)
  expect_refused(kdpp_kernel(path), "kdpp_graph")
  expect_refused(kdpp_graph(edges, weight_column = "km"), "km")
  expect_refused(kdpp_graph(transform(edges, weight = c(1, -1, 1, 1, 1))), "edge 2")
  expect_refused(kdpp_graph(rbind(edges, list("p", NA, 1))), "row 6")
})

test_that("an igraph keeps its vertices", {
  skip_if_not_installed("igraph")
  expect_that_graph(igraph::graph_from_data_frame(edges))
  two <- igraph::make_graph(c(1, 2, 3, 4, 4, 5), directed = FALSE)
  expect_null(labels(kdpp_kernel(two)))
  largest <- kdpp_kernel(two, component = "largest")
  expect_identical(labels(largest), c("3", "4", "5"))
  expect_equal(representatives(largest, "5")[1:2], data.frame(nearest = 3L, distance = 2:0))
  expect_identical(representatives(two, 1)$nearest, c(1L, 1L, NA, NA, NA))
  picked <- kdpp_sample(two, 2, include = igraph::V(two)[4])
  expect_true(4 %in% igraph::V(two)[picked])
})

test_that("every kind of sparse matrix is a graph", {
  skip_if_not_installed("Matrix")
  symmetric <- Matrix::Matrix(adjacency, sparse = TRUE)
  expect_that_graph(symmetric)
  expect_that_graph(Matrix::triu(symmetric))
  expect_that_graph(Matrix::Matrix(adjacency, sparse = FALSE))
  expect_identical(graph_edges(Matrix::sparseMatrix(1:2, 2:3, dims = c(3, 3)))$weight, c(1, 1))
  summed <- Matrix::sparseMatrix(c(1, 1), c(2, 2), x = c(1, 2), dims = c(2, 2), repr = "T")
  expect_identical(graph_edges(summed)$weight, 3)
})

test_that("whole ids are sorted and written in full", {
  graph <- kdpp_graph(cbind(c(9e9, 100000, 7), c(7, 7, 0)))
  expect_identical(graph_vertices(graph)$label, c("0", "7", "100000", "9000000000"))
  expect_identical(graph_vertices(graph, 1e5)$vertex, 3L)
  labels_from <- function(from, to) graph_vertices(data.frame(from = from, to = to))$label
  expect_identical(labels_from(c(9, 4), c(0L, 9L)), c("0", "4", "9"))
  expect_identical(labels_from(c(100000, 4), c(0, 4)), c("0", "4", "100000"))
  expect_identical(labels_from(c(9, 4), c(-2147483647, 9)), c("9", "-2147483647", "4"))
  expect_identical(labels_from(c(9, 4), c(0.5, 9)), c("9", "0.5", "4"))
  expect_identical(graph_edges(cbind(to = 1:4, from = 2:5))$from, 2:5)
  expect_identical(graph_edges(cbind(1:4, 2:5, 4:1))$weight, c(4, 3, 2, 1))
  expect_refused(kdpp_graph(cbind(1:3, c(2L, NA, 1L))), "row 2")
  expect_identical(graph_edges(data.frame(from = c(9, 4), to = c(0, 9)))$from, c(3L, 2L))
})

test_that("edges that were renumbered are named by their rows", {
  repeated <- data.frame(from = c(1, 1, 2, 2), to = c(1, 2, 1, 3))
  expect_named(kdpp_sample(repeated, type = "spanning_tree"), c("2", "4"))
  mixed <- data.frame(from = c(1, 3, 2, 2), to = c(2, 2, 1, 3), weight = c(0, 1, 1, 1))
  expect_named(kdpp_sample(mixed, type = "spanning_tree"), c("2", "3"))
  expect_named(kdpp_sample(10 * repeated, type = "spanning_tree"), c("2", "4"))
  expect_named(kdpp_sample(-repeated, type = "spanning_tree"), c("2", "4"))
  expect_refused(kdpp_graph(cbind(1:2, 3:4)), "could be")
})

test_that("the other kernels of a graph are reached by name", {
  spectrum <- eigen(diag(rowSums(adjacency)) - adjacency)
  entries <- function(...) unname(as.matrix(kdpp_kernel(edges, ..., laplacian = "combinatorial")))
  vectors <- spectrum$vectors
  heat <- vectors %*% (exp(-0.1 * spectrum$values) * t(vectors))
  expect_equal(entries("diffusion", time = 0.1), heat)
  expect_equal(entries("low_frequency", rank = 2), tcrossprod(vectors[, 4:5]))
  tree <- item_table(kdpp_sample(edges, type = "spanning_tree"))
  expect_identical(nrow(tree), 4L)
  expect_identical(tree$weight, edges$weight[tree$item])
  expect_equal(commute_time(edges, "s", c("t", "r")), 30 / c(5, 4))
})
