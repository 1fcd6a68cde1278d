"""The output: Markdown tables, checked findings and figures."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike
from PIL import Image


class Report:
    """Prints as it goes, and remembers the findings that failed."""

    def __init__(self, figures: Path) -> None:
        self.figures = figures
        self.checked = 0
        self.failed: list[str] = []

    def table(self, title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        lines = [list(header), *([str(cell) for cell in row] for row in rows)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        lines.insert(1, ["-" * width for width in widths])
        print(f"\n## {title}\n")
        for line in lines:
            print("|", " | ".join(map(str.ljust, line, widths)), "|")
        print(flush=True)

    def check(self, finding: str, holds: object) -> None:
        print(f"- {'holds' if holds else 'FAILS'}: {finding}", flush=True)
        self.checked += 1
        if not holds:
            self.failed.append(finding)

    def save(self, name: str, figure: Figure) -> None:
        """Writes a PNG with a palette, which is a third of the size."""
        self.figures.mkdir(parents=True, exist_ok=True)
        path = self.figures / f"{name}.png"
        figure.savefig(path)
        with Image.open(path) as image:
            reduced = image.convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE)
        reduced.save(path, optimize=True)
        print(f"- figure: {path}")

    def finish(self) -> int:
        """Prints the summary, and gives the exit status."""
        print(f"\n{self.checked - len(self.failed)} of {self.checked} findings hold.")
        for finding in self.failed:
            print(f"FAILS: {finding}")
        return 1 if self.failed else 0


def spread(values: ArrayLike) -> str:
    """The mean and the standard deviation, to three figures of the mean."""
    sample = np.asarray(values, float)
    places = max(0, 2 - int(np.floor(np.log10(abs(sample.mean()) or 1))))
    mean = f"{sample.mean():,.{places}f}"
    return mean if len(sample) == 1 else f"{mean} ± {sample.std(ddof=1):,.{places}f}"
