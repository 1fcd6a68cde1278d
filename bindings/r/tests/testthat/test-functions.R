by_number <- function(i, j) small[cbind(i, j)]

# A kernel whose function calls `hook` once the kernel is made.
hooked <- function(hook, n = 300) {
  armed <- FALSE
  kernel <- kdpp::kdpp_kernel(n = n, function(i, j) {
    if (armed) hook()
    exp(-abs(i - j) / 5)
  })
  armed <- TRUE
  kernel
}

test_that("a function gets item numbers, or the items themselves", {
  expect_equal(as.matrix(kdpp_kernel(by_number, n = 5, labels = letters[1:5])), small)
  expect_identical(
    inclusion(by_number, 2, n = 5, labels = letters[1:5], include = "b")[["b"]], 1
  )
  skew <- function(x, y) (x == y) + x - y
  x <- c(u = 1, v = 5, w = 7)
  wanted <- outer(x, x, skew)
  entries <- function(f, over) as.matrix(kdpp_kernel(f, over = over, symmetric = FALSE))
  expect_equal(entries(skew, x), wanted)
  expect_equal(entries(function(a, b) skew(a[, "x"], b[, "x"]), cbind(0, x)), wanted)
  expect_equal(entries(function(a, b) skew(a$x, b$x), data.frame(x)), wanted)
  expect_equal(entries(Vectorize(skew), as.list(x)), wanted)
  expect_named(best(`==`, 2, over = c("one", "two")), c("one", "two"))
})

test_that("a function that breaks the rules is told how", {
  expect_refused(kdpp_kernel(by_number), "`n`")
  expect_refused(kdpp_kernel(by_number, n = 5, labels = "a"), "1 `labels`")
  expect_refused(kdpp_kernel(by_number, n = 5, thread_safe = TRUE), "thread_safe")
  expect_refused(kdpp_kernel(function(i, j) 1, n = 5), "vectorised", "callback")
  expect_refused(kdpp_kernel(paste, n = 5), "character", "callback")
  expect_refused(
    kdpp_kernel(function(i, j) ifelse(i == 2 & j == 2, NA, i == j), n = 5), "\\(2, 2\\)", "callback"
  )
})

test_that("a function's error arrives as that error, and the sampler goes on", {
  trouble <- errorCondition("mine", class = "my_error", detail = 42)
  failing <- FALSE
  kernel <- hooked(function() if (failing) stop(trouble))
  sampler <- kdpp_sampler(kernel, 4, method = "swap", seed = 1)
  wanted <- draw(sampler)
  seek(sampler, 1)
  failing <- TRUE
  expect_identical(tryCatch(draw(sampler), error = identity), trouble)
  expect_identical(tryCatch(draw(sampler, 3), error = identity), trouble)
  failing <- FALSE
  expect_identical(draw(sampler), wanted)
})

test_that("warnings and other jumps pass through", {
  expect_warning(log_det(hooked(function() warning("careful")), 1), "careful")
  expect_identical(callCC(function(leave) best(hooked(function() leave("left")), 3)), "left")
  nested <- hooked(function() best(hooked(function() stop("deep")), 2))
  expect_error(best(nested, 2), "^deep$")
  tidy <- hooked(function() {
    on.exit(try(best(hooked(function() stop("other")), 2), silent = TRUE))
    stop("first")
  })
  expect_error(best(tidy, 2), "^first$")
})

test_that("a function may use the library, but not the sampler that called it", {
  expect_length(best(hooked(function() kdpp_sample(small, 2)), 3), 3)
  sampler <- NULL
  kernel <- hooked(function() if (!is.null(sampler)) draw(sampler))
  sampler <- kdpp_sampler(kernel, 3, method = "swap")
  expect_refused(draw(sampler), "in use")
})

test_that("threads never call an R function", {
  kernel <- hooked(function() NULL)
  expect_identical(
    kdpp_sample(kernel, 5, draws = 8, threads = 2, seed = 1),
    kdpp_sample(kernel, 5, draws = 8, seed = 1)
  )
})

test_that("a function may close the handles that are in use", {
  sampler <- NULL
  kernel <- hooked(function() if (!is.null(sampler)) lapply(list(kernel, sampler), close))
  sampler <- kdpp_sampler(kernel, 3, method = "swap")
  expect_identical(dim(draw(sampler, 2)), c(2L, 3L))
  expect_refused(draw(sampler), "closed")
})

test_that("a function lasts as long as anything that can call it", {
  sampler <- kdpp_sampler(condition_on(hooked(function() NULL), 1), 3, method = "swap")
  gc()
  gc()
  expect_length(draw(sampler), 3)

  calls <- 0
  collecting <- hooked(function() if ((calls <<- calls + 1) <= 2) gc())
  expect_identical(best(collecting, 3), best(hooked(function() NULL), 3))
  expect_gte(calls, 2)
})
