"""The greatest expected sum of utilities, by eliminating variables from the last to be known to the first.

Probabilities and utilities are kept as separate factors, so that utilities that share no variable are never added into
one table (Jensen, Jensen and Dittmer, "From influence diagrams to junction trees", UAI 1994). The probabilities are
logarithms, so nothing underflows.
"""

import functools
import heapq
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from bn_core.distributions import MAX_CELLS, Array, Factor
from bn_core.engine.factors import Index, Scope
from bn_core.engine.limits import reserved
from bn_core.engine.passes import possible
from bn_core.engine.semirings import LOG
from bn_core.errors import TooLarge

CELL_BYTES = 48  # in all the temporaries of one elimination
TIE = 1e-12  # options this close, relative to their size, are equally good, and the first is taken


class Stage(NamedTuple):
    """A decision, and the variables that become known after it but before the next. The first stage has none."""

    decision: int | None
    revealed: Sequence[int]


class Optimum(NamedTuple):
    utility: float
    log_total: float
    rules: dict[int, tuple[Scope, Index]]  # for each decision, the best option for each state of what it hangs on


@np.errstate(under="ignore", divide="ignore")
def optimum(
    sizes: Sequence[int], chances: Iterable[Factor], utilities: Iterable[Factor], stages: Sequence[Stage]
) -> Optimum:
    """Solve a problem whose `stages` name every variable, and in which no finding depends on a decision."""
    logs = [(scope, LOG.encode(cells)) for scope, cells in chances]
    values, rules = list(utilities), {}
    for decision, revealed in reversed(stages):
        for cells, variable in _cheapest_first(revealed, logs + values, sizes):
            with reserved(CELL_BYTES * min(cells, MAX_CELLS)):
                _average(variable, logs, values, sizes)
        if decision is not None:
            [(cells, _)] = _cheapest_first([decision], logs + values, sizes)
            with reserved(CELL_BYTES * min(cells, MAX_CELLS)):
                rules[decision] = _choose(decision, logs, values, sizes)
    log_total = possible(float(sum(cells for _, cells in logs)))
    return Optimum(float(sum(cells for _, cells in values)), log_total, rules)


def _cheapest_first(variables: Sequence[int], factors: list[Factor], sizes: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Yield the variable whose factors span the fewest cells, after those cells, and go on as if it were eliminated."""
    around: dict[int, set[int]] = {variable: set() for variable in variables}
    for scope, _ in factors:
        for variable in around.keys() & scope:
            around[variable].update(scope)

    def entry(variable: int) -> tuple[int, int]:
        return math.prod([sizes[other] for other in around[variable]]), variable

    heap = sorted(map(entry, around))
    while around:
        _, variable = best = heapq.heappop(heap)
        if variable in around and best == entry(variable):
            yield best
            joined = around.pop(variable)
            for other in around.keys() & joined:
                around[other] = (around[other] | joined) - {variable}
                heapq.heappush(heap, entry(other))


def _average(variable: int, logs: list[Factor], values: list[Factor], sizes: Sequence[int]) -> None:
    """Sum a chance variable out, and weigh the utilities by its distribution given the rest."""
    scope, joint = _added(_taken(logs, variable), variable, sizes)
    total = LOG.plus.reduce(joint)
    logs.append((scope[1:], total))
    if mine := _taken(values, variable):
        shares = np.exp(joint - np.where(total > -np.inf, total, 0))
        wider, value = _added(mine, variable, sizes, scope)
        values.append((wider[1:], (_aligned(scope, shares, wider) * value).sum(axis=0)))


def _choose(decision: int, logs: list[Factor], values: list[Factor], sizes: Sequence[int]) -> tuple[Scope, Index]:
    if mine := _taken(logs, decision):  # all that the decision affects is gone, so any option would do
        scope, joint = _added(mine, decision, sizes)
        logs.append((scope[1:], joint.max(axis=0)))
    if not (mine := _taken(values, decision)):
        return (), np.zeros((), np.intp)
    scope, value = _added(mine, decision, sizes)
    values.append((scope[1:], best := value.max(axis=0)))
    return scope[1:], np.argmax(value >= best - TIE * np.abs(value).max(axis=0), axis=0)


def _taken(factors: list[Factor], variable: int) -> list[Factor]:
    """Take the factors that have `variable` out of the list."""
    taken = [factor for factor in factors if variable in factor[0]]
    factors[:] = [factor for factor in factors if variable not in factor[0]]
    return taken


def _added(factors: Sequence[Factor], first: int, sizes: Sequence[int], also: Scope = ()) -> Factor:
    scope = tuple(dict.fromkeys([first, *also, *[variable for own, _ in factors for variable in own]]))
    if math.prod([sizes[variable] for variable in scope]) > MAX_CELLS:
        raise TooLarge(
            f"Solving this diagram needs a table of more than {MAX_CELLS:,} cells. Nothing once known is forgotten, so "
            "try fewer arcs into the decisions, or make the first decisions by hand."
        )
    return scope, functools.reduce(np.add, [_aligned(own, cells, scope) for own, cells in factors])


def _aligned(own: Scope, cells: Array, scope: Scope) -> Array:
    """Give `cells` the axes of `scope`, of length 1 where it lacks the variable."""
    if own == scope:
        return cells
    order = [own.index(variable) for variable in scope if variable in own]
    return cells.transpose(order)[tuple([slice(None) if variable in own else None for variable in scope])]
