"""The kernels made from a Laplacian's modes: every range of time, on meshes and social graphs."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from library import lib
from watch import Case, Job, best, calling, drawing, including, make

from sweeps.graphs import arrays, graph, spaced, uneven

SIZES = (400, 4_000, 40_000)
METHODS = ("spectral", "sketch", "down-up")


def afresh(
    shape: str, kernel: str, parameter: Callable[[int], float], job: Callable[[Any], Job]
) -> Callable[[int], Job]:
    """A job on a new kernel of the largest component, as kernels keep what they find."""

    def prepare(n: int) -> Job:
        def run(**values: Any) -> str | None:
            made = make(f"kernel_{kernel}", graph(shape, n), parameter(n), component="largest")
            return job(made)(**values)

        arrays(shape, n)
        return run

    return prepare


def log_det(kernel: Any) -> Job:
    """Of twenty scattered vertices."""
    items = spaced(lib.kdpp_kernel_size(kernel), 20)
    return calling("kernel_log_det", kernel, items, len(items), np.empty(1))


def diffusions(shape: str, times: dict[str, Callable[[int], float]]) -> Iterator[Case]:
    """A factor of a mesh costs n^1.5, and on a social graph the modes crowd together as fast."""

    def case(name: str, time: str, job: Callable[[Any], Job], draws: bool = True) -> Case:
        prepare = afresh(shape, "diffusion", times[time], job)
        return Case(f"{shape}, {time} time: {name}", SIZES, prepare, 1.5, METHODS if draws else ())

    for time in times:
        yield case("k = 20", time, lambda kernel: drawing(kernel, 20))
        yield case("log det", time, log_det, draws=False)
    yield case("k = 300", "short", lambda kernel: drawing(kernel, 300))
    yield case("30 draws of 5", "short", lambda kernel: drawing(kernel, 5, 30))
    yield case("quality", "middling", lambda kernel: drawing(kernel, 20, quality=uneven(kernel)))
    yield case("best", "middling", lambda kernel: best(kernel, 20), draws=False)
    yield case("1,000 draws", "long", lambda kernel: drawing(kernel, 20, 1000))
    yield case("any size", "long", lambda kernel: drawing(kernel, None, expected_size=20.0))
    yield case("inclusion", "long", lambda kernel: including(kernel, 20), draws=False)


def cases() -> Iterator[Case]:
    """Each shape in turn."""
    yield from diffusions(
        "mesh", {"short": lambda _: 1.0, "middling": lambda n: n / 200, "long": float}
    )
    yield from diffusions(
        "social", {"short": lambda _: 1.0, "middling": lambda _: 30.0, "long": lambda _: 3000.0}
    )
    for shape in "mesh", "strip", "social", "rugged mesh":
        for rank in 10, 100:
            constant = partial(lambda value, _: value, rank)
            prepare = afresh(shape, "low_frequency", constant, partial(drawing, k=rank))
            yield Case(f"{shape}: low_frequency of rank {rank}", SIZES, prepare, 1.5)
