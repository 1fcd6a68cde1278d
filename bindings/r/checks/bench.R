# The jobs of benches/languages/c.py through this package. The argument is the folder of inputs.

library(kdpp)
in_folder <- function(name) file.path(commandArgs(TRUE)[1], name)

read <- function(name, columns = 1) {
  values <- readBin(in_folder(name), "double", file.size(in_folder(name)) / 8)
  if (!columns) columns <- sqrt(length(values))
  if (columns == 1) values else matrix(values, ncol = columns)
}

from_one <- function(values) `storage.mode<-`(values + 1, "integer")

parents <- from_one(read("parents"))
nodes <- data.frame(node = seq_along(parents), parent = parents, length = read("lengths"))
quality <- read("quality")
ends <- from_one(read("ends", 2))
points <- read("points", 5)
features <- read("features", 50)
entries <- read("matrix", 0)
baskets <- from_one(read("baskets", 3))
n <- length(parents)
few <- round(sqrt(nrow(baskets)))
some <- seq_len(length(quality) %/% 10)
half <- seq_len(nrow(entries) %/% 2)

tree <- kdpp_tree(nodes)
graph <- kdpp_graph(ends)
grid <- kdpp_graph(in_folder("grid.edges"))
on_grid <- kdpp_kernel(grid)
tips <- kdpp_kernel(tree)
cloud <- kdpp_kernel(points)
dense <- kdpp_kernel(entries)
marginal <- as_marginal(dense)
lhs <- kdpp_kernel("lhs", 5)
on_one <- kdpp_sampler(tips, 50, seed = 1, draws = 500)
on_two <- kdpp_sampler(tips, 50, seed = 1, draws = 500, threads = 2)
tiny <- entries[1:20, 1:20]
line <- points[, 1]
levels <- matrix(seq_len(nrow(baskets)), nrow(baskets), 5)
scored <- points[seq_len(10 * few), ]

now <- function() as.numeric(Sys.time())

inside <- 0
gaussian <- function(i, j) {
  start <- now()
  values <- exp(-2 * rowSums((points[i, , drop = FALSE] - points[j, , drop = FALSE])^2))
  inside <<- inside + now() - start
  values
}

from_start <- function(sampler) {
  seek(sampler, 1)
  draw(sampler, 500)
}

jobs <- alist(
  "tree from parents" = close(kdpp_tree(parents)),
  "tree from a file" = close(kdpp_tree(in_folder("tree.csv"))),
  intersection = kdpp_sample(tree, 200, seed = 1),
  quality = kdpp_sample(tips, 200, seed = 1, quality = quality),
  exclude = kdpp_sample(tips, 200, seed = 1, exclude = some),
  "later draws" = from_start(on_one),
  "two threads" = from_start(on_two),
  "best of a tree" = best(tips, 200),
  inclusion = inclusion(on_one),
  log_probability = log_probability(kdpp_sampler(tips, 50, seed = 1), 1:50),
  diversity = phylo_diversity(tips, some),
  newick = newick(tips, some),
  representatives = representatives(tips, 1:50),
  "graph from edges" = close(kdpp_graph(ends)),
  "graph from a file" = close(kdpp_graph(in_folder("grid.edges"))),
  laplacian_pinv = kdpp_sample(graph, 200, seed = 1),
  spanning_tree = kdpp_sample(graph, type = "spanning_tree", seed = 1),
  diffusion = kdpp_sample(grid, 10, type = "diffusion", time = 1, seed = 1),
  low_frequency = kdpp_sample(grid, 10, type = "low_frequency", rank = 10, seed = 1),
  nearest = representatives(on_grid, 1:50),
  commute_time = commute_time(in_folder("grid.edges"), 1, 2),
  points = kdpp_sample(points, 50, seed = 1),
  features = kdpp_sample(features, 20, type = "features", seed = 1),
  "best of points" = best(cloud, 20),
  "function" = kdpp_sample(gaussian, 50, n = n, seed = 1),
  ascents = kdpp_sample(n, type = "ascents", seed = 1),
  orthogonal_polynomial = kdpp_sample(line, type = "orthogonal_polynomial", rank = 10, seed = 1),
  dense = kdpp_sample(entries, 20, seed = 1),
  "any size" = kdpp_sample(marginal, seed = 1),
  submatrix = submatrix(dense),
  log_det = log_det(dense, half),
  to_marginal = close(as_marginal(dense)),
  to_likelihood = close(as_likelihood(marginal)),
  restrict = close(restrict_to(marginal, half)),
  condition = close(condition_on(marginal, 1:5)),
  next_item = next_item(marginal, 1:5),
  log_inclusion = log_inclusion(marginal, half),
  covariance = inclusion_covariance(marginal),
  size_moments = size_moments(marginal),
  size_distribution = size_distribution(marginal),
  distance = kernel_distance(marginal, marginal),
  draw_design = random_design(nrow(baskets), lhs, seed = 1),
  best_design = best_design(few, lhs, seed = 1),
  design_score = design_score(scored),
  design_log_det = log_det(lhs, levels),
  fit = close(kdpp_fit(baskets, 30, seed = 1)),
  small = for (i in 1:100) kdpp_sample(tiny, 5)
)

input <- file("stdin", "r")
runs <- 0
while (length(name <- readLines(input, 1))) {
  inside <- 0
  start <- now()
  eval(jobs[[name]])
  seconds <- now() - start
  runs <- runs + 1
  if (runs %% 2 == 0) gc(full = seconds > 0.02)
  cat(seconds, inside, "\n")
  flush(stdout())
}
