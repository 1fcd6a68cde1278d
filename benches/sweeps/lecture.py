"""Marginal and non-symmetric kernels, the classical processes, the model's calls and learning."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import Any

import numpy as np
from library import call, ffi
from numpy.typing import NDArray
from watch import Case, Job, best, calling, drawing, including, make, making, options

SIZES = (30, 300, 1200)
METHODS = ("lu", "spectral", "banded", "down-up")

Matrix = NDArray[np.float64]
Items = NDArray[np.uint64]


def likelihood(n: int, symmetric: bool) -> Matrix:
    """An exponential kernel on points of a square, perhaps with a skew-symmetric part."""
    random = np.random.default_rng(1)
    points, noise = random.random((n, 2)), random.normal(size=(n, n)) / n**0.5
    entries = np.exp(-4 * np.linalg.norm(points[:, None] - points, axis=2))
    return np.asarray(entries if symmetric else entries + (noise - noise.T) / 10)


@cache
def kernel(kind: str, n: int) -> Any:
    """A dense kernel."""
    if kind == "skewed L":
        return make("kernel_dense", n, likelihood(n, False), symmetric=0)
    if kind == "projection":
        basis = np.linalg.qr(likelihood(n, True)[:, : n // 10])[0]
        return make("kernel_dense", n, basis @ basis.T, form="marginal")
    symmetric = kind == "symmetric K"
    marginal = np.eye(n) - np.linalg.inv(np.eye(n) + likelihood(n, symmetric))
    return make("kernel_dense", n, marginal, form="marginal", symmetric=int(symmetric))


def first(count: int) -> Items:
    """The first items."""
    return np.arange(count, dtype=np.uint64)


def on_matrix(
    kind: str,
    methods: Sequence[str],
    name: str,
    job: Callable[[Any, int], Job],
    exponent: float = 3,
) -> Case:
    """A call on one kind of dense kernel."""
    return Case(f"{kind}: {name}", SIZES, lambda n: job(kernel(kind, n), n), exponent, methods)


def matrices(kind: str) -> Iterator[Case]:
    """Draws and the model's calls."""
    case, out = partial(on_matrix, kind, METHODS), np.empty(max(SIZES) + 1)
    given = partial(options, include=first(5))

    def uneven(n: int) -> Matrix:
        return np.random.default_rng(3).lognormal(size=n)

    yield case("k = 1", lambda kernel, _: drawing(kernel, 1))
    yield case("k = 20", lambda kernel, _: drawing(kernel, 20))
    yield case("k = 20, 300 draws", lambda kernel, _: drawing(kernel, 20, 300))
    yield case("k = n / 2", lambda kernel, n: drawing(kernel, n // 2), 3.5)
    yield case("k = n - 5", lambda kernel, n: drawing(kernel, n - 5))
    yield case("any size", lambda kernel, _: drawing(kernel, None))
    yield case("any size, 300 draws", lambda kernel, _: drawing(kernel, None, 300))
    yield case("mean size 10", lambda kernel, _: drawing(kernel, None, expected_size=10))
    yield case("quality", lambda kernel, n: drawing(kernel, 20, quality=uneven(n)))
    yield case("include", lambda kernel, n: drawing(kernel, n // 10 + 9, include=first(n // 10)))
    case = partial(on_matrix, kind, ())
    yield case("best 20", lambda kernel, _: best(kernel, 20))
    yield case("inclusion, k = 20", lambda kernel, _: including(kernel, 20))
    other = "likelihood" if kind.endswith("K") else "marginal"
    yield case("converting", lambda kernel, _: making(f"kernel_to_{other}", kernel))
    yield case("condition", lambda kernel, _: making("kernel_condition", kernel, include=first(5)))
    yield case(
        "next item",
        lambda kernel, _: calling("kernel_next_item", kernel, given(), first(1), None, 0),
    )
    yield case(
        "law of the size",
        lambda kernel, _: calling("kernel_size_distribution", kernel, options(), out, out.size),
    )


def ascents() -> Iterator[Case]:
    """Plain sequences, and those with conditions."""
    long, short = (1_000, 100_000, 1_000_000), (20, 80, 800)

    def case(name: str, sizes: tuple[int, ...], job: Callable[[Any, int], Job], p: float) -> Case:
        return Case(f"ascents: {name}", sizes, lambda n: job(make("kernel_ascents", n), n), p)

    def sizes(kernel: Any, n: int) -> Job:
        return calling("kernel_size_distribution", kernel, options(), np.empty(n + 1), n + 1)

    yield case("any size", long, lambda kernel, _: drawing(kernel, None), 1)
    yield case("k = 50", long, lambda kernel, _: drawing(kernel, 50), 1)
    yield case(
        "k = n / 2, 10 draws", (100, 10_000, 100_000), lambda a, n: drawing(a, n // 2, 10), 1.5
    )
    yield case("include", short, lambda kernel, n: drawing(kernel, n // 3, include=first(3)), 2)
    yield case("inclusion", (30, 300, 3_000), lambda kernel, n: including(kernel, n // 3), 2)
    yield case("law of the size", (100, 10_000, 100_000), sizes, 1.5)


def polynomials() -> Iterator[Case]:
    """Ensembles of 100 points."""
    sizes = (200, 10_000, 100_000)

    def arguments(n: int) -> tuple[Any, ...]:
        x = np.linspace(-20, 20, n)
        return "kernel_orthogonal_polynomial", n, x, np.exp(-x * x / 2), 100

    def draws(count: int, n: int) -> Job:
        return drawing(make(*arguments(n)), None, count)

    yield Case("polynomials: the kernel", sizes, lambda n: making(*arguments(n)))
    yield Case("polynomials: a draw", sizes, partial(draws, 1), 1, METHODS)
    yield Case("polynomials: 1,000 draws", sizes, partial(draws, 1000), 1, METHODS)


def baskets(n: int, count: int, size: float) -> tuple[Any, ...]:
    """The arguments of a fit to draws from a random kernel of rank twice their mean size."""
    rank = int(2 * size)
    rows = np.random.default_rng(4).normal(size=(n, rank)) / n**0.5
    sampler = make("sampler_new_any_size", make("kernel_features", n, rank, rows), 1, draws=count)
    sets, items, length = [], first(rank), ffi.new("size_t *")
    for _ in range(count):
        call("sampler_draw", sampler, items, rank, length)
        sets.append(items[: length[0]].copy())
    offsets = np.cumsum([0, *map(len, sets)]).astype(np.uint64)
    return "fit", n, count, offsets, np.concatenate(sets)


def learning() -> Iterator[Case]:
    """Fits, which a fixed number of iterations keeps comparable, and their error."""

    def full(n: int, **values: Any) -> Job:
        return making(*baskets(n, 20_000, 4), **values)

    def low(n: int) -> Job:
        return making(*baskets(n, 3 * n, 4), rank=10, iterations=20)

    def large(size: int) -> Job:
        return making(*baskets(600, 30, size), iterations=10)

    def distance(n: int) -> Job:
        pair = kernel("symmetric K", n), kernel("skewed K", n)
        return calling("kernel_distance", *pair, options(), np.empty(1))

    yield Case("fit: to convergence", (10, 40, 160), full, 3)
    yield Case("fit: full rank, 10 iterations", (20, 200, 2000), partial(full, iterations=10), 3)
    yield Case("fit: rank 10, 20 iterations", (100, 10_000, 100_000), low)
    yield Case("fit: sets of this size", (3, 30, 300), large, 3)
    yield Case("fit: moments", SIZES, partial(full, method="moments"), 3)
    yield Case("distance", SIZES, distance, 2)


def cases() -> Iterator[Case]:
    """Each family in turn."""
    for kind in ("skewed L", "skewed K", "symmetric K"):
        yield from matrices(kind)
    projection = partial(on_matrix, "projection", METHODS)
    yield projection("a draw", lambda kernel, n: drawing(kernel, n // 10))
    yield projection("100 draws", lambda kernel, n: drawing(kernel, n // 10, 100))
    yield projection("100 draws of any size", lambda kernel, _: drawing(kernel, None, 100))
    yield from ascents()
    yield from polynomials()
    yield from learning()
