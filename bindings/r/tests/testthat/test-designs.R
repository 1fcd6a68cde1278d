test_that("a design is a Latin hypercube within named bounds", {
  lower <- c(heat = 20, ph = 5)
  upper <- c(ph = 9, heat = 80)
  design <- best_design(8, lower = lower, upper = upper)
  levels <- design_levels(design)
  expect_identical(apply(levels, 2, sort), cbind(heat = 1:8, ph = 1:8))
  expect_equal(as.matrix(design), t(lower + c(60, 4) * t(levels - 0.5) / 8))
  expect_named(as.data.frame(design), c("heat", "ph"))
  expect_equal(design_score(design), min(dist(levels / 8)))
  expect_equal(
    design_score(as.data.frame(design)[2:1], lower = lower, upper = upper), design_score(design)
  )
  expect_equal(log_det(unserialize(serialize(design, NULL))), design_score(design, "entropy"))
  expect_identical(colnames(random_design(3, c("a", "b"))), c("a", "b"))
  expect_refused(best_design(4, lower = lower, upper = c(heat = 80, pH = 9)), "\"ph\"")
})

test_that("existing points come back first", {
  existing <- data.frame(b = c(0.1, 0.9), a = c(0.35, 0.6), note = "run")
  design <- best_design(6, c("a", "b"), existing = existing)
  expect_identical(design[1:2, ], as.matrix(existing[c("a", "b")]))
  expect_refused(best_design(6, 3, existing = diag(2)), "2 columns")
})

test_that("a kernel serves several designs", {
  kernel <- kdpp_kernel("lhs", 3)
  designs <- draw(kdpp_sampler(kernel, 5, seed = 1), 2)
  expect_identical(designs[[1]], random_design(5, kernel, seed = 1))
  expect_identical(ceiling(designs[[2]] * 5), design_levels(designs[[2]]) + 0)
  expect_identical(log_det(kernel, design_levels(designs[[1]])), log_det(designs[[1]]))
  expect_refused(log_det(kernel, matrix(1, 5, 3)), "level")
  expect_refused(best(kernel, 2), "best_design", "unsupported")
})

test_that("what is computed from a design is a plain matrix", {
  design <- random_design(4, 2)
  edited <- design
  edited[1, 1] <- 0
  for (result in list(design * 2, -design, round(design), t(design), edited, design[1:2, ])) {
    expect_named(attributes(result), "dim")
  }
})
