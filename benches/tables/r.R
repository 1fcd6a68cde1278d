# The R side of r.py. For each name on its input, runs that job and prints the seconds.

library(kdpp)
folder <- commandArgs(TRUE)[1]

read_matrix <- function(name, rows) {
  path <- file.path(folder, name)
  values <- readBin(path, "double", file.size(path) / 8)
  dim(values) <- c(rows, length(values) / rows)
  values
}

tree_path <- file.path(folder, "tree.nwk")
tree <- kdpp_kernel(tree_path)
points <- read_matrix("points", 5000)
dense <- read_matrix("dense", 5000)
tiny <- dense[1:20, 1:20]
tiny_kernel <- kdpp_kernel(tiny)
features <- read_matrix("features", 20000)
graph <- kdpp_kernel(file.path(folder, "graph.edges"))
cloud <- kdpp_kernel(points)
on_tree <- kdpp_sampler(tree, 200, seed = 1)
on_points <- kdpp_sampler(cloud, 50, draws = 20, seed = 1)
on_threads <- kdpp_sampler(cloud, 50, draws = 20, threads = 2, seed = 1)

now <- function() as.numeric(Sys.time())

inside <- 0
gaussian <- function(i, j) {
  start <- now()
  values <- exp(-2 * rowSums((points[i, , drop = FALSE] - points[j, , drop = FALSE])^2))
  inside <<- inside + now() - start
  values
}

from_start <- function(sampler, draws) {
  seek(sampler, 1)
  draw(sampler, draws)
}

jobs <- list(
  file = function() kdpp_sample(tree_path, 200, seed = 1),
  tree = function() from_start(on_tree, 10),
  inclusion = function() inclusion(on_tree),
  graph = function() kdpp_sample(graph, 200, seed = 1),
  dense = function() kdpp_sample(dense, 50, seed = 1),
  features = function() kdpp_sample(features, 50, type = "features", seed = 1),
  best = function() best(cloud, 20),
  points = function() from_start(on_points, 200),
  threads = function() from_start(on_threads, 200),
  design = function() best_design(20, 2, seed = 1),
  callback = function() kdpp_sample(gaussian, 50, n = 5000, seed = 1),
  small = function() for (i in 1:200) kdpp_sample(tiny_kernel, 5),
  one_line = function() for (i in 1:200) kdpp_sample(tiny, 5)
)

input <- file("stdin", "r")
while (length(name <- readLines(input, 1))) {
  inside <- 0
  start <- now()
  jobs[[name]]()
  seconds <- now() - start
  if (seconds > 0.02) gc()
  cat(seconds, inside, "\n")
  flush(stdout())
}
