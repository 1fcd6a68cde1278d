\name{kdpp_fit}
\alias{kdpp_fit}
\alias{kernel_distance}
\title{Learn a Kernel from Observed Sets}
\description{
\code{kdpp_fit} fits a symmetric likelihood kernel. \code{kernel_distance} compares two kernels, up
to the signs that no set of draws can reveal.
}
\usage{
kdpp_fit(sets, items = NULL, ..., seed = NULL)

kernel_distance(x, y, ...)
}
\arguments{
  \item{sets}{A list of sets of numbers or labels; a logical or 0/1 matrix with a row a set and a
    column an item; a matrix of draws; or a data frame of two columns, the set and the item.}
  \item{items}{The number of items, or their labels. By default, those that \code{sets} shows.}
  \item{\dots}{For \code{kdpp_fit}: \code{method} (\code{"likelihood"} or \code{"moments"}),
    \code{rank}, \code{penalty}, \code{iterations} and \code{threads}. For \code{kernel_distance}:
    \code{norm} (\code{"frobenius"} or \code{"max"}).}
  \item{seed}{A whole number for the starting point. With \code{NULL}, it follows
    \code{\link{set.seed}}.}
  \item{x, y}{Kernels of the same items, which are matched by label if both have labels.}
}
\value{
A \code{kdpp_kernel}, for which \code{\link{kernel_info}} gives \code{"log_likelihood"},
\code{"converged"} and \code{"features"}. \code{kernel_distance} gives a number.
}
\examples{
truth <- kdpp_kernel(matrix(c(1, 0.9, 0, 0.9, 1, 0, 0, 0, 1), 3))
fitted <- kdpp_fit(kdpp_sample(truth, draws = 2000, seed = 1), seed = 1)
round(as.matrix(fitted), 1)
kernel_distance(truth, fitted)
}
