"""The jobs of c.py through the Python package. The argument is the folder of inputs."""

import sys
import time
from pathlib import Path
from typing import Any

import kdpp
import numpy as np

from languages import Jobs, serve
from languages.inputs import read

folder = Path(sys.argv[1])
parents, lengths = read(folder, "parents").astype(int), read(folder, "lengths")
quality, ends = read(folder, "quality"), read(folder, "ends", 2).astype(int)
points, features = read(folder, "points", 5), read(folder, "features", 50)
matrix, baskets = read(folder, "matrix", 0), read(folder, "baskets", 3).astype(int, order="C")
n, few = len(parents), round(len(baskets) ** 0.5)
some, fifty, half = np.arange(len(quality) // 10), np.arange(50), np.arange(len(matrix) // 2)

tree, graph = kdpp.Tree(parents, lengths), kdpp.Graph(ends)
grid, tips = kdpp.read_graph(folder / "grid.edges"), kdpp.kernel(tree)
cloud, dense = kdpp.kernel("points", points, borrow=True), kdpp.kernel(matrix, borrow=True)
marginal, lhs = kdpp.to_marginal(dense), kdpp.kernel("lhs", 5)
on_one, on_two = (kdpp.sampler(tips, 50, seed=1, draws=500, threads=count) for count in (1, 2))
by_rows, tiny = points.copy(order="C"), matrix[:20, :20].copy()
levels, scored = np.repeat(np.arange(len(baskets)), 5).reshape(-1, 5), by_rows[: 10 * few]
inside = 0.0


def gaussian(i: Any, j: Any) -> Any:
    """Entries, timed."""
    global inside
    start = time.perf_counter()
    values = np.exp(-2 * ((by_rows[i] - by_rows[j]) ** 2).sum(axis=1))
    inside += time.perf_counter() - start
    return values


def from_start(sampler: kdpp.Sampler) -> object:
    """The first draws, again."""
    sampler.seek(0)
    return sampler.draw_many(500)


JOBS: Jobs = {
    "tree from parents": lambda: kdpp.Tree(parents),
    "tree from a file": lambda: kdpp.read_tree(folder / "tree.csv"),
    "intersection": lambda: kdpp.sample(tree, 200, seed=1),
    "quality": lambda: kdpp.sample(tips, 200, seed=1, quality=quality),
    "exclude": lambda: kdpp.sample(tips, 200, seed=1, exclude=some),
    "later draws": lambda: from_start(on_one),
    "two threads": lambda: from_start(on_two),
    "best of a tree": lambda: tips.best(200),
    "inclusion": on_one.inclusion,
    "log_probability": lambda: kdpp.sampler(tips, 50, seed=1).log_probability(fifty),
    "diversity": lambda: kdpp.diversity(tips, some),
    "newick": lambda: kdpp.newick(tips, some),
    "representatives": lambda: kdpp.representatives(tips, fifty),
    "graph from edges": lambda: kdpp.Graph(ends, vertices=n),
    "graph from a file": lambda: kdpp.read_graph(folder / "grid.edges"),
    "laplacian_pinv": lambda: kdpp.sample(graph, 200, seed=1),
    "spanning_tree": lambda: kdpp.sample(graph, kernel="spanning_tree", seed=1),
    "diffusion": lambda: kdpp.sample(grid, 10, kernel="diffusion", time=1, seed=1),
    "low_frequency": lambda: kdpp.sample(grid, 10, kernel="low_frequency", rank=10, seed=1),
    "nearest": lambda: grid.nearest(fifty),
    "commute_time": lambda: kdpp.read_graph(folder / "grid.edges").commute_time(0, 1),
    "points": lambda: kdpp.sample(points, 50, kernel="points", seed=1),
    "features": lambda: kdpp.sample(features, 20, kernel="features", seed=1),
    "best of points": lambda: cloud.best(20),
    "function": lambda: kdpp.sample(gaussian, 50, n=n, seed=1),
    "ascents": lambda: kdpp.sample(kdpp.kernel("ascents", n), seed=1),
    "orthogonal_polynomial": lambda: kdpp.sample(
        points[:, 0], kernel="orthogonal_polynomial", rank=10, seed=1
    ),
    "dense": lambda: kdpp.sample(matrix, 20, seed=1),
    "any size": lambda: kdpp.sample(marginal, seed=1),
    "submatrix": dense.submatrix,
    "log_det": lambda: dense.log_det(half),
    "to_marginal": lambda: kdpp.to_marginal(dense),
    "to_likelihood": lambda: kdpp.to_likelihood(marginal),
    "restrict": lambda: kdpp.restrict(marginal, half),
    "condition": lambda: kdpp.condition(marginal, include=range(5)),
    "next_item": lambda: kdpp.next_item(marginal, range(5)),
    "log_inclusion": lambda: kdpp.log_inclusion(marginal, half),
    "covariance": lambda: kdpp.covariance(marginal),
    "size_moments": lambda: kdpp.size_moments(marginal),
    "size_distribution": lambda: kdpp.size_distribution(marginal),
    "distance": lambda: kdpp.distance(marginal, marginal),
    "draw_design": lambda: kdpp.sampler(lhs, len(baskets), seed=1).draw_design(),
    "best_design": lambda: kdpp.best_design(few, lhs, seed=1),
    "design_score": lambda: kdpp.design_score(scored),
    "design_log_det": lambda: kdpp.design_log_det(lhs, levels),
    "fit": lambda: kdpp.fit(baskets, 30, seed=1),
    "small": lambda: [kdpp.sample(tiny, 5) for _ in range(100)],
}

serve(JOBS, lambda: inside)
