test_that("items may be numbers, labels, factors or logicals", {
  wanted <- kdpp_sample(small, 3, include = c(2, 4), exclude = 5L, draws = 9, seed = 1)
  marks <- c(e = FALSE, d = TRUE, c = FALSE, b = TRUE, a = FALSE)
  for (include in list(c("d", "b"), factor(c("b", "d")), 1:5 %in% c(2, 4), marks)) {
    expect_identical(
      kdpp_sample(small, 3, include = include, exclude = "e", draws = 9, seed = 1), wanted
    )
  }
  expect_identical(best(small, 2, include = character(), exclude = NULL), best(small, 2))
})

test_that("named vectors match by label", {
  quality <- c(a = 1, b = 2, c = 3, d = 4, e = 5)
  wanted <- inclusion(small * tcrossprod(quality), 2)
  expect_equal(inclusion(small, 2, quality = c(rev(quality), other = 9)), wanted)
  expect_equal(inclusion(small, 2, quality = tapply(quality, names(quality), sum)), wanted)
  expect_equal(inclusion(small, 2, quality = unname(quality)), wanted)
  expect_refused(best(small, 2, quality = quality[-2]), "no value for the item \"b\"")
  expect_refused(best(small, 2, quality = c(quality, b = 1)), "\"b\" is repeated")
  expect_identical(
    kernel_info(kdpp_kernel(faithful, bandwidth = c(waiting = 9, eruptions = 2)), "bandwidth"),
    c(eruptions = 2, waiting = 9)
  )
})

test_that("messages count from 1", {
  expect_refused(log_det(small, 6), "item 6")
  expect_refused(kdpp_kernel(replace(small, 2, NA)), "\\(2, 1\\)|\\(1, 2\\)")
  expect_refused(kdpp_kernel(cbind(1:3, c(1, 2, Inf))), "\\(3, 2\\)")
  expect_refused(best_design(5, lower = c(0, 2), upper = 1), "column 2")
})

test_that("bad arguments are named", {
  for (k in list(-1, 1.5, NA, "2", 1:2, Inf, list(2))) expect_refused(kdpp_sample(small, k), "`k`")
  for (item in list(0, -1, 1.5, NA, NA_integer_, 2^40, list(1), "z", c(TRUE, FALSE))) {
    expect_refused(best(small, 2, include = item), "`include`")
  }
  expect_refused(kdpp_sample(small, 2, inclde = 1), "`include`")
  expect_refused(kdpp_sample(kdpp_kernel(small), 2, inclde = 1), "include")
  expect_refused(kdpp_sample(mammals, 2, normalise = TRUE), "`normalize`")
  expect_refused(kdpp_sample(small, 2, 3), "named")
  expect_refused(kdpp_sample(small, 2, power = 1, power = 2), "twice")
  expect_refused(kdpp_sample(small, 2, threads = 1.5), "`threads`")
  expect_refused(kdpp_sample(small, 2, tolerance = "low"), "`tolerance`")
  expect_refused(kdpp_sample(small, 2, method = 1), "`method`")
  expect_refused(kdpp_kernel(small, layout = "row"), "`layout`")
  expect_refused(kdpp_kernel(small, "dnese"), "dense")
  expect_refused(kdpp_kernel(kdpp_kernel(small), check = "full"), "already made")
  expect_refused(kdpp_kernel(list(1)), "class list")
  expect_refused(log_det(best(small, 3)[1:2]), "give `items`")
  expect_refused(draw(small), "kdpp_sampler")
})

test_that("the library's errors have their own classes", {
  expect_refused(kdpp_sample(matrix(1, 3, 3), 2), "rank", "infeasible")
  expect_refused(best(small, 2e9), "5 items", "infeasible")
  expect_refused(kdpp_kernel(matrix(c(1, 2, 2, 1), 2)), "semidefinite", "invalid_kernel")
  expect_refused(kdpp_tree("absent.nwk"), "absent.nwk", "io")
  expect_refused(kdpp_tree(text = "((a,b);"), "line 1", "parse")
  expect_refused(newick(small, 1), "intersection", "unsupported")
  expect_refused(kdpp_kernel("ascents", 3e9), "at most", "too_large")
})

test_that("every type and topic is described", {
  types <- kernel_types()$type
  expect_true(all(c("intersection", "laplacian_pinv", "lhs", "ascents") %in% types))
  topics <- c(
    "function", "kdpp_tree", "kdpp_graph", "kdpp_sampler", "best", "best_design", "design_score",
    "newick", "condition_on", "kdpp_fit", "kernel_distance"
  )
  for (topic in c(types, topics)) expect_output(print(kdpp_options(topic)), "default|required")
  expect_identical(.Call(C_version), as.character(packageVersion("kdpp")))
})
