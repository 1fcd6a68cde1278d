"""Latin hypercubes: exact draws beside scipy's uniform ones, and the best design beside peers."""

import operator
from collections.abc import Iterator
from functools import partial

import numpy as np
from design_peers import Levels, Result, results, score
from harness import Row, at_most, duration, figure, seconds
from library import call, make, options
from scipy.stats import qmc

TITLE = "Latin hypercubes"

# The smallest squared distance at efforts 1 and 100, then MaxPro and discrepancy² to beat.
TARGETS = {
    (20, 2): (17, 18, 29.7, 0.77e-3),
    (50, 5): (800, 834, 32.0, 2.42e-3),
    (100, 10): (9_800, 10_233, 32.4, 15.2e-3),
    (500, 10): (145_000, 163_000, 90.9, 2.40e-3),
}
OTHER_SIZES = [(35, 3), (64, 16), (250, 6)]
SEEDS = range(1, 6)


def _shown(value: float) -> str:
    return f"{value:,.0f}" if value >= 1000 else f"{value:.4g}"


def _draw(n: int, d: int) -> None:
    sampler = make("sampler_new", make("kernel_lhs", d), n, 1)
    call("sampler_draw_design", sampler, None, np.empty((n, d)), n * d)


def _best(n: int, d: int, seed: int, repeats: int, **values: object) -> Result:
    levels = np.empty((n, d), dtype=np.uint64)
    arguments = (make("kernel_lhs", d), n, seed, options(**values), levels, None, n * d)
    time = seconds(partial(call, "kernel_best_design", *arguments), repeats, budget=0.1)
    return Result("kdpp", levels.astype(np.int64), time)


def _loss(criterion: str, levels: Levels) -> float:
    return score(criterion, levels) * (-1 if criterion == "maximin" else 1)


def _beside_peers(n: int, d: int) -> Iterator[Row]:
    peers = list(results(n, d))
    distance, _, maxpro, discrepancy = TARGETS.get((n, d), (None,) * 4)
    for criterion, target in (
        ("maximin", distance),
        ("maxpro", maxpro),
        ("discrepancy", discrepancy),
    ):
        ranked = partial(lambda name, r: (_loss(name, r.levels), r.seconds), criterion)
        runs = sorted((_best(n, d, seed, 5, criterion=criterion) for seed in SEEDS), key=ranked)
        median, peer = runs[len(runs) // 2], min(peers, key=ranked)
        ours, theirs = score(criterion, median.levels), score(criterion, peer.levels)
        sign, reaches = ("≥", operator.ge) if criterion == "maximin" else ("<", operator.lt)
        speed = peer.seconds / median.seconds
        yield Row(
            f"{criterion}, {n} × {d}",
            f"{_shown(ours)} in {duration(median.seconds)}",
            f"{peer.name}, {_shown(theirs)} in {duration(peer.seconds)}",
            f"{figure(speed)} × faster",
            "better, ≥ 2 ×" + (f", {sign} {_shown(target)}" if target else ""),
            ranked(median)[0] < ranked(peer)[0]
            and speed >= 2
            and (target is None or reaches(ours, target)),
        )


def _high_effort(n: int, d: int, target: float) -> Row:
    result = _best(n, d, 1, 1, effort=100, threads=0)
    ours = score("maximin", result.levels)
    time = f"{duration(result.seconds)} on every core"
    work = f"maximin, {n} × {d}, effort 100"
    return Row(work, time, "", _shown(ours), f"≥ {_shown(target)}", ours >= target)


def _large(n: int, d: int) -> Row:
    result = _best(n, d, 1, 1)
    uniform = qmc.LatinHypercube(d, scramble=False, rng=1).random(n)
    ours, random = (score("maximin", x) for x in (result.levels, (uniform * n).astype(np.int64)))
    return Row(
        f"maximin, {n:,} × {d}",
        f"{_shown(ours)} in {duration(result.seconds)}",
        f"a random design, {_shown(random)}",
        f"{figure(ours / random)} × the score",
        "≥ 1.25 ×, in 10 s",
        ours >= 1.25 * random and result.seconds <= 10,
    )


def rows() -> Iterator[Row | str]:
    """The table."""
    yield (
        "Maximin is the smallest squared distance in levels; MaxPro and the squared discrepancy, "
        "where lower is better, are of cell centres. Ours is the median of five seeds. The peer is "
        "the one with the best score among scipy, SMT, egobox, OpenTURNS and R's lhs."
    )
    for n, d, limit in (1_000_000, 2, 3), (100_000, 10, 10):
        uniform = seconds(partial(qmc.LatinHypercube(d, rng=1).random, n))
        ours = seconds(partial(_draw, n, d))
        yield at_most(f"an exact draw, {n:,} × {d}", ours, "scipy's uniform one", uniform, limit)
    for n, d in [*TARGETS, *OTHER_SIZES]:
        yield from _beside_peers(n, d)
    for (n, d), (_, target, _, _) in TARGETS.items():
        yield _high_effort(n, d, target)
    yield _large(10_000, 10)
    yield _large(200, 100)
