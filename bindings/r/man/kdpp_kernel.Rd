\name{kdpp_kernel}
\alias{kdpp_kernel}
\alias{print.kdpp_kernel}
\title{Kernels}
\description{
A kernel says how alike any two items are. Make one to use it in several calls.
}
\usage{
kdpp_kernel(data, type = NULL, ...)
}
\arguments{
  \item{data}{The data (below), or the name of a type. They become the type's first required
    option.}
  \item{type}{One of \code{\link{kernel_types}}, if not the usual one. If \code{data} is the name,
    the data may come here.}
  \item{\dots}{Named options of that type, which \code{\link{kdpp_options}} lists.}
}
\details{
\tabular{lll}{
  \strong{data} \tab \strong{usual type} \tab \strong{items} \cr
  \code{phylo}, \code{\link{kdpp_tree}} \tab \code{intersection} \tab tips \cr
  data frame with a column \code{parent} \tab \code{intersection} \tab tips \cr
  \code{igraph}, \code{\link{kdpp_graph}} \tab \code{laplacian_pinv} \tab vertices \cr
  data frame with \code{from} and \code{to} \tab \code{laplacian_pinv} \tab vertices \cr
  square \code{Matrix} with a zero diagonal \tab \code{laplacian_pinv} \tab vertices \cr
  other square matrix \tab \code{dense} \tab rows \cr
  other matrix, data frame or numbers \tab \code{points} \tab rows
}
A path is read as a tree or a graph if its ending says which (\code{.nwk}, \code{.tre}, \code{.nex},
\code{.dmp}; \code{.mtx}, \code{.graph}, \code{.edges} and the like), or if \code{type} does. Row
names become labels. Columns of text or factors are left out of \code{points}, with a message.

A function must be vectorised, as for \code{\link{outer}}, and always give the same value for a
pair. With \code{n}, it gets two vectors of item numbers. With \code{over}, a vector, list, matrix
or data frame, it gets two selections of its elements or rows. \code{labels} names the items. The
function is asked only for the entries that are needed, and never from another thread.
}
\value{
A \code{kdpp_kernel}. A kernel uses a matrix of doubles where it lies, without a copy; changing your
own matrix later does not affect it.
}
\seealso{
\code{\link{submatrix}}, \code{\link{kdpp_sample}}
}
\examples{
kdpp_kernel(USArrests, shape = "gaussian")
kdpp_kernel(scale(mtcars), "features")
kdpp_kernel("ascents", n = 10)

ring <- data.frame(from = 1:12, to = c(2:12, 1))
best(kdpp_kernel(ring, "diffusion", time = 2), 3)

near <- kdpp_kernel(function(x, y) exp(-abs(x - y) / 10), over = precip)
kdpp_sample(near, 4)
}
