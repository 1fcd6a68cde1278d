"""The R package beside the same calls of the C library. The two take turns, to share any noise."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from dppy.finite_dpps import FiniteDPP
from harness import Row, at_most, faster, seconds
from library import BUILD, ROOT, call, draw_many, first_draw, make
from scipy.spatial.distance import cdist

from tables.trees import random_newick

TITLE = "Through R"

LEAVES = 100_000
TURNS = 15

# By then glibc has raised these limits in this process. Without them R alone would give freed
# memory back to the system, and pay for fresh pages in every run.
_ALLOCATOR = {"MALLOC_MMAP_THRESHOLD_": "32000000", "MALLOC_TRIM_THRESHOLD_": "64000000"}

Job = Callable[[], object]


def install(folder: Path) -> None:
    """Installs the package into the folder, with the library that make has built."""
    environment = {**os.environ, "KDPP_STATIC_LIBRARY": str(BUILD / "libkdpp.a")}
    for command in (f"build '{ROOT}/bindings/r'", "INSTALL --library=. kdpp_*.tar.gz"):
        subprocess.run(
            f"R CMD {command}",
            shell=True,
            cwd=folder,
            env=environment,
            check=True,
            capture_output=True,
        )


def write_inputs(folder: Path) -> dict[str, Any]:
    """Generates the inputs, and writes them where r.R looks."""
    random = np.random.default_rng(1)
    points = random.random((5000, 5))
    arrays = {
        "points": points,
        "dense": np.exp(-2 * cdist(points, points, "sqeuclidean")),
        "features": random.standard_normal((20_000, 100)),
    }
    for name, array in arrays.items():
        (folder / name).write_bytes(array.tobytes(order="F"))
    (folder / "tree.nwk").write_text(random_newick(LEAVES))
    np.savetxt(folder / "graph.edges", random.integers(50_000, size=(200_000, 2)), fmt="%d")
    return arrays


def from_start(sampler: Any, draws: int, k: int) -> object:
    """The first draws of a sampler, again."""
    call("sampler_seek", sampler, 0)
    return draw_many(sampler, draws, k)


def c_jobs(folder: Path, arrays: dict[str, Any]) -> dict[str, tuple[str, Job]]:
    """What each job of r.R is, and the same work in C."""

    def read() -> Any:
        return make("kernel_intersection", make("tree_read", folder / "tree.nwk"))

    on_tree = make("sampler_new", read(), 200, 1)
    graph = make("kernel_laplacian_pinv", make("graph_read", folder / "graph.edges"))
    cloud = make("kernel_points", 5000, 5, arrays["points"])
    on_points = make("sampler_new", cloud, 50, 1, draws=20)
    lhs = make("kernel_lhs", 2)
    by_column = np.ascontiguousarray(arrays["features"].T)
    return {
        "file": ("a file of 100,000 tips to the first draw", lambda: first_draw(read(), 200)),
        "tree": ("10 later draws from it, k = 200", lambda: from_start(on_tree, 10, 200)),
        "inclusion": (
            "its inclusion probabilities",
            lambda: call("sampler_inclusion", on_tree, np.empty(LEAVES), LEAVES),
        ),
        "graph": ("a graph of 200,000 edges, first, k = 200", lambda: first_draw(graph, 200)),
        "dense": (
            "G(5,000) as a borrowed matrix, first, k = 50",
            lambda: first_draw(make("kernel_dense", 5000, arrays["dense"], borrow=1), 50),
        ),
        "features": (
            "20,000 × 100 borrowed features, first, k = 50",
            lambda: first_draw(
                make("kernel_features", 20_000, 100, by_column, layout="column", borrow=1), 50
            ),
        ),
        "best": (
            "the best 20 of 5,000 points",
            lambda: call("kernel_best", cloud, 20, None, np.empty(20, np.uint64), 20),
        ),
        "points": ("200 later draws of 50 of them", lambda: from_start(on_points, 200, 50)),
        "design": (
            "the best 20 × 2 design",
            lambda: call("kernel_best_design", lhs, 20, 1, None, None, np.empty(40), 40),
        ),
    }


def measured(
    session: "subprocess.Popen[str]", folder: Path, arrays: dict[str, Any]
) -> Iterator[Row]:
    """The rows, given a running r.R."""

    def in_r(name: str) -> tuple[float, float]:
        """The seconds in all, and inside the kernel's function."""
        assert session.stdin and session.stdout
        print(name, file=session.stdin, flush=True)
        total, inside = map(float, session.stdout.readline().split())
        return total, inside

    for name, (work, job) in c_jobs(folder, arrays).items():
        ours, theirs = np.min([(in_r(name)[0], seconds(job, 1)) for _ in range(TURNS)], axis=0)
        yield at_most(work, ours, "C", theirs, 1.1)

    two, one = np.min([(in_r("threads")[0], in_r("points")[0]) for _ in range(TURNS)], axis=0)
    yield faster("200 later draws on two threads", two, "one thread", one, 1.7)

    total, inside = min(in_r("callback") for _ in range(TURNS))
    yield at_most("G(5,000) as a function, first, k = 50", total, "inside it", inside, 2)

    tiny = arrays["dense"][:20, :20].copy()
    peer = seconds(lambda: FiniteDPP("likelihood", L=tiny).sample_exact_k_dpp(5), repeats=200)
    for name, work in (
        ("small", "a sampler made, drawn from and freed"),
        ("one_line", "its kernel too"),
    ):
        ours = min(in_r(name)[0] for _ in range(TURNS)) / 200
        yield at_most(f"5 of 20 items: {work}", ours, "DPPy", peer, 0.2)


def rows() -> Iterator[Row | str]:
    """The targets of every binding, on generated inputs."""
    if not shutil.which("Rscript"):
        yield "Not measured: R is not installed."
        return
    yield (
        "All inputs are generated. Both sides reuse freed memory; R collects its garbage between "
        "the longer runs, untimed, and has already made the items' names."
    )
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        install(folder)
        arrays = write_inputs(folder)
        with subprocess.Popen(
            ["Rscript", Path(__file__).with_suffix(".R"), folder],
            env={**os.environ, **_ALLOCATOR, "R_LIBS": name},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as session:
            yield from measured(session, folder, arrays)
