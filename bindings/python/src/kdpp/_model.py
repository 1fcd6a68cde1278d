"""Questions about the process of any size that a kernel defines. Each takes `threads`."""

from typing import Any

import numpy as np

from ._kernel import Kernel
from ._labels import Items
from ._native import Reals, call, doubles, ffi, lib, result


def _derived(name: str, kernel: Kernel, options: dict[str, Any], *arguments: Any) -> Kernel:
    packed = kernel._options(f"kernel_{name}", options)
    made = Kernel._made(
        kernel.name, getattr(lib, f"kdpp_kernel_{name}"), kernel._pointer, *arguments, packed
    )
    made.tree, made._source_labels, made._borrowed = (
        kernel.tree,
        kernel._source_labels,
        kernel._borrowed,
    )
    return made


def to_marginal(kernel: Kernel, **options: Any) -> Kernel:
    """The same process, given by K."""
    return _derived("to_marginal", kernel, options)


def to_likelihood(kernel: Kernel, **options: Any) -> Kernel:
    """The same process, given by L. There is none if K has an eigenvalue of 1."""
    return _derived("to_likelihood", kernel, options)


def restrict(kernel: Kernel, items: Items, **options: Any) -> Kernel:
    """The process that is seen on some items, in the order given."""
    return _derived("restrict", kernel, options, *kernel._list(items))


def condition(kernel: Kernel, **options: Any) -> Kernel:
    """The process on the other items, given `include` and `exclude`. Also takes quality."""
    return _derived("condition", kernel, options)


def next_item(kernel: Kernel, items: Items, **options: Any) -> tuple[int, Reals]:
    """The most likely item to be added to a partial set, and every item's probability of that."""
    item, chances = ffi.new("size_t *"), np.empty(len(kernel))
    packed = kernel._options("kernel_next_item", options | {"include": items})
    call(lib.kdpp_kernel_next_item, kernel._pointer, packed, item, doubles(chances), len(chances))
    return item[0], chances


def log_inclusion(kernel: Kernel, items: Items, **options: Any) -> float:
    """The log-probability that a draw holds all these items."""
    packed = kernel._options("kernel_log_inclusion", options)
    return float(
        result(
            "double", lib.kdpp_kernel_log_inclusion, kernel._pointer, *kernel._list(items), packed
        )
    )


def covariance(kernel: Kernel, items: Items | None = None, **options: Any) -> Reals:
    """The covariances of the indicators that some items, or all, are in a draw."""
    chosen, count = kernel._list(kernel._in_range(items))
    out, packed = np.empty((count, count)), kernel._options("kernel_covariance", options)
    call(lib.kdpp_kernel_covariance, kernel._pointer, chosen, count, packed, doubles(out), out.size)
    return out


def size_moments(kernel: Kernel, **options: Any) -> tuple[float, float]:
    """The mean and the variance of a draw's size."""
    out, packed = ffi.new("double[2]"), kernel._options("kernel_size_moments", options)
    call(lib.kdpp_kernel_size_moments, kernel._pointer, packed, out, out + 1)
    return out[0], out[1]


def size_distribution(kernel: Kernel, **options: Any) -> Reals:
    """The probability of each size of a draw, from 0 to the number of items."""
    out, packed = np.empty(len(kernel) + 1), kernel._options("kernel_size_distribution", options)
    call(lib.kdpp_kernel_size_distribution, kernel._pointer, packed, doubles(out), len(out))
    return out
