"""kdpp.hpp, its example and the manual's C++, under the address and undefined-behaviour checks."""

import re
from concurrent.futures import ThreadPoolExecutor

from support import (
    BUILD,
    CASES,
    CXX,
    LINK,
    ROOT,
    SANITIZE,
    InFolder,
    attempt,
    run,
    samples,
    write_birds,
)

SANITIZED = [*CXX, *SANITIZE]
TESTS = ROOT / "bindings" / "cpp" / "tests"

UNNEEDED = {
    "kdpp_last_error_from_one",  # C++ counts from 0
    "kdpp_advise_filling",  # a vector is filled as it is made
    "kdpp_graph_from_edges",  # the labelled form does both
    "kdpp_graph_from_ids",  # labels do that
    "kdpp_kernel_submatrix_by_columns",  # a Matrix goes by rows
    "kdpp_kernel_callback",  # a lambda is compiled into a batch callback
}


def manual_as_program():
    """The manual's fragments, one after another in a main function."""
    fragments = [code for code in samples("cpp") if "#include" not in code]
    head = '#include <cmath>\n#include <iostream>\n#include "kdpp.hpp"\n'
    return head + "int main() {\n" + "\n".join(fragments) + "}\n"


class Programs(InFolder):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        (cls.folder / "manual.cpp").write_text(manual_as_program())
        (plugin,) = [code for code in samples("cpp") if "kdpp_plugin_v1" in code]
        (cls.folder / "brownian.cpp").write_text(plugin)
        stations = ROOT / "examples-c" / "stations.cpp"
        commands = [
            [*SANITIZED, "-c", TESTS / "main.cpp"],
            [*SANITIZED, "-c", TESTS / "cases.cpp"],
            [*SANITIZED, "-Wconversion", "-Wshadow", stations, "-o", "stations", *LINK],
            [*SANITIZED, "manual.cpp", "-o", "manual", *LINK],
            [*CXX, "-shared", "-fPIC", "-Wl,--no-undefined", "brownian.cpp", "-o", "brownian.so"],
        ]
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(lambda command: run(*command, cwd=cls.folder), commands))
        run(*SANITIZED, "main.o", "cases.o", "-o", "tests", *LINK, cwd=cls.folder)

    def test_every_test_passes(self):
        written = re.findall(r"^TEST\((\w+)", "".join(map(read, TESTS.glob("*.hpp"))), re.MULTILINE)
        # The library is not instrumented: if it reads freed memory, let it read nonsense.
        ran = run(self.folder / "tests", cwd=CASES, ASAN_OPTIONS="max_free_fill_size=4096")
        self.assertCountEqual(ran.split(), written)

    def test_the_shared_cases_match_c(self):
        drawn = run(self.folder / "tests", "cases", cwd=CASES)
        self.assertEqual(drawn, read(BUILD / "cases.expected"))

    def test_the_example_covers_the_globe_better_than_chance(self):
        output = run(self.folder / "stations", "1000", "30")
        uniform, draw, best = map(int, re.findall(r"^  \w+ +(\d+)$", output, re.MULTILINE))
        self.assertLess(max(draw, best), uniform)
        refused = attempt(self.folder / "stations", "10", "30")
        self.assertEqual((refused.returncode, refused.stderr[:6]), (1, "error:"))

    def test_the_manual_prints_what_it_says(self):
        write_birds(self.folder)
        promised = re.findall(r"// prints (.*)", manual_as_program())
        self.assertEqual(run(self.folder / "manual", cwd=self.folder).splitlines(), promised)


class Coverage(InFolder):
    def test_every_c_function_is_wrapped(self):
        header = re.sub(r"/\*.*?\*/", "", read(ROOT / "include" / "kdpp.h"), flags=re.DOTALL)
        declared = set(re.findall(r"\b(kdpp_\w+)\(", header))
        wrapper = re.sub(r"//.*", "", "".join(map(read, (ROOT / "include").rglob("*.hpp"))))
        self.assertEqual(declared - set(re.findall(r"kdpp_\w+", wrapper)), UNNEEDED)

    def test_every_built_in_kernel_has_a_shared_case(self):
        source = self.folder / "names.c"
        source.write_text(
            '#include <stdio.h>\n#include "kdpp.h"\nint main(void) {\n'
            "  for (size_t i = 0; i < kdpp_registry_size(); i++) puts(kdpp_registry_name(i));\n}\n"
        )
        run("cc", f"-I{ROOT / 'include'}", source, "-o", self.folder / "names", *LINK)
        covered = {line.split("\t")[1] for line in read(CASES / "cases.tsv").splitlines()[1:]}
        self.assertEqual(covered, set(run(self.folder / "names").split()))


def read(path):
    return path.read_text()
