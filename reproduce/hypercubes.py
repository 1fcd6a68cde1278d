"""Chapter 4: Latin hypercubes under the product kernel and under the Gaussian."""

import drawing
import kdpp
import numpy as np
from inputs import Indices, Inputs
from report import Report, spread
from scipy.spatial.distance import pdist

# The second columns of Table 4.1's designs, and the determinants that it prints.
TABLE_4_1 = {
    "(A)": ([0, 1, 2, 3], 0.6215, 0.6416),
    "(B)": ([1, 3, 0, 2], 0.9289, 0.9733),
    "(C)": ([1, 2, 3, 0], 0.7301, 0.9633),
}


def product(d: int) -> kdpp.Kernel:
    return kdpp.kernel("lhs", d)


def gaussian(k: int, d: int) -> kdpp.Kernel:
    """The thesis's Gaussian kernel, whose bandwidth is one level."""
    return kdpp.kernel("lhs", d, shape="gaussian", bandwidth=1 / k)


def determinant(kernel: kdpp.Kernel, levels: Indices) -> float:
    return float(np.exp(kdpp.design_log_det(kernel, levels)))


def in_rows(*columns: object) -> Indices:
    """The design that has these columns after 0, 1, 2 and so on."""
    rest = np.array(columns)
    return np.vstack([np.arange(rest.shape[1]), rest]).T


def uniform_designs(k: int, d: int, count: int) -> Indices:
    return np.random.default_rng(1).random((count, k, d)).argsort(axis=1)


def drawn_designs(kernel: kdpp.Kernel, k: int, count: int, power: float = 1) -> Indices:
    sampler = kdpp.sampler(kernel, k, seed=1, power=power, draws=count)
    return np.array([sampler.draw_design().levels for _ in range(count)])


def smallest_distance(levels: Indices) -> float:
    return float(pdist(levels).min())


def small_designs(report: Report) -> None:
    rows, matches = [], []
    for name, (column, printed_product, printed_gaussian) in TABLE_4_1.items():
        ours = [determinant(kernel, in_rows(column)) for kernel in (product(2), gaussian(4, 2))]
        rows.append([name, f"{ours[0]:.4f}", printed_product, f"{ours[1]:.4f}", printed_gaussian])
        matches.append(abs(ours[0] - printed_product) < 1e-4)
    report.table("Table 4.1", ["design", "product", "printed", "Gaussian", "printed"], rows)
    report.check("the product kernel's determinants are as printed", all(matches))


def larger_designs(inputs: Inputs, report: Report) -> None:
    rows, count, variation = [], inputs.size(2000, 200), {}
    for k, d in ((10, 2), (10, 3), (50, 2), (50, 5)):
        uniform = uniform_designs(k, d, count)
        row = [f"{k} × {d}", spread([smallest_distance(design) for design in uniform])]
        for name, kernel in (("product", product(d)), ("Gaussian", gaussian(k, d))):
            weights = np.array([determinant(kernel, design) for design in uniform])
            variation[name, k, d] = np.abs(weights / weights.mean() - 1).mean() / 2
            distances = [smallest_distance(design) for design in drawn_designs(kernel, k, count)]
            row += [spread(distances), f"{variation[name, k, d]:.3f}"]
        rows.append(row)
    report.table(
        f"The smallest distance in levels, and the total variation from uniform ({count} designs)",
        ["design", "uniform", "product", "variation", "Gaussian", "variation"],
        rows,
    )
    report.check("both kernels' laws are close to uniform", max(variation.values()) < 0.15)
    report.check(
        "the product kernel's law is closer to uniform in five dimensions than in two",
        variation["product", 50, 5] < variation["product", 50, 2] / 5,
    )


def run(inputs: Inputs, report: Report) -> None:
    small_designs(report)
    larger_designs(inputs, report)

    k = 30
    designs = {
        "uniform": uniform_designs(k, 2, 1)[0],
        "product": drawn_designs(product(2), k, 1)[0],
        # The first draws share their random numbers, and so are usually one design.
        "Gaussian, one level wide": drawn_designs(gaussian(k, 2), k, 2)[1],
        "Gaussian, default width": drawn_designs(kdpp.kernel("lhs", 2, shape="gaussian"), k, 1)[0],
        "best design": kdpp.best_design(k, 2, seed=1).levels,
    }
    figure, axes = drawing.panels(1, 5, 10, 2.45)
    for panel, (law, levels) in zip(axes, designs.items(), strict=True):
        drawing.design(panel, levels, drawing.PLAIN if law == "uniform" else drawing.OURS)
        panel.set_title(law)
    report.save("designs", figure)
