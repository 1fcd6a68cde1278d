test_that("a matrix keeps its orientation and labels", {
  skew <- small + outer(1:5, 1:5, "-")
  expect_equal(as.matrix(kdpp_kernel(skew, symmetric = FALSE)), skew)
  wide <- diag(40) + outer(1:40, 1:40, "-")
  expect_equal(as.matrix(kdpp_kernel(wide, symmetric = FALSE)), wide)
  expect_equal(kernel_info(kdpp_kernel(skew, symmetric = FALSE), "matrix"), skew)
  expect_equal(submatrix(small, c("d", "a")), small[c(4, 1), c(4, 1)])
  expect_equal(log_det(small, 2:4), log(det(small[2:4, 2:4])))
  features <- matrix(c(1:11, 20L), 4, dimnames = list(LETTERS[1:4], NULL))
  expect_equal(as.matrix(kdpp_kernel(features, "features")), tcrossprod(features))
  expect_equal(kernel_info(kdpp_kernel("features", features), "features"), features)
  expect_refused(kdpp_kernel(features, "dense"), "square")
  expect_refused(kdpp_kernel(dist(1:3)), "distances")
})

test_that("a borrowed matrix is safe from its owner", {
  mine <- small + 0
  sampler <- kdpp_sampler(mine, 2)
  mine[1, 1] <- 99
  rm(mine)
  gc()
  expect_equal(submatrix(sampler), small)
})

test_that("a data frame's rows are points", {
  expected <- exp(-as.matrix(dist(USArrests))^2 / 2 / 50^2)
  expect_equal(as.matrix(kdpp_kernel(USArrests, shape = "gaussian", bandwidth = 50)), expected)
  expect_message(picked <- kdpp_sample(iris, 4, seed = 1), "Species")
  expect_identical(picked, kdpp_sample(as.matrix(iris[1:4]), 4, seed = 1))
  expect_identical(rownames(iris[picked, ]), as.character(picked))
  expect_identical(data.frame(picked)$picked[2], picked[2])
  expect_named(best(precip, 2), c("Mobile", "Phoenix"))
  expect_length(best(data.frame(day = as.Date("2020-01-01") + 1:9), 2), 2)
  expect_refused(kdpp_kernel(airquality), "row 5, column \"Ozone\"")
  expect_refused(kdpp_kernel(data.frame(a = "x")), "no column of numbers")
})

test_that("a repeated label is ambiguous only when it is asked for", {
  kernel <- kdpp_kernel(c(a = 1, b = 2, a = 3))
  expect_identical(item_table(kernel, "b")$item, 2L)
  expect_refused(log_det(kernel, "a"), "ambiguous")
})

test_that("Matrix's classes work as kernels", {
  skip_if_not_installed("Matrix")
  for (sparse in c(TRUE, FALSE)) {
    given <- Matrix::Matrix(small, sparse = sparse)
    expect_equal(as.matrix(kdpp_kernel(given)), small)
    picked <- best(given, 2)
    expect_equal(as.matrix(given[c(picked), c(picked)]), submatrix(picked))
  }
  expect_refused(kdpp_kernel(Matrix::Diagonal(1e6)), "function", "too_large")
})
