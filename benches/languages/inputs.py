"""The inputs, as files that every language can read: text, or doubles column by column."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist


def write(folder: Path, n: int) -> None:
    """For n nodes, vertices and points, and a matrix of 4n entries."""
    random = np.random.default_rng(1)
    parents = (np.arange(n) * random.random(n)).astype(np.int64)
    points, side, corner = random.random((n, 5)), round((4 * n) ** 0.5), round((n / 10) ** 0.5)
    arrays: dict[str, NDArray[Any]] = {
        "parents": parents,
        "lengths": random.exponential(size=n),
        "quality": random.lognormal(size=n - len(set(parents))),
        "ends": np.c_[np.arange(3 * n) % n, random.integers(n, size=3 * n)],
        "points": points,
        "features": random.standard_normal((n // 10, 50)),
        "matrix": np.exp(-3 * cdist(points[:side], points[:side])),
        "baskets": random.random((n // 10, 30)).argsort()[:, :3],
    }
    for name, array in arrays.items():
        (folder / name).write_bytes(array.astype(float).tobytes(order="F"))
    np.savetxt(folder / "tree.csv", np.c_[np.arange(n), parents], fmt="t%d", delimiter=",")
    cell = np.arange(corner**2).reshape(corner, corner)
    edges = [np.c_[grid[1:].ravel(), grid[:-1].ravel()] for grid in (cell, cell.T)]
    np.savetxt(folder / "grid.edges", np.vstack(edges), fmt="%d")


def read(folder: Path, name: str, columns: int = 1) -> NDArray[np.float64]:
    """A list, or a table that stays column by column; a square one if `columns` is 0."""
    values = np.fromfile(folder / name)
    return values if columns == 1 else values.reshape(columns or round(len(values) ** 0.5), -1).T
