\name{submatrix}
\alias{submatrix}
\alias{log_det}
\alias{kernel_info}
\alias{item_table}
\alias{labels.kdpp_kernel}
\alias{length.kdpp_kernel}
\alias{as.matrix.kdpp_kernel}
\title{A Kernel's Items and Entries}
\description{
Looks into a kernel. \code{length}, \code{labels} and \code{as.matrix} also work on one.
}
\usage{
submatrix(x, items = NULL)

log_det(x, items = NULL)

item_table(x, items = NULL)

kernel_info(x, name)
}
\arguments{
  \item{x}{A kernel, a sampler, a sample (which brings its kernel), or any data that
    \code{\link{kdpp_kernel}} takes. \code{log_det} also takes a design.}
  \item{items}{Items: their numbers from 1, their labels, or one logical an item. The default is the
    sample's items or, except in \code{log_det}, all.}
  \item{name}{Something that the kernel worked out, such as \code{"rank"}, \code{"bandwidth"},
    \code{"features"} or \code{"log_likelihood"}. The error for an unknown name suggests others.}
}
\value{
\code{submatrix} gives the matrix of those items in the order given, and \code{log_det} its log
determinant, which is \code{-Inf} if it is singular.

\code{item_table} gives a data frame of \code{item} and \code{source} (its node, vertex, edge or row
in the data) and, where they exist, \code{label}, a taxon's \code{name} and \code{rank}, and an
edge's \code{from}, \code{to} and \code{weight}.

\code{kernel_info} gives a numeric vector or matrix.
}
\examples{
kernel <- kdpp_kernel(USArrests)
submatrix(kernel, c("Ohio", "Iowa", "Texas"))
log_det(best(kernel, 5))
kernel_info(kernel, "bandwidth")
item_table(kdpp_sample(kernel, 3))
}
