"""Picks diverse subsets: fast, provably right samples of k-determinantal point processes.

Start with `sample`, `best` and `best_design`; `kernel` and `sampler` serve repeated use.
"""

from ._design import Design, best_design, design_log_det, design_score
from ._graph import Graph, graph, parse_graph, read_graph
from ._kernel import Kernel
from ._learn import distance, fit
from ._model import (
    condition,
    covariance,
    log_inclusion,
    next_item,
    restrict,
    size_distribution,
    size_moments,
    to_likelihood,
    to_marginal,
)
from ._options import Option, options_of
from ._progress import progress
from ._registry import describe, kernel, kernels, load_plugin, version
from ._sampler import Sampler
from ._shortcuts import best, sample, sampler
from ._spans import diversity, newick, representatives
from ._tree import Tree, parse_tree, read_tree
from .errors import (
    CallbackError,
    Cancelled,
    Error,
    FileError,
    Infeasible,
    InvalidArgument,
    InvalidKernel,
    ParseError,
    TooLarge,
    Unsupported,
)

__version__ = version()

__all__ = [
    "CallbackError",
    "Cancelled",
    "Design",
    "Error",
    "FileError",
    "Graph",
    "Infeasible",
    "InvalidArgument",
    "InvalidKernel",
    "Kernel",
    "Option",
    "ParseError",
    "Sampler",
    "TooLarge",
    "Tree",
    "Unsupported",
    "best",
    "best_design",
    "condition",
    "covariance",
    "describe",
    "design_log_det",
    "design_score",
    "distance",
    "diversity",
    "fit",
    "graph",
    "kernel",
    "kernels",
    "load_plugin",
    "log_inclusion",
    "newick",
    "next_item",
    "options_of",
    "parse_graph",
    "parse_tree",
    "progress",
    "read_graph",
    "read_tree",
    "representatives",
    "restrict",
    "sample",
    "sampler",
    "size_distribution",
    "size_moments",
    "to_likelihood",
    "to_marginal",
    "version",
]
