"""The states that reach a maximum, read from the messages of a forward pass.

From the root down, the variables that a step keeps have been chosen already. That leaves a slice of each operand, and
the largest cell of their product chooses the variables that the step eliminated. So ties are broken consistently.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from bn_core.distributions import Array
from bn_core.engine.layouts import Blocks
from bn_core.engine.planning import Plan


class Operand(NamedTuple):
    """A tensor with its chosen variables first, and a function from all the states to the index of its slice."""

    cells: Array
    at: Callable[[list[int]], Any]


class Choice(NamedTuple):
    """A step's operands, and the variables that it eliminates, each with its size, the innermost first."""

    x: Operand
    y: Operand
    variables: list[tuple[int, int]]


def choices(plan: Plan, blocks: Blocks, buffer: Array) -> list[Choice]:
    """Return the maximising steps that eliminate something, from the root down, as views of `buffer`."""
    sizes, found = blocks.sizes, []

    def operand(tensor: int, eliminated: list[int]) -> Operand:
        kept = [v for v in blocks.layouts[tensor] if v not in eliminated]
        cells = blocks.view(buffer, tensor, (*kept, *eliminated))
        return Operand(cells, operator.itemgetter(*kept) if kept else lambda _: ())

    for step, (x, y) in reversed(plan.steps.items()):
        if step in plan.maximising and (gone := [v for v in blocks.layouts[x] if v not in plan.scopes[step]]):
            found.append(Choice(operand(x, gone), operand(y, gone), [(v, sizes[v]) for v in reversed(gone)]))
    return found


def trace_back(steps: Sequence[Choice], count: int, times: np.ufunc) -> list[int]:
    """Return a state for each of `count` variables. Those that no step chooses get 0."""
    states = [0] * count
    for (x, in_x), (y, in_y), variables in steps:
        best = int(times(x[in_x(states)], y[in_y(states)]).argmax())
        for variable, size in variables:
            best, states[variable] = divmod(best, size)
    return states
