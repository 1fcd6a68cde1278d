"""Latin hypercubes."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import errors
from ._kernel import Kernel
from ._native import (
    Indices,
    Reals,
    as_indices,
    as_reals,
    call,
    doubles,
    lib,
    natural,
    require_length,
    result,
    sizes,
)
from ._options import Seed, seed_from
from ._registry import describe
from ._registry import kernel as make_kernel


class Design(NamedTuple):
    """A Latin hypercube, one row a point."""

    points: Reals
    """Within the bounds."""
    levels: Indices
    """From 0."""


def _dimensions(kernel: Kernel) -> int:
    if kernel.name != "lhs":
        raise errors.Unsupported(f"designs need an lhs kernel, not {kernel.name}; use draw or best")
    return int(np.asarray(kernel.info("dimensions")))


def empty_design(kernel: Kernel, k: int) -> tuple[Design, tuple[Any, Any, int]]:
    """A design to fill, and the library's arguments for it."""
    shape = (natural("k", k), _dimensions(kernel))
    design = Design(np.zeros(shape), np.zeros(shape, np.intp))
    return design, (sizes(design.levels), doubles(design.points), design.points.size)


def best_design(k: int, dimensions: int | Kernel, *, seed: Seed = None, **options: Any) -> Design:
    """The best space-filling design of k points that the search finds.

    Takes criterion, effort, existing and threads, and the options of the "lhs" kernel, such as
    lower and upper. An error that cancels it carries the best design so far, as `design`.
    """
    if not isinstance(dimensions, Kernel):
        own = {name: options.pop(name) for name in describe("lhs")[1] if name in options}
        dimensions = make_kernel("lhs", dimensions, **own)
    design, buffers = empty_design(dimensions, k)
    packed = dimensions._options("kernel_best_design", options)
    try:
        call(lib.kdpp_kernel_best_design, dimensions._pointer, k, seed_from(seed), packed, *buffers)
    except (errors.Cancelled, KeyboardInterrupt) as interruption:
        vars(interruption)["design"] = design
        raise
    return design


def design_log_det(kernel: Kernel, levels: ArrayLike) -> float:
    """The log determinant of an "lhs" kernel's matrix for a table of levels."""
    table = as_indices("levels", levels, 2)
    require_length("a row of levels", table.T, _dimensions(kernel))
    return float(
        result("double", lib.kdpp_kernel_design_log_det, kernel._pointer, len(table), sizes(table))
    )


def design_score(
    points: ArrayLike, criterion: str = "maximin", *, kernel: Kernel | None = None, **options: Any
) -> float:
    """Scores any points within the kernel's bounds, which are the unit cube without one.

    Higher is better for "maximin" and "entropy", and lower for "maxpro" and "discrepancy".
    """
    table = as_reals("points", points, 2)
    kernel = make_kernel("lhs", table.shape[1]) if kernel is None else kernel
    require_length("a row of points", table.T, _dimensions(kernel))
    packed = kernel._options("kernel_design_score", options | {"criterion": criterion})
    return float(
        result(
            "double",
            lib.kdpp_kernel_design_score,
            kernel._pointer,
            len(table),
            doubles(table),
            packed,
        )
    )
