\name{kdpp-package}
\alias{kdpp-package}
\alias{kdpp}
\alias{kdpp_error}
\title{Diverse Subsets from Determinantal Point Processes}
\description{
A k-determinantal point process draws a set of k items with probability in proportion to the
determinant of their rows and columns in a kernel matrix, so similar items are seldom drawn
together.

Start with \code{\link{kdpp_sample}} for a random diverse set, \code{\link{best}} for the most
likely one, and \code{\link{best_design}} for a space-filling design.
}
\details{
\describe{
  \item{Items}{count from 1, in messages too. Wherever items are wanted, numbers are item numbers
    and strings are labels.}
  \item{Errors}{have the class \code{kdpp_error}, and one of \code{kdpp_invalid_argument},
    \code{kdpp_invalid_kernel}, \code{kdpp_infeasible}, \code{kdpp_io}, \code{kdpp_parse},
    \code{kdpp_callback}, \code{kdpp_too_large}, \code{kdpp_unsupported} and \code{kdpp_internal}.
    An error in a kernel's own function arrives unchanged.}
  \item{Long work}{stops on Ctrl-C, and shows a progress bar in an interactive session. Set
    \code{options(kdpp.progress = )} to \code{TRUE}, to \code{FALSE}, or to a \code{function(stage,
    done, total)}, which is called about ten times a second; \code{total} is \code{NA} when
    unknown.}
  \item{Trees, graphs, kernels and samplers}{live outside R's memory. Forked workers inherit them,
    but they cannot be saved: see \code{\link{close.kdpp_kernel}}. Samples and designs are ordinary
    data.}
}
}
\examples{
mammals <- system.file("extdata", "mammals.nwk", package = "kdpp")
kdpp_sample(mammals, 4)
tryCatch(kdpp_sample(mammals, 99), kdpp_infeasible = conditionMessage)
}
