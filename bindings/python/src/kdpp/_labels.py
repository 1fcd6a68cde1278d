"""Labels wherever items go."""

import numbers
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from . import errors
from ._native import Indices, as_indices

Items = Iterable[Hashable] | Hashable
"""Positions from 0, or labels. An integer is always a position."""


class Labels:
    """Labels that are Python's own objects: a graph's nodes, or a data frame's index."""

    def __init__(self, labels: Iterable[Hashable]) -> None:
        self.values = list(labels)

    @cached_property
    def _positions(self) -> dict[Hashable, int | None]:
        positions: dict[Hashable, int | None] = {}
        for position, label in enumerate(self.values):
            positions[label] = None if label in positions else position
        return {str(label): position for label, position in positions.items()} | positions

    def find(self, label: Hashable) -> int:
        """The position of a label, or of its text."""
        position = self._positions.get(label)
        if position is None:
            problem = "is ambiguous" if label in self._positions else "is not a label here"
            raise errors.InvalidArgument(f"{label!r} {problem}")
        return position


def listed(items: Any) -> Any:
    """One item as a list of one. A tuple is a list, so a node that is a tuple needs brackets."""
    return [items] if isinstance(items, str) or not isinstance(items, Iterable) else items


def positions(name: str, items: Any, find: Callable[[Hashable], int]) -> Indices:
    """Positions, from positions and labels."""
    if isinstance(items, np.ndarray) and items.dtype.kind not in "OU":
        return as_indices(name, items)
    found: list[Any] = [
        item if isinstance(item, numbers.Real) else find(item) for item in listed(items)
    ]
    return as_indices(name, found)


def by_label(name: str, values: Any, count: int, find: Callable[[Hashable], int]) -> Any:
    """One value an item. A mapping or a pandas series is matched by label."""
    if not isinstance(values, Mapping) and not hasattr(values, "iloc"):
        return values
    ordered, given = np.zeros(count), np.zeros(count, bool)
    for label, value in values.items():
        position = find(label)
        if given[position]:
            raise errors.InvalidArgument(f"{name} has two values for {label!r}")
        ordered[position], given[position] = value, True
    if not given.all():
        raise errors.InvalidArgument(f"{name} has no value for item {given.argmin()}")
    return ordered
