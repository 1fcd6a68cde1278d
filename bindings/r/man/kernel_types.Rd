\name{kernel_types}
\alias{kernel_types}
\alias{kdpp_options}
\alias{load_plugin}
\alias{print.kdpp_help}
\title{Types of Kernel, Options and Plugins}
\description{
The library describes its own kernels and options. A plugin, which is a shared library written
against \code{kdpp.h}, adds a type that then works like any other.
}
\usage{
kernel_types()

kdpp_options(topic)

load_plugin(path)
}
\arguments{
  \item{topic}{A type of kernel, \code{"function"}, or one of \code{"kdpp_tree"},
    \code{"kdpp_graph"}, \code{"kdpp_sampler"}, \code{"best"}, \code{"best_design"},
    \code{"design_score"}, \code{"newick"}, \code{"condition_on"}, \code{"kdpp_fit"} and
    \code{"kernel_distance"}.}
  \item{path}{The plugin's file. Loading it runs its code, and it stays loaded.}
}
\value{
\code{kernel_types} and \code{kdpp_options} give data frames; a required option has the default
\code{NA}. \code{load_plugin} invisibly gives the name of the type that it added, if any.
}
\examples{
kernel_types()
kdpp_options("intersection")
}
