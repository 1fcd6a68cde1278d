"""Users' kernels: smooth, rough, clustered and nearly of low rank, from k = 1 to k = n."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import numpy as np
from library import ffi
from numpy.typing import NDArray
from watch import Case, Job, best, calling, drawing, including, make, making

LARGE = (200, 10_000, 100_000)
SQUARE = (60, 200, 2_000)
METHODS = ("spectral", "banded", "down-up", "lu")

Reals = NDArray[np.float64]


def normal(n: int, d: int) -> Reals:
    """Independent normal values."""
    return np.random.default_rng(n).normal(size=(n, d))


def clustered(n: int) -> Reals:
    """Points in twenty tight clusters."""
    return np.asarray(normal(20, 5)[np.arange(n) * 7919 % n % 20] + 0.02 * normal(n, 5))


def embeddings(n: int) -> Reals:
    """Features whose spread falls from each to the next."""
    return np.asarray(normal(n, 150) / np.arange(1, 151))


def nearly_low_rank(n: int) -> Reals:
    """A matrix of rank 15, with a little on its diagonal."""
    return np.asarray(normal(n, 15) @ normal(n, 15).T + 1e-4 * np.eye(n))


def of_points(rows: Reals, **values: Any) -> Any:
    """The kernel of some points."""
    return make("kernel_points", *rows.shape, rows, **values)


KERNELS: dict[str, Callable[[int], Any]] = {
    "rough": lambda n: of_points(normal(n, 8)),
    "smooth": lambda n: of_points(normal(n, 3), shape="gaussian"),
    "clustered": lambda n: of_points(clustered(n)),
    "embeddings": lambda n: make("kernel_features", n, 150, embeddings(n)),
    "nearly low rank": lambda n: make("kernel_dense", n, nearly_low_rank(n)),
}


@cache
def kernel(kind: str, n: int) -> Any:
    """A kernel of n items."""
    return KERNELS[kind](n)


def few(kind: str) -> Iterator[Case]:
    """A fixed k, at a cost in proportion to n at most."""
    sizes, exponent = (SQUARE[1:], 3) if kind == "nearly low rank" else (LARGE, 1)

    def case(name: str, job: Callable[[Any, int], Job]) -> Case:
        methods = () if name.startswith("best") else METHODS
        return Case(f"{kind}: {name}", sizes, lambda n: job(kernel(kind, n), n), exponent, methods)

    def uneven(n: int) -> Reals:
        return np.exp(normal(n, 1)[:, 0])

    some = np.arange(0, 100, 10, dtype=np.uint64)
    yield case("k = 1", lambda kernel, _: drawing(kernel, 1))
    yield case("k = 10", lambda kernel, _: drawing(kernel, 10))
    yield case("k = 10, 300 draws", lambda kernel, _: drawing(kernel, 10, 300))
    yield case("k = 3, 20,000 draws", lambda kernel, _: drawing(kernel, 3, 20_000))
    yield case("k = 100", lambda kernel, _: drawing(kernel, 100))
    yield case("k = 40, 50 draws", lambda kernel, _: drawing(kernel, 40, 50))
    yield case("quality", lambda kernel, n: drawing(kernel, 40, quality=uneven(n)))
    yield case("include", lambda kernel, _: drawing(kernel, 40, include=some))
    yield case("power 4, k = 10", lambda kernel, _: drawing(kernel, 10, power=4))
    yield case("best 100", lambda kernel, _: best(kernel, 100))


def many(kind: str) -> Iterator[Case]:
    """What needs the whole of a kernel of full rank."""

    def case(name: str, job: Callable[[Any, int], Job], methods: bool = True) -> Case:
        forced = METHODS if methods else ()
        return Case(f"{kind}: {name}", SQUARE, lambda n: job(kernel(kind, n), n), 3, forced)

    def log_det(kernel: Any, n: int) -> Job:
        return calling("kernel_log_det", kernel, np.arange(n, dtype=np.uint64), n, np.empty(1))

    def rank(kernel: Any, _: int) -> Job:
        return calling("kernel_info", kernel, "rank", np.empty(1), 1, ffi.new("size_t *"))

    yield case("exact, k = 20", lambda kernel, _: drawing(kernel, 20, tolerance=0))
    yield case("k = n / 20, 50 draws", lambda kernel, n: drawing(kernel, n // 20, 50))
    yield case("k = n / 2", lambda kernel, n: drawing(kernel, n // 2))
    yield case("k = n - 1", lambda kernel, n: drawing(kernel, n - 1))
    yield case("k = n", lambda kernel, n: drawing(kernel, n))
    yield case("any size", lambda kernel, _: drawing(kernel, None))
    yield case("any size, 100 draws", lambda kernel, _: drawing(kernel, None, 100))
    yield case("mean size 30", lambda kernel, _: drawing(kernel, None, expected_size=30))
    yield case("best n / 2", lambda kernel, n: best(kernel, n // 2), methods=False)
    yield case("inclusion", lambda kernel, _: including(kernel, 20), methods=False)
    yield case("log det of all", log_det, methods=False)
    yield case("rank", rank, methods=False)


def constructors() -> Iterator[Case]:
    """Making each kernel."""
    for name in ("points", "features"):

        def prepare(n: int, name: str = name) -> Job:
            return making(f"kernel_{name}", n, 20, normal(n, 20))

        yield Case(f"making {name}", (1_000, 100_000, 1_000_000), prepare)
    for check, exponent in (("probe", 2), ("full", 3)):

        def prepare_dense(n: int, check: str = check) -> Job:
            return making("kernel_dense", n, nearly_low_rank(n), check=check)

        yield Case(f"making a matrix, {check} check", (50, 500, 5_000), prepare_dense, exponent)


def cases() -> Iterator[Case]:
    """Each kind of kernel in turn."""
    yield from constructors()
    for kind in KERNELS:
        yield from few(kind)
    for kind in ("rough", "clustered", "nearly low rank"):
        yield from many(kind)
