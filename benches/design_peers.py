"""Other libraries' optimised Latin hypercubes, each at its defaults, and scores made in numpy."""

import subprocess
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import egobox
import numpy as np
import openturns as ot
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import pdist
from scipy.stats import qmc
from smt.sampling_methods import LHS

Levels = NDArray[np.int64]


@dataclass
class Result:
    """One library's design, and the time it took."""

    name: str
    levels: Levels
    seconds: float


def score(criterion: str, levels: Levels) -> float:
    """The smallest squared distance in levels, or MaxPro or discrepancy² of the cell centres."""
    n, d = levels.shape
    centres = (levels + 0.5) / n
    if criterion == "maximin":
        return float(pdist(levels, "sqeuclidean").min())
    if criterion == "discrepancy":
        return float(qmc.discrepancy(centres))
    logs = sum(np.log(pdist(column[:, None], "sqeuclidean")) for column in centres.T)
    return float(np.exp(-logs).mean() ** (1 / d))


def _levels(points: ArrayLike) -> Levels:
    return np.asarray(points).argsort(axis=0).argsort(axis=0)


def _timed(name: str, design: Callable[[], ArrayLike]) -> Result:
    """The design, with the least time of up to three runs."""
    times: list[float] = []
    while len(times) < 3 and sum(times) < 0.5:
        start = time.perf_counter()
        points = design()
        times.append(time.perf_counter() - start)
    return Result(name, _levels(points), min(times))


def _scipy(n: int, d: int) -> ArrayLike:
    return np.array(qmc.LatinHypercube(d, optimization="random-cd", rng=1).random(n))


def _openturns(n: int, d: int, criterion: object) -> ArrayLike:
    ot.RandomGenerator.SetSeed(1)
    centred = ot.LHSExperiment(ot.JointDistribution([ot.Uniform(0, 1)] * d), n, True, False)
    return np.array(ot.SimulatedAnnealingLHS(centred, criterion).generate())


def _r(function: str, n: int, d: int) -> Result:
    script = f"""library(lhs); set.seed(1); start <- Sys.time(); x <- {function}({n}, {d})
                 cat(as.numeric(Sys.time() - start, units = "secs"), t(x))"""
    output = subprocess.run(["Rscript", "-e", script], capture_output=True, check=True).stdout
    seconds, *points = map(float, output.split())
    return Result(f"R {function}", _levels(np.reshape(points, (n, d))), seconds)


def results(n: int, d: int) -> Iterator[Result]:
    """Every peer's design. R's optimumLHS, whose time grows as n⁴, runs up to 100 points."""
    ot.TBB.Disable()
    box = np.array([[0.0, 1.0]] * d)
    yield _timed("scipy random-cd", partial(_scipy, n, d))
    yield _timed("egobox", lambda: egobox.lhs(box, n, seed=1))
    yield _timed("OpenTURNS PhiP", partial(_openturns, n, d, ot.SpaceFillingPhiP()))
    yield _timed("OpenTURNS C2", partial(_openturns, n, d, ot.SpaceFillingC2()))
    yield _timed("SMT ese", lambda: LHS(xlimits=box, criterion="ese", seed=1)(n))
    yield _r("maximinLHS", n, d)
    if n <= 100:
        yield _r("optimumLHS", n, d)
