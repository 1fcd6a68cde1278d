"""The pseudo-inverse of a graph's Laplacian, beside sparse products, numpy and DPPy."""

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse
from dppy.finite_dpps import FiniteDPP
from harness import Row, at_most, data, faster, later_draw, peak_memory, seconds
from library import draw_many, lib, make
from numpy.typing import NDArray

TITLE = "Graphs"


@dataclass
class Edges:
    """A graph as two rows of ends."""

    name: str
    vertices: int
    ends: NDArray[np.uint64]

    def kernel(self) -> Any:
        """The pseudo-inverse, from the arrays."""
        graph = make("graph_from_edges", self.vertices, self.ends.shape[1], *self.ends, None)
        return make("kernel_laplacian_pinv", graph)

    def adjacency(self) -> Any:
        """The symmetric adjacency matrix, with 32-bit indices."""
        ends = self.ends.astype(np.int32)
        shape = (self.vertices, self.vertices)
        half = scipy.sparse.csr_array((np.ones(ends.shape[1]), tuple(ends)), shape=shape)
        return half + half.T

    def product(self) -> float:
        """The time of one product of that matrix with a vector."""
        matrix, vector = self.adjacency(), np.ones(self.vertices)
        return seconds(lambda: matrix @ vector, repeats=20)

    def first(self, k: int, seeds: int) -> float:
        """The mean time from the arrays to a draw. It varies with the seed."""

        def from_scratch() -> None:
            for seed in range(seeds):
                draw_many(make("sampler_new", self.kernel(), k, seed), 1, k)

        return seconds(from_scratch, repeats=2) / seeds


def grid(rows: int, columns: int, name: str) -> Edges:
    """Each vertex joins those beside, above and below it."""
    cells = np.arange(rows * columns, dtype=np.uint64).reshape(rows, columns)
    across = np.stack([cells[:, :-1].ravel(), cells[:, 1:].ravel()])
    down = np.stack([cells[:-1].ravel(), cells[1:].ravel()])
    return Edges(name, cells.size, np.hstack([across, down]))


def power_law(vertices: int, links: int) -> Edges:
    """Preferential attachment: each new edge copies a random end of an earlier one."""
    edges = np.arange(vertices * links)
    copied = (np.random.default_rng(1).random(edges.size) * 2 * edges).astype(np.int64)
    while (pending := np.flatnonzero(copied % 2)).size:
        copied[pending] = copied[copied[pending] // 2]
    pairs = np.unique((edges // links) * vertices + copied // 2 // links)
    ends = np.stack(np.divmod(pairs, vertices))
    ends = np.ascontiguousarray(ends[:, ends[0] != ends[1]], dtype=np.uint64)
    return Edges("power law, 1e6 vertices and 5e6 edges", vertices, ends)


def real_or_grid(file: str, name: str, side: int) -> Edges:
    """A real graph or, without the data, a grid of about its size."""
    path = data(f"graphs/{file}")
    if path is None:
        return grid(side, side, f"a generated {side} × {side} grid, in place of {name}")
    graph = make("graph_read", path)
    edges = range(lib.kdpp_graph_edges(graph))
    getters = (lib.kdpp_graph_edge_from, lib.kdpp_graph_edge_to)
    ends = np.array([[get(graph, edge) for edge in edges] for get in getters], dtype=np.uint64)
    return Edges(name, lib.kdpp_graph_vertices(graph), ends)


def memory_row(graph: Edges) -> Row:
    """The growth of a fresh process, from the arrays to a draw."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "ends.npy"
        np.save(path, graph.ends)
        made = f"make('graph_from_edges', {graph.vertices}, ends.shape[1], *ends, None)"
        draw = f"first_draw(make('kernel_laplacian_pinv', {made}), 200)"
        used = peak_memory(draw, f"ends = np.load({str(path)!r})")
    limit = 100 * graph.vertices + 50 * graph.ends.shape[1]
    rule = f"100 bytes a vertex + 50 an edge, {limit / 1e6:.0f} MB"
    work = f"{graph.name}, peak memory"
    return Row(work, f"{used / 1e6:.0f} MB", rule, f"{used / limit:.2f} ×", "≤ 1 ×", used <= limit)


def dppy_row(graph: Edges) -> Row:
    """The peers are given the dense normalised Laplacian, and we the edges."""
    adjacency = graph.adjacency().toarray()
    scale = adjacency.sum(axis=0) ** -0.5
    laplacian = np.eye(graph.vertices) - scale[:, None] * adjacency * scale

    def by_peers() -> None:
        matrix = np.linalg.pinv(laplacian, rcond=1e-10, hermitian=True)
        FiniteDPP("likelihood", L=(matrix + matrix.T) / 2).sample_exact_k_dpp(50)

    work, ours = f"{graph.name}, k = 50, first draw", graph.first(50, seeds=20)
    return faster(work, ours, "numpy's pinv and DPPy", seconds(by_peers, repeats=1), 1000)


def rows() -> Iterator[Row | str]:
    """The table."""
    yield "k = 200 unless stated. A product is one of scipy.sparse's, of the adjacency matrix."
    square = grid(1000, 1000, "1,000 × 1,000 grid")
    products, laters = [], []
    for graph, limit in ((square, 200), (power_law(1_000_000, 5), 75)):
        products.append(graph.product())
        laters.append(later_draw(graph.kernel(), 200, 24))
        yield at_most(f"{graph.name}, later draws", laters[-1], "a product", products[-1], limit)
        first = graph.first(200, seeds=8)
        yield at_most(f"{graph.name}, first draw", first, "a later draw", laters[-1], 3)
        yield memory_row(graph)
    roads = real_or_grid("usroads.mtx.gz", "US roads", 360)
    later = later_draw(roads.kernel(), 200, 24)
    yield at_most(f"{roads.name}, later draws", later, "the grid", laters[0], 1)
    path = grid(1, 100_000, "a path of 100,000")
    for k in (10, 200):
        work, later = f"{path.name}, k = {k}, later draws", later_draw(path.kernel(), k, 12)
        yield at_most(work, later, "a product of the grid", products[0], 1000)
    yield dppy_row(real_or_grid("power.graph", "the western US power grid", 70))
