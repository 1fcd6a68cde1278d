"""Latin hypercubes: every criterion, method and call, in the points and in the dimensions."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from library import call, ffi, lib
from watch import Case, Job, calling, make, options

CRITERIA = ("maximin", "maxpro", "discrepancy", "entropy")
METHODS = ("rejection", "column-swap")


def points(k: int, d: int) -> Any:
    """The centres of a uniform Latin hypercube."""
    return (np.random.default_rng(1).random((k, d)).argsort(axis=0) + 0.5) / k


def drawing(k: int, d: int, shape: str = "product", **fixed: Any) -> Job:
    """Makes a sampler and draws a design."""
    kernel, out = make("kernel_lhs", d, shape=shape), np.empty(k * d)

    def job(**values: Any) -> str:
        sampler = make("sampler_new", kernel, k, 1, **fixed, **values)
        call("sampler_draw_design", sampler, None, out, out.size)
        return str(ffi.string(lib.kdpp_sampler_method(sampler)).decode())

    return job


def best(k: int, d: int, shape: str = "product", **values: Any) -> Job:
    """Finds the best design."""
    kernel, out = make("kernel_lhs", d, shape=shape), np.empty(k * d)
    return calling("kernel_best_design", kernel, k, 1, options(**values), None, out, out.size)


def extending(k: int, d: int, **values: Any) -> Job:
    """Doubles a design."""
    return best(k, d, existing=points(k // 2, d), **values)


def scoring(k: int, d: int, shape: str = "product", **values: Any) -> Job:
    """Scores a uniform design."""
    kernel, table = make("kernel_lhs", d, shape=shape), np.ascontiguousarray(points(k, d))
    return calling("kernel_design_score", kernel, k, table, options(**values), np.empty(1))


def in_points(name: str, job: Callable[[int, int], Job], most: int, exponent: float) -> Case:
    """In five dimensions."""
    sizes, methods = (most // 100, most // 10, most), METHODS if "draw" in name else ()
    return Case(f"{name}, by points", sizes, lambda k: job(k, 5), exponent, methods)


def in_dimensions(name: str, job: Callable[[int, int], Job], most: int, exponent: float) -> Case:
    """Of 200 points."""
    sizes = (most // 100, most // 10, most)
    return Case(f"{name}, by dimensions", sizes, lambda d: job(200, d), exponent)


def cases() -> Iterator[Case]:
    """Draws, then each criterion."""
    yield in_points("a draw", drawing, 1_000_000, 1)
    yield in_dimensions("a draw", drawing, 10_000, 2)
    yield Case("a draw of 20,000, by dimensions", (5, 50, 500), partial(drawing, 20_000), 2)
    yield in_points("a draw, power 5", partial(drawing, power=5.0), 100_000, 1)
    yield in_points("a draw, power 500", partial(drawing, power=500.0), 300, 3)
    yield in_points("a Gaussian draw", partial(drawing, shape="gaussian"), 300, 3)
    for criterion in CRITERIA:
        for name, job in ("best", best), ("extended", extending), ("score", scoring):
            given = partial(job, criterion=criterion)
            yield in_points(f"{name}, {criterion}", given, 10_000, 2)
            yield in_dimensions(f"{name}, {criterion}", given, 1_000, 1 + (criterion == "maxpro"))
    for name, job in ("best", best), ("score", scoring):
        given = partial(job, shape="matern52", criterion="entropy")
        yield in_points(f"{name}, entropy of a shape", given, 5_000, 3)
