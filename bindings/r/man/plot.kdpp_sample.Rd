\name{plot.kdpp_sample}
\alias{plot.kdpp_sample}
\alias{plot.kdpp_design}
\title{Plot a Sample or a Design}
\description{
Shows a sample on its tree, graph or points, and otherwise along the numbers of the items. Shows a
design in pairs of columns.
}
\usage{
\method{plot}{kdpp_sample}(x, y = NULL, ..., col = "#D55E00", labels = length(x) <= 40)

\method{plot}{kdpp_design}(x, ..., col = "#D55E00", columns = seq_len(min(ncol(x), 6)))
}
\arguments{
  \item{x}{A sample or a design.}
  \item{y}{The sample's kernel or data. It is needed only if the sample was saved, or came from a
    worker.}
  \item{\dots}{Graphical parameters such as \code{main}. For a tree, \code{prune}: whether to draw
    only the sample's subtree, as is done past 5,000 tips. For a graph, \code{layout}: a matrix of
    coordinates, without which \pkg{igraph} is needed. For points, \code{columns}.}
  \item{col}{The colour of what was chosen.}
  \item{labels}{Whether to write the labels of the chosen items.}
  \item{columns}{The columns to show, by number or name.}
}
\value{
\code{x}, invisibly.
}
\examples{
mammals <- system.file("extdata", "mammals.nwk", package = "kdpp")
plot(kdpp_sample(mammals, 5))
plot(kdpp_sample(faithful, 12), labels = FALSE)

ring <- data.frame(from = 1:30, to = c(2:30, 1))
plot(kdpp_sample(ring, 5), layout = cbind(cospi(1:30 / 15), sinpi(1:30 / 15)))
}
