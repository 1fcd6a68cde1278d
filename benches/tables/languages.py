"""What each binding adds to the same work in C."""

from collections.abc import Iterator

import numpy as np
from dppy.finite_dpps import FiniteDPP
from harness import Row, at_most, faster, figure, seconds
from languages.sessions import Sessions, at_sizes
from scipy.spatial.distance import cdist

TITLE = "Through each language"

LIMIT = 1.1
INTERPRETED = ("R", "Python")


def beside_c(sessions: Sessions) -> Iterator[Row]:
    """For each language, its typical call, and then each call that misses or else its worst."""
    times = {job: sessions.time(job) for job in sessions.jobs}
    long = {job: runs for job, runs in times.items() if runs["C"].whole >= 1e-3}
    for language in sessions.bindings:
        jobs = [job for job in long if job != "function" or language not in INTERPRETED]
        ratios = {job: long[job][language].whole / long[job]["C"].whole for job in jobs}
        middle = float(np.median(list(ratios.values())))
        work = f"{language}: the median of {len(jobs)} calls"
        yield Row(work, "", "C", f"{figure(middle)} ×", f"≤ {LIMIT} ×", middle <= LIMIT)
        worst = sorted(jobs, key=lambda job: -ratios[job])
        for job in [job for job in worst if ratios[job] > LIMIT] or worst[:1]:
            ours, theirs = long[job][language].whole, long[job]["C"].whole
            yield at_most(f"{language}: {job}", ours, "C", theirs, LIMIT)
        if language in INTERPRETED:
            whole, inside = times["function"][language]
            yield at_most(f"{language}: a kernel as a function", whole, "inside it", inside, 2)


def rows() -> Iterator[Row | str]:
    """The targets of every binding, on generated inputs."""
    points = np.random.default_rng(1).random((20, 5))
    tiny = np.exp(-3 * cdist(points, points))
    yield (
        "Every kernel and call, on 100,000 nodes, vertices or points, or a matrix of 632 items. "
        "Of those that take a millisecond in C, the table has the median, and each that misses or "
        "else the worst. R and Julia collect their garbage between runs, untimed."
    )
    for sessions in at_sizes(100_000):
        yield from beside_c(sessions)
        one, two, small = map(sessions.time, ("later draws", "two threads", "small"))
        peer = seconds(lambda: FiniteDPP("likelihood", L=tiny).sample_exact_k_dpp(5), repeats=300)
        for name in sessions.bindings:
            work = f"{name}: draws from a tree on two threads"
            yield faster(work, two[name].whole, "one thread", one[name].whole, 1.7)
            work = f"{name}: 5 of 20 items, from the matrix"
            yield faster(work, small[name].whole / 100, "DPPy", peer, 5)
