\name{close.kdpp_kernel}
\alias{close.kdpp_kernel}
\alias{close.kdpp_tree}
\alias{close.kdpp_graph}
\alias{close.kdpp_sampler}
\title{Free a Tree, Graph, Kernel or Sampler}
\description{
The garbage collector frees these objects, and \code{close} does so early. Kernels and samplers that
were made from one keep working. Using an object that was closed, or restored by
\code{\link{readRDS}} or \code{\link{load}}, is an error.
}
\usage{
\method{close}{kdpp_tree}(con, ...)
\method{close}{kdpp_graph}(con, ...)
\method{close}{kdpp_kernel}(con, ...)
\method{close}{kdpp_sampler}(con, ...)
}
\arguments{
  \item{con}{The object.}
  \item{\dots}{Unused.}
}
\value{
\code{NULL}, invisibly.
}
\examples{
kernel <- kdpp_kernel(faithful)
sampler <- kdpp_sampler(kernel, 3)
close(kernel)
draw(sampler)
try(best(kernel, 3))
}
