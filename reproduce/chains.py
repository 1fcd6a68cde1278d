"""How fast the thesis's chains converge, beside its bounds, where their hypotheses hold."""

from dataclasses import dataclass
from math import factorial, log

import drawing
import kdpp
import markov
import networkx as nx
import numpy as np
from inputs import Inputs, Reals
from networks import hypothesis
from report import Report
from scipy.stats import chi2

ERROR, SIGNIFICANCE = 0.01, 1e-5


@dataclass
class Case:
    name: str
    chain: markov.Chain
    theorem: str
    bound: float
    general_bound: float | None = None


def perfect_tree(children: int, height: int) -> kdpp.Kernel:
    """`height` counts the nodes from the root to a leaf, as the thesis does."""
    nodes = (children**height - 1) // (children - 1)
    return kdpp.kernel(kdpp.Tree((np.arange(nodes) - 1) // children))


def least_probability(n: int, k: int, h: int) -> float:
    """What the proof of Theorem 2.1 takes for the smallest probability of a set."""
    return float((1 + k * (h - 1)) / ((n * (h - 1)) ** k * (1 + k / (h - 1))))


def swap_case(name: str, kernel: kdpp.Kernel, k: int, theorem: str, least: float) -> Case:
    """Both theorems put their own bound on the least probability into Theorem 1.5."""
    chain = markov.swap(kernel, k)
    own, general = (-2 * k * len(kernel) * log(ERROR * p) for p in (least, chain.law.min()))
    return Case(name, chain, theorem, own, general)


def shuffle_case(k: int, d: int, theorem: str) -> Case:
    ratio, columns = 177 / 22, d - 1
    logarithm = log(ratio) / columns + log(factorial(k) / ERROR ** (1 / columns)) / k
    bound = 4 * (columns * k) ** 3 * (log(k) + 1) * ratio ** (4 * k) * logarithm
    return Case(f"shuffle, {k} × {d} design", markov.shuffle(k, d), theorem, bound)


def fits(counts: Reals, law: Reals) -> bool:
    """Pearson's test, with the rare states pooled."""
    expected = law * counts.sum()
    cells = np.where(expected < 5, expected.argmax(), np.arange(len(law)))
    seen, due = (np.bincount(cells, values)[np.unique(cells)] for values in (counts, expected))
    return bool(chi2.sf(((seen - due) ** 2 / due).sum(), len(due) - 1) > SIGNIFICANCE)


def run(inputs: Inputs, report: Report) -> None:
    dense = kdpp.graph(nx.complete_multipartite_graph(2, 3, 4))
    smallest_degree, k = 5, 3
    graph_least = (smallest_degree / dense.edges / (2 * dense.vertices)) ** k
    tree_least = least_probability(9, k, 3)
    cases = [
        swap_case("swap, 3 of 9 leaves", perfect_tree(3, 3), k, "Theorem 2.1", tree_least),
        swap_case("swap, 3 of 9 vertices", kdpp.kernel(dense), k, "Theorem 3.2", graph_least),
        shuffle_case(5, 2, "Lemma 4.1"),
        shuffle_case(3, 3, "Theorem 4.1"),
    ]

    runs, rows, within, agree, sharp = inputs.size(50_000, 1500), [], [], [], []
    figure, axes = drawing.panels(1, len(cases), 10, 2.9)
    for case, panel in zip(cases, axes, strict=True):
        chain, mixed = case.chain, case.chain.mixing_time(ERROR)
        lengths = [mixed // 8, mixed // 4, mixed // 2, 3 * mixed // 4]
        counts = [chain.observed(steps, runs) for steps in lengths]
        agree.append(all(map(fits, counts, map(chain.after, lengths))))
        sharp.append(not fits(counts[0], chain.after(2 * lengths[0])))
        within.append(mixed <= (case.general_bound or mixed) <= case.bound)
        general = f"{case.general_bound:.0f}" if case.general_bound else ""
        rows.append(
            [case.name, len(chain.law), mixed, general, f"{case.bound:.3g}, {case.theorem}"]
        )

        steps = range(mixed + 1)
        exact = [chain.distance(chain.after(step)) for step in steps]
        measured = [chain.distance(count / runs) for count in counts]
        noise = np.sqrt(chain.law / (2 * np.pi * runs)).sum()
        panel.plot(steps, exact, color=drawing.THIRD, label="transition matrix")
        panel.plot(lengths, measured, "o", color=drawing.OURS, label=f"{runs:,} runs of kdpp")
        panel.axhline(noise, color=drawing.PLAIN, linestyle=":", label="sampling noise")
        panel.set(title=f"{case.name}\nbound: {case.bound:.3g} steps", xlabel="steps")
        panel.set(yscale="log", ylim=(ERROR / 2, 1.2))
        panel.set_yticks([0.01, 0.1, 1], ["0.01", "0.1", "1"])
    axes[0].set_ylabel("total variation")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)

    report.table(
        f"Steps to a total variation of {ERROR}, from the worst start",
        ["chain", "states", "needed", "Theorem 1.5", "the thesis's own bound"],
        rows,
    )
    gap, needed = hypothesis(dense)
    report.check(
        f"the graph meets Theorem 3.2's hypothesis: {gap:.2f} > {needed:.2f}", gap > needed
    )
    report.check("every chain mixes within its bounds", all(within))
    report.check("the library's chains follow the transition matrices", all(agree))
    report.check("the same test refuses a chain that is twice as fast", all(sharp))
    report.save("chains", figure)
