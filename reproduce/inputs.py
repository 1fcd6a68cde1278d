"""The real data where it lies beside the checkout, and generated stand-ins elsewhere."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import kdpp
import networkx as nx
import numpy as np
from numpy.typing import NDArray
from scipy.spatial import Delaunay, KDTree

Reals = NDArray[np.float64]
Indices = NDArray[np.intp]

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
EUKARYOTA = "2759"
THESIS_NODES = 1_827_829


def uniform_sets(n: int, k: int, count: int, seed: int = 1) -> Indices:
    random = np.random.default_rng(seed)
    return np.array([random.choice(n, k, replace=False) for _ in range(count)])


def taxonomy_parents(nodes: int, ranks: int = 20) -> Indices:
    """Each rank is larger than the last, and a few of its taxa have most of the children."""
    random, parents = np.random.default_rng(1), np.full(nodes, -1)
    ends = np.unique(np.geomspace(1, nodes, ranks).round().astype(int))
    for first, middle, last in zip([0, *ends], ends, ends[1:], strict=False):
        shares = random.lognormal(0, 1, middle - first)
        parents[middle:last] = first + random.choice(
            len(shares), last - middle, p=shares / shares.sum()
        )
    return parents


def dated_tree(leaves: int, drift: float = 0.2) -> tuple[Indices, Reals]:
    """Parents and branch lengths. A lineage inherits its rate of splitting, with some drift."""
    random = np.random.default_rng(1)
    parents, born = np.full(2 * leaves - 1, -1), np.zeros(2 * leaves - 1)
    rates, ended, now = np.zeros_like(born), np.full_like(born, np.inf), 0.0
    rates[0] = 1
    for child in range(1, len(parents), 2):
        node = random.choice(len(rates), p=rates / rates.sum())
        pair = slice(child, child + 2)
        parents[pair], born[pair], ended[node] = node, now, now
        rates[pair], rates[node] = rates[node] * random.lognormal(0, drift, 2), 0
        now += 1 / rates.sum()
    return parents, np.minimum(ended, now) - born


def street_map(vertices: int) -> tuple[Reals, Indices]:
    """Places and edges of a connected planar graph: a Gabriel graph in the unit square."""
    places = np.random.default_rng(1).random((vertices, 2))
    triangles = Delaunay(places).simplices
    edges = np.unique(np.sort(triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)), axis=0)
    half = np.linalg.norm(places[edges[:, 0]] - places[edges[:, 1]], axis=1) / 2
    return places, edges[KDTree(places).query(places[edges].mean(axis=1))[0] > half - 1e-12]


@dataclass
class Inputs:
    """Every input comes with its name, which says "generated" if it is."""

    baseline: Path
    quick: bool

    def size(self, full: int, quick: int) -> int:
        return quick if self.quick else full

    def _real(self, name: str) -> Path | None:
        return DATA / name if not self.quick and (DATA / name).exists() else None

    @cached_property
    def taxonomy(self) -> tuple[str, kdpp.Kernel]:
        if path := self._real("trees/ncbi-2024-09.nodes.dmp.gz"):
            tree = kdpp.read_tree(path)
            return "NCBI Eukaryota", kdpp.kernel(tree, clade=EUKARYOTA, taxon_rank="species")
        tree = kdpp.Tree(taxonomy_parents(self.size(THESIS_NODES, 20_000)))
        return "generated taxonomy", kdpp.kernel(tree)

    def dated_trees(self) -> list[tuple[str, kdpp.Kernel]]:
        files = {
            "mammals": "mammals.nex.gz",
            "birds": "birds.nwk.gz",
            "plants": "plants-carruthers-123k.nwk.gz",
        }
        paths = {name: self._real(f"trees/{file}") for name, file in files.items()}
        trees = {name: kdpp.read_tree(path) for name, path in paths.items() if path}
        trees = trees or {"generated dated tree": kdpp.Tree(*dated_tree(self.size(5000, 500)))}
        return [(name, kdpp.kernel(tree)) for name, tree in trees.items()]

    def _streets(self, name: str, file: str, vertices: int) -> tuple[str, kdpp.Graph]:
        if path := self._real(f"graphs/{file}"):
            return name, kdpp.read_graph(path)
        return "generated streets", kdpp.Graph(street_map(vertices)[1])

    @cached_property
    def power_grid(self) -> tuple[str, kdpp.Graph]:
        return self._streets("power grid", "power.graph", self.size(4941, 500))

    @cached_property
    def roads(self) -> tuple[str, kdpp.Graph]:
        return self._streets("US roads", "usroads.mtx.gz", self.size(30_000, 1000))

    @cached_property
    def coauthors(self) -> tuple[str, kdpp.Graph]:
        if path := self._real("graphs/ca-GrQc.txt.gz"):
            return "co-authors", kdpp.read_graph(path)
        network = nx.barabasi_albert_graph(self.size(4158, 300), 2, seed=1)
        return "generated social network", kdpp.graph(network)

    def measurements(self) -> tuple[str, Reals]:
        if path := self._real("tables/penguins.csv"):
            rows = np.genfromtxt(path, delimiter=",", skip_header=1, usecols=range(2, 6))
            return "penguins", rows[np.isfinite(rows).all(axis=1)]
        random = np.random.default_rng(1)
        centres = 3 * random.normal(size=(3, 4))
        return "generated clusters", centres.repeat(114, axis=0) + random.normal(size=(342, 4))
