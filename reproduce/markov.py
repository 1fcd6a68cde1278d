"""The thesis's chains as transition matrices, on cases small enough to list every state."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import combinations, permutations, product

import kdpp
import numpy as np
from hypercubes import determinant, in_rows
from inputs import Reals

State = tuple[int, ...]


@dataclass
class Chain:
    """A lazy Metropolis chain, beside the library's implementation of it."""

    states: list[State]
    law: Reals
    transitions: Reals
    library: Callable[[State, int, int], Iterable[State]]
    """From a start, the ends of independent runs: takes their length and their number."""

    @property
    def start(self) -> int:
        """The least likely state, where the bounds are weakest."""
        return int(self.law.round(12).argmin())

    def after(self, steps: int) -> Reals:
        """The law after some steps from `start`."""
        return np.asarray(np.linalg.matrix_power(self.transitions, steps)[self.start])

    def observed(self, steps: int, runs: int) -> Reals:
        """How many of the library's runs from `start` end in each state."""
        ends = Counter(self.library(self.states[self.start], steps, runs))
        return np.array([ends[state] for state in self.states], float)

    def distance(self, laws: Reals) -> float:
        """The largest total variation of some laws from the stationary one."""
        return float(np.abs(laws - self.law).sum(axis=-1).max() / 2)

    def mixing_time(self, error: float) -> int:
        """The steps until every start is within `error`."""
        steps, laws = 0, np.eye(len(self.law))
        while self.distance(laws) > error:
            steps, laws = steps + 1, laws @ self.transitions
        return steps


def metropolis(
    weights: dict[State, float], moves: Callable[[State], list[State]]
) -> tuple[list[State], Reals, Reals]:
    """The states, law and transitions of the lazy chain that proposes each move equally."""
    number = {state: index for index, state in enumerate(weights)}
    law = np.array(list(weights.values())) / sum(weights.values())
    transitions = np.zeros((len(law), len(law)))
    for state, row in number.items():
        targets = [number[target] for target in moves(state)]
        np.add.at(transitions[row], targets, np.minimum(1, law[targets] / law[row]) / len(targets))
    transitions /= 2
    return list(weights), law, transitions + np.diag(1 - transitions.sum(axis=1))


def swap(kernel: kdpp.Kernel, k: int) -> Chain:
    """Equation 1.3."""
    matrix, items = kernel.submatrix(), range(len(kernel))
    weights = {s: float(np.linalg.det(matrix[np.ix_(s, s)])) for s in combinations(items, k)}

    def moves(state: State) -> list[State]:
        others = [item for item in items if item not in state]
        return [tuple(sorted({*state, new} - {old})) for old in state for new in others]

    def library(start: State, steps: int, runs: int) -> Iterable[State]:
        sampler = kdpp.sampler(kernel, k, seed=steps, method="swap", steps=steps, start=start)
        return map(tuple, sampler.draw_many(runs).tolist())

    return Chain(*metropolis(weights, moves), library)


def shuffle(k: int, d: int) -> Chain:
    """Sections 4.3.3 and 4.4.2. A state is every column but the first, end to end."""
    kernel = kdpp.kernel("lhs", d)
    weights = {
        sum(columns, ()): determinant(kernel, in_rows(*columns))
        for columns in product(permutations(range(k)), repeat=d - 1)
    }

    def moves(state: State) -> list[State]:
        return [
            (*state[:top], *np.roll(state[top:end], turn).tolist(), *state[end:])
            for top in range(0, len(state), k)
            for end in range(top + 1, top + k + 1)
            for turn in (1, -1)
        ]

    def library(start: State, steps: int, runs: int) -> Iterable[State]:
        first = in_rows(*np.reshape(start, (d - 1, k))).ravel()
        sampler = kdpp.sampler(kernel, k, seed=steps, method="shuffle", steps=steps, start=first)
        for _ in range(runs):
            levels = sampler.draw_design().levels
            yield tuple(levels[levels[:, 0].argsort(), 1:].T.ravel().tolist())

    return Chain(*metropolis(weights, moves), library)
