"""Chapter 2: 200 species of a small tree beside the proportional baseline, and of a huge one."""

import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import drawing
import kdpp
import numpy as np
from inputs import Indices, Inputs, Reals, uniform_sets
from report import Report, spread
from scipy.stats import ttest_ind

K, LEAVES, LARGE_CLADE = 200, 1356, 50


def thinned(kernel: kdpp.Kernel, leaves: int) -> Indices:
    """The parents in the tree of some random items and all their ancestors, the root first."""
    assert kernel.tree
    numbers: dict[int | None, int] = {None: -1}
    parents: list[int] = []
    for leaf in kernel.sources(uniform_sets(len(kernel), leaves, 1)[0]).tolist():
        lineage, node = [], leaf
        while node not in numbers:
            lineage.append(node)
            node = kernel.tree.parent(node)
        for child in reversed(lineage):
            parents.append(numbers[node])
            numbers[child], node = len(parents) - 1, child
    return np.array(parents)


def proportional_sets(program: Path, parents: Indices) -> Indices:
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "tree.tsv")
        np.savetxt(table, np.column_stack([np.arange(len(parents)), parents]), "%d", "\t")
        output = subprocess.check_output([program, "--list", table, "--k", str(K)], text=True)
    return np.loadtxt(output.splitlines()[1:], np.intp)


def counts_below(parents: Indices, nodes: Indices) -> Reals:
    """How many of each row's nodes lie at or below every node: one column a row."""
    counts = np.zeros((len(parents), len(nodes)))
    counts[nodes.T, np.arange(len(nodes))] = 1
    for node in range(len(parents) - 1, 0, -1):
        counts[parents[node]] += counts[node]
    return counts


def beside_the_baseline(inputs: Inputs, report: Report) -> None:
    name, whole = inputs.taxonomy
    parents = thinned(whole, LEAVES)
    kernel = kdpp.kernel(kdpp.Tree(parents))
    leaves = kernel.sources()
    baseline = proportional_sets(inputs.baseline, parents)
    laws = {
        "uniform": uniform_sets(len(kernel), K, len(baseline)),
        "proportional": baseline,
        "k-DPP": kdpp.sampler(kernel, K, seed=1).draw_many(len(baseline)),
    }
    sizes = counts_below(parents, leaves[None])[:, 0]
    large = (sizes >= LARGE_CLADE) & (sizes < len(leaves))

    rows, covered, shared, wobble, counts = [], {}, {}, {}, {}
    for law, sets in laws.items():
        counts[law] = counts_below(parents, leaves[sets])
        reached = counts[law][1:] > 0
        covered[law] = np.array([kdpp.diversity(kernel, chosen) for chosen in sets])
        shared[law] = (reached[:, 1:] & reached[:, :-1]).sum() / reached[:, 1:].sum()
        wobble[law] = counts[law][large].std(axis=1, ddof=1).mean()
        again = np.mean([np.isin(a, b).mean() for a, b in zip(sets, sets[1:], strict=False)])
        stability = [f"{again:.1%}", f"{shared[law]:.1%}", f"{wobble[law]:.2f}"]
        rows.append([law, spread(covered[law]), *stability])
    report.table(
        f"{K} of {len(leaves):,} species ({name}, thinned to {len(parents):,} nodes), "
        f"{len(baseline)} times",
        [
            "law",
            "branches covered",
            "species repeated",
            "branches repeated",
            "deviation in a clade",
        ],
        rows,
    )
    report.check(
        "the baseline gives every clade its share, to within rounding",
        np.abs(counts["proportional"] - sizes[:, None] * K / len(leaves)).max() < 1,
    )
    report.check(
        "the k-DPP and the baseline both cover more than a uniform sample",
        min(covered["k-DPP"].mean(), covered["proportional"].mean()) > covered["uniform"].mean(),
    )
    report.check(
        "against the thesis, the baseline is the steadier, in its branches and in its clades",
        shared["proportional"] > shared["k-DPP"] and wobble["proportional"] < wobble["k-DPP"],
    )

    figure, axes = drawing.panels(1, 3, 9.6, 3.4)
    colours = {"proportional": drawing.PLAIN, "k-DPP": drawing.OURS}
    for panel, (law, colour) in zip(axes, colours.items(), strict=False):
        drawing.tree(panel, parents, np.ones(len(parents)), leaves[laws[law][0]], colour, 7)
        panel.set_title(f"{law}: {covered[law][0]:,.0f} branches")
    bins = np.histogram_bin_edges(list(covered.values()), 30)
    for law, values in covered.items():
        axes[2].hist(values, bins, color=colours.get(law, drawing.THIRD), alpha=0.75, label=law)
    axes[2].set(xlabel="branches covered", ylabel="samples")
    axes[2].margins(y=0.3)
    axes[2].legend()
    report.save("species", figure)


def whole_taxonomy(inputs: Inputs, report: Report) -> None:
    name, kernel = inputs.taxonomy
    rows, log_dets = [], {}

    def measure(law: str, sets: Indices, seconds: float | None = None) -> None:
        log_dets[law] = np.array([kernel.log_det(chosen) for chosen in sets])
        covered = [kdpp.diversity(kernel, chosen) for chosen in sets]
        cost = "" if seconds is None else f"{1000 * seconds / len(sets):,.2f}"
        rows.append([law, len(sets), spread(log_dets[law]), spread(covered), cost])

    def sample(law: str, count: int, **options: Any) -> kdpp.Sampler:
        began = time.process_time()
        sampler = kdpp.Sampler(kernel, K, seed=1, **options)
        sets = sampler.draw_many(count)
        measure(law, sets, time.process_time() - began)
        return sampler

    uniform = uniform_sets(len(kernel), K, 100)
    measure("uniform", uniform)
    measure("the chain's start", uniform[:1])
    for steps in (100, 1000, 10_000, 100_000)[: inputs.size(4, 3)]:
        longest = f"swap, {steps:,} steps"
        sample(longest, inputs.size(10, 3), method="swap", steps=steps, start=uniform[0])
    exact = sample("exact", 100)
    report.table(
        f"{K} of {len(kernel):,} species ({name}, {kernel.info('total_length') + 1:,.0f} nodes)",
        ["law", "samples", "log det", "branches covered", "ms a sample"],
        rows,
    )
    proven = 2 * K * len(kernel) * (np.log(100) - exact.log_probability(uniform[0]))
    print(f"Theorem 1.5 asks for {proven:.1e} steps from that start, for an error of 0.01.\n")
    report.check("the default draw is exact", exact.error_bound == 0)
    report.check(
        "draws have significantly larger determinants than uniform samples",
        ttest_ind(log_dets["exact"], log_dets["uniform"], alternative="greater").pvalue < 1e-5,
    )
    report.check(
        "the thesis's chain reaches an exact draw's determinant long before its bound",
        abs(log_dets[longest].mean() - log_dets["exact"].mean()) < 2 * log_dets["exact"].std(),
    )
