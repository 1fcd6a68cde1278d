"""Starts each language's program, and times a job through all of them in turns."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from library import BUILD, ROOT

from languages import inputs

TOOLS = Path(os.environ.get("TOOLS", BUILD.parent / "tools"))
BINDINGS, HERE = ROOT / "bindings", Path(__file__).parent

# Otherwise whether a run pays for fresh pages would depend on what was freed before it.
_ALLOCATOR = {"MALLOC_MMAP_THRESHOLD_": "32000000", "MALLOC_TRIM_THRESHOLD_": "64000000"}


class Time(NamedTuple):
    """The seconds of one run."""

    whole: float
    inside: float = 0.0
    """Those in the kernel's function."""


def build(folder: Path) -> dict[str, list[str | Path]]:
    """The command of each language that is installed, with the library that make has built."""

    def run(command: str) -> None:
        environment = os.environ | {"KDPP_STATIC_LIBRARY": str(BUILD / "libkdpp.a")}
        subprocess.run(
            command, shell=True, cwd=folder, env=environment, check=True, capture_output=True
        )

    flags = f"-O2 -Wall -Wextra -Werror -I'{ROOT}/include'"
    run(f"cc -std=c99 {flags} -shared -fPIC '{HERE}/gaussian.c' -o gaussian.so -lm")
    commands: dict[str, list[str | Path]] = {"C": [sys.executable, "-m", "languages.c"]}
    if shutil.which("c++"):
        link = f"-L'{BUILD}' -Wl,-rpath,'{BUILD}' -lkdpp"
        run(f"c++ -std=c++17 {flags} '{BINDINGS}/cpp/bench.cpp' -o bench {link}")
        commands["C++"] = [folder / "bench"]
    if shutil.which("Rscript"):
        run(f"R CMD build '{BINDINGS}/r' && R CMD INSTALL --library=. kdpp_*.tar.gz")
        commands["R"] = ["Rscript", BINDINGS / "r/checks/bench.R"]
    if julia := shutil.which(os.environ.get("JULIA", f"{TOOLS}/julia/bin/julia")):
        project = f"--project={BINDINGS}/julia"
        commands["Julia"] = [julia, "--startup-file=no", project, BINDINGS / "julia/dev/bench.jl"]
    return commands | {"Python": [sys.executable, "-m", "languages.python"]}


class Sessions:
    """Every language, with the inputs of one size loaded."""

    def __init__(self, programs: "dict[str, subprocess.Popen[str]]") -> None:
        self._programs, self.bindings = programs, list(programs)[1:]
        assert programs["C"].stdout
        self.jobs = programs["C"].stdout.readline().strip().split("\t")

    def _once(self, language: str, job: str) -> Time:
        program = self._programs[language]
        assert program.stdin and program.stdout
        print(job, file=program.stdin, flush=True)
        return Time(*map(float, program.stdout.readline().split()))

    def time(self, job: str, budget: float = 1.0) -> dict[str, Time]:
        """Each language's fastest run. They take turns, so that all meet the same noise."""
        languages = ["C"] * (job in self.jobs) + self.bindings
        turns: list[list[Time]] = []
        while len(turns) < 2 or (
            len(turns) < 30 and sum(run.whole for turn in turns[1:] for run in turn) < budget
        ):
            turns.append([min(self._once(name, job) for _ in range(2)) for name in languages])
        return {name: min(turn[place] for turn in turns) for place, name in enumerate(languages)}


@contextmanager
def _started(folder: Path, commands: dict[str, list[str | Path]]) -> Iterator[Sessions]:
    settings = {
        "R_LIBS": str(folder),
        "KDPP_LIBRARY": f"{BUILD}/libkdpp.so",
        "JULIA_DEPOT_PATH": f"{TOOLS}/julia-depot:",
    }
    with ExitStack() as stack:
        programs = {
            language: stack.enter_context(
                subprocess.Popen(
                    [*command, folder],
                    cwd=HERE.parent,
                    env=os.environ | _ALLOCATOR | settings,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    text=True,
                )
            )
            for language, command in commands.items()
        }
        yield Sessions(programs)


def at_sizes(*sizes: int) -> Iterator[Sessions]:
    """The sessions of each size in turn."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        commands = build(folder)
        for size in sizes:
            inputs.write(folder, size)
            with _started(folder, commands) as sessions:
                yield sessions
