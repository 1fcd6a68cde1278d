"""Julia: what the package adds to the same work in C, on generated inputs."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from dppy.finite_dpps import FiniteDPP
from harness import Row, at_most, faster, seconds
from library import BUILD, ROOT

TITLE = "Julia"

PACKAGE = ROOT / "bindings" / "julia"
TOOLS = Path(os.environ.get("TOOLS", BUILD.parent / "tools"))


def small_in_dppy() -> float:
    """DPPy's time to make a process on 20 items and draw 5 of them."""
    points = np.random.default_rng(1).random((20, 5))
    matrix = np.exp(-2 * ((points[:, None] - points) ** 2).sum(axis=2))
    return seconds(lambda: FiniteDPP("likelihood", L=matrix).sample_exact_k_dpp(5), repeats=200)


def measure(julia: str) -> str:
    """The output of bench.jl."""
    settings = {"KDPP_LIBRARY": f"{BUILD}/libkdpp.so", "JULIA_DEPOT_PATH": f"{TOOLS}/julia-depot:"}
    with tempfile.TemporaryDirectory() as folder:
        reference, source = f"{folder}/reference.so", f"{PACKAGE}/dev/reference.c"
        flags = ["-std=c99", "-O2", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC"]
        subprocess.run(["cc", *flags, source, "-o", reference, "-lm"], check=True)
        script = f"{PACKAGE}/dev/bench.jl"
        command = [julia, "--startup-file=no", f"--project={PACKAGE}", script, reference]
        return subprocess.check_output(command, env=os.environ | settings, text=True)


def rows() -> Iterator[Row | str]:
    """Runs bindings/julia/dev/bench.jl."""
    julia = shutil.which(os.environ.get("JULIA", f"{TOOLS}/julia/bin/julia"))
    if not julia:
        yield "There is no Julia."
        return
    yield "Generated inputs, column-major on both sides. Each time is the least of several runs."
    for line in measure(julia).splitlines():
        work, theirs, ours = line.split("\t")
        if work == "small":
            yield faster(
                "20 items: made, drawn from, freed", float(ours), "DPPy", small_in_dppy(), 5
            )
        elif work.endswith("on two threads"):
            yield faster(work, float(ours), "one thread", float(theirs), 1.7)
        else:
            yield at_most(work, float(ours), "C", float(theirs), 1.1)
