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
  withr::local_dir(withr::local_tempdir())
  dir.create("library")
  # A repository of the checkout as it stands, whether or not that is committed.
  run_program("git", "init", "--bare", "kdpp.git")
  repository <- normalizePath("kdpp.git")
  git <- c("-C", root, "--git-dir", repository, "--work-tree", root)
  run_program("git", git, "add", "--all")
  run_program("git", git, "-c", "user.name=test", "-c", "user.email=", "commit", "-m", "Test")
  code <- sprintf("remotes::install_git('file://%s', subdir = 'bindings/r')", repository)
  run_program("Rscript", "-e", code, env = paste0("R_LIBS=", shQuote(normalizePath("library"))))
  expect_length(intersect(run_program("Rscript", "-e", sampling), tips), 200)
})
