test_that("objects print what they are", {
  expect_output(print(kdpp_tree(mammals)), "15 leaves, 28 nodes")
  expect_output(print(kdpp_graph(edges)), "5 vertices, 5 edges, 1 component$")
  expect_output(print(as_marginal(small)), "dense, marginal, 5 items\nlabels: a, b, c, d, ...")
  expect_output(print(kdpp_sampler(mammals, 3, seed = 1e6)), "exact\nseed: +1000000, at draw 1")
  expect_output(print(kdpp_sampler(small, 2, power = 2, method = "swap")), "no proven")
  expect_output(print(best(small, 2)), "^<kdpp_sample> 2 items\nb e \n2 5 $")
  expect_output(print(random_design(3, 1)), "3 points, 1 dimension\n")
  expect_output(str(list(kdpp_kernel(small), best(small, 2))), "kdpp_kernel")
})

# The places of the solid points that a plot draws.
marked_in <- function(plotting) {
  withr::local_pdf(NULL)
  grDevices::dev.control("enable")
  force(plotting)
  calls <- lapply(grDevices::recordPlot()[[1]], function(entry) as.list(entry[[2]]))
  solid <- Filter(function(call) identical(call[[1]]$name, "C_plotXY") && 19 %in% call[[4]], calls)
  unname(cbind(solid[[1]][[2]]$x, solid[[1]][[2]]$y))
}

test_that("a sample is drawn where its items are", {
  picked <- best(kdpp_tree(text = "((a:1,b:2):1,(c:1,d:4):3);"), 2, include = c("b", "d"))
  expect_equal(marked_in(plot(picked, main = "title")), cbind(c(3, 7), c(1.5, 3.5)))
  expect_equal(marked_in(plot(picked, prune = TRUE)), cbind(c(3, 7), c(0.5, 1.5)))

  picked <- kdpp_sample(faithful, 5)
  expect_equal(marked_in(plot(picked, xlab = "mine")), unname(as.matrix(faithful[picked, ])))
  picked <- kdpp_sample(USArrests, 5)
  expect_equal(marked_in(plot(picked))[, 1], USArrests$Murder[picked])
  expect_equal(marked_in(plot(picked, columns = "Rape"))[, 1], USArrests$Rape[picked])
  expect_equal(marked_in(plot(best(small, 2)))[, 1], c(2, 5))

  layout <- cbind(1:5, c(2, 7, 1, 8, 2))
  picked <- unserialize(serialize(kdpp_sample(edges, 2), NULL))
  expect_equal(marked_in(plot(picked, edges, layout = layout)), layout[picked, ])
  design <- random_design(6, 2)
  expect_equal(marked_in(plot(design)), as.matrix(design))
})

test_that("igraph lays out a graph", {
  skip_if_not_installed("igraph")
  expect_identical(dim(marked_in(plot(kdpp_sample(edges, 3)))), c(3L, 2L))
})
