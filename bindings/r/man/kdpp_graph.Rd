\name{kdpp_graph}
\alias{kdpp_graph}
\alias{graph_vertices}
\alias{graph_edges}
\alias{commute_time}
\alias{print.kdpp_graph}
\title{Graphs}
\description{
Reads or converts an undirected graph, and describes it.
}
\usage{
kdpp_graph(data = NULL, ..., text = NULL)

graph_vertices(graph, labels = NULL)

graph_edges(graph)

commute_time(graph, from, to)
}
\arguments{
  \item{data}{A path or connection (an edge list, Matrix Market or METIS, plain or gzipped), an
    \code{igraph}, a data frame or two- or three-column matrix of edges, or a square adjacency
    matrix, dense or sparse.}
  \item{\dots}{\code{weight_column} (a name, a number or \code{"none"}), \code{weight_is}
    (\code{"strength"} or \code{"length"}) and \code{repeats} (\code{"max"}, \code{"sum"} or
    \code{"mean"}); for a file or text, also \code{format} and \code{header}.}
  \item{text}{The contents of a file, in place of \code{data}.}
  \item{graph}{A graph, or anything that \code{kdpp_graph} takes.}
  \item{labels}{The labels of the vertices to list, or \code{NULL} for all.}
  \item{from, to}{Vertices, by number or label.}
}
\details{
Directions, self-loops and edges of weight 0 are dropped, and repeated edges merged, so edges are
numbered as in \code{graph_edges}. The weight is the column or edge attribute named \code{weight};
larger means closer.

If that changes the numbers of the edges of an \code{igraph} or table, a sample of edges has the old
numbers as its names.

An \code{igraph} or adjacency matrix keeps its vertex numbers. The ids in a list of edges become
labels, and are numbered in ascending order if they are all whole numbers, and otherwise by first
appearance.
}
\value{
A \code{kdpp_graph}. \code{graph_vertices} gives a data frame of \code{vertex}, \code{component} and
any \code{label}, and \code{graph_edges} one of \code{from}, \code{to} and \code{weight}.
\code{commute_time} gives, for each pair, the mean number of steps of a random walk there and back.
}
\examples{
graph <- kdpp_graph(data.frame(from = c("a", "b", "c", "c"), to = c("b", "c", "a", "d")))
graph
graph_edges(graph)
commute_time(graph, "a", c("b", "d"))
item_table(kdpp_sample(graph, type = "spanning_tree"))
}
