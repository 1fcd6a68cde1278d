"""Meshes, strips and social graphs: the pseudo-inverse and spanning trees, through every call."""

from collections.abc import Callable, Iterator
from functools import cache
from math import isqrt
from typing import Any

import numpy as np
from library import call, ffi, lib
from numpy.typing import NDArray
from watch import Case, Job, best, calling, drawing, including, make, making, options

SIZES, SMALL = (600, 6_000, 60_000), (300, 2_000, 8_000)
METHODS = ("forest", "elimination", "restart", "spectral", "down-up")

Ends = NDArray[np.uint64]
Sizes = tuple[int, ...]
Plan = Callable[[Any, int], Job]
"""Makes a job from a kernel and its rank."""


def lattice(rows: int, columns: int) -> Ends:
    """Each vertex joins those beside, above and below it."""
    cells = np.arange(rows * columns, dtype=np.uint64).reshape(rows, columns)
    across = np.stack([cells[:, :-1].ravel(), cells[:, 1:].ravel()])
    return np.hstack([across, np.stack([cells[:-1].ravel(), cells[1:].ravel()])])


def social(n: int) -> Ends:
    """Hubs, a fringe of trees, repeated edges, and a twentieth of the vertices in loose pairs."""
    random, knit = np.random.default_rng(1), n - n // 40 * 2
    tails = np.repeat(np.arange(knit), random.choice([1, 1, 2, 12], knit))
    heads = (random.random(len(tails)) ** 2 * tails).astype(np.int64)
    pairs = np.arange(knit, n).reshape(-1, 2).T
    return np.ascontiguousarray(np.hstack([[tails, heads], pairs]), dtype=np.uint64)


