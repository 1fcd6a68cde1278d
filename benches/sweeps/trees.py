"""Trees of extreme shapes: every call, from k = 1 to k = n."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

import numpy as np
from library import call, ffi, lib
from numpy.typing import NDArray
from watch import Case, Job, best, calling, drawing, including, make, making

SIZES = (1_000, 100_000, 1_000_000)
GENERAL = ("tree", "spectral", "down-up")

Nodes = NDArray[np.int64]
SHAPES: dict[str, Callable[[Nodes], Nodes]] = {
    "ladder": lambda node: np.maximum(node - 1, 0) // 2 * 2,
    "star": lambda node: 0 * node,
    "balanced": lambda node: np.maximum(node - 1, 0) // 2,
    "random": lambda node: (node * np.random.default_rng(1).random(len(node))).astype(np.int64),
}


@cache
def tree(shape: str, n: int) -> Any:
    """A tree of n nodes, with lengths over several orders of magnitude."""
    lengths = np.random.default_rng(2).lognormal(sigma=2, size=n)
    return make("tree_from_parents", n, SHAPES[shape](np.arange(n)), lengths, None)


@cache
def kernel(shape: str, n: int) -> Any:
    """Its intersection kernel."""
    return make("kernel_intersection", tree(shape, n))


def leaves(shape: str, n: int) -> int:
    """The number of items."""
    return int(lib.kdpp_kernel_size(kernel(shape, n)))


def spaced(shape: str, n: int, count: int) -> NDArray[np.uint64]:
    """Evenly spaced items."""
    return np.linspace(0, leaves(shape, n) - 1, count).astype(np.uint64)


def newick(shape: str, n: int) -> bytes:
    """The whole tree as text."""
    items, text = spaced(shape, n, leaves(shape, n)), ffi.new("char[]", 40 * n)
    call("kernel_newick", kernel(shape, n), items, len(items), None, text, len(text), None)
    return bytes(ffi.string(text))


def draws(shape: str) -> Iterator[Case]:
    """Draws, with every option that changes the law."""

    def case(name: str, job: Callable[[Any, int], Job], exponent: float = 1) -> Case:
        def prepare(n: int) -> Job:
            return job(kernel(shape, n), leaves(shape, n))

        return Case(f"{shape}: {name}", SIZES, prepare, exponent, GENERAL)

    def uneven(n: int) -> NDArray[np.float64]:
        return np.random.default_rng(3).lognormal(size=n)

    def every_tenth(n: int) -> NDArray[np.uint64]:
        return np.arange(0, n, 10, dtype=np.uint64)

    yield case("k = 1", lambda kernel, _: drawing(kernel, 1))
    yield case("k = 10, 1,000 draws", lambda kernel, _: drawing(kernel, 10, 1000))
    yield case("k = 200", lambda kernel, _: drawing(kernel, 200))
    yield case("k = 200, 100 draws", lambda kernel, _: drawing(kernel, 200, 100))
    # The tries of one large draw vary tenfold from seed to seed, so these take five.
    yield case("k = n / 2", lambda kernel, n: drawing(kernel, n // 2, 5), 9 / 8)
    yield case("k = n - 1", lambda kernel, n: drawing(kernel, n - 1))
    yield case("any size", lambda kernel, _: drawing(kernel, None))
    yield case("mean size 50", lambda kernel, _: drawing(kernel, None, expected_size=50))
    yield case("quality", lambda kernel, n: drawing(kernel, 200, quality=uneven(n)))
    yield case(
        "include", lambda kernel, n: drawing(kernel, n // 5, 5, include=every_tenth(n)), 9 / 8
    )
    yield case("power 4, k = 20", lambda kernel, _: drawing(kernel, 20, power=4))


def answers(shape: str) -> Iterator[Case]:
    """Every other call."""

    def case(name: str, prepare: Callable[[int], Job]) -> Case:
        return Case(f"{shape}: {name}", SIZES, prepare)

    def parsing(n: int) -> Job:
        text = np.frombuffer(newick(shape, n), np.uint8)
        return making("tree_parse", ffi.from_buffer(text), len(text))

    def on_items(name: str, count: int, outputs: Callable[[int], list[Any]]) -> Case:
        return case(
            f"{name} of {count}",
            lambda n: calling(
                f"kernel_{name}", kernel(shape, n), spaced(shape, n, count), count, *outputs(n)
            ),
        )

    def probability(n: int) -> Job:
        items, made = spaced(shape, n, 200), partial(make, "sampler_new", kernel(shape, n), 200, 1)
        return lambda: call("sampler_log_probability", made(), items, 200, np.empty(1))

    yield case("reading Newick", parsing)
    yield case("the kernel", lambda n: making("kernel_intersection", tree(shape, n)))
    yield case("best 20", lambda n: best(kernel(shape, n), 20))
    yield case("best 200", lambda n: best(kernel(shape, n), 200))
    yield case("best n / 2", lambda n: best(kernel(shape, n), leaves(shape, n) // 2))
    yield case("inclusion, k = 200", lambda n: including(kernel(shape, n), 200))
    yield case("log-probability", probability)
    yield on_items("log_det", 400, lambda _: [np.empty(1)])
    yield on_items("submatrix", 400, lambda _: [np.empty(400 * 400), 400 * 400])
    yield on_items("diversity", 400, lambda _: [np.empty(1)])
    yield on_items("representatives", 400, lambda n: [np.empty(n, np.uint64), np.empty(n), n])
    yield on_items("newick", 400, lambda _: [None, ffi.new("char[]", 40_000), 40_000, None])


def cases() -> Iterator[Case]:
    """Each shape in turn."""
    for shape in SHAPES:
        yield from draws(shape)
        yield from answers(shape)
