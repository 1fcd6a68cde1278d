"""Timing, and the rows of a table of targets."""

import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from library import ROOT, draw_many, make


def data(name: str) -> Path | None:
    """A file of the real data, if that is beside the checkout."""
    path = ROOT.parent / "shared" / "data" / name
    return path if path.exists() else None


def seconds(work: Callable[[], object], repeats: int = 5, budget: float = 3.0) -> float:
    """The least time of several runs, stopping early once `budget` seconds are spent."""
    times: list[float] = []
    while len(times) < repeats and sum(times) < budget:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


_PEAK_MEMORY = """
import sys
import numpy as np
from library import first_draw, make
def status(field):
    return next(int(line.split()[1]) for line in open("/proc/self/status") if field in line)
exec(sys.argv[1])
open("/proc/self/clear_refs", "w").write("5")
before = status("VmRSS")
exec(sys.argv[2])
print(1024 * (status("VmHWM") - before))
"""


def peak_memory(work: str, set_up: str = "") -> int:
    """How many bytes some Python adds to a fresh process, which has no freed memory to reuse."""
    command = [sys.executable, "-c", _PEAK_MEMORY, set_up, work]
    return int(subprocess.check_output(command, cwd=ROOT / "benches"))


def later_draw(kernel: object, k: int, count: int, **options: object) -> float:
    """The mean time of `count` draws after the first."""
    sampler = make("sampler_new", kernel, k, 1, **{"draws": count, **options})
    draw_many(sampler, 1, k)
    return seconds(lambda: draw_many(sampler, count, k), repeats=3) / count


def duration(time: float) -> str:
    """A time, to three figures."""
    unit, scale = (
        ("s", 1.0) if time >= 0.9995 else ("ms", 1e3) if time >= 0.9995e-3 else ("µs", 1e6)
    )
    return f"{time * scale:.3g} {unit}"


def figure(ratio: float) -> str:
    """A ratio, to three figures or whole."""
    return f"{ratio:,.0f}" if ratio >= 100 else f"{ratio:.3g}"


@dataclass
class Row:
    """One target, with what was measured."""

    work: str
    ours: str
    yardstick: str
    result: str
    target: str
    met: bool


def at_most(work: str, ours: float, name: str, theirs: float, limit: float) -> Row:
    """We may take at most `limit` times as long as the yardstick `name`."""
    ratio = ours / theirs
    yardstick = f"{name}, {duration(theirs)}"
    return Row(
        work,
        duration(ours),
        yardstick,
        f"{figure(ratio)} ×",
        f"≤ {figure(limit)} ×",
        ratio <= limit,
    )


def faster(work: str, ours: float, name: str, theirs: float, factor: float) -> Row:
    """We must be at least `factor` times faster than the peer `name`."""
    ratio = theirs / ours
    peer = f"{name}, {duration(theirs)}"
    return Row(
        work,
        duration(ours),
        peer,
        f"{figure(ratio)} × faster",
        f"≥ {figure(factor)} ×",
        ratio >= factor,
    )
