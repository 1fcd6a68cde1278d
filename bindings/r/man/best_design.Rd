\name{best_design}
\alias{best_design}
\alias{random_design}
\alias{design_score}
\alias{design_levels}
\alias{print.kdpp_design}
\alias{as.matrix.kdpp_design}
\title{Latin Hypercube Designs}
\description{
\code{best_design} searches for the Latin hypercube that fills the space best, and
\code{random_design} draws a diverse one.
}
\usage{
best_design(k, dimensions = NULL, ..., seed = NULL)

random_design(k, dimensions = NULL, ..., seed = NULL)

design_score(design, criterion = "maximin", ...)

design_levels(design)
}
\arguments{
  \item{k}{The number of points.}
  \item{dimensions}{The number of columns, their names, or an \code{"lhs"} kernel. By default, as
    many as there are bounds.}
  \item{\dots}{\code{lower} and \code{upper}, whose names name the columns and are matched;
    \code{shape}, \code{bandwidth} and \code{threads}. \code{best_design} also takes
    \code{criterion}, \code{effort} (1; the work grows in proportion) and \code{existing} (points
    already run, which count towards \code{k} and come back first). \code{random_design} takes the
    options of \code{\link{kdpp_sampler}}, \code{draws}, and \code{jitter = FALSE} for the centres
    of the cells.}
  \item{seed}{A whole number, or a string of digits for one above \eqn{2^{53}}{2^53}. It gives the
    same result as in the library's other languages. With \code{NULL}, each call follows
    \code{\link{set.seed}}.}
  \item{design}{A design. \code{design_score} also takes any matrix or data frame of points within
    the bounds.}
  \item{criterion}{\code{"maximin"} (the smallest distance) or \code{"entropy"} (the log
    determinant), where higher is better; \code{"maxpro"} or \code{"discrepancy"}, where lower is.}
}
\value{
A \code{kdpp_design}: a matrix with one point a row. \code{design_levels} gives each point's cell,
from 1 to \code{k} in every column. \code{design_score} gives a number, worked out on the unit cube.
}
\examples{
design <- best_design(12, lower = c(celsius = 20, ph = 5), upper = c(celsius = 80, ph = 9))
head(as.data.frame(design))
design_score(design)
design_score(random_design(12, 2))
plot(design)
}
