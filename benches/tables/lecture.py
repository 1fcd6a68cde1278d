"""Marginal kernels, spanning trees and learning."""

import gzip
import time
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
from dppy.exotic_dpps_core import ust_sampler_wilson
from harness import Row, at_most, data, faster, seconds
from library import call, ffi, make
from numpy.typing import NDArray
from scipy.linalg import lu_factor
from scipy.optimize import minimize

TITLE = "Marginal kernels, spanning trees and learning"

Matrix = NDArray[np.float64]
Basket = tuple[int, ...]
ITEMS = 100


def draw(sampler: Any, most: int) -> Basket:
    """One draw of any size."""
    items, count = np.empty(most, dtype=np.uint64), ffi.new("size_t *")
    call("sampler_draw", sampler, items, most, count)
    return tuple(items[: count[0]].tolist())


def spanning_tree() -> Row:
    """A uniform spanning tree of a grid, from the graph in memory to the first draw."""
    vertex = np.arange(100 * 100, dtype=np.uint64).reshape(100, 100)
    tails = np.concatenate([vertex[:-1].ravel(), vertex[:, :-1].ravel()])
    heads = np.concatenate([vertex[1:].ravel(), vertex[:, 1:].ravel()])
    neighbours: list[list[int]] = [[] for _ in range(vertex.size)]
    for tail, head in zip(tails.tolist(), heads.tolist(), strict=True):
        neighbours[tail].append(head)
        neighbours[head].append(tail)
    graph = make("graph_from_edges", vertex.size, tails.size, tails, heads, None)
    edges = np.empty(tails.size, dtype=np.uint64)

    def ours() -> None:
        for seed in range(100):
            sampler = make("sampler_new_any_size", make("kernel_spanning_tree", graph), seed)
            call("sampler_draw", sampler, edges, edges.size, None)

    def theirs() -> None:
        for seed in range(5):
            ust_sampler_wilson(neighbours, random_state=seed)

    work = "a uniform spanning tree of a 100 × 100 grid"
    return faster(work, seconds(ours) / 100, "DPPy", seconds(theirs, repeats=1) / 5, 400)


def any_size(symmetric: bool) -> Row:
    """From the matrix K to the first draw, with every check."""
    n, random = 2000, np.random.default_rng(1)
    points = random.random((n, 5))
    squares = (points**2).sum(axis=1)
    likelihood = np.exp(2 * (2 * points @ points.T - squares[:, None] - squares))
    if not symmetric:
        noise = random.normal(size=(n, n)) / n**0.5
        likelihood += noise - noise.T
    marginal = np.eye(n) - np.linalg.inv(np.eye(n) + likelihood)

    def ours() -> None:
        kernel = make("kernel_dense", n, marginal, form="marginal", symmetric=int(symmetric))
        draw(make("sampler_new_any_size", kernel, 1), n)

    work = f"any size from a 2,000 × 2,000 {'' if symmetric else 'non-'}symmetric K, first"
    return at_most(
        work, seconds(ours), "scipy's lu_factor", seconds(lambda: lu_factor(marginal)), 2
    )


def baskets() -> tuple[str, list[Basket]]:
    """The baby registries, or as many baskets from a random kernel."""
    if path := data("baskets/apparel_regs.csv.gz"):
        lines = gzip.decompress(path.read_bytes()).decode().split()
        return "real", [tuple(sorted(int(item) - 1 for item in line.split(","))) for line in lines]
    features = np.random.default_rng(1).normal(size=(ITEMS, 20)) / 27
    sampler = make("sampler_new_any_size", make("kernel_features", ITEMS, 20, features), 1)
    return "generated", [draw(sampler, ITEMS) for _ in range(14_970)]


class Likelihood:
    """The mean log-likelihood of a factor of L in numpy, with distinct baskets batched by size."""

    def __init__(self, sets: list[Basket]) -> None:
        counts = Counter(sets)
        by_size = [[s for s in counts if len(s) == size] for size in set(map(len, sets)) - {0}]
        self.batches = [
            (np.array(batch), np.array([counts[s] for s in batch]) / len(sets)) for batch in by_size
        ]

    def loss(self, flat: Matrix) -> tuple[float, Matrix]:
        """Its negative, and the gradient of that."""
        factor = flat.reshape(ITEMS, -1)
        kernel = factor @ factor.T
        value = np.linalg.slogdet(np.eye(ITEMS) + kernel)[1]
        slope = np.linalg.inv(np.eye(ITEMS) + kernel).ravel()
        for items, shares in self.batches:
            places = items[:, :, None] * ITEMS + items[:, None, :]
            minors = kernel.ravel()[places]
            value -= shares @ np.linalg.slogdet(minors)[1]
            inverses = shares[:, None, None] * np.linalg.inv(minors)
            slope -= np.bincount(places.ravel(), inverses.ravel(), ITEMS * ITEMS)
        return value, 2 * (slope.reshape(ITEMS, ITEMS) @ factor).ravel()


def info(kernel: Any, name: str, count: int = 1) -> Matrix:
    """What a kernel has worked out."""
    values = np.empty(count)
    call("kernel_info", kernel, name, values, count, None)
    return values


def learning() -> Iterator[Row]:
    """Maximum likelihood on four baskets in five, beside L-BFGS in numpy and scipy."""
    origin, sets = baskets()
    training = [basket for number, basket in enumerate(sets) if number % 5 != 4]
    offsets = np.cumsum([0, *map(len, training)]).astype(np.uint64)
    items = np.array([item for basket in training for item in basket], dtype=np.uint64)
    frequency = np.bincount(items.astype(np.int64), minlength=ITEMS) / len(training)
    independent = np.diag(np.sqrt(frequency / (1 - frequency)))

    start = independent + np.random.default_rng(1).normal(size=(ITEMS, ITEMS)) / 100
    began = time.perf_counter()
    peer = minimize(Likelihood(training).loss, start.ravel(), jac=True, method="L-BFGS-B")
    theirs = time.perf_counter() - began

    def fit(**options: int) -> Any:
        return make("fit", ITEMS, len(training), offsets, items, **options)

    fitted, iterations = fit(), 8
    while iterations < info(fitted, "iterations")[0]:
        if info(fit(iterations=iterations), "log_likelihood")[0] >= -peer.fun:
            break
        iterations += iterations // 4
    ours = seconds(lambda: fit(iterations=iterations))
    row = faster(f"reaching numpy's likelihood, {origin} baskets", ours, "L-BFGS-B", theirs, 5)
    row.met = row.met and info(fitted, "log_likelihood")[0] >= -peer.fun
    yield row
    yield faster("the same fit, until it converges", seconds(fit), "L-BFGS-B", theirs, 5)

    held_out = Likelihood(sets[4::5])
    factors = (info(fitted, "features", ITEMS * ITEMS), peer.x)
    gain, rival = (held_out.loss(independent.ravel())[0] - held_out.loss(f)[0] for f in factors)
    work = "held-out gain over independent items, in nats a basket"
    yield Row(work, f"{gain:.3f}", f"L-BFGS-B, {rival:.3f}", f"{gain:.3f}", "> 0", gain > 0)


def rows() -> Iterator[Row]:
    """The table."""
    yield spanning_tree()
    yield any_size(symmetric=True)
    yield any_size(symmetric=False)
    yield from learning()
