"""Graphs."""

import numbers
import os
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import errors
from ._labels import Items, Labels, positions
from ._native import (
    Handle,
    Indices,
    Reals,
    as_indices,
    as_reals,
    c_labels,
    c_text,
    call,
    doubles,
    lib,
    natural,
    require_length,
    result,
    sizes,
    text_of,
)
from ._options import options_of, pack


class Graph(Handle):
    """An undirected graph. Vertices count from 0, and a label stands for its vertex."""

    _c_type, _free = "kdpp_graph", lib.kdpp_graph_free
    _labels: Labels | None = None

    def __init__(
        self,
        edges: ArrayLike,
        weights: ArrayLike | None = None,
        *,
        vertices: int | None = None,
        labels: Iterable[Hashable] | None = None,
        **options: Any,
    ) -> None:
        """From rows of two vertices. A larger weight means closer. Takes weight_is and repeats."""
        rows = np.asarray(edges)
        ends = as_indices("edges", rows.T if rows.size else np.empty((2, 0)), 2)
        require_length("a row of edges", ends, 2)
        first, second = ends
        if weights is not None:
            weights = as_reals("weights", weights, 1)
            require_length("weights", weights, len(first))
        self._labels = None if labels is None else Labels(labels)
        if vertices is None:
            vertices = len(self._labels.values) if self._labels else int(ends.max(initial=-1)) + 1
        texts, _alive = c_labels(self._labels and self._labels.values, vertices)
        arrays = (len(first), sizes(first), sizes(second), doubles(weights), texts)
        packed = pack(options, options_of("graph_read"))
        self._create(
            lib.kdpp_graph_from_labelled_edges, natural("vertices", vertices), *arrays, packed
        )

    @property
    def vertices(self) -> int:
        """The number of vertices."""
        return int(lib.kdpp_graph_vertices(self._pointer))

    @property
    def edges(self) -> int:
        """The number of distinct edges, without self-loops."""
        return int(lib.kdpp_graph_edges(self._pointer))

    @property
    def components(self) -> int:
        """The number of connected components."""
        return int(lib.kdpp_graph_components(self._pointer))

    def find(self, label: Hashable) -> int:
        """The vertex with a label."""
        if self._labels:
            return self._labels.find(label)
        return int(result("size_t", lib.kdpp_graph_find, self._pointer, c_text(str(label))))

    def _vertex(self, vertex: Hashable) -> int:
        return range(self.vertices)[int(positions("vertex", [vertex], self.find)[0])]

    def label(self, vertex: int) -> Hashable:
        """A vertex's label: the id that its file used, or its networkx node. None without one."""
        vertex = self._vertex(vertex)
        return (
            self._labels.values[vertex]
            if self._labels
            else text_of(lib.kdpp_graph_label(self._pointer, vertex))
        )

    def component(self, vertex: Hashable) -> int:
        """The number of a vertex's component."""
        return int(lib.kdpp_graph_component(self._pointer, self._vertex(vertex)))

    def edge(self, edge: int) -> tuple[int, int, float]:
        """An edge's two vertices and its weight."""
        where = (self._pointer, range(self.edges)[edge])
        return (
            lib.kdpp_graph_edge_from(*where),
            lib.kdpp_graph_edge_to(*where),
            lib.kdpp_graph_edge_weight(*where),
        )

    def nearest(self, chosen: Items) -> tuple[Indices, Reals]:
        """Each vertex's nearest chosen one (-1 if none), and the sum of 1/weight to it."""
        sources = positions("chosen", chosen, self.find)
        nearest, distance = np.empty(self.vertices, np.intp), np.empty(self.vertices)
        outputs = (sizes(nearest), doubles(distance), len(nearest))
        call(
            lib.kdpp_graph_nearest,
            self._pointer,
            sizes(sources),
            len(sources),
            pack({}, {}),
            *outputs,
        )
        return nearest, distance

    def commute_time(self, start: Hashable, end: Hashable) -> float:
        """The mean number of steps that a random walk takes from one vertex to another and back."""
        ends = (self._vertex(start), self._vertex(end))
        return float(
            result("double", lib.kdpp_graph_commute_time, self._pointer, *ends, pack({}, {}))
        )

    def _summary(self) -> str:
        return f"{self.vertices:,} vertices, {self.edges:,} edges, {self.components:,} components"


def read_graph(path: str | os.PathLike[str], **options: Any) -> Graph:
    """Reads an edge list, Matrix Market or METIS. `options_of("graph_read")` lists the options."""
    made = Graph.__new__(Graph)
    made._create(lib.kdpp_graph_read, c_text(path), pack(options, options_of("graph_read")))
    return made


def parse_graph(contents: str | bytes, **options: Any) -> Graph:
    """`read_graph`, on the contents of a file."""
    made, data = Graph.__new__(Graph), contents.encode() if isinstance(contents, str) else contents
    made._create(lib.kdpp_graph_parse, data, len(data), pack(options, options_of("graph_read")))
    return made


def is_networkx(data: object) -> bool:
    """Told by its methods, so that networkx need not be installed."""
    return hasattr(data, "is_multigraph")


def graph(data: Any, *, weight: str | None = "weight", **options: Any) -> Graph:
    """A graph from networkx, a sparse or dense adjacency matrix, or a path.

    `weight` names networkx's edge attribute; None ignores a graph's or a matrix's weights.
    """
    if isinstance(data, Graph) and not options:
        return data
    if isinstance(data, str | os.PathLike):
        return read_graph(data, **options)
    if is_networkx(data):
        # As in a file, integer ids are in ascending order, so that ids 0 to n - 1 are positions.
        nodes = (
            sorted(data) if all(isinstance(node, numbers.Integral) for node in data) else list(data)
        )
        number = {node: vertex for vertex, node in enumerate(nodes)}
        edges = list(data.edges(data=True))
        weights = [values.get(weight, 1) for _, _, values in edges] if weight else None
        return Graph(
            [(number[a], number[b]) for a, b, _ in edges], weights, labels=nodes, **options
        )
    if hasattr(data, "tocoo"):
        # Through CSR, since a matrix means the sum of its repeated entries.
        matrix = data.tocsr().tocoo()
        rows, columns, values = matrix.row, matrix.col, matrix.data
    else:
        matrix = as_reals("an adjacency matrix", data, 2)
        rows, columns = matrix.nonzero()
        values = matrix[rows, columns]
    if matrix.shape[0] != matrix.shape[1]:
        raise errors.InvalidArgument(f"an adjacency matrix must be square, not {matrix.shape}")
    ends = np.array([rows, columns]).T
    return Graph(ends, values if weight else values != 0, vertices=matrix.shape[0], **options)
