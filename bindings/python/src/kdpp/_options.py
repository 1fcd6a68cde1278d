"""Keyword arguments as the library's options, converted as the library describes them."""

import functools
import numbers
import operator
import os
import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import errors
from ._native import as_indices, as_reals, c_text, call, doubles, ffi, lib, natural, sizes, text_of
from ._progress import REPORTER

Seed = int | np.random.Generator | np.random.RandomState | None
Converters = Mapping[str, Callable[[str, Any], Any]]


@dataclass(frozen=True)
class Option:
    """One option that a kernel or call takes."""

    name: str
    type: str
    """One of int, real, text, reals, items, matrix, tree and graph."""
    default: str | None
    """In words; None if the option is required."""
    help: str


def described(function: Any, *arguments: Any) -> dict[str, Option]:
    """The table that kdpp_registry_describe or kdpp_options_describe gives."""
    table, count = ffi.new("kdpp_option_info **"), ffi.new("size_t *")
    call(function, *arguments, table, count)
    options = {}
    for info in table[0][0 : count[0]] if count[0] else []:
        name, kind = text_of(info.name) or "", ffi.string(ffi.cast("kdpp_option_type", info.type))
        kind = kind.removeprefix("KDPP_OPTION_").lower()
        options[name] = Option(name, kind, text_of(info.default_text), text_of(info.help) or "")
    return options


@functools.cache
def options_of(name: str) -> Mapping[str, Option]:
    """The options of a call, such as "sampler", "best" or "tree_read"."""
    return described(lib.kdpp_options_describe, c_text(name))


def _set(handle: Any, name: str, kind: str | None, value: Any) -> None:
    key = c_text(name)
    if kind == "tree":
        call(lib.kdpp_options_set_tree, handle, key, value._pointer)
    elif kind == "graph":
        call(lib.kdpp_options_set_graph, handle, key, value._pointer)
    elif kind == "items":
        items = as_indices(name, value)
        call(lib.kdpp_options_set_items, handle, key, sizes(items), len(items))
    elif isinstance(value, str | os.PathLike):
        call(lib.kdpp_options_set_text, handle, key, c_text(value))
    elif isinstance(value, numbers.Integral | np.bool_) and abs(int(value)) < 2**63:
        call(lib.kdpp_options_set_int, handle, key, int(value))
    elif isinstance(value, numbers.Real):
        call(lib.kdpp_options_set_real, handle, key, float(value))
    elif kind == "matrix":
        matrix = as_reals(name, value, 2)
        call(lib.kdpp_options_set_matrix, handle, key, doubles(matrix), *matrix.shape)
    else:
        # Under an unknown name any value will do: the library refuses it, and suggests another.
        reals = as_reals(name, value if kind else [], 1)
        call(lib.kdpp_options_set_reals, handle, key, doubles(reals), len(reals))


def pack(
    values: Mapping[str, Any], table: Mapping[str, Option], converters: Converters | None = None
) -> Any:
    """An options handle. `converters`, by option name or type, turn Python's objects into ours."""
    handle = ffi.gc(lib.kdpp_options_new(), lib.kdpp_options_free)
    lib.kdpp_options_set_progress(handle, REPORTER, ffi.NULL)
    for name, value in values.items():
        if value is None:
            continue
        if name == "layout":
            raise errors.InvalidArgument('"layout" is not needed: an array knows its own')
        kind = table[name].type if name in table else None
        convert = kind and converters and (converters.get(name) or converters.get(kind))
        _set(handle, name, kind, convert(name, value) if convert else value)
    return handle


def seed_from(seed: Seed) -> int:
    """The seed itself, or one from a numpy generator, or one from Python's `random`.

    Unlike numpy's global generator, `random` is reseeded in a forked child, so workers differ.
    """
    if seed is None:
        return random.getrandbits(64)
    if isinstance(seed, np.random.Generator | np.random.RandomState):
        return int.from_bytes(seed.bytes(8), "little")
    return natural("seed", operator.index(seed))
