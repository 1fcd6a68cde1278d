\name{inclusion}
\alias{inclusion}
\alias{log_probability}
\title{Probabilities}
\description{
Probabilities under a sampler's true law, after all its options.
}
\usage{
inclusion(x, ...)

log_probability(sampler, items)
}
\arguments{
  \item{x}{A sampler, or data for \code{\link{kdpp_sampler}}.}
  \item{\dots}{If \code{x} is not a sampler, \code{k} and the other arguments of
    \code{\link{kdpp_sampler}}.}
  \item{sampler}{A sampler.}
  \item{items}{One set of item numbers or labels, a list of sets, or a matrix with one set a row.}
}
\value{
\code{inclusion} gives each item's probability of being drawn, named by label.
\code{log_probability} gives one number a set, \code{-Inf} for an impossible one.
}
\examples{
mammals <- system.file("extdata", "mammals.nwk", package = "kdpp")
sort(inclusion(mammals, 4))

sampler <- kdpp_sampler(mammals, 2)
exp(log_probability(sampler, list(c("mouse", "rat"), c("mouse", "horse"))))
}
