test_that("Ctrl-C stops long work", {
  sampler <- kdpp_sampler(faithful, 10, method = "swap", steps = 1e8, seed = 1)
  # The signal comes from another process, so only the C code can notice it.
  system(sprintf("(sleep 0.3; kill -INT %d)", Sys.getpid()), wait = FALSE)
  expect_identical(tryCatch(draw(sampler), interrupt = function(signal) "stopped"), "stopped")
  # A draw that had run to its end would have moved the position.
  expect_identical(seek(sampler), 1)
})

test_that("a function can follow the progress, and stop the work", {
  withr::local_options(kdpp.progress = function(stage, done, total) {
    stop(errorCondition(stage, class = "enough", share = done / total))
  })
  stopped <- expect_error(long_work(), class = "enough")
  expect_true(stopped$share >= 0 && stopped$share < 1)
})

test_that("the bar is shown on request, and then erased", {
  shown <- function(wish) {
    withr::local_options(kdpp.progress = wish)
    utils::capture.output(type = "message", {
      setTimeLimit(elapsed = 0.9, transient = TRUE)
      try(long_work(), silent = TRUE)
      setTimeLimit()
    })
  }
  expect_match(shown(TRUE), "\\[[= ]+\\] +[0-9]+%\r +\r$")
  expect_length(shown(FALSE), 0)
})
