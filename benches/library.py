"""The release library, called through its own header, as a C program would call it."""

import os
import re
from pathlib import Path
from typing import Any

import cffi
import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "release"

_C_TYPES = {"float64": "double", "int64": "int64_t", "uint64": "size_t"}


def _declarations() -> str:
    header = (ROOT / "include" / "kdpp.h").read_text()
    header = re.sub(r"#ifdef __cplusplus.*?#endif[^\n]*", "", header, flags=re.DOTALL)
    return re.sub(r"^#(?!define \w+ \d).*", "", header, flags=re.MULTILINE)


ffi: Any = cffi.FFI()
ffi.cdef(_declarations())
lib: Any = ffi.dlopen(str(BUILD / "libkdpp.so"))


class Failure(Exception):
    """A call's status, with the library's message."""

    def __init__(self, status: int) -> None:
        super().__init__(ffi.string(lib.kdpp_last_error()).decode())
        self.status = status


def _argument(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return ffi.from_buffer(f"{_C_TYPES[value.dtype.name]}[]", value)
    if isinstance(value, str | Path):
        return os.fsencode(value)
    return ffi.NULL if value is None else value


def call(name: str, *arguments: Any) -> None:
    """Calls kdpp_<name>, with arrays, strings and None as pointers, and raises its error."""
    if status := getattr(lib, f"kdpp_{name}")(*map(_argument, arguments)):
        raise Failure(status)


def options(**values: Any) -> Any:
    """An options handle."""
    handle = ffi.gc(lib.kdpp_options_new(), lib.kdpp_options_free)
    for name, value in values.items():
        if name == "progress":
            call("options_set_progress", handle, value, None)
        elif isinstance(value, np.ndarray):
            kind = "matrix" if value.ndim == 2 else "reals" if value.dtype.kind == "f" else "items"
            call(f"options_set_{kind}", handle, name, value, *value.shape)
        else:
            kind = {int: "int", float: "real", str: "text"}[type(value)]
            call(f"options_set_{kind}", handle, name, value)
    return handle


def make(name: str, *arguments: Any, **values: Any) -> Any:
    """Calls the constructor kdpp_<name>; keywords are its options. The handle frees itself."""
    kind = "kernel" if name == "fit" else name.split("_")[0]
    out = ffi.new(f"kdpp_{kind} **")
    call(name, *arguments, options(**values) if values else None, out)
    return ffi.gc(out[0], getattr(lib, f"kdpp_{kind}_free"))


def draw_many(sampler: Any, draws: int, k: int) -> NDArray[np.uint64]:
    """The next draws, one a row."""
    items = np.empty((draws, k), dtype=np.uint64)
    call("sampler_draw_many", sampler, draws, items, items.size)
    return items


def first_draw(kernel: Any, k: int, **values: Any) -> NDArray[np.uint64]:
    """Makes a sampler and draws once."""
    return draw_many(make("sampler_new", kernel, k, 1, **values), 1, k)
