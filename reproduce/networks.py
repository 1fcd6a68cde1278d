"""Chapter 3: whom the pseudo-inverse kernel favours, and whether Theorem 3.2 applies."""

import drawing
import kdpp
import numpy as np
from inputs import Inputs, Reals, street_map, uniform_sets
from report import Report


def degrees(graph: kdpp.Graph, kernel: kdpp.Kernel) -> Reals:
    """The degree of each of the kernel's items."""
    ends = np.array([graph.edge(edge)[:2] for edge in range(graph.edges)])
    return np.bincount(ends.ravel(), minlength=graph.vertices)[kernel.sources()].astype(float)


def hypothesis(graph: kdpp.Graph) -> tuple[float, float]:
    """The largest component's λ₂, and what Theorem 3.2 needs it to exceed."""
    modes = kdpp.kernel("low_frequency", graph, rank=2, component="largest")
    degree = degrees(graph, modes)
    needed = 1 / np.sqrt(degree.min()) + degree.max() / (degree.sum() / 2)
    return float(np.asarray(modes.info("eigenvalues"))[1]), float(needed)


def run(inputs: Inputs, report: Report) -> None:
    k, rows, normalized_ratios, combinatorial_ratios, applies = 50, [], [], [], []
    for name, graph in (inputs.power_grid, inputs.coauthors, inputs.roads):
        kernels = [
            kdpp.kernel(graph, component="largest", laplacian=laplacian)
            for laplacian in ("normalized", "combinatorial")
        ]
        degree = degrees(graph, kernels[0])
        drawn = [kdpp.sampler(kernel, k, seed=1).inclusion() @ degree / k for kernel in kernels]
        gap, needed = hypothesis(graph)
        means = [f"{mean:.2f}" for mean in (degree.mean(), *drawn)]
        rows.append([name, f"{len(degree):,}", *means, f"{gap:.1e}", f"{needed:.2f}"])
        normalized_ratios.append(drawn[0] / degree.mean())
        combinatorial_ratios.append(drawn[1] / degree.mean())
        applies.append(gap > needed)
    report.table(
        f"The mean degree of {k} vertices of the largest component, and Theorem 3.2's hypothesis",
        ["graph", "vertices", "uniform", "normalized", "combinatorial", "λ₂", "λ₂ must exceed"],
        rows,
    )
    report.check(
        "against the thesis, its kernel does not avoid well-connected vertices",
        min(normalized_ratios) > 0.99,
    )
    report.check("the combinatorial Laplacian's does", max(combinatorial_ratios) < 0.99)
    report.check("none of these graphs meets Theorem 3.2's hypothesis", not any(applies))

    places, edges = street_map(1500)
    streets = kdpp.Graph(edges)
    kernels = [kdpp.kernel(streets), kdpp.kernel("low_frequency", streets, rank=k)]
    samples = {"uniform": uniform_sets(len(places), k, 1)[0]}
    samples |= {kernel.name: kdpp.sampler(kernel, k, seed=1).draw() for kernel in kernels}
    figure, axes = drawing.panels(1, 3, 9, 3.45)
    for panel, (law, chosen) in zip(axes, samples.items(), strict=True):
        colour = drawing.PLAIN if law == "uniform" else drawing.OURS
        drawing.graph(panel, places, edges, chosen, colour)
        panel.set_title(law)
    report.save("graphs", figure)
