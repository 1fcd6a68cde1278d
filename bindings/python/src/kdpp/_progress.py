"""Progress reports. The library always calls back, which is also when Python sees Ctrl-C."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic
from typing import Any

from ._native import callback, text_of, this_thread

Listener = Callable[[str, int, int], bool | None]

_listener: ContextVar[Listener | bool | None] = ContextVar("kdpp.progress", default=None)


@contextmanager
def progress(listener: Listener | bool) -> Iterator[None]:
    """Within this block, shows the bar (True), hides it (False), or calls a function instead.

    The function gets the stage, the work done and the total (0 if unknown), about ten times a
    second; returning True cancels the call. By default the bar shows in an interactive session.
    """
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


class _Bar:
    """One call's bar, which erases itself when the call ends."""

    WIDTH = 30

    def __init__(self, delay: float) -> None:
        self.due, self.shown = monotonic() + delay, 0

    def show(self, stage: str, done: int, total: int) -> None:
        if monotonic() >= self.due:
            share = min(done / total, 1) if total else 0
            bar = (
                f" [{'#' * int(share * self.WIDTH):<{self.WIDTH}}] {share:.0%}" if total else "..."
            )
            line = f"{stage}{bar}".ljust(self.shown)
            print(f"\r{line}", end="", file=sys.stderr, flush=True)
            self.shown = len(line)

    def __call__(self) -> None:
        this_thread.after_call = None
        if self.shown:
            print(f"\r{' ' * self.shown}\r", end="", file=sys.stderr, flush=True)


def _report(stage: Any, done: int, total: int, _user: Any) -> int:
    listener = _listener.get()
    if callable(listener):
        return int(listener(text_of(stage) or "", done, total) is True)
    if listener or (listener is None and hasattr(sys, "ps1")):
        bar = this_thread.after_call
        if not isinstance(bar, _Bar):
            bar = this_thread.after_call = _Bar(delay=0 if listener else 0.5)
        bar.show(text_of(stage) or "", done, total)
    return 0


REPORTER = callback("kdpp_progress_fn", _report)
