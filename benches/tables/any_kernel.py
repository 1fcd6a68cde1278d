"""Matrices, features, points and callbacks, beside DPPy."""

import subprocess
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import redirect_stdout
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from dppy.finite_dpps import FiniteDPP
from harness import Row, at_most, faster, later_draw, peak_memory, seconds
from library import BUILD, ROOT, call, draw_many, ffi, first_draw, make
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

TITLE = "Any kernel"

Reals = NDArray[np.float64]
BORROWED_GAUSSIAN = {"shape": "gaussian", "bandwidth": 0.5, "borrow": 1}


def cube(n: int) -> Reals:
    """The points of G(n)."""
    return np.random.default_rng(n).random((n, 5))


def gaussian(left: Reals, right: Reals | None = None) -> Reals:
    """The kernel between two lists of points, or within one."""
    pair = np.atleast_2d(left, left if right is None else right)
    return np.asarray(np.exp(-2 * cdist(*pair, "sqeuclidean")))


def once(work: Any) -> float:
    """The time of a single run."""
    return seconds(work, repeats=1)


def matrices() -> Iterator[Row]:
    """First, exact and later draws from G(5,000)."""
    matrix = gaussian(cube(5000))
    dense = partial(make, "kernel_dense", len(matrix), matrix)
    whole = FiniteDPP("likelihood", L=matrix)
    set_up = once(partial(whole.sample_exact_k_dpp, 1))
    for k, factor, draws in ((50, 50, 1000), (200, 30, 200)):
        # DPPy's eigenvectors are found once, and their time counts for each k.
        peer = FiniteDPP("likelihood", L_eig_dec=(whole.L_eig_vals, whole.eig_vecs))
        first = set_up + once(partial(peer.sample_exact_k_dpp, k))
        later = seconds(partial(peer.sample_exact_k_dpp, k))
        work = f"G(5,000) as a matrix, k = {k}"
        ours = seconds(lambda k=k: first_draw(dense(), k))  # type: ignore[misc]
        yield faster(f"{work}, first", ours, "DPPy", first, factor)
        ours = seconds(lambda k=k: first_draw(dense(), k, tolerance=0), 2)  # type: ignore[misc]
        yield faster(f"{work}, first, exact", ours, "DPPy", first, 2)
        yield faster(
            f"{work}, later, of {draws:,}", later_draw(dense(), k, draws), "DPPy", later, 50
        )


def full_rank() -> Iterator[Row]:
    """An exact first draw from a rough kernel, which no low-rank factor helps."""
    distances = 2.7 * cdist(cube(3000), cube(3000))
    matrix = (1 + distances) * np.exp(-distances)
    dense = partial(make, "kernel_dense", len(matrix), matrix)
    # The factors keep DPPy's polynomials in range, and do not change the law.
    for k, factor in ((50, 0.1), (300, 2), (1000, 20)):
        theirs = once(partial(FiniteDPP("likelihood", L=factor * matrix).sample_exact_k_dpp, k))
        ours = seconds(lambda k=k: first_draw(dense(), k, tolerance=0), 2)  # type: ignore[misc]
        work = f"a Matérn matrix of full rank, 3,000 items, k = {k:,}, first, exact"
        yield faster(work, ours, "DPPy", theirs, 2)


def features() -> Iterator[Row]:
    """First and later draws from tall features."""
    rows = np.random.default_rng(1).normal(size=(100_000, 100))
    kernel = partial(make, "kernel_features", *rows.shape, rows)
    work, peers = "100,000 × 100 normal features, k = 50", []

    def first() -> None:
        with redirect_stdout(None):
            peers.append(FiniteDPP("likelihood", L_gram_factor=rows.T))
        peers[-1].sample_exact_k_dpp(50)

    yield faster(
        f"{work}, first", seconds(lambda: first_draw(kernel(), 50)), "DPPy", seconds(first, 2), 10
    )
    later = seconds(partial(peers[-1].sample_exact_k_dpp, 50), 2)
    yield faster(f"{work}, later, of 1,000", later_draw(kernel(), 50, 1000), "DPPy", later, 2000)


@cache
def compiled() -> Any:
    """The library that holds the parts written in C."""
    with tempfile.TemporaryDirectory() as folder:
        built, source = Path(folder) / "parts.so", Path(__file__).with_suffix(".c")
        flags = ["-O2", "-shared", "-fPIC", f"-I{ROOT}/include", f"-Wl,-rpath,{BUILD}"]
        libraries = [f"-L{BUILD}", "-lkdpp", "-lm"]
        subprocess.run(["cc", *flags, source, "-o", built, *libraries], check=True)
        ffi.cdef("double gaussian(size_t, size_t, void *); int small(size_t, double *, size_t);")
        return ffi.dlopen(str(built))


