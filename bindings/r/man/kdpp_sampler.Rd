\name{kdpp_sampler}
\alias{kdpp_sampler}
\alias{draw}
\alias{sampler_info}
\alias{seek.kdpp_sampler}
\alias{print.kdpp_sampler}
\title{Samplers}
\description{
A sampler does its set-up once, and then gives independent draws.
}
\usage{
kdpp_sampler(data, k = NULL, ..., type = NULL, seed = NULL)

draw(sampler, n = NULL, labels = FALSE)

sampler_info(sampler)

\method{seek}{kdpp_sampler}(con, where = NA, ...)
}
\arguments{
  \item{data}{A kernel, or any data that \code{\link{kdpp_kernel}} takes.}
  \item{k}{The number of items in a draw, or \code{NULL} for any number.}
  \item{\dots}{Named options of the sampler (below) and of the kernel. \code{seek} takes none.}
  \item{type}{The type of kernel, if not the usual one for \code{data}: see
    \code{\link{kdpp_kernel}}.}
  \item{seed}{A whole number, or a string of digits for one above \eqn{2^{53}}{2^53}. It gives the
    same result as in the library's other languages. With \code{NULL}, each call follows
    \code{\link{set.seed}}.}
  \item{sampler, con}{A sampler.}
  \item{n}{How many draws, or \code{NULL} for a single sample.}
  \item{labels}{Whether to return labels in place of item numbers.}
  \item{where}{The number of the next draw, from 1.}
}
\details{
\code{kdpp_options("kdpp_sampler")} lists every option. The usual ones are:
\describe{
  \item{\code{include}, \code{exclude}}{Items that every draw holds, or that none does. \code{k}
    counts the included ones.}
  \item{\code{quality}}{One number \eqn{q \ge 0}{q >= 0} an item, which multiplies the probability
    of each set that holds it by \eqn{q^2}. If it and the items have names, they are matched, and
    every item needs a value.}
  \item{\code{power}}{Raises each set's probability to this power: towards 0 is uniform, above 1
    more diverse.}
  \item{\code{expected_size}}{With \code{k = NULL}, the mean size of a draw.}
  \item{\code{tolerance}}{The total variation allowed from the true law, by default 1e-6; 0 asks for
    an exact method.}
  \item{\code{draws}}{How many draws to expect, which helps to choose the method.}
  \item{\code{threads}}{How many threads; 0 uses every core.}
}

Without a \code{seed}, every call of \code{draw} takes its randomness from R's generator, so forked
workers that share a sampler get different draws. With one, the draws are a fixed sequence, and each
worker should \code{seek} to its own part of it.
}
\value{
\code{draw} gives a \code{kdpp_sample}, or with \code{n} an \eqn{n \times k}{n x k} matrix that has
one draw a row. Draws of any size, and designs, come as a list.

\code{sampler_info} gives a list of \code{method}, \code{error_bound} (the proven total variation
from the true law: 0 is exact, 1 unproven), \code{k}, \code{seed} and \code{kernel}.

\code{seek} gives the number that the next draw had before the call.
}
\seealso{
\code{\link{inclusion}}
}
\examples{
sampler <- kdpp_sampler(USArrests, 3, include = "Ohio", seed = 7)
sampler
draw(sampler, 4, labels = TRUE)

seek(sampler, 2)
draw(sampler)
}
