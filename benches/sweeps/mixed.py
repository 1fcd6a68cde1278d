"""Requests drawn at random, which fall between the sizes and options of the other areas.

The variable SEED gives other requests.
"""

import math
import os
from collections.abc import Callable, Iterator
from functools import partial
from random import Random
from typing import Any

import numpy as np
from library import call, first_draw, lib
from watch import Case, Job, drawing, make

from sweeps import general, graphs, modes

EACH = 120
SHAPES = ("mesh", "strip", "social")
# Past this size a forced eigendecomposition is long, and cannot be cancelled.
DECOMPOSED = 2_500


def between(random: Random, least: float, most: float) -> float:
    """A number whose logarithm is uniform."""
    return math.exp(random.uniform(math.log(least), math.log(most)))


def has_digits(kernel: Any, k: int, **options: Any) -> bool:
    """Whether a diffusion's entries give a draw the weight that its modes do."""
    items, matrix, truth = first_draw(kernel, k, **options)[0], np.empty((k, k)), np.empty(1)
    call("kernel_submatrix", kernel, items, k, matrix, matrix.size)
    call("kernel_log_det", kernel, items, k, truth)
    return bool(abs(np.linalg.slogdet(matrix)[1] - truth[0]) < 1e-7)


def request(
    random: Random, name: str, n: int, kernel: Callable[[], Any], methods: tuple[str, ...]
) -> Case:
    """Some draws of some size, now and then with a condition."""
    items = lib.kdpp_kernel_size(kernel())
    k = int(between(random, 1, min(2 * items // 3, 100 if "embeddings" in name else 300)))
    draws = min(random.choice([1, 1, int(between(random, 2, 3000))]), 5_000 // k)
    kind = random.choices(["plain", "quality", "include", "any size"], [12, 3, 3, 2])[0]
    options: dict[str, Any] = {}
    if kind == "quality":
        options["quality"] = np.random.default_rng(n).lognormal(size=items)
    elif kind == "include" and k >= 4:
        options["include"] = graphs.spaced(items, k // 4)
    size = None if kind == "any size" and n <= DECOMPOSED else k
    draws = draws if size else min(draws, 100)

    def prepare(_: int) -> Job:
        return lambda **values: drawing(kernel(), size, draws, **options)(**values)

    def is_rival(method: str) -> bool:
        by_entries = name.startswith("diffusion") and method not in ("spectral", "sketch")
        return not (by_entries and size) or has_digits(kernel(), k, **options)

    words = [f"k = {size}" if size else "any size", f"draws = {draws}", *options]
    forced = [method for method in methods if method != "spectral" or n <= DECOMPOSED]
    return Case(f"{name}: {', '.join(words)}", [n], prepare, methods=forced, is_rival=is_rival)


def on_graph(name: str, shape: str, n: int, *arguments: float, **options: str) -> Any:
    """A new kernel, as kernels keep what they find."""
    return make(f"kernel_{name}", graphs.graph(shape, n), *arguments, **options)


def cases() -> Iterator[Case]:
    """Users' kernels, the pseudo-inverse and the diffusion, in turn."""
    random, whole = Random(int(os.environ.get("SEED", "2"))), ("banded", "lu")
    for _ in range(EACH):
        kind = random.choice(list(general.KERNELS))
        n = int(between(random, 30, 1_500 if kind == "nearly low rank" else 30_000))
        yield request(random, kind, n, partial(general.kernel, kind, n), general.METHODS)

        shape, n = random.choice(SHAPES), int(between(random, 150, 12_000))
        kernel = partial(on_graph, "laplacian_pinv", shape, n)
        yield request(random, f"pseudo-inverse, {shape}", n, kernel, graphs.METHODS + whole)

        shape, n = random.choice(SHAPES), int(between(random, 150, 5_000))
        time = round(between(random, 0.4, 1_000), 1)
        kernel = partial(on_graph, "diffusion", shape, n, time, component="largest")
        yield request(random, f"diffusion, {shape}, time {time}", n, kernel, modes.METHODS + whole)
