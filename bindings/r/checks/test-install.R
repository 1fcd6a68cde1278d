# The documented ways to install, outside the checkout. Both compile the crate.

tree <- real_data("trees/birds.nwk.gz") %||% withr::local_tempfile(
  fileext = ".nwk", lines = ape::write.tree(ape::rtree(1000))
)

sampling <- sprintf(
  "library(kdpp, lib.loc = 'library'); writeLines(names(kdpp_sample('%s', 200)))", tree
)
tips <- ape::read.tree(tree)$tip.label

test_that("a built package installs", {
  withr::local_dir(withr::local_tempdir())
  dir.create("library")
  run_program("R", "CMD", "build", file.path(root, "bindings", "r"))
  run_program("R", "CMD", "INSTALL", "--library=library", Sys.glob("kdpp_*.tar.gz"))
  expect_length(intersect(run_program("Rscript", "-e", sampling), tips), 200)
})

test_that("a git URL installs", {
  if (!nzchar(Sys.getenv("CI"))) skip_if_not(file.exists(file.path(root, ".git")))
  withr::local_dir(withr::local_tempdir())
  dir.create("library")
  code <- sprintf("remotes::install_git('file://%s', subdir = 'bindings/r')", root)
  run_program("Rscript", "-e", code, env = paste0("R_LIBS=", shQuote(normalizePath("library"))))
  expect_length(intersect(run_program("Rscript", "-e", sampling), tips), 200)
})
