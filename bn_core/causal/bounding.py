"""Bounds on an effect that data on the measured nodes cannot tell.

Those who chose x show what x does to them, and of the rest nothing is known. That gives the natural bounds,
P(x, y) ≤ P(y | do(x)) ≤ P(x, y) + 1 − P(x) (Manski, "Nonparametric bounds on treatment effects", 1990). An instrument
narrows them: see `balke_pearl`.
"""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from bn_core.causal.balke_pearl import is_affordable, sharp_limits
from bn_core.causal.effects import as_states, unknown_states
from bn_core.causal.hedges import Hedged
from bn_core.causal.identification import PositivityFails, identify
from bn_core.causal.instrumental import Instrument, instruments
from bn_core.causal.query import Query, checked_query
from bn_core.causal.sources import network_joint
from bn_core.distributions import Array
from bn_core.independence import Names
from bn_core.network import Network, state_index
from bn_core.states import States, cell_count

MAX_INSTRUMENTS = 3  # how many to try
NARROWER = 1e-9  # less than this is the solver's rounding


@dataclass(frozen=True, eq=False)
class Bounds:
    """A `table` as from `bounds`, and how it was found."""

    table: pd.DataFrame
    method: Literal["identified", "natural", "Balke-Pearl"]
    instrument: Instrument | None = None

    def average_effect(
        self, outcome: str | States, treated: str | States, control: str | States
    ) -> tuple[float, float]:
        """Return bounds on P(outcome | do(treated)) − P(outcome | do(control))."""
        rows = dict(zip(self.table.index, self.table.to_numpy().tolist(), strict=True))
        try:
            first, second = (rows[as_states(outcome) + as_states(exposure)] for exposure in (treated, control))
        except KeyError as error:
            raise unknown_states(error) from None
        return (0.0, 0.0) if first is second else (first[0] - second[1], first[1] - second[0])


def bounds(net: Network, y: Names, do: Names) -> pd.DataFrame:
    """Return the "lower" and "upper" limits of P(y | do(x)), given the distribution of the measured nodes.

    >>> import bn_core as bn
    >>> bounds(bn.example("instrument"), "Improved", do="Took").loc["T", "T"].round(3).tolist()
    [0.473, 0.861]
    """
    return explained_bounds(net, y, do).table


def explained_bounds(net: Network, y: Names, do: Names) -> Bounds:
    """Return the bounds with their method. Where positivity fails, only the rows that it touches are widened."""
    query = checked_query(net, do, y)
    known = None
    try:
        point = identify(net, query.y, query.x).evaluate(net)
        return Bounds(pd.DataFrame({"lower": point, "upper": point}), "identified")
    except PositivityFails as failure:
        known = failure.known
    except Hedged:
        pass
    limits, chosen = _natural(_joint(net, query.y, query.x)), None
    for instrument, groups in itertools.islice(_usable_instruments(net, query), MAX_INSTRUMENTS):
        found = sharp_limits(_joint(net, *groups))
        if chosen is None or np.ptp(found, axis=0).sum() < np.ptp(limits, axis=0).sum() - NARROWER:
            limits, chosen = found, instrument
    table = pd.DataFrame(limits.reshape(2, -1).T, state_index(net, query.nodes), ["lower", "upper"])
    if known is not None:
        table.iloc[table.index.get_indexer(known.index)] = np.column_stack([known, known])
    return Bounds(table, "Balke-Pearl" if chosen else "natural", chosen)


def _usable_instruments(net: Network, query: Query) -> Iterator[tuple[Instrument, list[tuple[str, ...]]]]:
    for instrument in instruments(net, query.x, query.y):
        groups = [instrument.given, (instrument.node,), query.y, query.x]
        if is_affordable(*(cell_count(net, group) for group in groups)):
            yield instrument, groups


def _joint(net: Network, *groups: tuple[str, ...]) -> Array:
    """Return a joint distribution with one axis for each group of nodes."""
    return network_joint(net, sum(groups, ())).reshape([cell_count(net, group) for group in groups])


def _natural(joint: Array) -> Array:
    """Return the lower and the upper limits from P(y, x)."""
    return np.stack([joint, np.clip(joint + 1 - joint.sum(axis=0), joint, 1)])
