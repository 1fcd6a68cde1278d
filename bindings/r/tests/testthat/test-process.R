marginal <- small %*% solve(small + diag(5))

test_that("the two forms convert", {
  kernel <- as_marginal(small)
  expect_true(is_marginal(kernel))
  expect_false(is_marginal(small))
  expect_equal(as.matrix(kernel), marginal)
  expect_equal(as.matrix(as_likelihood(kernel)), small)
})

test_that("derived kernels keep their labels", {
  expect_equal(as.matrix(restrict_to(small, c("d", "b"))), marginal[c(4, 2), c(4, 2)])
  given <- condition_on(small, include = "b", exclude = "d")
  schur <- (small - tcrossprod(small[, 2]) / small[2, 2])[c(1, 3, 5), c(1, 3, 5)]
  expect_equal(as.matrix(given), schur)
  expect_equal(log_det(given, "e"), log(schur[3, 3]))
  expect_identical(labels(restrict_to(condition_on(unname(small), 1), c("5", "2"))), c("5", "2"))
  found <- next_item(small, "b", exclude = "d")
  expect_identical(found$item, c(e = 5L))
  expect_equal(found$probabilities[c(1, 3, 5)], proportions(diag(schur)))
})

test_that("moments follow from the marginal kernel", {
  expect_equal(log_inclusion(small, c("a", "c")), log(det(marginal[c(1, 3), c(1, 3)])))
  covariance <- diag(diag(marginal)) - marginal^2
  expect_equal(inclusion_covariance(small), covariance)
  expect_equal(size_moments(small), c(mean = sum(diag(marginal)), variance = sum(covariance)))
  expect_equal(size_distribution(kdpp_kernel("ascents", 2)), c("0" = 1, "1" = 4, "2" = 1) / 6)
  polynomial <- kdpp_kernel("orthogonal_polynomial", x = c(u = 0, v = 1, w = 3), rank = 2)
  expect_equal(inclusion(polynomial), c(u = 10, v = 5, w = 13) / 14)
})

test_that("a fit finds the kernel, however the sets are given", {
  truth <- small[1:3, 1:3]
  sets <- draw(kdpp_sampler(truth, seed = 1), 5000, labels = TRUE)
  fitted <- kdpp_fit(sets, c("c", "a", "b"), seed = 1)
  expect_identical(labels(fitted), c("c", "a", "b"))
  expect_lt(kernel_distance(truth, fitted, norm = "max"), 0.4)
  likelihood <- function(...) kernel_info(kdpp_fit(...), "log_likelihood")
  wanted <- mean(log_probability(kdpp_sampler(fitted), sets))
  incidence <- t(sapply(sets, function(set) c(a = "a", b = "b", c = "c") %in% set))
  expect_equal(likelihood(incidence), wanted, tolerance = 1e-4)
  expect_equal(likelihood(lapply(sets, match, letters)), wanted, tolerance = 1e-4)
  expect_identical(labels(kdpp_fit(data.frame(c(1, 1, 2), c("x", "y", "x")))), c("x", "y"))
  expect_length(kdpp_fit(incidence, method = "moments"), 3)
  expect_refused(kdpp_fit(list(1, c(2, 2))), "set 2")
  expect_refused(kdpp_fit(list(1, "a")), "either")
})
