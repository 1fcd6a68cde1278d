"""The kernels made from a Laplacian's lowest eigenpairs, beside scipy's eigensolver."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import scipy.io
import scipy.sparse as sparse
from harness import Row, data, duration, faster, seconds
from library import call, first_draw, make
from scipy.sparse.csgraph import laplacian
from scipy.sparse.linalg import eigsh

from tables.graphs import power_law

TITLE = "Low frequencies of graphs"

RANK = 200


def grid(side: int, share: float = 1.0) -> Any:
    """A square grid with all of its rows, and a share of the edges between them."""
    vertex = np.arange(side * side).reshape(side, side)
    kept = np.random.default_rng(1).random((side - 1, side)) < share
    tails = np.concatenate([vertex[:, :-1].ravel(), vertex[:-1][kept]])
    heads = np.concatenate([vertex[:, 1:].ravel(), vertex[1:][kept]])
    edges = sparse.coo_array((np.ones(len(tails)), (tails, heads)), shape=(side * side,) * 2)
    return edges + edges.T


def low_frequency(name: str, adjacency: Any) -> Row:
    """From the edges in memory to the first draw, beside the eigenvectors alone."""
    edges = sparse.triu(adjacency).tocoo()
    tails, heads = edges.row.astype(np.uint64), edges.col.astype(np.uint64)
    ours, theirs = np.empty(2 * RANK), np.empty(RANK)

    def sample() -> None:
        graph = make("graph_from_edges", edges.shape[0], len(tails), tails, heads, None)
        kernel = make("kernel_low_frequency", graph, RANK)
        first_draw(kernel, RANK)
        call("kernel_info", kernel, "eigenvalues", ours, len(ours), np.empty(1, dtype=np.uint64))

    matrix = laplacian(adjacency.astype(np.float64), normed=True).tocsc()

    def solve() -> None:
        theirs[:] = np.sort(eigsh(matrix, RANK, sigma=-1e-6)[0])

    times = seconds(sample, repeats=3, budget=5.0), seconds(solve, repeats=1)
    if not np.allclose(ours[:RANK], theirs, rtol=1e-7, atol=1e-12):
        print(f"The two spectra of {name} differ by {np.abs(ours[:RANK] - theirs).max():.1e}.\n")
    work = f"`low_frequency`, {name}, rank {RANK}, first"
    return faster(work, times[0], "`eigsh` with shift-invert", times[1], 2)


def crowded(vertices: int) -> Row:
    """A graph whose factor does not fit, beside Lanczos on the adjacency, with a tuned basis."""
    tails, heads = power_law(vertices, 3).ends
    edges = sparse.coo_array((np.ones(len(tails)), (tails, heads)), shape=(vertices,) * 2)
    matrix = sparse.csr_array(sparse.eye_array(vertices) - laplacian(edges + edges.T, normed=True))

    def sample() -> None:
        graph = make("graph_from_edges", vertices, len(tails), tails, heads, None)
        first_draw(make("kernel_low_frequency", graph, 10), 10)

    ours = seconds(sample, repeats=2, budget=5.0)
    theirs = seconds(lambda: eigsh(matrix, 10, which="LA", ncv=40, tol=1e-12), repeats=1)
    work = f"`low_frequency`, power law, {vertices:,} vertices, rank 10, first"
    return faster(work, ours, "`eigsh`", theirs, 2)


def diffusion(name: str, adjacency: Any) -> str:
    """The first draw, at times that lead to each method."""
    edges = sparse.triu(adjacency).tocoo()
    tails, heads = edges.row.astype(np.uint64), edges.col.astype(np.uint64)

    def sample(time: float) -> None:
        graph = make("graph_from_edges", edges.shape[0], len(tails), tails, heads, None)
        first_draw(make("kernel_diffusion", graph, time, component="largest"), RANK)

    times = [
        f"{duration(seconds(partial(sample, time), repeats=1))} at {time:,}"
        for time in (1, 10, 100, 1_000, 10_000, 100_000)
    ]
    return f"A first draw of {RANK} from `diffusion` on {name}, by `time`: {'; '.join(times)}."


def rows() -> Iterator[Row | str]:
    """The rows of the table."""
    if path := data("graphs/usroads.mtx.gz"):
        name, roads = "US roads", scipy.io.mmread(path)
    else:
        name, roads = "generated roads (129,600 vertices)", grid(360, 0.28)
    yield diffusion(name, roads)
    yield low_frequency(name, roads)
    yield low_frequency("a 200 × 200 grid", grid(200))
    yield crowded(200_000)
