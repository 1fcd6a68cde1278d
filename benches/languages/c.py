"""The jobs in C, which define them, and whose names it prints first. Tables are borrowed."""

import sys
from pathlib import Path
from typing import Any

import cffi
import numpy as np
from library import call, draw_many, ffi, first_draw, lib, make, options

from languages import Jobs, serve
from languages.inputs import read


def items(count: int) -> Any:
    """The first items."""
    return np.arange(count, dtype=np.uint64)


def room(count: int) -> Any:
    """A buffer for items."""
    return np.empty(count, np.uint64)


def any_size(kernel: Any) -> None:
    """Makes a sampler and draws once."""
    n = lib.kdpp_kernel_size(kernel)
    call("sampler_draw", make("sampler_new_any_size", kernel, 1), room(n), n, None)


def on_trees(folder: Path) -> Jobs:
    """A random tree with lengths."""
    parents = read(folder, "parents").astype(np.int64)
    lengths, quality = read(folder, "lengths"), read(folder, "quality")
    tree = make("tree_from_parents", len(parents), parents, lengths, None)
    tips, n, some = make("kernel_intersection", tree), len(quality), items(len(quality) // 10)
    sampler, text = make("sampler_new", tips, 50, 1, draws=500), ffi.new("char[]", 99 * len(some))

    def later() -> None:
        call("sampler_seek", sampler, 0)
        draw_many(sampler, 500, 50)

    return {
        "tree from parents": lambda: make("tree_from_parents", len(parents), parents, None, None),
        "tree from a file": lambda: make("tree_read", folder / "tree.csv"),
        "intersection": lambda: first_draw(make("kernel_intersection", tree), 200),
        "quality": lambda: first_draw(tips, 200, quality=quality),
        "exclude": lambda: first_draw(tips, 200, exclude=some),
        "later draws": later,
        "best of a tree": lambda: call("kernel_best", tips, 200, None, room(200), 200),
        "inclusion": lambda: call("sampler_inclusion", sampler, np.empty(n), n),
        "log_probability": lambda: call(
            "sampler_log_probability", make("sampler_new", tips, 50, 1), items(50), 50, np.empty(1)
        ),
        "diversity": lambda: call("kernel_diversity", tips, some, len(some), np.empty(1)),
        "newick": lambda: call("kernel_newick", tips, some, len(some), None, text, len(text), None),
        "representatives": lambda: call(
            "kernel_representatives", tips, items(50), 50, room(n), np.empty(n), n
        ),
    }


def on_graphs(folder: Path) -> Jobs:
    """A random graph, and a grid of a tenth its size."""
    first, second = read(folder, "ends", 2).T.astype(np.uint64, order="C")
    n = len(first) // 3

    def from_edges() -> Any:
        return make("graph_from_edges", n, 3 * n, first, second, None)

    def from_file() -> Any:
        return make("graph_read", folder / "grid.edges")

    graph, grid = from_edges(), from_file()
    m = lib.kdpp_graph_vertices(grid)
    return {
        "graph from edges": from_edges,
        "graph from a file": from_file,
        "laplacian_pinv": lambda: first_draw(make("kernel_laplacian_pinv", graph), 200),
        "spanning_tree": lambda: any_size(make("kernel_spanning_tree", graph)),
        "diffusion": lambda: first_draw(make("kernel_diffusion", grid, 1.0), 10),
        "low_frequency": lambda: first_draw(make("kernel_low_frequency", grid, 10), 10),
        "nearest": lambda: call(
            "graph_nearest", grid, items(50), 50, None, room(m), np.empty(m), m
        ),
        "commute_time": lambda: call("graph_commute_time", from_file(), 0, 1, None, np.empty(1)),
    }


def on_arrays(folder: Path) -> Jobs:
    """Points, features, and the function in gaussian.c."""
    points, features = read(folder, "points", 5).T, read(folder, "features", 50).T
    n, line, by_rows = points.shape[1], points[0], points.T.copy()
    loader: Any = cffi.FFI()
    loader.cdef("void gaussian();")
    library = loader.dlopen(str(folder / "gaussian.so"))

    def borrowed(name: str, table: Any) -> Any:
        return make(name, *table.T.shape, table, layout="column", borrow=1)

    def function() -> object:
        entries = ffi.cast("kdpp_batch_fn", loader.addressof(library, "gaussian"))
        return first_draw(make("kernel_batch_callback", n, entries, by_rows, None), 50)

    cloud = borrowed("kernel_points", points)
    return {
        "points": lambda: first_draw(borrowed("kernel_points", points), 50),
        "features": lambda: first_draw(borrowed("kernel_features", features), 20),
        "best of points": lambda: call("kernel_best", cloud, 20, None, room(20), 20),
        "function": function,
        "ascents": lambda: any_size(make("kernel_ascents", n)),
        "orthogonal_polynomial": lambda: any_size(
            make("kernel_orthogonal_polynomial", n, line, None, 10)
        ),
    }


def on_a_matrix(folder: Path) -> Jobs:
    """Its draws, and every question about its process."""
    matrix = read(folder, "matrix", 0).T
    n, out = len(matrix), np.empty(1)

    def dense() -> Any:
        return make("kernel_dense", n, matrix, layout="column", borrow=1)

    kernel, half, few = dense(), (items(n // 2), n // 2), items(5)
    marginal = make("kernel_to_marginal", kernel)
    return {
        "dense": lambda: first_draw(dense(), 20),
        "any size": lambda: any_size(marginal),
        "submatrix": lambda: call("kernel_submatrix", kernel, items(n), n, np.empty(n * n), n * n),
        "log_det": lambda: call("kernel_log_det", kernel, *half, out),
        "to_marginal": lambda: make("kernel_to_marginal", kernel),
        "to_likelihood": lambda: make("kernel_to_likelihood", marginal),
        "restrict": lambda: make("kernel_restrict", marginal, *half),
        "condition": lambda: make("kernel_condition", marginal, include=few),
        "next_item": lambda: call(
            "kernel_next_item", marginal, options(include=few), room(1), np.empty(n), n
        ),
        "log_inclusion": lambda: call("kernel_log_inclusion", marginal, *half, None, out),
        "covariance": lambda: call(
            "kernel_covariance", marginal, items(n), n, None, np.empty(n * n), n * n
        ),
        "size_moments": lambda: call("kernel_size_moments", marginal, None, out, np.empty(1)),
        "size_distribution": lambda: call(
            "kernel_size_distribution", marginal, None, np.empty(n + 1), n + 1
        ),
        "distance": lambda: call("kernel_distance", marginal, marginal, None, out),
    }


def on_designs_and_baskets(folder: Path) -> Jobs:
    """Designs in 5 dimensions, and baskets of 3 of 30 items."""
    baskets = read(folder, "baskets", 3).astype(np.uint64, order="C")
    k, lhs = len(baskets), make("kernel_lhs", 5, layout="column")
    few, offsets = round(k**0.5), 3 * items(k + 1)
    scored, levels = read(folder, "points", 5)[: 10 * few].T.copy(), np.tile(items(k), 5)
    return {
        "draw_design": lambda: call(
            "sampler_draw_design",
            make("sampler_new", lhs, k, 1),
            room(5 * k),
            np.empty(5 * k),
            5 * k,
        ),
        "best_design": lambda: call(
            "kernel_best_design", lhs, few, 1, None, room(5 * few), np.empty(5 * few), 5 * few
        ),
        "design_score": lambda: call(
            "kernel_design_score", lhs, 10 * few, scored, None, np.empty(1)
        ),
        "design_log_det": lambda: call("kernel_design_log_det", lhs, k, levels, np.empty(1)),
        "fit": lambda: make("fit", 30, k, offsets, baskets, seed=1),
    }


if __name__ == "__main__":
    _families = (on_trees, on_graphs, on_arrays, on_a_matrix, on_designs_and_baskets)
    _jobs = {name: job for family in _families for name, job in family(Path(sys.argv[1])).items()}
    print(*_jobs, sep="\t", flush=True)
    serve(_jobs)
