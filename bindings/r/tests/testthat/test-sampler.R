test_that("draws that follow R's generator have the right law", {
  set.seed(1)
  sampler <- kdpp_sampler(small, 2)
  draws <- replicate(4000, draw(sampler), simplify = FALSE)
  expect_gt(p_value(draws, enumerate(small, 2)), 1e-3)
  expect_lt(p_value(draws, enumerate(small + diag(0.2, 5), 2)), 1e-3)
})

test_that("set.seed rules every call without a seed", {
  sampler <- kdpp_sampler(faithful, 5)
  calls <- list(
    function() kdpp_sample(mammals, 6), function() draw(sampler), function() draw(sampler, 3),
    function() best_design(9, 3, effort = 0.01), function() random_design(9, 3)
  )
  for (call in calls) {
    set.seed(2)
    first <- call()
    expect_false(identical(call(), first))
    set.seed(2)
    expect_true(identical(call(), first))
    expect_true(all.equal(first, unserialize(serialize(first, NULL))))
  }
})

test_that("a seed gives a fixed sequence, and leaves R's generator alone", {
  set.seed(3)
  before <- .Random.seed
  sampler <- kdpp_sampler(faithful, 4, seed = 5)
  table <- draw(sampler, 100)
  expect_identical(.Random.seed, before)
  expect_identical(dim(table), c(100L, 4L))
  expect_identical(seek(sampler, 70), 101)
  expect_identical(numbers(draw(sampler)), table[70, ])
  expect_identical(seek(sampler), 71)
  expect_identical(numbers(kdpp_sample(faithful, 4, seed = "5")), table[1, ])
  expect_false(identical(
    kdpp_sample(faithful, 4, seed = "18446744073709551615"),
    kdpp_sample(faithful, 4, seed = "18446744073709551614")
  ))
  expect_refused(kdpp_sample(small, 2, seed = "18446744073709551616"), "64 bits")
  expect_refused(seek(sampler, 0), "from 1")
  expect_refused(seek(kdpp_sampler(small, 2), 1), "seed")
})

test_that("draws come in the shape that was asked for", {
  sampler <- kdpp_sampler(small, 2, seed = 1)
  table <- draw(sampler, 3)
  seek(sampler, 1)
  expect_identical(draw(sampler, 3, labels = TRUE), matrix(letters[table], 3))
  expect_identical(dim(draw(sampler, 0)), c(0L, 2L))
  expect_length(kdpp_sample(small, 0), 0)
  expect_identical(best(small, 2) - 1L, c(b = 1L, e = 4L))
  expect_identical(dim(kdpp_sample(small, 3, draws = 1)), c(1L, 3L))
  sizes <- lengths(kdpp_sample(mammals, expected_size = 3, draws = 500, seed = 1))
  expect_equal(mean(sizes), 3, tolerance = 0.1)
  expect_gt(var(sizes), 0)
  expect_identical(
    sampler_info(kdpp_sampler(mammals, 2))[c("method", "error_bound", "k")],
    list(method = "tree", error_bound = 0, k = 2L)
  )
})

test_that("probabilities agree with enumeration", {
  truth <- enumerate(small, 3)
  sampler <- kdpp_sampler(small, 3)
  expect_equal(exp(log_probability(sampler, truth$sets)), truth$law)
  expect_equal(exp(log_probability(sampler, do.call(rbind, truth$sets))), truth$law)
  expect_equal(exp(log_probability(sampler, c("c", "a", "b"))), truth$law[1])
  holds <- sapply(truth$sets, function(set) 1:5 %in% set)
  expect_equal(inclusion(sampler), setNames(drop(holds %*% truth$law), letters[1:5]))
  expect_identical(inclusion(small, 3), inclusion(sampler))
  expect_identical(numbers(best(small, 3)), truth$sets[[which.max(truth$law)]])
})

test_that("forked workers differ without a seed, and split a sequence with one", {
  skip_if_not_installed("parallel")
  kernel <- kdpp_kernel(faithful)
  free <- kdpp_sampler(kernel, 8, threads = 2)
  fixed <- kdpp_sampler(kernel, 8, threads = 2, seed = 1)
  whole <- draw(fixed, 40)
  results <- parallel::mclapply(c(1, 21), mc.cores = 2, function(first) {
    seek(fixed, first)
    list(part = draw(fixed, 20), inherited = draw(free), fresh = kdpp_sample(kernel, 8))
  })
  expect_identical(rbind(results[[1]]$part, results[[2]]$part), whole)
  expect_false(identical(results[[1]]$inherited, results[[2]]$inherited))
  expect_false(identical(results[[1]]$fresh, results[[2]]$fresh))
  expect_true(is.finite(log_det(kernel, results[[1]]$fresh)))
})
