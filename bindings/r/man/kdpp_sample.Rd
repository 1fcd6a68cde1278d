\name{kdpp_sample}
\alias{kdpp_sample}
\alias{best}
\alias{print.kdpp_sample}
\alias{labels.kdpp_sample}
\title{Draw a Diverse Sample, or Find the Best Set}
\description{
\code{kdpp_sample} draws a random set from a determinantal point process. \code{best} searches for
the most likely set, and returns one that is nearly so.
}
\usage{
kdpp_sample(data, k = NULL, ..., type = NULL, seed = NULL, draws = NULL)

best(data, k, ..., type = NULL)
}
\arguments{
  \item{data}{A kernel, or any data that \code{\link{kdpp_kernel}} takes: a tree, graph, matrix,
    data frame, function or path.}
  \item{k}{The number of items. \code{kdpp_sample} takes \code{NULL} for a set of any size.}
  \item{\dots}{Named options of the kernel (see \code{\link{kdpp_kernel}}) and of the sampler (see
    \code{\link{kdpp_sampler}}). Of the latter, \code{best} takes \code{quality}, \code{include},
    \code{exclude} and \code{threads}.}
  \item{type}{The type of kernel, if not the usual one for \code{data}: see
    \code{\link{kdpp_kernel}}.}
  \item{seed}{A whole number, or a string of digits for one above \eqn{2^{53}}{2^53}. It gives the
    same result as in the library's other languages. With \code{NULL}, each call follows
    \code{\link{set.seed}}.}
  \item{draws}{How many sets to draw, if more than one is wanted.}
}
\value{
A \code{kdpp_sample}: ascending item numbers, named by their labels if they have any. It indexes the
rows of a data frame, the tips of a \code{phylo} and the vertices of an \code{igraph}. Where the
items are only some of those, as with \code{clade} or \code{component}, index by its names, or by
\code{item_table(sample)$source}.

\code{c(sample)} is the plain vector, which S4 classes such as \code{Matrix} need as an index.

With \code{draws}, the result is that of \code{\link{draw}}.
}
\seealso{
\code{\link{kdpp_sampler}}, \code{\link{plot.kdpp_sample}}, \code{\link{item_table}}
}
\examples{
mammals <- system.file("extdata", "mammals.nwk", package = "kdpp")
picked <- kdpp_sample(mammals, 5, include = "human")
names(picked)
best(mammals, 3, exclude = c("horse", "rabbit"))

flowers <- kdpp_sample(iris[1:4], 6)
iris[flowers, ]

kdpp_sample(mtcars, 3, draws = 4, seed = 1)
}
