\name{phylo_diversity}
\alias{phylo_diversity}
\alias{newick}
\alias{representatives}
\title{What a Sample Covers}
\description{
\code{phylo_diversity} is the total length of the branches that join some items to the root of their
tree, and \code{newick} writes that subtree. \code{representatives} assigns every item of a tree or
graph to the nearest chosen one.
}
\usage{
phylo_diversity(x, items = NULL)

newick(x, items = NULL, ...)

representatives(x, items = NULL)
}
\arguments{
  \item{x}{A kernel, a sampler, a sample (which brings its kernel), or any data that
    \code{\link{kdpp_kernel}} takes.}
  \item{items}{Items: their numbers from 1, their labels, or one logical an item.
    The default is the sample's own.}
  \item{\dots}{\code{naming = "names"} writes the scientific names of a taxonomy.}
}
\value{
A number; a string; and a data frame with a row for each item, of \code{nearest}, \code{distance}
and, where there are labels, \code{label} and \code{nearest_label}. On a graph an edge's length is
one over its weight, and a vertex that reaches no chosen one has \code{NA} and \code{Inf}.
}
\examples{
mammals <- system.file("extdata", "mammals.nwk", package = "kdpp")
picked <- best(mammals, 4)
phylo_diversity(picked)
phylo_diversity(mammals, c("mouse", "rat"))
newick(picked)
representatives(picked)
}
