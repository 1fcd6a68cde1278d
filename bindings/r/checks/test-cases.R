# The cases that every language must draw alike.

folder <- file.path(root, "bindings", "cases")

case_options <- function(field, topic) {
  if (field == "-") return(list())
  pairs <- strsplit(strsplit(field, ";")[[1]], "=")
  names(pairs) <- vapply(pairs, `[`, "", 1)
  described <- kdpp::kdpp_options(topic)
  lapply(pairs, function(pair) {
    path <- file.path(folder, pair[2])
    numbers <- function() as.numeric(strsplit(pair[2], ",")[[1]])
    switch(described$type[described$option == pair[1]],
      string = pair[2],
      items = numbers() + 1,
      matrix = unname(as.matrix(utils::read.table(path))),
      tree = ,
      graph = path,
      numbers()
    )
  })
}

case_results <- function(case) {
  options <- case_options(case$kernel_options, case$kernel)
  kernel <- do.call(kdpp::kdpp_kernel, c(case$kernel, options))
  k <- if (case$k != "any") as.numeric(case$k)
  run <- function(name, ...) {
    do.call(getExportedValue("kdpp", name), c(list(...), case_options(case$options, name)))
  }
  if (case$call == "best") return(list(run("best", kernel, k)))
  if (case$call == "best_design") return(list(run("best_design", k, kernel, seed = case$seed)))
  sampler <- run("kdpp_sampler", kernel, k, seed = case$seed)
  seek(sampler, as.numeric(case$seek) + 1)
  draws <- kdpp::draw(sampler, as.numeric(case$draws))
  if (is.matrix(draws)) asplit(draws, 1) else draws
}

case_lines <- function(case) {
  vapply(case_results(case), FUN.VALUE = "", function(result) {
    if (inherits(result, "kdpp_design")) result <- t(kdpp::design_levels(result))
    paste0(case$name, "\t", paste(result - 1L, collapse = " "))
  })
}

test_that("R draws what C draws", {
  cases <- read.delim(file.path(folder, "cases.tsv"), colClasses = "character")
  lines <- unlist(lapply(seq_len(nrow(cases)), function(row) case_lines(cases[row, ])))
  expect_identical(lines, readLines(file.path(build, "cases.expected")))
})
