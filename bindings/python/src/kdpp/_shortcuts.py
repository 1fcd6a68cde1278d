"""The common jobs in one line: from data to a sampler, a sample or the best set."""

from difflib import get_close_matches
from typing import Any

from ._kernel import Kernel
from ._labels import listed
from ._native import Indices
from ._options import Seed, options_of
from ._registry import kernel as make_kernel
from ._registry import kind_of, takes_borrow
from ._sampler import Sampler


def _prepare(data: Any, of_call: str, options: dict[str, Any], *, brief: bool) -> Kernel:
    """The kernel of some data, which takes the options that the call does not."""
    if isinstance(data, Kernel):
        return data
    known = options_of(of_call)
    # A near miss of the call's own options stays with the call, whose error suggests the spelling.
    others = [
        name
        for name in options
        if name not in known and not get_close_matches(name, known, 1, 0.85)
    ]
    own = {name: options.pop(name) for name in others}
    if callable(data):
        return make_kernel(data, own.pop("n", None), **own)
    name = own.pop("kernel", None) or kind_of(data)
    if brief and takes_borrow(name):
        own.setdefault("borrow", True)
    return make_kernel(name, data, **own)


def _in_labels(kernel: Kernel, options: dict[str, Any]) -> None:
    """Where results are Python's own labels, integers among the options are labels too."""
    if kernel._source_labels:
        for name in options.keys() & {"include", "exclude", "start"}:
            if options[name] is not None:
                options[name] = [kernel.find(label) for label in listed(options[name])]


def _named(kernel: Kernel, items: Indices) -> list[Any] | Indices:
    return kernel.labels(items) if kernel.has_labels else items


def sampler(data: Any, k: int | None = None, *, seed: Seed = None, **options: Any) -> Sampler:
    """A sampler of k items, or of any size, from a kernel or from whatever `kernel` takes.

    The options are the sampler's and the kernel's. `kernel=` names the kind, and a function
    needs `n=`.
    """
    return Sampler(_prepare(data, "sampler", options, brief=False), k, seed=seed, **options)


def sample(
    data: Any, k: int | None = None, *, seed: Seed = None, **options: Any
) -> list[Any] | Indices:
    """One diverse sample: the labels of its items if they have any, and otherwise their positions.

    It takes what `sampler` does.
    """
    kernel = _prepare(data, "sampler", options, brief=True)
    _in_labels(kernel, options)
    return _named(kernel, Sampler(kernel, k, seed=seed, **options).draw())


def best(data: Any, k: int, **options: Any) -> list[Any] | Indices:
    """A near-most-likely set, given as `sample` gives one."""
    kernel = _prepare(data, "best", options, brief=True)
    _in_labels(kernel, options)
    return _named(kernel, kernel.best(k, **options))
