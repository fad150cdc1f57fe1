"""States that zeros in the tables rule out, whatever the findings."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from bn_core.engine.factors import Scope

Live = Sequence[list[int] | None]  # for each variable, the states that may occur, or None for all of them


def live_states(scopes: Sequence[Scope], tables: Sequence[NDArray], forced: Mapping[int, int]) -> Live:
    """Return the states to which some live states of the parents give a chance. Table v is that of variable v.

    A state in `forced` is live as well as these, not instead of them, so an intervention seldom changes the result.
    """
    live: list[list[int] | None] = [None] * len(scopes)
    children: list[list[int]] = [[] for _ in scopes]
    for scope in scopes:
        for parent in scope[:-1]:
            children[parent].append(scope[-1])
    # Until a parent loses a state, a first row with no zero shows that every state is live.
    doubtful = {v for v, table in enumerate(tables) if 0 in table.ravel()[: table.shape[-1]].tolist()}
    while doubtful:
        for variable in sorted(doubtful):
            doubtful.remove(variable)
            table = restrict(tables[variable], scopes[variable][:-1], live)
            possible = np.logical_or.reduce(table.reshape(-1, table.shape[-1])).tolist()
            if variable in forced:
                possible[forced[variable]] = True
            if sum(possible) < len(live[variable] or possible):
                live[variable] = [state for state, chance in enumerate(possible) if chance]
                doubtful.update(children[variable])
    return live


def restrict(cells: NDArray, scope: Scope, live: Live) -> NDArray:
    """Keep the live states along each axis."""
    for axis, variable in enumerate(scope):
        if (states := live[variable]) is not None:
            cells = cells.take(states, axis)
    return cells
