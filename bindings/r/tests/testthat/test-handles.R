uses <- list(
  list(make = function() kdpp_tree(mammals), use = function(x) kdpp_sample(x, 2)),
  list(make = function() kdpp_graph(edges), use = graph_edges),
  list(make = function() kdpp_kernel(small), use = function(x) best(x, 2)),
  list(make = function() kdpp_sampler(small, 2), use = draw)
)

test_that("a closed or restored handle gives an error", {
  for (case in uses) {
    handle <- case$make()
    restored <- unserialize(serialize(handle, NULL))
    expect_refused(case$use(restored), "restored")
    expect_output(print(restored), "make it again")
    expect_gt(length(case$use(handle)), 0)
    close(handle)
    close(handle)
    expect_refused(case$use(handle), "closed")
  }
})

test_that("a forged handle gives an error", {
  expect_refused(best(structure(list(), class = "kdpp_kernel"), 1), "not made by kdpp")
  expect_refused(draw(structure(kdpp_tree(mammals), class = "kdpp_sampler")), "not a tree")
})

test_that("handles may be closed in any order", {
  tree <- kdpp_tree(mammals)
  kernel <- kdpp_kernel(tree)
  sampler <- kdpp_sampler(kernel, 3, seed = 1)
  close(tree)
  expect_identical(item_table(kernel, "cat")$source, tree_nodes(mammals, "cat")$node)
  close(kernel)
  gc()
  expect_identical(draw(sampler), kdpp_sample(mammals, 3, seed = 1))
})

test_that("a saved sample is small, and works with its kernel", {
  kernel <- kdpp_kernel(diag(200))
  saved <- serialize(best(kernel, 3), NULL)
  expect_lt(length(saved), 500)
  expect_refused(log_det(unserialize(saved)), "give the kernel")
  expect_identical(log_det(kernel, unserialize(saved)), 0)
})

test_that("a kernel whose function refers to it is collected", {
  collected <- FALSE
  note <- function(frame) collected <<- TRUE
  local({
    reg.finalizer(environment(), note)
    picked <- kdpp_sample(function(i, j) i == j, 2, n = 3)
  })
  for (round in 1:4) gc()
  expect_true(collected)
})
