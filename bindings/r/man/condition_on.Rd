\name{condition_on}
\alias{condition_on}
\alias{restrict_to}
\alias{next_item}
\alias{as_marginal}
\alias{as_likelihood}
\alias{is_marginal}
\alias{log_inclusion}
\alias{inclusion_covariance}
\alias{size_moments}
\alias{size_distribution}
\title{The Process of Any Size}
\description{
A process whose draws have any size is given by a likelihood kernel \eqn{L} or a marginal kernel
\eqn{K = L (I + L)^{-1}}{K = L (I + L)^-1}. These functions take either.
}
\usage{
as_marginal(x, ...)
as_likelihood(x, ...)
is_marginal(x)

condition_on(x, include = NULL, exclude = NULL, ...)
restrict_to(x, items, ...)
next_item(x, include = NULL, ...)

log_inclusion(x, items = NULL, ...)
inclusion_covariance(x, items = NULL, ...)
size_moments(x, ...)
size_distribution(x, ...)
}
\arguments{
  \item{x}{A kernel, a sampler, a sample (which brings its kernel), or any data that
    \code{\link{kdpp_kernel}} takes.}
  \item{include, exclude}{Items known to be in the set, or out of it.}
  \item{items}{Items: their numbers from 1, their labels, or one logical an item.}
  \item{\dots}{\code{threads}. \code{condition_on} and \code{next_item} also take \code{quality},
    and \code{next_item} takes \code{exclude}.}
}
\value{
\code{as_marginal} and \code{as_likelihood} give the same process in that form, and
\code{is_marginal} says which form a kernel has.

\code{condition_on} gives the kernel of the other items, and \code{restrict_to} that of the process
seen on \code{items} alone. Their items are numbered afresh and keep their labels; items without
labels are named by their old numbers.

\code{next_item} gives a list of the \code{item} most likely to complete the set \code{include},
given that exactly one does, and of every item's \code{probabilities}.

\code{log_inclusion} gives the log-probability that a draw holds all the \code{items}, and
\code{inclusion_covariance} the covariance matrix of their indicators. \code{size_moments} gives the
mean and variance of a draw's size, and \code{size_distribution} the probability of each size from
0.
}
\examples{
kernel <- kdpp_kernel(USArrests)
size_moments(kernel)
exp(log_inclusion(kernel, c("Ohio", "Iowa")))
next_item(kernel, c("Ohio", "Texas"))$item
kdpp_sample(condition_on(kernel, include = "Ohio"), 2)
}
