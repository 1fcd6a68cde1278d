"""How points, trees, graphs and designs are drawn."""

from typing import Any

import matplotlib
import numpy as np
from inputs import Indices, Reals
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

FAINT, PLAIN, OURS, THIRD = "#c9ced6", "#d9730d", "#1565c0", "#4b5563"

matplotlib.rcParams.update(
    {
        "font.size": 9,
        "axes.titlesize": 10,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
    }
)


def panels(rows: int, columns: int, width: float, height: float) -> tuple[Figure, Any]:
    figure = Figure((width, height), dpi=130, layout="constrained")
    return figure, figure.subplots(rows, columns)


def picks(axes: Any, places: Reals, colour: str, size: float = 26) -> None:
    """Marks the chosen places, on square axes without a frame."""
    axes.scatter(*places.T, s=size, c=colour, edgecolors="white", linewidths=size / 50, zorder=3)
    axes.set(aspect="equal", xticks=[], yticks=[], frame_on=False)


def graph(axes: Any, places: Reals, edges: Indices, chosen: Indices, colour: str) -> None:
    axes.add_collection(LineCollection(places[edges], colors=FAINT, linewidths=0.6))
    picks(axes, places[chosen], colour)


def design(axes: Any, levels: Indices, colour: str, size: float = 26) -> None:
    lines = np.arange(len(levels) + 1) - 0.5
    for rule in (axes.hlines, axes.vlines):
        rule(lines, lines[0], lines[-1], colors=FAINT, linewidths=0.4)
    picks(axes, levels.astype(float), colour, size)


def tree(
    axes: Any, parents: Indices, lengths: Reals, chosen: Indices, colour: str, size: float = 26
) -> None:
    """A fan, with the lineages of the chosen nodes in colour. Parents precede their children."""
    nodes = range(1, len(parents))
    leaves, covered = 1.0 - np.isin(range(len(parents)), parents), np.zeros(len(parents), bool)
    covered[chosen] = True
    for node in reversed(nodes):
        leaves[parents[node]] += leaves[node]
        covered[parents[node]] |= covered[node]

    radius, first, handed_out = np.zeros((3, len(parents)))
    for node in nodes:
        parent = parents[node]
        radius[node] = radius[parent] + lengths[node]
        first[node] = first[parent] + handed_out[parent]
        handed_out[parent] += leaves[node]
    angle = 2 * np.pi * (first + leaves / 2) / leaves[0]

    arcs = radius[parents[1:]] * np.exp(1j * np.linspace(angle[parents[1:]], angle[1:], 24))
    tips = radius * np.exp(1j * angle)
    branches = np.vstack([arcs, tips[1:]]).T
    lines = np.stack([branches.real, branches.imag], axis=-1)
    width = np.sqrt(size) / 5
    axes.add_collection(LineCollection(lines[~covered[1:]], colors=FAINT, linewidths=0.6 * width))
    axes.add_collection(LineCollection(lines[covered[1:]], colors=colour, linewidths=width))
    picks(axes, np.column_stack([tips.real, tips.imag])[chosen], colour, size)
