"""The same calls on the same inputs, through C and through each binding.

Each language has a program that loads a folder of inputs. Then, for each name of a job on its
input, it runs that job once and prints the seconds, in all and inside the kernel's function.
Jobs come in pairs, so that the second finds its inputs in the cache; garbage is collected after it.
"""

import sys
import time
from collections.abc import Callable

Jobs = dict[str, Callable[[], object]]


def serve(jobs: Jobs, inside: Callable[[], float] = float) -> None:
    """The loop of such a program. `inside` counts the seconds in the kernel's function so far."""
    for line in sys.stdin:
        before, started = inside(), time.perf_counter()
        jobs[line.strip()]()
        print(time.perf_counter() - started, inside() - before, flush=True)