def callback() -> Iterator[Row]:
    """A first draw through a C function."""
    points = cube(100_000)
    kernel = partial(make, "kernel_callback", len(points), compiled().gaussian, points, None)
    peer = FiniteDPP("likelihood", L_eval_X_data=(gaussian, points))
    theirs = once(partial(peer.sample_exact_k_dpp, 50, mode="vfx", verbose=False, random_state=1))
    ours = seconds(lambda: first_draw(kernel(), 50))
    yield faster("G(100,000) through a C callback, k = 50, first", ours, "DPPy's vfx", theirs, 2000)


def million() -> Iterator[Row]:
    """Time and memory that hardly depend on n."""
    arrays = [cube(1_000_000), cube(5000)]
    large, small = (
        make("kernel_points", *rows.shape, rows, **BORROWED_GAUSSIAN) for rows in arrays
    )
    for k, draws in ((50, 20), (200, 3)):
        ours, allowed = later_draw(large, k, draws), 32 * (1_000_000 + k * k)
        used = peak_memory(
            f"first_draw(make('kernel_points', *rows.shape, rows, **{BORROWED_GAUSSIAN}), {k})",
            "rows = np.random.default_rng(1).random((1_000_000, 5))",
        )
        work = f"G(1,000,000) as points, k = {k}"
        yield at_most(
            f"{work}, later, of {draws}", ours, "G(5,000)", later_draw(small, k, draws), 2
        )
        size, limit = f"{used / 1e6:.1f} MB", "≤ 32 (n + k²) bytes"
        yield Row(f"{work}, further memory", size, "", size, limit, used <= allowed)


def swaps() -> Iterator[Row]:
    """The time of one step of the exchange chain. Both chains are lazy."""
    matrix = gaussian(cube(2000))
    kernel, peer = make("kernel_dense", 2000, matrix), FiniteDPP("likelihood", L=matrix)
    for k, steps in ((50, 10_000), (200, 2000)):
        start = first_draw(kernel, k)[0]
        sampler = make("sampler_new", kernel, k, 1, method="swap", steps=25 * steps, start=start)
        ours = seconds(partial(draw_many, sampler, 1, k)) / (25 * steps)
        # The factor keeps DPPy's determinants from underflowing.
        peer.L = matrix / np.exp(np.linalg.slogdet(matrix[np.ix_(start, start)])[1] / k)
        run = partial(peer.sample_mcmc_k_dpp, k, s_init=start.tolist(), nb_iter=steps)
        yield faster(
            f"a step of `swap` on G(2,000), k = {k}", ours, "DPPy", seconds(run, 3) / steps, 25
        )


def greedy(matrix: Reals, k: int) -> list[int]:
    """Greedy pivoted Cholesky."""
    factor, residuals, items = np.empty((k, len(matrix))), matrix.diagonal().copy(), []
    for step in range(k):
        item = int(np.argmax(residuals))
        column = matrix[item] - factor[:step, item] @ factor[:step]
        factor[step] = column / np.sqrt(residuals[item])
        residuals -= factor[step] ** 2
        items.append(item)
    return items


def best() -> Iterator[Row]:
    """The best set."""
    matrix, items = gaussian(cube(5000)), np.empty(200, dtype=np.uint64)
    find = partial(call, "kernel_best", make("kernel_dense", 5000, matrix), 200, None, items, 200)
    work, theirs = "the best set of G(5,000), k = 200", seconds(partial(greedy, matrix, 200), 20)
    yield faster(work, seconds(find, 20), "greedy in numpy", theirs, 2)
    found, other = (
        np.linalg.slogdet(matrix[np.ix_(s, s)])[1] for s in (items.tolist(), greedy(matrix, 200))
    )
    beside, gain = f"greedy in numpy, {other:.2f}", f"{found - other:+.2f}"
    yield Row(f"{work}, log det", f"{found:.2f}", beside, gain, "≥ 0", found >= other)


def everywhere() -> Iterator[Row]:
    """Small problems, and two threads."""
    small = gaussian(cube(20))
    from_c = partial(compiled().small, 20, ffi.from_buffer("double[]", small), 5)
    if from_c():
        raise RuntimeError("the small problem failed")
    ours = seconds(from_c, 2000)
    theirs = seconds(lambda: FiniteDPP("likelihood", L=small).sample_exact_k_dpp(5), 2000)
    yield faster("G(20), k = 5: made, drawn from and freed in C", ours, "DPPy", theirs, 5)
    points = cube(2000)
    kernel = make("kernel_points", *points.shape, points, **BORROWED_GAUSSIAN)
    for method, draws in (("down-up", 100), ("spectral", 4000)):
        one, two = (later_draw(kernel, 50, draws, method=method, threads=t) for t in (1, 2))
        yield faster(f"`{method}` on G(2,000), k = 50, two threads", two, "one thread", one, 1.7)


def rows() -> Iterator[Row | str]:
    """The table."""
    warnings.simplefilter("ignore")
    yield (
        "G(n) is the Gaussian kernel of bandwidth 0.5 on n uniform points of the 5-dimensional "
        "unit cube. The peer is DPPy 0.3.3."
    )
    for part in (matrices, full_rank, features, callback, million, swaps, best, everywhere):
        yield from part()
