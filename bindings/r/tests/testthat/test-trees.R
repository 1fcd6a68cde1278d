test_that("a phylo gives ape's covariance, with ape's numbers", {
  skip_if_not_installed("ape")
  set.seed(1)
  tree <- ape::root(ape::rtree(30), "t7", resolve.root = TRUE)
  expect_equal(as.matrix(kdpp_kernel(tree)), ape::vcv(tree))
  expect_equal(as.matrix(kdpp_kernel(ape::reorder.phylo(tree, "postorder"))), ape::vcv(tree))
  picked <- kdpp_sample(tree, 6, include = "t3")
  expect_identical(names(picked), tree$tip.label[picked])
  expect_setequal(ape::keep.tip(tree, picked)$tip.label, names(picked))
  pruned <- ape::read.tree(text = newick(picked))
  expect_equal(sum(pruned$edge.length, pruned$root.edge), phylo_diversity(picked))

  found <- representatives(picked)
  distances <- ape::cophenetic.phylo(tree)[, picked]
  expect_equal(found$distance, unname(apply(distances, 1, min)))
  expect_identical(found$nearest_label, names(picked)[apply(distances, 1, which.min)])

  rooted <- tree
  rooted$root.edge <- 2
  expect_equal(as.matrix(kdpp_kernel(rooted)), ape::vcv(tree) + 2)
  expect_refused(kdpp_tree(c(tree, tree)), "choose one")
  tree$edge[1, 2] <- 999L
  expect_refused(kdpp_tree(tree), "999")
})

test_that("every form of a tree gives the same kernel", {
  text <- "((a:1,b:2)ab:3,c:4)top;"
  wanted <- matrix(c(4, 3, 0, 3, 5, 0, 0, 0, 4), 3, dimnames = rep(list(c("a", "b", "c")), 2))
  table <- data.frame(
    child = c("a", "b", "ab", "c"), parent = c("ab", "ab", "top", "top"), length = c(1, 2, 3, 4)
  )
  path <- withr::local_tempfile(fileext = ".NWK.gz")
  zipped <- gzfile(path, "w")
  writeLines(text, zipped)
  close(zipped)
  forms <- list(
    kdpp_tree(text = text), path, kdpp_tree(file(path)), table, table[3:1],
    rbind(table, list("top", NA, NA)), rbind(table, list("top", "top", 0)),
    kdpp_tree(setNames(table, c("V1", "V2", "V3"))),
    kdpp_tree(text = c("(x,y);", text), index = 2)
  )
  for (form in forms) expect_equal(as.matrix(kdpp_kernel(form)), wanted)
  expect_identical(
    tree_nodes(c(a = 3, b = 3, top = NA), "b"),
    data.frame(node = 2L, parent = 3L, length = NA_real_, label = "b")
  )
  numbered <- kdpp_kernel(data.frame(child = c(7, 1e5, -3), parent = c(20L, 20L, 7L)))
  expect_identical(labels(numbered), c("100000", "-3"))
  expect_identical(newick(numbered, "-3"), "(-3)20;")
  expect_refused(kdpp_tree(rbind(table, list("z", "lost", 1))), "row 5.*\"lost\"")
  expect_refused(kdpp_tree(rbind(table, list("a", "top", 1))), "row 5 repeats")
  expect_refused(kdpp_tree(text = text, index = 0), "from 1")
  expect_refused(kdpp_tree(text = c(text, text), index = 3), "is 3")
})

test_that("a clade's items keep their labels and sources", {
  tree <- kdpp_tree(c(a = 5, b = 5, c = 6, d = 6, left = 7, right = 7, top = 0))
  expect_identical(
    item_table(best(tree, 2, clade = "right")),
    data.frame(item = 1:2, source = 3:4, label = c("c", "d"))
  )
})

test_that("a taxonomy's names work as labels", {
  rows <- function(...) paste0(paste(..., sep = "\t|\t"), "\t|")
  names <- withr::local_tempfile(
    lines = rows(1:3, c("root", "Homo sapiens", "Mus musculus"), "", "scientific name")
  )
  tree <- kdpp_tree(text = rows(1:3, 1, c("no rank", "species", "species")), names = names)
  picked <- best(tree, 1, quality = c("Mus musculus" = 5, "2" = 1))
  expect_identical(item_table(picked)[3:5], data.frame(
    label = "3", name = "Mus musculus", rank = "species"
  ))
  expect_match(newick(tree, "Homo sapiens", naming = "names"), "Homo sapiens")
})

test_that("labels survive in any encoding and at any length", {
  labels <- c(iconv("caf\u00e9", "UTF-8", "latin1"), "\u732b", strrep("x", 5000))
  kernel <- kdpp_kernel(kdpp_tree(setNames(c(4, 4, 4, 0), c(labels, ""))))
  expect_identical(item_table(kernel, rev(labels))$item, 3:1)
  expect_identical(labels(kdpp_kernel(kdpp_tree(text = newick(kernel, 1:3)))), enc2utf8(labels))
})
