"""The README's picture: uniform samples above what kdpp picks."""

import drawing
import kdpp
import numpy as np
from inputs import Inputs, dated_tree, street_map, uniform_sets
from report import Report


def run(_: Inputs, report: Report) -> None:
    k, random = 24, np.random.default_rng(1)
    points = random.random((900, 2))
    parents, lengths = dated_tree(150, drift=0)
    species = kdpp.kernel(kdpp.Tree(parents, lengths))
    places, edges = street_map(600)
    kernels = [
        kdpp.kernel("points", points, shape="gaussian", bandwidth=0.16),
        species,
        kdpp.kernel("low_frequency", kdpp.Graph(edges), rank=k),
    ]
    uniform = [uniform_sets(len(kernel), k, 1)[0] for kernel in kernels]
    uniform.append(np.column_stack([np.arange(k), random.permutation(k)]))
    drawn = [kdpp.sampler(kernel, k, seed=1, power=4).draw() for kernel in kernels]
    drawn.append(kdpp.best_design(k, 2, seed=1).levels)

    figure, grid = drawing.panels(2, 4, 9, 4.8)
    rows = [("uniform", drawing.PLAIN, uniform), ("kdpp", drawing.OURS, drawn)]
    for axes, (name, colour, sets) in zip(grid, rows, strict=True):
        axes[0].scatter(*points.T, s=4, c=drawing.FAINT, linewidths=0)
        drawing.picks(axes[0], points[sets[0]], colour)
        drawing.tree(axes[1], parents, lengths, species.sources(sets[1]), colour)
        drawing.graph(axes[2], places, edges, sets[2], colour)
        drawing.design(axes[3], sets[3], colour)
        axes[0].set_ylabel(name, color=colour, size=13, weight="bold")
    for axes, title in zip(grid[0], ["points", "a tree", "a graph", "a design"], strict=True):
        axes.set_title(title, size=12, color=drawing.THIRD)
    for axes, law in zip(grid[1], ["a draw at power 4"] * 3 + ["the best design"], strict=True):
        axes.set_xlabel(law, color=drawing.THIRD)
    report.save("overview", figure)
