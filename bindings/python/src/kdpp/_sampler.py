"""Samplers."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from . import errors
from ._design import Design, empty_design
from ._kernel import Kernel
from ._labels import Items
from ._native import (
    Handle,
    Indices,
    Reals,
    call,
    doubles,
    lib,
    natural,
    result,
    sizes,
    text_of,
    varying,
)
from ._options import Seed, seed_from


class Sampler(Handle):
    """Independent draws from a kernel. It belongs to one thread at a time.

    With a seed, draw number i depends only on the kernel, k, the seed, the options and i. Without
    one, every call takes its randomness from Python's `random`, so forked workers differ.
    """

    _c_type, _free = "kdpp_sampler", lib.kdpp_sampler_free

    def __init__(
        self, kernel: Kernel, k: int | None = None, *, seed: Seed = None, **options: Any
    ) -> None:
        """Of k items, or of any size. `options_of("sampler")` lists the options."""
        if not isinstance(kernel, Kernel):
            raise TypeError("a Sampler takes a kernel; kdpp.sampler(data, k) makes one too")
        self.k = None if k is None else natural("k", k)
        self.seed = None if seed is None else seed_from(seed)
        # Its own share, so that labels still work after the caller closes the kernel.
        self.kernel = Kernel.__new__(Kernel)
        vars(self.kernel).update(vars(kernel))
        rest = (self.seed or 0, kernel._options("sampler", options))
        if self.k is None:
            self._create(lib.kdpp_sampler_new_any_size, kernel._pointer, *rest)
        else:
            self._create(lib.kdpp_sampler_new, kernel._pointer, self.k, *rest)

    @property
    def method(self) -> str:
        """The method in use."""
        return text_of(lib.kdpp_sampler_method(self._pointer)) or ""

    @property
    def error_bound(self) -> float:
        """The proven total variation from the true law: 0 if exact, 1 if nothing is proven."""
        return float(lib.kdpp_sampler_error_bound(self._pointer))

    @property
    def position(self) -> int:
        """The number of the next draw."""
        return int(lib.kdpp_sampler_position(self._pointer))

    def _ready(self) -> Any:
        """The handle, at the position to draw from."""
        if self.seed is None:
            call(lib.kdpp_sampler_seek, self._pointer, seed_from(None))
        return self._pointer

    def seek(self, draw: int) -> None:
        """Makes `draw` the number of the next draw, in constant time. It needs a seed."""
        if self.seed is None:
            raise errors.InvalidArgument("a sampler without a seed has no sequence to seek in")
        call(lib.kdpp_sampler_seek, self._pointer, natural("draw", draw))

    def draw(self) -> Indices:
        """The next set, in ascending order. `kernel.labels` names its items."""
        # Room that is never written costs nothing, and a set that did not fit is drawn twice.
        room = min(len(self.kernel), 1 << 24) if self.k is None else self.k
        return varying(np.intp, "size_t", room, lib.kdpp_sampler_draw, self._ready())

    def __iter__(self) -> Iterator[Indices]:
        while True:
            yield self.draw()

    def draw_many(self, draws: int) -> Indices:
        """The next sets of a fixed k, one a row, on threads if the sampler has them."""
        out = np.empty((natural("draws", draws), self.k or 0), np.intp)
        call(lib.kdpp_sampler_draw_many, self._ready(), draws, sizes(out), out.size)
        return out

    def draw_design(self) -> Design:
        """The next Latin hypercube of an "lhs" kernel."""
        if self.k is None:
            raise errors.Unsupported("a design needs a fixed k, and an lhs kernel")
        design, buffers = empty_design(self.kernel, self.k)
        call(lib.kdpp_sampler_draw_design, self._ready(), *buffers)
        return design

    def log_probability(self, items: Items) -> float:
        """A set's log-probability under the true law: minus infinity if it cannot be drawn."""
        return float(
            result(
                "double", lib.kdpp_sampler_log_probability, self._pointer, *self.kernel._list(items)
            )
        )

    def inclusion(self) -> Reals:
        """Each item's probability of being drawn."""
        out = np.empty(len(self.kernel))
        call(lib.kdpp_sampler_inclusion, self._pointer, doubles(out), len(out))
        return out

    def _summary(self) -> str:
        size = "any size" if self.k is None else f"k = {self.k}"
        return f"{size}, method {self.method}, error bound {self.error_bound:g}"
