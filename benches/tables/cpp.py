"""C++: what kdpp.hpp adds to the same work in C, on generated inputs."""

import shutil
import subprocess
import tempfile
from collections.abc import Iterator

from harness import Row, at_most, faster
from library import BUILD, ROOT

TITLE = "C++"


def rows() -> Iterator[Row | str]:
    """Compiles and runs bindings/cpp/bench.cpp."""
    if not shutil.which("c++"):
        yield "There is no C++ compiler."
        return
    with tempfile.TemporaryDirectory() as folder:
        source, program = ROOT / "bindings" / "cpp" / "bench.cpp", f"{folder}/bench"
        flags = ["-std=c++17", "-O2", "-Wall", "-Wextra", "-Werror", f"-I{ROOT / 'include'}"]
        link = [f"-L{BUILD}", f"-Wl,-rpath,{BUILD}", "-lkdpp"]
        subprocess.run(["c++", *flags, str(source), "-o", program, *link], check=True)
        output = subprocess.run([program], check=True, stdout=subprocess.PIPE, text=True).stdout
    yield "Generated inputs. Each time is the least of several runs, taken in turns."
    for line in output.splitlines():
        work, theirs, ours = line.split("\t")
        if work.endswith("on two threads"):
            yield faster(work, float(ours), "one thread", float(theirs), 1.7)
        else:
            yield at_most(work, float(ours), "C", float(theirs), 1.1)
