"""Prints the tables of targets as Markdown: all of them, or those named as arguments.

Each module of `tables` has a TITLE and a generator `rows`, which may also yield lines of text.
"""

import importlib
import os
import pkgutil
import sys
from pathlib import Path

# Peers get one thread, as we do, and the BLAS kernels made for this processor.
for _variable in (
    "OPENBLAS_NUM_THREADS",
    "OMP_NUM_THREADS",
    "MKL_NUM_THREADS",
    "RAYON_NUM_THREADS",
):
    os.environ[_variable] = "1"
for _variable in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(_variable, None)


def print_table(name: str) -> None:
    """Runs one table, printing each row as it is measured."""
    table = importlib.import_module(f"tables.{name}")
    print(f"## {table.TITLE}\n")
    in_table = False
    for row in table.rows():
        if isinstance(row, str):
            print(f"\n{row}\n" if in_table else f"{row}\n")
        else:
            if not in_table:
                print("| work | kdpp | beside | result | target | |\n|---|---|---|---|---|---|")
            verdict = "met" if row.met else "**missed**"
            cells = (row.work, row.ours, row.yardstick, row.result, row.target, verdict)
            print(f"| {' | '.join(cells)} |", flush=True)
        in_table = not isinstance(row, str)
    print()


if __name__ == "__main__":
    _tables = pkgutil.iter_modules([str(Path(__file__).parent / "tables")])
    for _name in sys.argv[1:] or [module.name for module in _tables]:
        print_table(_name)
