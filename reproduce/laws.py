"""What each law buys: a uniform sample, a draw, a draw at power 4, and the best set."""

from collections.abc import Callable, Sequence
from functools import partial

import kdpp
import numpy as np
from hypercubes import drawn_designs, smallest_distance, uniform_designs
from inputs import Indices, Inputs, Reals, uniform_sets
from report import Report, spread
from scipy.spatial import KDTree

LAWS = ["uniform", "a draw", "power = 4", "the best set"]


def samples(kernel: kdpp.Kernel, k: int, count: int, sharpened: int) -> list[Indices]:
    """Sets from each law. Power 4 needs a chain, so it has a count of its own."""
    return [
        uniform_sets(len(kernel), k, count),
        kdpp.sampler(kernel, k, seed=1, draws=count).draw_many(count),
        kdpp.sampler(kernel, k, seed=1, power=4).draw_many(sharpened),
        kernel.best(k)[None],
    ]


def scores(laws: Sequence[Indices], measure: Callable[[Indices], object]) -> list[Reals]:
    return [np.array([measure(chosen) for chosen in sets]) for sets in laws]


def rising(columns: Sequence[Reals]) -> bool:
    return bool((np.diff([column.mean() for column in columns]) > 0).all())


def trees(inputs: Inputs, report: Report) -> None:
    k, rows, ordered = inputs.size(200, 30), [], []
    for name, kernel in [*inputs.dated_trees(), inputs.taxonomy]:
        covered = scores(samples(kernel, k, 100, 5), partial(kdpp.diversity, kernel))
        relative = [100 * column / covered[0].mean() for column in covered]
        rows.append([name, f"{len(kernel):,}", *map(spread, relative)])
        ordered.append(rising(covered))
    title = f"Branch length that {k} species cover (uniform = 100; higher is better)"
    report.table(title, ["tree", "species", *LAWS], rows)
    report.check("on a tree, each law covers more than the one before", all(ordered))


def hops(graph: kdpp.Graph, vertices: Indices, chosen: Indices) -> tuple[float, float]:
    """The mean and the largest distance from the vertices to the nearest chosen one."""
    distances = graph.nearest(vertices[chosen])[1][vertices]
    return distances.mean(), distances.max()


def graphs(inputs: Inputs, report: Report) -> None:
    rows, nearer = [], []
    cases = [(inputs.power_grid, 20, 20), (inputs.roads, 50, 3)]
    for (name, graph), k, sharpened in cases[: inputs.size(2, 1)]:
        mean = {}
        for kernel in (
            kdpp.kernel("laplacian_pinv", graph, component="largest"),
            kdpp.kernel("low_frequency", graph, component="largest", rank=k),
        ):
            laws = samples(kernel, k, 50, inputs.size(sharpened, 3))
            columns = scores(laws, partial(hops, graph, kernel.sources()))
            for index, measure in enumerate(("mean", "largest")):
                cells = [spread(column[:, index]) for column in columns]
                rows.append([f"{name}, k = {k}", kernel.name, measure, *cells])
            mean["uniform"], mean[kernel.name] = (column[:, 0].mean() for column in columns[:2])
        nearer.append(mean["low_frequency"] < min(mean["uniform"], mean["laplacian_pinv"]))
    title = "Hops from a vertex to the nearest chosen one (lower is better)"
    report.table(title, ["graph", "kernel", "hops", *LAWS], rows)
    report.check("low_frequency covers a graph better than uniform or laplacian_pinv", all(nearer))


def points(inputs: Inputs, report: Report) -> None:
    (name, rows), k = inputs.measurements(), 20
    scaled = rows / rows.std(axis=0)
    laws = samples(kdpp.kernel("points", rows), k, 100, inputs.size(100, 10))
    distances = scores(laws, lambda chosen: KDTree(scaled[chosen]).query(scaled)[0])
    largest = [column.max(axis=1) for column in distances]
    report.table(
        f"Distance from a row to the nearest of {k}, in standard deviations (lower is better)",
        ["table", "distance", *LAWS],
        [
            [name, "mean", *(spread(column.mean(axis=1)) for column in distances)],
            [name, "largest", *map(spread, largest)],
        ],
    )
    report.check("draws leave the farthest row nearer, more so at power 4", rising(largest[2::-1]))


def designs(inputs: Inputs, report: Report) -> None:
    k, rows, best_wins = inputs.size(50, 20), [], []
    for d in (2, 5):
        for shape in ("product", "gaussian"):
            kernel, count = kdpp.kernel("lhs", d, shape=shape), inputs.size(100, 10)
            laws = [uniform_designs(k, d, count)]
            laws += [drawn_designs(kernel, k, count, power) for power in (1, 4)]
            laws.append(kdpp.best_design(k, d, seed=1).levels[None])
            distances = scores(laws, smallest_distance)
            rows.append([f"{k} × {d}", shape, *map(spread, distances)])
            best_wins.append(distances[3][0] > 1.2 * max(d.mean() for d in distances[:3]))
    title = "Smallest distance between a design's points, in levels (higher is better)"
    report.table(title, ["design", "shape", *LAWS], rows)
    report.check("the best design is spread far wider than any law's draws", all(best_wins))


def run(inputs: Inputs, report: Report) -> None:
    for part in (trees, graphs, points, designs):
        part(inputs, report)
