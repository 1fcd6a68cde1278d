"""What the tests of C and C++ share. `make test-cpp` runs them."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
BUILD = Path(os.environ.get("KDPP_BUILD", ROOT / "target" / "release"))
CASES = ROOT / "bindings" / "cases"
STRICT = ["-Wall", "-Wextra", "-Werror", "-pedantic", f"-I{ROOT / 'include'}"]
CXX = [os.environ.get("CXX", "g++"), "-std=c++17", *STRICT]
SANITIZE = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
LINK = [f"-L{BUILD}", f"-Wl,-rpath,{BUILD}", "-lkdpp", "-pthread"]


def attempt(*command, cwd=None, **variables):
    environment = {**os.environ, **{name: str(value) for name, value in variables.items()}}
    # A parent make's flags would reach the makes that these tests start.
    for name in ("MAKEFLAGS", "MAKELEVEL", "LD_LIBRARY_PATH"):
        if name not in variables:
            environment.pop(name, None)
    return subprocess.run(
        command, cwd=cwd, env=environment, capture_output=True, text=True, timeout=900
    )


def run(*command, **settings):
    """The output of a command that must succeed."""
    done = attempt(*command, **settings)
    assert done.returncode == 0, f"{command}: {done.returncode}\n{done.stdout}{done.stderr}"
    return done.stdout


def samples(language):
    """The manual's code blocks in one language."""
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / "c.md").read_text(), re.DOTALL)


def write_birds(folder):
    """Makes birds.nwk: the real tree if it is beside the checkout, or a ladder of 1,000 tips."""
    real = ROOT.parent / "shared" / "data" / "trees" / "birds.nwk.gz"
    ladder = "(" * 999 + "tip0:1" + "".join(f",tip{i}:{i}):1" for i in range(1, 1000)) + ";"
    path = folder / "birds.nwk"
    path.write_bytes(real.read_bytes() if real.exists() else ladder.encode())
    return path


class InFolder(unittest.TestCase):
    """Tests that share a temporary folder outside the checkout."""

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name).resolve()
