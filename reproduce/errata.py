"""A numerical counterexample for each of the thesis's errors."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import kdpp
import markov
import networkx as nx
import numpy as np
from chains import least_probability, perfect_tree
from hypercubes import TABLE_4_1, determinant, gaussian, in_rows, product
from inputs import Inputs
from networks import hypothesis
from report import Report
from scipy.linalg import expm


class Erratum(NamedTuple):
    place: str
    quantity: str
    relation: str
    """How the thesis says that the quantity compares with `printed`."""
    printed: float
    found: float

    @property
    def confirmed(self) -> bool:
        excess = self.found - self.printed
        violation = {"=": abs(excess), "≤": excess, "≥": -excess}[self.relation]
        return violation > 0.01 * abs(self.printed)


def trees() -> Iterator[Erratum]:
    # One toss returns the start half of the time, however long the loop runs.
    chain = markov.swap(perfect_tree(3, 3), 3)
    error = chain.distance((chain.after(0) + chain.after(10_000)) / 2)
    yield Erratum("Algorithm 2", "total variation after 10,000 steps", "≤", 0.01, error)

    path = nx.path_graph(3)
    entry = expm(nx.laplacian_matrix(path).toarray().astype(float))[0, 1]
    heat = kdpp.kernel("diffusion", kdpp.graph(path), time=1, laplacian="combinatorial")
    found = heat.submatrix()[0, 1]
    yield Erratum("Section 2.2", "diffusion between neighbours of a 3-path", "=", entry, found)

    # Two leaves hang from the root, and eight from stems of their own.
    stem = "(" * 6 + "x" + ")" * 6
    uneven = kdpp.kernel(kdpp.parse_tree(f"(a,b,{','.join([stem] * 8)});"))
    found = np.exp(kdpp.sampler(uneven, 2).log_probability(["a", "b"]))
    least = least_probability(10, 2, 8)
    yield Erratum("Theorem 2.1", "probability of two shallow leaves", "≥", least, found)

    triples = np.array(list(combinations(range(81), 3)))
    minors = perfect_tree(3, 5).submatrix()[triples[:, :, None], triples[:, None, :]]
    in_common = minors[:, [0, 0, 1], [1, 2, 2]]
    high, low = (np.linalg.det(minors[(in_common == 5 - h).all(axis=1)]).sum() for h in (2, 1))
    yield Erratum("Proposition 2.3.1", "the example's ratio", "=", 18, high / low)


def graphs() -> Iterator[Erratum]:
    path = kdpp.graph(nx.path_graph(3))
    inverse = kdpp.kernel(path).submatrix()
    printed = 2 * path.edges * (inverse[0, 0] + inverse[1, 1] - 2 * inverse[0, 1])
    found = path.commute_time(0, 1)
    yield Erratum("Section 3.2.1.2", "commute time along an edge of a 3-path", "=", printed, found)

    complete, triangle = nx.complete_graph(100), kdpp.graph(nx.complete_graph(3))
    for gap, needed in map(hypothesis, (kdpp.graph(complete), triangle)):
        assert gap > needed, "a counterexample must meet the hypothesis"
    lowest = np.linalg.eigvalsh(nx.normalized_laplacian_matrix(complete).toarray()[1:, 1:])[0]
    yield Erratum("Lemma 3.2", "its eigenvalue, complete graph of 100", "≥", 99 / 4950, lowest)
    found = np.exp(kdpp.kernel(triangle).log_det([0, 1]))
    yield Erratum("Theorem 3.2", "determinant of two vertices of a triangle", "≥", 2**-2, found)


def designs() -> Iterator[Erratum]:
    for name in ("(A)", "(C)"):
        column, _, printed = TABLE_4_1[name]
        found = determinant(gaussian(4, 2), in_rows(column))
        yield Erratum("Table 4.1", f"Gaussian determinant of {name}", "=", printed, found)

    n = 20
    found = determinant(product(2), in_rows(range(n)))
    bound = (1 - np.exp(-2)) / np.exp(-(np.arange(10.0) ** 2)).sum() ** (n - 2)
    yield Erratum("Equation 4.6", "determinant of the diagonal, n = 20", "≤", bound, found)
    # No determinant exceeds 1, so the ratio to any other design's is at least as large.
    yield Erratum("Proposition 4.2", "its ratio at the least, n = 20", "≤", 1.72 * 0.721**n, found)


def run(_: Inputs, report: Report) -> None:
    errata = [*trees(), *graphs(), *designs()]
    report.table(
        "Errata",
        ["place", "quantity", "by the thesis", "in fact"],
        ([e.place, e.quantity, f"{e.relation} {e.printed:.4g}", f"{e.found:.4g}"] for e in errata),
    )
    for erratum in errata:
        report.check(f"{erratum.place} is contradicted ({erratum.quantity})", erratum.confirmed)
