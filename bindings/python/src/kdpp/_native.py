"""Calling the library. cffi releases the GIL for the length of every call."""

import operator
import os
import threading
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from types import TracebackType
from typing import Any, ClassVar, NoReturn, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import errors

Indices = NDArray[np.intp]
Reals = NDArray[np.float64]

ffi: Any = import_module("kdpp._declarations").ffi
lib: Any = ffi.dlopen(str(next(Path(__file__).parent.glob("libkdpp.*"))))

_ERRORS: dict[int, type[errors.Error]] = {
    lib.KDPP_INVALID_ARGUMENT: errors.InvalidArgument,
    lib.KDPP_INVALID_KERNEL: errors.InvalidKernel,
    lib.KDPP_INFEASIBLE: errors.Infeasible,
    lib.KDPP_IO: errors.FileError,
    lib.KDPP_PARSE: errors.ParseError,
    lib.KDPP_CALLBACK: errors.CallbackError,
    lib.KDPP_CANCELLED: errors.Cancelled,
    lib.KDPP_TOO_LARGE: errors.TooLarge,
    lib.KDPP_UNSUPPORTED: errors.Unsupported,
}


class _Thread(threading.local):
    depth = 0
    """How many calls this thread is inside; 0 on the library's own threads."""
    raised: BaseException | None = None
    after_call: Callable[[], None] | None = None


this_thread = _Thread()
_raised_on_workers: list[BaseException] = []


def _keep(_kind: type, error: BaseException, traceback: TracebackType | None) -> None:
    error = error.with_traceback(traceback)
    if this_thread.depth:
        this_thread.raised = this_thread.raised or error
    else:
        _raised_on_workers[:] = [error]


def callback(c_type: str, function: Callable[..., int]) -> Any:
    """A C function whose exceptions, Ctrl-C among them, come out of the call that ran it."""
    return ffi.callback(c_type, function, error=1, onerror=_keep)


def call(function: Any, *arguments: Any) -> None:
    """Calls a function that returns a status, and raises its error."""
    state = this_thread
    state.depth += 1
    try:
        status = function(*arguments)
    finally:
        state.depth -= 1
        raised, state.raised = state.raised, None
        if state.after_call:
            state.after_call()
    if status == lib.KDPP_CALLBACK and not raised and _raised_on_workers:
        raised = _raised_on_workers.pop()
    if raised:
        raise raised
    if status:
        raise _ERRORS.get(status, errors.Error)(text_of(lib.kdpp_last_error()))


def result(c_type: str, function: Any, *arguments: Any) -> Any:
    """Calls a function whose last argument is its one output."""
    out = ffi.new(f"{c_type} *")
    call(function, *arguments, out)
    return out[0]


def varying(dtype: type, c_type: str, guess: int, function: Any, *arguments: Any) -> NDArray[Any]:
    """Calls a function that ends with a buffer, its capacity and the length that it needs."""
    length = ffi.new("size_t *")
    out: NDArray[Any] = np.empty(guess, dtype)
    try:
        call(function, *arguments, ffi.from_buffer(f"{c_type}[]", out), guess, length)
    except errors.InvalidArgument:
        if length[0] <= guess:
            raise
        return varying(dtype, c_type, length[0], function, *arguments)
    return out if length[0] == guess else out[: length[0]].copy()


def text_of(pointer: Any) -> str | None:
    """A C string, or None for NULL."""
    return str(ffi.string(pointer), "utf-8") if pointer else None


def c_text(text: str | os.PathLike[str]) -> bytes:
    """Text or a path for C, which would silently end it at a NUL."""
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise errors.InvalidArgument(f"{text!r} holds a NUL")
    return encoded


def c_labels(labels: Any, count: int) -> tuple[Any, list[Any]]:
    """An array of C strings, and what must stay alive with it."""
    if labels is None:
        return ffi.NULL, []
    texts = [
        ffi.NULL if label is None else ffi.new("char[]", c_text(str(label))) for label in labels
    ]
    require_length("labels", texts, count)
    return ffi.new("char *[]", texts), texts


def require_length(name: str, values: Any, count: int) -> None:
    """Refuses a list of the wrong length, which C would read past."""
    if len(values) != count:
        raise errors.InvalidArgument(f"{name} has {len(values)} elements, but needs {count}")


def natural(name: str, value: Any) -> int:
    """A count or a seed."""
    number = operator.index(value)
    if not 0 <= number < 2**64:
        raise errors.InvalidArgument(f"{name} must be from 0 to 2**64 - 1, not {number}")
    return number


def as_reals(name: str, values: ArrayLike, dimensions: int, order: Any = "C") -> Reals:
    """An array of doubles with this many dimensions, copied only if it must be."""
    array = np.asarray(values.toarray() if hasattr(values, "toarray") else values)
    if array.dtype.kind not in "biufO" or array.ndim != dimensions:
        found = f"{array.ndim} dimensions of {array.dtype}"
        raise errors.InvalidArgument(
            f"{name} must be real, in {dimensions} dimensions, not {found}"
        )
    return np.require(array, np.float64, [order, "ALIGNED"])


def as_integers(name: str, values: ArrayLike, dimensions: int = 1) -> Indices:
    """An array of integers, never rounded from anything else."""
    array = np.asarray(values)
    if (array.size and array.dtype.kind not in "iu") or array.ndim != dimensions:
        found = f"{array.ndim} dimensions of {array.dtype}"
        raise errors.InvalidArgument(
            f"{name} must be integers, in {dimensions} dimensions, not {found}"
        )
    return np.require(array, np.intp, ["C", "ALIGNED"])


def as_indices(name: str, values: ArrayLike, dimensions: int = 1) -> Indices:
    """An array of positions, which C takes as unsigned."""
    array = as_integers(name, values, dimensions)
    if array.size and array.min() < 0:
        raise errors.InvalidArgument(f"{name} holds {array.min()}, but positions count from 0")
    return array


def sizes(array: Any) -> Any:
    """A pointer into an array of indices."""
    return ffi.from_buffer("size_t[]", array)


def doubles(array: Any) -> Any:
    """A pointer into a C-ordered array of reals, or NULL for None."""
    return ffi.NULL if array is None else ffi.from_buffer("double[]", array)


class Handle:
    """An object of the library. It is freed when collected, or sooner by `close` or `with`."""

    _c_type: ClassVar[str]
    _free: ClassVar[Any]
    _owned: Any = None

    def _create(self, function: Any, *arguments: Any) -> None:
        self._owned = ffi.gc(result(f"{self._c_type} *", function, *arguments), self._free)

    @property
    def _pointer(self) -> Any:
        if self._owned is None:
            raise errors.InvalidArgument(f"this {type(self).__name__} has been closed")
        return self._owned

    def close(self) -> None:
        """Lets go of the memory. What was made from this object keeps working."""
        # A call in progress holds its own reference, so this cannot pull memory from under it.
        self._owned = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            f"a {type(self).__name__} cannot be pickled or copied; make it again from its inputs"
        )

    def __repr__(self) -> str:
        return (
            f"<kdpp.{type(self).__name__}: {'closed' if self._owned is None else self._summary()}>"
        )

    def _summary(self) -> str:
        raise NotImplementedError
