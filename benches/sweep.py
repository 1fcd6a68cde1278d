"""Times every case of `sweeps` at each of its sizes, and flags what is out of line.

Arguments are areas, each all of a module, or `area:words` for the cases whose name has the words.
"""

import importlib
import math
import pkgutil
import resource
import sys
from dataclasses import dataclass
from pathlib import Path

from harness import duration
from library import Failure, lib
from watch import STOPWATCH, Case, Job

# The seconds after which a call is cancelled, and flagged.
BUDGET = 20.0
MEMORY = 10 << 30
# What is allowed: `auto` over the best forced method; growth above the documented power, for
# logarithms and caches; and the seconds between two chances to cancel.
GAP, SLACK, SILENCE = 2.0, 0.45, 0.7
# Shorter times say more of the caller than of the library.
NOISE = 1e-3


@dataclass
class Timing:
    """One run of a job."""

    seconds: float
    silence: float
    method: str | None
    failure: Failure | None


def time_once(job: Job, budget: float, **options: str) -> Timing:
    """One run, cancelled after `budget` seconds."""
    STOPWATCH.restart(budget)
    method, failure = None, None
    try:
        method = job(**options)
    except Failure as error:
        failure = error
    timing = Timing(STOPWATCH.lap(), STOPWATCH.silence, method, failure)
    STOPWATCH.restart(math.inf)
    return timing


def time_job(job: Job, budget: float, **options: str) -> Timing:
    """The median of up to seven runs, as a draw's time is random, or one run of a long job."""
    first = time_once(job, budget, **options)
    more = 0 if first.failure or first.seconds > 0.2 else 2 if first.seconds > 0.02 else 6
    runs = [first, *(time_once(job, budget, **options) for _ in range(more))]
    return sorted(runs, key=lambda run: run.seconds)[more // 2]


def measure(case: Case) -> tuple[list[str], list[str]]:
    """The cells of a case's row, and what is wrong with it."""
    timings, flags, silence = [], [], 0.0
    for size in case.sizes:
        job = case.prepare(size)
        auto = time_job(job, BUDGET)
        timings.append(auto)
        silence = max(silence, auto.silence)
        if auto.failure:
            slow = auto.failure.status == lib.KDPP_CANCELLED
            flags.append(f"at {size:,}: {f'over {BUDGET:g} s' if slow else auto.failure}")
            break
        # Forcing the method that `auto` chose shows what trying the others cost.
        for method in case.methods if auto.seconds > NOISE else ():
            forced = time_job(job, auto.seconds / GAP, method=method)
            is_quicker = not forced.failure and auto.seconds > GAP * forced.seconds
            if is_quicker and case.is_rival(method):
                flags.append(f"at {size:,}: {method} takes {duration(forced.seconds)}")

    growth = ""
    if len(timings) == len(case.sizes) > 1 and not timings[-1].failure:
        ratio = timings[-1].seconds / max(timings[-2].seconds, NOISE / 100)
        exponent = math.log(ratio) / math.log(case.sizes[-1] / case.sizes[-2])
        growth = f"{exponent:.1f} ({case.exponent:g})"
        if exponent > case.exponent + SLACK and timings[-1].seconds > 10 * NOISE:
            flags.append("grows too fast")
    if silence > SILENCE:
        flags.append(f"silent for {duration(silence)}")
    methods = dict.fromkeys(timing.method for timing in timings if timing.method)
    return [
        case.name,
        "; ".join(f"{size:,}" for size in case.sizes),
        "; ".join(duration(timing.seconds) for timing in timings),
        ", ".join(methods),
        growth,
        duration(silence),
    ], flags


def print_area(area: str, words: str) -> int:
    """Prints each row as it is measured, and counts the flagged ones."""
    print(f"## {area}\n\n| case | sizes | times | auto | growth (documented) | silence | |")
    print("|---" * 7 + "|")
    flagged = 0
    for case in importlib.import_module(f"sweeps.{area}").cases():
        if words in case.name:
            cells, flags = measure(case)
            if flags:
                # A virtual machine is slow to hand out memory that it has never touched.
                cells, flags = measure(case)
            verdict = f"**{'; '.join(flags)}**" if flags else ""
            print(f"| {' | '.join(cells)} | {verdict} |", flush=True)
            flagged += bool(flags)
    print()
    return flagged


if __name__ == "__main__":
    # A call that wants too much then fails, and is not killed.
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    _areas = pkgutil.iter_modules([str(Path(__file__).parent / "sweeps")])
    _asked = [name.partition(":") for name in sys.argv[1:] or [area.name for area in _areas]]
    print(f"{sum(print_area(area, words) for area, _, words in _asked)} cases are flagged.")
