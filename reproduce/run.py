"""Reproduces Wehbe's thesis: prints the tables, checks the findings and draws the figures."""

import argparse
import sys
from pathlib import Path

import chains
import errata
import hypercubes
import laws
import networks
import overview
import species
from inputs import Inputs
from report import Report

PARTS = {
    "species": species.beside_the_baseline,
    "taxonomy": species.whole_taxonomy,
    "graphs": networks.run,
    "designs": hypercubes.run,
    "chains": chains.run,
    "errata": errata.run,
    "laws": laws.run,
    "overview": overview.run,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"some of {', '.join(PARTS)}; all by default")
    parser.add_argument("--baseline", type=Path, required=True, help="proportional.c, compiled")
    parser.add_argument("--figures", type=Path, required=True, help="the folder to draw in")
    parser.add_argument("--quick", action="store_true", help="small generated inputs, few draws")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"no part is named {min(unknown)}; there are {', '.join(PARTS)}")

    inputs, report = Inputs(arguments.baseline, arguments.quick), Report(arguments.figures)
    for name in arguments.parts or PARTS:
        PARTS[name](inputs, report)
    return report.finish()


if __name__ == "__main__":
    sys.exit(main())
