library(kdpp)

test_that("every function of the header is wrapped, or not needed", {
  names_in <- function(files, pattern) {
    code <- grep("^ *(/\\*|\\*)", unlist(lapply(files, readLines)), value = TRUE, invert = TRUE)
    unique(unlist(regmatches(code, gregexpr(pattern, code, perl = TRUE))))
  }
  declared <- names_in(file.path(root, "include", "kdpp.h"), "kdpp_\\w+(?=\\()")
  used <- names_in(Sys.glob(file.path("..", "src", "*.c")), "kdpp_\\w+")
  through_the_registry <- paste0("kdpp_kernel_", kernel_types()$type)
  not_needed <- c(
    "kdpp_last_error", # R counts from 1.
    "kdpp_graph_from_edges", # The form with labels does the same.
    "kdpp_kernel_submatrix", # R's matrices go by columns.
    "kdpp_kernel_callback", # R functions take whole batches.
    "kdpp_registry_add" # It takes C functions, which come to R as a plugin.
  )
  expect_gt(length(declared), 80)
  expect_identical(setdiff(declared, c(used, through_the_registry, not_needed)), character())
})

test_that("a plugin's kernel works with no code of its own", {
  plugin <- tempfile(fileext = ".so")
  source <- file.path(root, "examples-c", "tanimoto_plugin.c")
  run_program("cc", "-shared", "-fPIC", "-I", file.path(root, "include"), source, "-o", plugin)
  expect_identical(load_plugin(plugin), "example.tanimoto")
  expect_length(load_plugin(plugin), 0)
  bits <- rbind(x = c(1, 1, 0, 0), y = c(1, 1, 1, 0), z = c(0, 0, 1, 1))
  both <- tcrossprod(bits)
  kernel <- kdpp_kernel("example.tanimoto", fingerprints = bits)
  expect_equal(as.matrix(kernel), both / (outer(diag(both), diag(both), "+") - both))
  expect_named(best(bits == 1, 2, type = "example.tanimoto", include = "x"), c("x", "z"))
  expect_error(kdpp_kernel("example.tanimoto"), "fingerprints", class = "kdpp_error")
  expect_error(load_plugin("absent.so"), "absent.so", class = "kdpp_io")
})

test_that("the manual's examples run", {
  manual <- readLines(file.path(root, "docs", "r.md"))
  fences <- cumsum(startsWith(manual, "```"))
  code <- manual[fences %in% fences[manual == "```r"] & manual != "```r"]
  withr::local_pdf(NULL)
  expect_gt(length(code), 20)
  expect_warning(eval(parse(text = code), new.env(parent = globalenv())), NA)
})

test_that("a real tree gives the same law from its file and through ape", {
  path <- real_data("trees/birds.nwk.gz")
  skip_if(is.null(path), "there is no real data")
  from_file <- inclusion(path, 50)
  expect_equal(inclusion(ape::read.tree(path), 50)[names(from_file)], from_file)
})

test_that("the bar appears by itself only in an interactive session", {
  script <- withr::local_tempfile(lines = c(
    "{ setTimeLimit(elapsed = 1.2); try(kdpp::best_design(300, 10, effort = 1000)); q('no') }"
  ))
  shows_bar <- function(...) {
    any(grepl("%\r", system2("R", c("--vanilla", "-q", ...), TRUE, TRUE, stdin = script)))
  }
  expect_true(shows_bar("--interactive"))
  expect_false(shows_bar())
})

test_that("every routine survives gctorture", {
  expect_identical(run_program("Rscript", "--vanilla", "torture.R"), "survived")
})
