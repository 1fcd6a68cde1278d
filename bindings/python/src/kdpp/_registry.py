"""Making kernels: by name, or from the data alone."""

import os
from collections.abc import Callable, Hashable, Iterable
from typing import Any

import numpy as np

from . import errors
from ._graph import Graph, graph, is_networkx
from ._kernel import Kernel
from ._labels import Labels
from ._native import (
    as_reals,
    c_text,
    call,
    callback,
    doubles,
    ffi,
    lib,
    natural,
    require_length,
    text_of,
)
from ._options import Option, described, options_of, pack
from ._tree import Tree, as_tree

# Their own constructors can borrow an array, where an option would copy it.
_ARRAY_KERNELS = {
    "dense": lib.kdpp_kernel_dense,
    "features": lib.kdpp_kernel_features,
    "points": lib.kdpp_kernel_points,
}
_descriptions: dict[str, tuple[str, dict[str, Option]]] = {}


def kernels() -> list[str]:
    """The names of every kind of kernel, plugins too."""
    return [
        text_of(lib.kdpp_registry_name(index)) or "" for index in range(lib.kdpp_registry_size())
    ]


def describe(name: str) -> tuple[str, dict[str, Option]]:
    """What a kind of kernel is, and its options."""
    if name not in _descriptions:
        summary = ffi.new("char **")
        options = described(lib.kdpp_registry_describe, c_text(name), summary)
        _descriptions[name] = (text_of(summary[0]) or "", options)
    return _descriptions[name]


def load_plugin(path: str | os.PathLike[str]) -> None:
    """Adds the kind of kernel in a shared library. This runs the library's code."""
    call(lib.kdpp_registry_load, c_text(path))


def version() -> str:
    """The library's version."""
    return text_of(lib.kdpp_version()) or ""


def kind_of(data: Any) -> str:
    """The kernel that data of this type stands for."""
    if isinstance(data, Tree):
        return "intersection"
    if isinstance(data, Graph) or is_networkx(data) or hasattr(data, "tocoo"):
        return "laplacian_pinv"
    if hasattr(data, "columns"):
        return "points"
    shape = np.shape(data)
    if len(shape) == 2 and shape[0] == shape[1]:
        return "dense"
    raise errors.InvalidArgument(
        f"cannot tell which kernel this {type(data).__name__} stands for; name it, as in "
        'kernel("points", rows), kernel("features", rows) or kernel("intersection", path)'
    )


def takes_borrow(name: str) -> bool:
    """Whether a kind of kernel can use an array in place."""
    return name in _ARRAY_KERNELS


def kernel(
    kind: Any, data: Any = None, /, *, labels: Iterable[Hashable] | None = None, **options: Any
) -> Kernel:
    """Makes a kernel: `kernel(name, data, **options)`, `kernel(data)` or `kernel(function, n)`.

    The data is the first option that `describe(name)` requires. Without a name, a tree gives
    "intersection"; a graph, networkx graph or sparse matrix "laplacian_pinv"; a data frame
    "points"; and a square array "dense". A function gets two arrays of items and returns the
    entries, or with `vectorized=False` two items. `labels` names the rows of the input.
    """
    if callable(kind):
        made = _from_function(kind, data, **options)
    else:
        name, data = (kind, data) if isinstance(kind, str) else (kind_of(kind), kind)
        required = [option.name for option in describe(name)[1].values() if option.default is None]
        if data is not None:
            if not required or required[0] in options:
                raise TypeError(f"the {name} kernel was given data that it has no place for")
            options[required[0]] = data
        data = options.get(required[0]) if required else None
        if labels is None and hasattr(data, "iloc"):
            labels = data.index
        if takes_borrow(name) and data is not None:
            made = _from_array(name, options.pop(required[0]), options)
        else:
            made = _from_registry(name, options)
    if labels is not None:
        if made.has_labels or made.tree:
            raise errors.InvalidArgument("give labels to the tree or graph, not to its kernel")
        made._source_labels = Labels(labels)
        require_length("labels", made._source_labels.values, len(made))
    return made


def _from_registry(name: str, options: dict[str, Any]) -> Kernel:
    table, inputs = describe(name)[1], []
    for key, value in options.items():
        if value is not None and key in table and table[key].type in ("tree", "graph"):
            options[key] = as_tree(value) if table[key].type == "tree" else graph(value)
            inputs.append(options[key])
    made = Kernel._made(name, lib.kdpp_kernel_new, c_text(name), pack(options, table))
    for source in inputs:
        if isinstance(source, Tree):
            made.tree = source
        elif len(made) and _items_are_vertices(made, source):
            made._source_labels = source._labels
    return made


def _items_are_vertices(made: Kernel, source: Graph) -> bool:
    """A kernel on edges has labels of its own."""
    vertex = made.sources([0])[0]
    return bool(vertex < source.vertices and made.labels([0]) == [str(source.label(vertex))])


def _from_array(name: str, data: Any, options: dict[str, Any]) -> Kernel:
    data = np.asarray(data) if hasattr(data, "columns") else data
    by_column = (
        isinstance(data, np.ndarray) and data.flags.f_contiguous and not data.flags.c_contiguous
    )
    array = as_reals("the matrix", data, 2, "F" if by_column else "C")
    if name == "dense" and array.shape[0] != array.shape[1]:
        raise errors.InvalidArgument(f"a dense kernel must be square, not {array.shape}")
    packed = pack(options, describe(name)[1])
    call(lib.kdpp_options_set_text, packed, b"layout", b"column" if by_column else b"row")
    shape = array.shape[:1] if name == "dense" else array.shape
    made = Kernel._made(
        name, _ARRAY_KERNELS[name], *shape, doubles(array.T if by_column else array), packed
    )
    made._borrowed = array if options.get("borrow") else None
    return made


def _from_function(
    function: Callable[[Any, Any], Any],
    size: int | None,
    *,
    vectorized: bool = True,
    **options: Any,
) -> Kernel:
    if size is None:
        raise TypeError("a function needs its number of items: kernel(function, n)")

    def view(pointer: Any, count: int, dtype: type) -> Any:
        return np.frombuffer(
            ffi.buffer(pointer, count * ffi.sizeof(ffi.typeof(pointer).item)), dtype
        )

    def entries(count: int, i: Any, j: Any, out: Any, _user: Any) -> int:
        # Copies, since the function, or the traceback of its error, may keep its arguments.
        rows, columns = view(i, count, np.intp).copy(), view(j, count, np.intp).copy()
        values = (
            function(rows, columns)
            if vectorized
            else [*map(function, rows.tolist(), columns.tolist())]
        )
        if np.shape(values) != (count,):
            raise errors.InvalidArgument(
                f"the function got {count} pairs, but returned the shape {np.shape(values)}; "
                "one that takes a single pair needs vectorized=False"
            )
        np.copyto(view(out, count, np.float64), values)
        return 0

    entry = callback("kdpp_batch_fn", entries)
    packed = pack(options, options_of("kernel_batch_callback"))
    made = Kernel._made(
        "function",
        lib.kdpp_kernel_batch_callback,
        natural("n", size),
        entry,
        ffi.NULL,
        ffi.NULL,
        packed,
    )
    made._borrowed = entry
    return made