SHAPES: dict[str, Callable[[int], Ends]] = {
    "mesh": lambda n: lattice(isqrt(n), isqrt(n)),
    "strip": lambda n: lattice(n // 5, 5),
    "social": social,
    "rugged mesh": lambda n: lattice(isqrt(n), isqrt(n)),
}


# The powers of n in the cost of a factor, and of a draw. On a strip, walks lengthen until
# elimination takes over.
FACTORING = {"mesh": 1.5, "strip": 1, "social": 3, "rugged mesh": 1.5}
DRAWING = {"mesh": 1, "strip": 1.5, "social": 1, "rugged mesh": 1.5}


@cache
def arrays(shape: str, n: int) -> tuple[Any, ...]:
    """The arguments that make a graph of about n vertices. Rugged weights span 12 orders."""
    ends = SHAPES[shape](n)
    count, is_rugged = ends.shape[1], shape.startswith("rugged")
    weights = 10 ** (12 * np.random.default_rng(2).random(count)) if is_rugged else None
    return int(ends.max()) + 1, count, *ends, weights


def graph(shape: str, n: int) -> Any:
    """A new graph, which knows nothing of its factor yet."""
    return make("graph_from_edges", *arrays(shape, n))


def afresh(shape: str, kernel: str, job: Plan) -> Callable[[int], Job]:
    """A job on a kernel and its rank. It starts from the arrays, as kernels keep what they find."""

    def prepare(n: int) -> Job:
        def run(**values: Any) -> str | None:
            made = graph(shape, n)
            rank = lib.kdpp_graph_vertices(made) - lib.kdpp_graph_components(made)
            return job(make(f"kernel_{kernel}", made), rank)(**values)

        arrays(shape, n)
        return run

    return prepare


def uneven(kernel: Any) -> NDArray[np.float64]:
    """Qualities over several orders of magnitude."""
    return np.random.default_rng(3).lognormal(size=int(lib.kdpp_kernel_size(kernel)))


def spaced(n: int, count: int) -> NDArray[np.uint64]:
    """Evenly spaced items, among the first half."""
    return np.linspace(0, n // 2, count).astype(np.uint64)


def vertices(shape: str) -> Iterator[Case]:
    """The pseudo-inverse."""
    factoring, growing = FACTORING[shape], DRAWING[shape]
    # Methods that work from entries would be imprecise on a rugged graph.
    methods = METHODS[:3] if shape.startswith("rugged") else METHODS

    def draw(name: str, job: Plan, exponent: float = growing, sizes: Sizes = SIZES) -> Case:
        prepare = afresh(shape, "laplacian_pinv", job)
        return Case(f"{shape}: {name}", sizes, prepare, exponent, methods)

    def answer(name: str, job: Plan, sizes: Sizes = SIZES) -> Case:
        return Case(f"{shape}: {name}", sizes, afresh(shape, "laplacian_pinv", job), factoring)

    def on_items(name: str, *outputs: Any) -> Case:
        return answer(
            f"{name} of 24",
            lambda kernel, rank: calling(f"kernel_{name}", kernel, spaced(rank, 24), 24, *outputs),
        )

    yield draw("k = 1", lambda kernel, _: drawing(kernel, 1))
    yield draw("k = 1, 300 draws", lambda kernel, _: drawing(kernel, 1, 300), factoring, SMALL)
    yield draw("k = 10, 100 draws", lambda kernel, _: drawing(kernel, 10, 100), sizes=SMALL)
    yield draw("k = 200", lambda kernel, _: drawing(kernel, 200))
    yield draw("k = rank / 2", lambda kernel, rank: drawing(kernel, rank // 2), growing + 0.5)
    yield draw("k = rank - 1", lambda kernel, rank: drawing(kernel, rank - 1))
    yield draw("any size", lambda kernel, _: drawing(kernel, None))
    yield draw(
        "mean size 50", lambda kernel, _: drawing(kernel, None, expected_size=50), factoring, SMALL
    )
    yield draw("quality", lambda kernel, _: drawing(kernel, 200, quality=uneven(kernel)))
    yield draw("exclude", lambda kernel, rank: drawing(kernel, 20, exclude=spaced(rank, 100)))
    yield draw("include", lambda kernel, rank: drawing(kernel, 120, include=spaced(rank, 100)))
    yield answer("power 4, k = 10", lambda kernel, _: drawing(kernel, 10, power=4), SMALL)
    yield answer("inclusion, k = 200", lambda kernel, _: including(kernel, 200), SMALL)
    yield answer("best 50", lambda kernel, _: best(kernel, 50))
    yield on_items("log_det", np.empty(1))
    yield on_items("submatrix", np.empty(24 * 24), 24 * 24)


def edges(shape: str) -> Iterator[Case]:
    """Spanning trees, and the graph's own calls."""
    factoring = FACTORING[shape]

    def case(name: str, job: Plan, exponent: float = 1) -> Case:
        return Case(f"{shape}: {name}", SIZES, afresh(shape, "spanning_tree", job), exponent)

    def parsing(n: int) -> Job:
        rows = zip(*(ends.tolist() for ends in arrays(shape, n)[2:4]), strict=True)
        text = "".join(f"v{a},v{b}\n" for a, b in rows).encode()
        return making("graph_parse", ffi.from_buffer(text), len(text))

    def nearest(n: int) -> Job:
        made, outputs = graph(shape, n), (np.empty(n, np.uint64), np.empty(n), n)
        return calling("graph_nearest", made, spaced(n, 200), 200, options(), *outputs)

    def commuting(n: int) -> Job:
        return lambda: call(
            "graph_commute_time", graph(shape, n), 0, n // 2, options(), np.empty(1)
        )

    yield case("a spanning tree", drawing, DRAWING[shape])
    yield case("with quality", lambda kernel, k: drawing(kernel, k, quality=uneven(kernel)), 1.5)
    yield case("the best tree", best)
    yield Case(
        f"{shape}: the edges' probabilities",
        SMALL,
        afresh(shape, "spanning_tree", including),
        factoring,
    )
    yield Case(f"{shape}: reading an edge list", SIZES, parsing)
    yield Case(f"{shape}: nearest", SIZES, nearest)
    yield Case(f"{shape}: commute time", SIZES, commuting, factoring)


def cases() -> Iterator[Case]:
    """Each shape in turn."""
    for shape in SHAPES:
        yield from vertices(shape)
        yield from edges(shape)
