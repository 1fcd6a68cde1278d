"""Learning a kernel from observed sets."""

import itertools
import numbers
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from ._kernel import Kernel
from ._labels import Labels
from ._native import as_indices, lib, natural, result, sizes
from ._options import Seed, options_of, pack, seed_from


def _flattened(sets: Any) -> tuple[Any, Any, bool]:
    """All the members, set after set; the sets' sizes; and whether the members are numbers."""
    if isinstance(sets, np.ndarray) and sets.ndim == 2 and sets.dtype.kind in "iu":
        return sets.ravel(), np.full(len(sets), sets.shape[1]), True
    observed = [list(members) for members in sets]
    members = list(itertools.chain.from_iterable(observed))
    are_numbers = all(issubclass(kind, numbers.Real) for kind in set(map(type, members)))
    return members, np.array([*map(len, observed)], np.intp), are_numbers


def fit(
    sets: Iterable[Iterable[Hashable]],
    items: int | Iterable[Hashable] | None = None,
    *,
    seed: Seed = None,
    **options: Any,
) -> Kernel:
    """Fits L to observed sets, of positions or of labels. Takes method, rank, penalty, iterations.

    `items` is their number or their labels; by default, those that the sets mention. The kernel's
    `info` gives "log_likelihood", "converged" and "features".
    """
    members, lengths, are_numbers = _flattened(sets)
    if items is None and not are_numbers:
        items = sorted(set(members), key=str)
    labels = Labels(items) if isinstance(items, Iterable) else None
    flat = as_indices("sets", [*map(labels.find, members)] if labels else members)
    count = len(labels.values) if labels else flat.max(initial=-1) + 1 if items is None else items
    offsets = np.cumsum(np.r_[0, lengths], dtype=np.intp)
    if options.get("method") != "moments" or seed is not None:
        options["seed"] = seed_from(seed) % 2**63
    arrays = (len(lengths), sizes(offsets), sizes(flat))
    made = Kernel._made(
        "fitted", lib.kdpp_fit, natural("items", count), *arrays, pack(options, options_of("fit"))
    )
    made._source_labels = labels
    return made


def distance(first: Kernel, second: Kernel, **options: Any) -> float:
    """The least norm of A - DBD over signs D, which leave a process the same. Takes norm."""
    packed = first._options("kernel_distance", options)
    return float(
        result("double", lib.kdpp_kernel_distance, first._pointer, second._pointer, packed)
    )
