"""What the sweep's cases are made of: library calls that can be watched and stopped."""

import itertools
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import library
from library import draw_many, ffi, lib
from numpy import empty, uint64

Job = Callable[..., str | None]
"""The timed work. It is run several times, so it should keep nothing from one run to the
next. It takes a sampler's options as keywords, and may return the method used."""


@dataclass
class Case:
    """One call on one kind of input, at several sizes."""

    name: str
    sizes: Sequence[int]
    """Ascending: small, usual, and ten times that."""
    prepare: Callable[[int], Job]
    """Makes the input of a size, untimed."""
    exponent: float = 1
    """The documented cost grows as this power of the size, logarithms aside."""
    methods: Sequence[str] = ()
    """The methods to force, beside `auto`."""
    is_rival: Callable[[str], bool] = lambda _: True
    """Whether a forced method's draws have the law, to the default tolerance."""


class Stopwatch:
    """A progress callback that cancels at a deadline, and notes the longest silence."""

    def __init__(self) -> None:
        self.callback = ffi.callback("kdpp_progress_fn", lambda *_: self.lap() > self.budget)
        self.restart(float("inf"))

    def restart(self, budget: float) -> None:
        """Starts from now. Times are the processor's, so that other programs matter less."""
        self.budget, self.silence = budget, 0.0
        self.start = self.heard = time.process_time()

    def lap(self) -> float:
        """Ends a silence, and gives the time since the start."""
        now = time.process_time()
        self.silence, self.heard = max(self.silence, now - self.heard), now
        return now - self.start


STOPWATCH = Stopwatch()
SEEDS = itertools.count(1)


def options(**values: Any) -> Any:
    """`library.options`, watched."""
    return library.options(progress=STOPWATCH.callback, **values)


def make(name: str, *arguments: Any, **values: Any) -> Any:
    """`library.make`, watched."""
    return library.make(name, *arguments, progress=STOPWATCH.callback, **values)


def drawing(kernel: Any, k: int | None, draws: int = 1, **fixed: Any) -> Job:
    """Makes a sampler and draws from it, at any size if k is None. Each run has a new seed."""
    items = empty(lib.kdpp_kernel_size(kernel) if k is None else 0, uint64)

    def job(**values: Any) -> str:
        values = {"draws": draws, **fixed, **values}
        if k is None:
            sampler = make("sampler_new_any_size", kernel, next(SEEDS), **values)
            for _ in range(draws):
                library.call("sampler_draw", sampler, items, items.size, None)
                STOPWATCH.lap()
        else:
            sampler = make("sampler_new", kernel, k, next(SEEDS), **values)
            draw_many(sampler, draws, k)
        return str(ffi.string(lib.kdpp_sampler_method(sampler)).decode())

    return job


def calling(name: str, *arguments: Any) -> Job:
    """Calls kdpp_<name>."""
    return lambda: library.call(name, *arguments)


def making(name: str, *arguments: Any, **values: Any) -> Job:
    """Calls the constructor kdpp_<name>, and frees the handle."""
    return lambda: ffi.release(make(name, *arguments, **values))


def best(kernel: Any, k: int, **values: Any) -> Job:
    """Finds the best set."""
    return calling("kernel_best", kernel, k, options(**values), empty(k, uint64), k)


def including(kernel: Any, k: int, **values: Any) -> Job:
    """Makes a sampler and finds every inclusion probability."""
    out = empty(lib.kdpp_kernel_size(kernel))
    return lambda: library.call(
        "sampler_inclusion", make("sampler_new", kernel, k, 1, **values), out, out.size
    )
