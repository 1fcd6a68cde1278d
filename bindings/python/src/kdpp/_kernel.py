"""The kernel object, and what every kernel can do."""

from collections.abc import Hashable, Mapping
from functools import cached_property
from typing import Any, Self

import numpy as np

from . import errors
from ._labels import Items, Labels, by_label, positions
from ._native import (
    Handle,
    Indices,
    Reals,
    c_text,
    call,
    doubles,
    lib,
    result,
    sizes,
    text_of,
    varying,
)
from ._options import options_of, pack
from ._tree import Tree


class Kernel(Handle):
    """A matrix over items, made by `kdpp.kernel`. Items count from 0, and labels stand for them."""

    _c_type, _free = "kdpp_kernel", lib.kdpp_kernel_free
    name: str
    """Its kind."""
    tree: Tree | None = None
    """The tree that it was made from, if any."""
    _source_labels: Labels | None = None
    """Python's own labels, by row or vertex of the input."""
    _borrowed: object = None
    """The array or callback that the library points to. All that shares the kernel holds this."""

    def __init__(self) -> None:
        raise TypeError("make a kernel with kdpp.kernel(...)")

    @classmethod
    def _made(cls, name: str, function: Any, *arguments: Any) -> Self:
        made = cls.__new__(cls)
        made.name = name
        made._create(function, *arguments)
        return made

    def __len__(self) -> int:
        return int(lib.kdpp_kernel_size(self._pointer))

    @property
    def is_marginal(self) -> bool:
        """Whether its entries are those of K rather than L."""
        return bool(lib.kdpp_kernel_is_marginal(self._pointer))

    @property
    def has_labels(self) -> bool:
        """Whether its items have labels, judged by the first and the last."""
        ends = (lib.kdpp_kernel_label(self._pointer, item) for item in (0, max(len(self) - 1, 0)))
        return self._source_labels is not None or any(ends)

    def find(self, label: Hashable) -> int:
        """The one item with this label."""
        if self._source_labels is None:
            return int(result("size_t", lib.kdpp_kernel_find, self._pointer, c_text(str(label))))
        source = self._source_labels.find(label)
        if source < len(self) and lib.kdpp_kernel_source(self._pointer, source) == source:
            return source
        if source not in self._items_by_source:
            raise errors.InvalidArgument(f"{label!r} is not an item of this kernel")
        return self._items_by_source[source]

    @cached_property
    def _items_by_source(self) -> dict[int, int]:
        return {source: item for item, source in enumerate(self.sources().tolist())}

    def _items(self, items: Items, name: str = "items") -> Indices:
        return positions(name, items, self.find)

    def _list(self, items: Items) -> tuple[Any, int]:
        chosen = self._items(items)
        return sizes(chosen), len(chosen)

    def _in_range(self, items: Items | None) -> Indices:
        chosen = np.arange(len(self)) if items is None else self._items(items)
        if chosen.size and chosen.max() >= len(self):
            raise errors.InvalidArgument(
                f"item {chosen.max()} is out of range: there are {len(self)}"
            )
        return chosen

    def _options(self, of_call: str, values: Mapping[str, Any]) -> Any:
        converters = {
            "items": lambda name, items: self._items(items, name),
            "quality": lambda name, quality: by_label(name, quality, len(self), self.find),
        }
        return pack(values, options_of(of_call), converters)

    def sources(self, items: Items | None = None) -> Indices:
        """The node, vertex, edge or row in the input of some items, or of all."""
        pointer, source = self._pointer, lib.kdpp_kernel_source
        return np.array([source(pointer, item) for item in self._in_range(items).tolist()], np.intp)

    def labels(self, items: Items | None = None) -> list[Any]:
        """The labels of some items, or of all; None for an item without one."""
        if self._source_labels:
            return [self._source_labels.values[source] for source in self.sources(items).tolist()]
        pointer, label = self._pointer, lib.kdpp_kernel_label
        return [text_of(label(pointer, item)) for item in self._in_range(items).tolist()]

    def info(self, name: str) -> float | Reals:
        """What the kernel worked out for itself, such as "rank", "bandwidth" or "features"."""
        values = varying(np.float64, "double", 1, lib.kdpp_kernel_info, self._pointer, c_text(name))
        if name == "features":
            return values.reshape(len(self), -1)
        return float(values[0]) if len(values) == 1 else values

    def submatrix(self, items: Items | None = None) -> Reals:
        """The square matrix of some items in the order given, or of all."""
        chosen = self._in_range(items)
        out = np.empty((len(chosen), len(chosen)))
        call(lib.kdpp_kernel_submatrix, self._pointer, *self._list(chosen), doubles(out), out.size)
        return out

    def log_det(self, items: Items) -> float:
        """The log determinant of `submatrix`: minus infinity if it is singular."""
        return float(result("double", lib.kdpp_kernel_log_det, self._pointer, *self._list(items)))

    def best(self, k: int, **options: Any) -> Indices:
        """A near-most-likely set of k items. Takes quality, include, exclude and threads."""
        if not 0 <= k <= len(self) and len(self):
            raise errors.Infeasible(f"k = {k}, but the kernel has {len(self)} items")
        out = np.empty(k, np.intp)
        call(lib.kdpp_kernel_best, self._pointer, k, self._options("best", options), sizes(out), k)
        return out

    def _summary(self) -> str:
        return f"{self.name}, {len(self):,} items" if len(self) else self.name
