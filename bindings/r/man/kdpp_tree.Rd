\name{kdpp_tree}
\alias{kdpp_tree}
\alias{tree_nodes}
\alias{print.kdpp_tree}
\title{Trees}
\description{
Reads or converts a rooted tree, and lists its nodes.
}
\usage{
kdpp_tree(data = NULL, ..., text = NULL)

tree_nodes(tree, labels = NULL)
}
\arguments{
  \item{data}{A path or connection (Newick, NEXUS, NCBI \code{nodes.dmp}, or a table of children and
    parents, plain or gzipped), a \code{phylo}, a data frame, or a vector of each node's parent,
    with 0 or \code{NA} for the root.}
  \item{\dots}{For a file or text: \code{format}, \code{index} (which tree of several, from 1) and
    \code{names} (the path of \code{names.dmp}).}
  \item{text}{The contents of a file, in place of \code{data}.}
  \item{tree}{A tree, or anything that \code{kdpp_tree} takes.}
  \item{labels}{The labels or scientific names of the nodes to list, or \code{NULL} for all.}
}
\details{
A \code{phylo} keeps its numbering; a file's nodes are numbered in the order of its text. A data
frame has the columns \code{node} (or \code{child} or \code{id}) and \code{parent}, and perhaps
\code{length} and \code{label}; under other names, the first three are the node, its parent and the
length. The root needs no row.
}
\value{
A \code{kdpp_tree}. \code{tree_nodes} gives a data frame of \code{node}, \code{parent} and
\code{length}, and of \code{label}, \code{name} and \code{rank} where the tree has them.
}
\seealso{
\code{\link{phylo_diversity}}
}
\examples{
tree <- kdpp_tree(text = "((a:1,b:2):1,c:3);")
tree_nodes(tree)

kdpp_tree(data.frame(node = c("a", "b", "ab", "c"), parent = c("ab", "ab", "top", "top")))
}
