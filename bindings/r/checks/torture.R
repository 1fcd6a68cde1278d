# Runs every routine of the C code under gctorture, and compares the results with a calm run.
# It has a bare session to itself, as the cost of a collection grows with all that is loaded.

jobs <- quote({
  path <- system.file("extdata", "mammals.nwk", package = "kdpp")
  tree <- kdpp_kernel(path)
  picked <- best(tree, 2, include = "cat")
  graph <- kdpp_graph(text = "a b\nb c")
  edge_file <- tempfile()
  writeLines("1 2", edge_file)
  sampler <- kdpp_sampler(function(i, j) 0.5^abs(i - j), 2, n = 3, method = "spectral", seed = 1)
  dense <- kdpp_kernel(diag(2) + 1)
  design <- best_design(3, 2, seed = 1, effort = 0.01)
  failure <- function(call) tryCatch(call, error = conditionMessage)
  list(
    picked, newick(picked), phylo_diversity(picked), representatives(picked),
    tree_nodes(kdpp_tree(text = "(a,b);"), "a"), .Call(C_tree_counts, kdpp_tree(0:1)),
    graph_vertices(graph, "b"), graph_edges(edge_file), graph_edges(1 - diag(2)),
    representatives(graph, 1), commute_time(graph, 1, 2), .Call(C_graph_counts, graph),
    kdpp_kernel(kdpp_graph(cbind(1:3, 3:1)), "spanning_tree"), graph_edges(cbind(1:3, -1)),
    draw(sampler), draw(sampler, 2),
    seek.kdpp_sampler(sampler, 1), sampler_info(sampler)$method,
    inclusion(sampler), log_probability(sampler, 1:2), submatrix(sampler), log_det(sampler, 1),
    design, log_det(design), design_score(design), random_design(3, 2, seed = 1),
    is_marginal(as_marginal(dense)), restrict_to(dense, 1), condition_on(dense, 1),
    next_item(dense), log_inclusion(dense, 1), inclusion_covariance(dense), size_moments(dense),
    size_distribution(dense), kernel_distance(dense, kdpp_fit(list(1, 2, 1:2), seed = 1)),
    failure(kdpp_kernel(function(i, j) stop("mine"), n = 2)), failure(load_plugin("absent.so")),
    .Call(C_version), .Call(C_handle_is_open, dense), .Call(C_describe_call, "best"),
    .Call(C_describe_kernel, "dense")
  )
})

package <- asNamespace("kdpp")
called <- character()

# Only the routines and the callbacks that they run are tortured, not the R code around them.
tortured_call <- function(routine, ...) {
  called <<- union(called, routine$name)
  list(...)
  before <- gctorture(TRUE)
  on.exit(gctorture(before))
  .Call(routine, ...)
}

tortured <- list2env(list(.Call = tortured_call), parent = package)
for (name in ls(package)) {
  if (is.function(package[[name]])) tortured[[name]] <- `environment<-`(package[[name]], tortured)
}

results_in <- function(functions) {
  settled <- function(x) if (inherits(x, "kdpp_kernel")) as.matrix(x) else x
  lapply(eval(jobs, new.env(parent = functions)), settled)
}

invisible(compiler::enableJIT(0))
stopifnot(identical(results_in(package), results_in(tortured)))
missed <- setdiff(names(getDLLRegisteredRoutines("kdpp")$.Call), called)
if (length(missed)) stop("not tortured: ", toString(missed))
cat("survived\n")
