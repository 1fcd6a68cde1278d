# What is computed from a sample or a design is no longer one, but a plain vector or matrix.

as.matrix.kdpp_design <- function(x, ...) array(as.vector(x), dim(x), dimnames(x))

plain <- function(x) {
  if (inherits(x, "kdpp_design")) return(as.matrix(x))
  if (inherits(x, "kdpp_sample")) c(unclass(x)) else x
}

plain_ops <- function(e1, e2) {
  e1 <- plain(e1)
  if (!missing(e2)) e2 <- plain(e2)
  NextMethod()
}

Math.kdpp_design <- function(x, ...) {
  x <- plain(x)
  NextMethod()
}

t.kdpp_design <- function(x) t(plain(x))

`[<-.kdpp_design` <- function(x, ..., value) `[<-`(plain(x), ..., value = value)
