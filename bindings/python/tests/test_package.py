"""The package as a whole: the shared cases, its coverage of the header, its manual, installing."""

import csv
import os
import re
import subprocess
import sys
from pathlib import Path

import kdpp
import numpy as np
import pytest


def _options(text, table, folder):
    readers = {
        "int": int,
        "real": float,
        "text": str,
        "reals": lambda value: [float(number) for number in value.split(",")],
        "items": lambda value: [int(item) for item in value.split(",")],
        "matrix": lambda name: np.loadtxt(folder / name, ndmin=2),
        "tree": lambda name: folder / name,
        "graph": lambda name: folder / name,
    }
    pairs = [] if text == "-" else [pair.split("=") for pair in text.split(";")]
    return {name: readers[table[name].type](value) for name, value in pairs}


def _run_case(case, folder):
    table = kdpp.describe(case["kernel"])[1]
    kernel = kdpp.kernel(case["kernel"], **_options(case["kernel_options"], table, folder))
    call = {"best": "best", "best_design": "kernel_best_design"}.get(case["call"], "sampler")
    options = _options(case["options"], kdpp.options_of(call), folder)
    k, seed = None if case["k"] == "any" else int(case["k"]), int(case["seed"])
    if case["call"] == "best":
        return [kernel.best(k, **options)]
    if case["call"] == "best_design":
        return [kdpp.best_design(k, kernel, seed=seed, **options).levels]
    sampler = kdpp.Sampler(kernel, k, seed=seed, **options)
    sampler.seek(int(case["seek"]))
    draw = sampler.draw if case["call"] == "draw" else lambda: sampler.draw_design().levels
    return [draw() for _ in range(int(case["draws"]))]


def test_the_shared_cases_give_the_draws_of_c(root):
    folder = root / "bindings" / "cases"
    cases = csv.DictReader((folder / "cases.tsv").read_text().splitlines(), delimiter="\t")
    lines = [
        f"{case['name']}\t{' '.join(map(str, drawn.ravel()))}"
        for case in cases
        for drawn in _run_case(case, folder)
    ]
    assert lines == Path(os.environ["KDPP_EXPECTED"]).read_text().splitlines()


def test_every_function_of_the_header_is_reachable(root):
    header = (root / "include" / "kdpp.h").read_text()
    declared = set(re.findall(r"^\w[^(\n]*?\b(kdpp_\w+)\(", header, re.MULTILINE))
    source = "".join(
        path.read_text()
        for path in Path(kdpp.__file__).parent.glob("*.py")
        if path.stem != "_declarations"
    )
    used = set(re.findall(r"lib\.(kdpp_\w+)", source))
    used |= {
        f"kdpp_kernel_{name}"
        for name in [*kdpp.kernels(), *re.findall(r'_derived\("(\w+)"', source)]
    }
    # Another call does the job of each: a function is a kernel as it is, and Python counts from 0.
    unneeded = {
        "kdpp_advise_filling",  # numpy gives this advice itself
        "kdpp_kernel_callback",
        "kdpp_registry_add",
        "kdpp_graph_from_edges",
        "kdpp_graph_from_ids",
        "kdpp_kernel_submatrix_by_columns",
        "kdpp_last_error_from_one",
    }
    assert declared - used == unneeded


def test_the_manual_runs(root, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("birds.nwk").write_text(f"({','.join(f'bird{i}:{1 + i % 7}' for i in range(300))});")
    samples = re.findall(r"```python\n(.*?)```", (root / "docs/python.md").read_text(), re.DOTALL)
    assert samples
    exec("\n".join(samples), {})


def _run(*command, cwd):
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_it_installs_outside_the_checkout_and_samples_a_tree(root, tmp_path, origin):
    if origin == "wheel":
        # This makes a source archive, and the wheel from that.
        _run(
            sys.executable,
            "-m",
            "build",
            "--no-isolation",
            "-o",
            tmp_path,
            root / "bindings/python",
            cwd=tmp_path,
        )
        package = next(tmp_path.glob("*.whl"))
    else:
        package = f"git+{root.as_uri()}#subdirectory=bindings/python"
    _run(
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--target",
        "site",
        package,
        cwd=tmp_path,
    )
    tree = root.parent / "shared/data/trees/birds.nwk.gz"
    if not tree.exists():
        assert "CI" not in os.environ
        tree = root / "bindings/cases/tree.nwk"
    sample = f"kdpp.sample(kdpp.read_tree({str(tree)!r}), 9)"
    script = f"import kdpp; print(kdpp.__file__, len(set({sample})))"
    output = _run(sys.executable, "-c", script, cwd=tmp_path / "site")
    assert output.split() == [str(tmp_path.resolve() / "site/kdpp/__init__.py"), "9"]
