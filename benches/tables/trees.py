"""Trees: the whole NCBI taxonomy, or a generated taxonomy of its size."""

import gzip
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from dppy.finite_dpps import FiniteDPP
from harness import Row, at_most, data, faster, later_draw, peak_memory, seconds
from library import call, first_draw, lib, make
from numpy.typing import NDArray

TITLE = "Trees"


_APE = """
time <- function() system.time(ape::read.tree(commandArgs(TRUE)[1]))[["elapsed"]]
cat(min(replicate(3, time())))
"""


def generated_taxonomy(nodes: int, folder: Path) -> Path:
    """A nodes.dmp in which a tenth of the taxa are groups, of very uneven sizes."""
    share = np.random.default_rng(1).random(nodes) ** 3
    parents = (np.minimum(np.arange(nodes), nodes // 10) * share).astype(np.int64)
    path = folder / "nodes.dmp.gz"
    with gzip.open(path, "wt", compresslevel=6) as file:
        file.writelines(f"{i + 1}\t|\t{p + 1}\t|\tspecies\t|\n" for i, p in enumerate(parents))
    return path


def random_newick(leaves: int) -> str:
    """A binary tree with lengths, made by joining random pairs."""
    random = np.random.default_rng(2)
    clades = [f"Species_number_{leaf}" for leaf in range(leaves)]
    while len(clades) > 1:
        pair = []
        for place in random.integers([len(clades), len(clades) - 1]):
            clades[place], clades[-1] = clades[-1], clades[place]
            pair.append(f"{clades.pop()}:{random.exponential():.8f}")
        clades.append(f"({pair[0]},{pair[1]})")
    return clades[0] + ";"


def parents_of(tree: Any) -> NDArray[np.int64]:
    """The parent array, in which the root is its own parent."""
    nodes = lib.kdpp_tree_nodes(tree)
    parents = np.fromiter((lib.kdpp_tree_parent(tree, node) for node in range(nodes)), np.int64)
    return np.where(parents < 0, np.arange(nodes), parents)


def kernel_from(parents: NDArray[np.int64]) -> Any:
    """The intersection kernel of a parent array."""
    return make("kernel_intersection", make("tree_from_parents", len(parents), parents, None, None))


def taxonomy_rows(path: Path) -> Iterator[Row]:
    """The targets on the whole taxonomy."""
    unzip = seconds(
        lambda: subprocess.run(["gzip", "-dc", path], stdout=subprocess.DEVNULL, check=True)
    )
    ours = seconds(lambda: first_draw(make("kernel_intersection", make("tree_read", path)), 200))
    yield at_most("gzipped file to first draw, k = 200", ours, "`gzip -dc`", unzip, 2.5)

    parents = parents_of(make("tree_read", path))
    ours = seconds(lambda: first_draw(kernel_from(parents), 200))
    sort = seconds(lambda: np.argsort(parents, kind="stable"))
    yield at_most("parent array to first draw", ours, "`argsort`", sort, 1.5)

    kernel, one_pass = kernel_from(parents), seconds(lambda: np.bincount(parents), repeats=20)
    best, inclusion = np.empty(200, np.uint64), np.empty(lib.kdpp_kernel_size(kernel))

    def find_inclusion() -> None:
        call("sampler_inclusion", make("sampler_new", kernel, 200, 1), inclusion, inclusion.size)

    for work, ours, limit in [
        ("later draw, k = 200", later_draw(kernel, 200, 500), 0.5),
        ("later draw, k = 10,000", later_draw(kernel, 10_000, 20), 25),
        (
            "best set, k = 200",
            seconds(lambda: call("kernel_best", kernel, 200, None, best, 200)),
            100,
        ),
        ("all inclusion probabilities, k = 200", seconds(find_inclusion), 500),
    ]:
        yield at_most(work, ours, "`bincount`", one_pass, limit)

    # In turns, so that both meet the same noise.
    turns = [[later_draw(kernel, 200, 500, threads=count) for count in (1, 2)] for _ in range(4)]
    one, two = np.min(turns, axis=0)
    yield faster("`draw_many` on two threads", two, "one thread", one, 1.7)
    tree = f"make('tree_read', {str(path.resolve())!r})"
    each = peak_memory(f"first_draw(make('kernel_intersection', {tree}), 200)") / len(parents)
    yield Row("peak memory, file to draw", f"{each:.0f} bytes a node", "", "", "≤ 120", each <= 120)


def dppy_row() -> Row:
    """DPPy is given the matrix, and we the parent array."""
    text = random_newick(5000).encode()
    parents = parents_of(make("tree_parse", text, len(text)))
    matrix, items = np.empty((5000, 5000)), np.arange(5000, dtype=np.uint64)
    call("kernel_submatrix", kernel_from(parents), items, 5000, matrix, matrix.size)
    ours = seconds(lambda: first_draw(kernel_from(parents), 50), repeats=20)
    theirs = seconds(lambda: FiniteDPP("likelihood", L=matrix).sample_exact_k_dpp(50), repeats=1)
    return faster("5,000 leaves, k = 50, first draw", ours, "DPPy", theirs, 2000)


def ape_row(path: Path) -> Row | str:
    """Both read the same plain file."""
    try:
        theirs = float(subprocess.check_output(["Rscript", "-e", _APE, path]))
    except (OSError, subprocess.CalledProcessError):
        return "Reading was not timed beside ape: R with ape is not installed."
    ours = seconds(lambda: make("tree_read", path))
    return faster("reading 123,182 plants as Newick", ours, "`ape::read.tree`", theirs, 5)


def rows() -> Iterator[Row | str]:
    """The whole table."""
    ncbi, plants = (
        data("trees/ncbi-2024-09.nodes.dmp.gz"),
        data("trees/plants-carruthers-123k.nwk.gz"),
    )
    taxonomy, plant_tree = "the NCBI" if ncbi else "a generated", "real" if plants else "generated"
    yield f"On {taxonomy} taxonomy of 2,609,295 nodes, and a {plant_tree} plant tree."
    with tempfile.TemporaryDirectory() as folder:
        yield from taxonomy_rows(ncbi or generated_taxonomy(2_609_295, Path(folder)))
        yield dppy_row()
        newick = Path(folder) / "plants.nwk"
        newick.write_bytes(
            gzip.decompress(plants.read_bytes()) if plants else random_newick(123_182).encode()
        )
        yield ape_row(newick)
