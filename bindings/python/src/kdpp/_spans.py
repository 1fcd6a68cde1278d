"""What to do next with a sample of a tree."""

from typing import Any

import numpy as np

from ._kernel import Kernel
from ._labels import Items
from ._native import Indices, Reals, call, doubles, lib, result, sizes, varying
from ._registry import kernel as make_kernel
from ._tree import Tree


def _on_tree(source: Kernel | Tree) -> Kernel:
    return source if isinstance(source, Kernel) else make_kernel("intersection", source)


def diversity(source: Kernel | Tree, items: Items) -> float:
    """Phylogenetic diversity: the total weight of the branches that join some items to the root."""
    kernel = _on_tree(source)
    return float(result("double", lib.kdpp_kernel_diversity, kernel._pointer, *kernel._list(items)))


def newick(source: Kernel | Tree, items: Items, **options: Any) -> str:
    """The tree pruned to some items. `naming="names"` writes scientific names."""
    kernel = _on_tree(source)
    chosen, count = kernel._list(items)
    arguments = (kernel._pointer, chosen, count, kernel._options("kernel_newick", options))
    return (
        varying(np.uint8, "char", 256 * count + 1, lib.kdpp_kernel_newick, *arguments)[:-1]
        .tobytes()
        .decode()
    )


def representatives(source: Kernel | Tree, chosen: Items) -> tuple[Indices, Reals]:
    """For every item, the nearest of the chosen ones and the distance to it."""
    kernel = _on_tree(source)
    nearest, distance = np.empty(len(kernel), np.intp), np.empty(len(kernel))
    outputs = (sizes(nearest), doubles(distance), len(kernel))
    call(lib.kdpp_kernel_representatives, kernel._pointer, *kernel._list(chosen), *outputs)
    return nearest, distance
