"""Times every call through C and each binding, at a small, a usual and a large size."""

from harness import duration, figure
from languages.sessions import at_sizes

SIZES = (1_000, 100_000, 1_000_000)

if __name__ == "__main__":
    for _size, _sessions in zip(SIZES, at_sizes(*SIZES), strict=True):
        print(f"## {_size:,} nodes, vertices or points: times over C's\n")
        print(f"| call | C | {' | '.join(_sessions.bindings)} |")
        print("|---" * (2 + len(_sessions.bindings)) + "|")
        for _job in _sessions.jobs:
            _in_c, *_others = (run.whole for run in _sessions.time(_job, budget=0.3).values())
            _ratios = " | ".join(figure(other / _in_c) for other in _others)
            print(f"| {_job} | {duration(_in_c)} | {_ratios} |", flush=True)
        print()
