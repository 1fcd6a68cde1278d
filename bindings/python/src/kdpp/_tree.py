"""Trees."""

import math
import os
from collections.abc import Iterable
from typing import Any

from numpy.typing import ArrayLike

from ._native import (
    Handle,
    as_integers,
    as_reals,
    c_labels,
    c_text,
    doubles,
    ffi,
    lib,
    require_length,
    result,
    text_of,
)
from ._options import options_of, pack


class Tree(Handle):
    """A rooted tree. Nodes count from 0, and a label or name stands for its node."""

    _c_type, _free = "kdpp_tree", lib.kdpp_tree_free

    def __init__(
        self,
        parents: ArrayLike,
        lengths: ArrayLike | None = None,
        labels: Iterable[object] | None = None,
    ) -> None:
        """From each node's parent; the root's is negative or itself. A length of NaN is none."""
        above = as_integers("parents", parents).astype("int64", copy=False)
        if lengths is not None:
            lengths = as_reals("lengths", lengths, 1)
            require_length("lengths", lengths, len(above))
        texts, _alive = c_labels(labels, len(above))
        pointer = ffi.from_buffer("int64_t[]", above)
        self._create(
            lib.kdpp_tree_from_parents, len(above), pointer, doubles(lengths), texts, ffi.NULL
        )

    @property
    def nodes(self) -> int:
        """The number of nodes."""
        return int(lib.kdpp_tree_nodes(self._pointer))

    @property
    def leaves(self) -> int:
        """The number of nodes without children."""
        return int(lib.kdpp_tree_leaves(self._pointer))

    def find(self, label: str) -> int:
        """The one node with this label or name."""
        return int(result("size_t", lib.kdpp_tree_find, self._pointer, c_text(label)))

    def _get(self, getter: Any, node: int | str) -> Any:
        return getter(
            self._pointer, self.find(node) if isinstance(node, str) else range(self.nodes)[node]
        )

    def parent(self, node: int | str) -> int | None:
        """A node's parent; None for the root."""
        parent = int(self._get(lib.kdpp_tree_parent, node))
        return None if parent < 0 else parent

    def length(self, node: int | str) -> float | None:
        """The length of the branch above a node, as written."""
        length = float(self._get(lib.kdpp_tree_length, node))
        return None if math.isnan(length) else length

    def label(self, node: int | str) -> str | None:
        """A node's label; in a taxonomy, its tax id."""
        return text_of(self._get(lib.kdpp_tree_label, node))

    def name(self, node: int | str) -> str | None:
        """A node's scientific name, if the tree was read with `names`."""
        return text_of(self._get(lib.kdpp_tree_name, node))

    def rank(self, node: int | str) -> str | None:
        """A node's taxonomic rank."""
        return text_of(self._get(lib.kdpp_tree_rank, node))

    def _summary(self) -> str:
        return f"{self.nodes:,} nodes, {self.leaves:,} leaves"


def read_tree(path: str | os.PathLike[str], **options: Any) -> Tree:
    """Reads Newick, NEXUS, nodes.dmp or a child-parent table. Takes format, index and names."""
    tree = Tree.__new__(Tree)
    tree._create(lib.kdpp_tree_read, c_text(path), pack(options, options_of("tree_read")))
    return tree


def parse_tree(contents: str | bytes, **options: Any) -> Tree:
    """`read_tree`, on the contents of a file."""
    tree, data = Tree.__new__(Tree), contents.encode() if isinstance(contents, str) else contents
    tree._create(lib.kdpp_tree_parse, data, len(data), pack(options, options_of("tree_read")))
    return tree


def as_tree(data: Any) -> Tree:
    """A tree as it is, or read from a path."""
    if isinstance(data, str | os.PathLike):
        return read_tree(data)
    if not isinstance(data, Tree):
        raise TypeError(f"a tree must be a kdpp.Tree or a path, not {type(data).__name__}")
    return data
