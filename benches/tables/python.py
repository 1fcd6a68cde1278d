"""The Python package, beside the same calls made straight to the C interface."""

import time
from collections.abc import Callable, Iterator
from typing import Any

import kdpp
import numpy as np
from dppy.finite_dpps import FiniteDPP
from harness import Row, at_most, faster, seconds
from library import call, draw_many, first_draw, make

TITLE = "Through Python"


def beside_c(work: str, ours: Callable[[], object], direct: Callable[[], object]) -> Row:
    """The two take turns, so that both meet the same noise."""
    times = np.min([(seconds(ours, 3), seconds(direct, 3)) for _ in range(10)], axis=0)
    return at_most(work, times[0], "C", times[1], 1.1)


def callback_row(points: Any) -> Row:
    """How much a draw costs beyond the user's own function."""
    inside = 0.0

    def entries(i: Any, j: Any) -> Any:
        nonlocal inside
        start = time.perf_counter()
        values = np.exp(-2 * ((points[i] - points[j]) ** 2).sum(axis=1))
        inside += time.perf_counter() - start
        return values

    whole = seconds(lambda: kdpp.sample(entries, 50, n=len(points), seed=1), repeats=1)
    return at_most("a function on 100,000 points, k = 50", whole, "inside it", inside, 2)


def rows() -> Iterator[Row]:
    """The whole table."""
    random = np.random.default_rng(1)
    parents = (random.random(100_000) ** 3 * np.arange(100_000)).astype(np.int64)
    tree = make("kernel_intersection", make("tree_from_parents", len(parents), parents, None, None))
    kernel = kdpp.kernel(kdpp.Tree(parents))
    yield beside_c(
        "tree, first draw", lambda: kdpp.sample(kernel, 200, seed=1), lambda: first_draw(tree, 200)
    )
    ours, direct = kdpp.sampler(kernel, 200, seed=1), make("sampler_new", tree, 200, 1)

    def later() -> None:
        ours.seek(0)
        ours.draw()

    def later_in_c() -> None:
        call("sampler_seek", direct, 0)
        draw_many(direct, 1, 200)

    yield beside_c("tree, later draw", later, later_in_c)

    points = random.random((100_000, 5))
    matrix = np.exp(-2 * ((points[:1000, None] - points[:1000]) ** 2).sum(axis=2))
    yield beside_c(
        "1,000 × 1,000 matrix to first draw",
        lambda: kdpp.sample(matrix, 30, seed=1),
        lambda: first_draw(make("kernel_dense", 1000, matrix, borrow=1), 30),
    )
    yield callback_row(points)

    small = matrix[:20, :20].copy()
    yield faster(
        "20 items, k = 5: made, drawn and freed",
        seconds(lambda: kdpp.sample(small, 5), repeats=300),
        "DPPy",
        seconds(lambda: FiniteDPP("likelihood", L=small).sample_exact_k_dpp(5), repeats=300),
        5,
    )
