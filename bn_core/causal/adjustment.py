"""The adjustment formula worked out stratum by stratum, for any set, admissible or not.

Each stratum z adds P(y | x, z) P(z), which is also P(y, z, x) / P(x | z): the cases that chose x, weighted up to stand
for their whole stratum. Positivity fails where a stratum occurs, but never with x.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType

from bn_core.causal.effects import Chances, by_outcome, check_rows
from bn_core.causal.query import checked_query
from bn_core.distributions import Array
from bn_core.independence import Names
from bn_core.joints import joints
from bn_core.network import Network
from bn_core.states import States, combinations


@dataclass(frozen=True)
class Stratum:
    """One combination of the states of Z, at one exposure. A number that is not defined is None."""

    states: States
    weight: float  # P(z)
    propensity: float | None  # P(x | z)
    joint: Chances  # P(y, z, x)
    outcome: Chances | None  # P(y | x, z)
    product: Chances | None  # P(y | x, z) P(z), which is zero in a stratum that never occurs


@dataclass(frozen=True)
class Adjustment:
    """The strata at one exposure, and the sum of their products unless positivity fails."""

    strata: tuple[Stratum, ...]
    total: Chances | None

    @property
    def gaps(self) -> tuple[States, ...]:
        """The strata in which positivity fails."""
        return tuple(stratum.states for stratum in self.strata if stratum.product is None)


def adjusted(net: Network, x: Names, y: Names, z: Names = ()) -> Mapping[States, Adjustment]:
    """Return the adjustment for `z` at each combination of the states of `x`.

    >>> import bn_core as bn
    >>> round(adjusted(bn.example("sprinkler"), "Sprinkler", "GrassWet", "Rain")["T",].total["T",], 6)
    0.918
    """
    query = checked_query(net, x, y, z)
    check_rows(net, query.nodes)
    exposures, outcomes, strata = (combinations(net, names) for names in query)
    [joint] = joints(net, [query.x + query.given + query.y])
    cells = joint.reshape(len(exposures), len(strata), len(outcomes))
    weights = cells.sum(axis=(0, 2)).tolist()
    worked = {}
    for exposure, rows in zip(exposures, cells, strict=True):
        parts = tuple(_stratum(*row, outcomes) for row in zip(strata, weights, rows, strict=True))
        products = [part.product for part in parts if part.product is not None]
        total = by_outcome(outcomes, (sum(product[outcome] for product in products) for outcome in outcomes))
        worked[exposure] = Adjustment(parts, total if len(products) == len(parts) else None)
    return MappingProxyType(worked)


def _stratum(states: States, weight: float, cells: Array, outcomes: list[States]) -> Stratum:
    joint, exposed = by_outcome(outcomes, cells.tolist()), float(cells.sum())
    if not weight:
        return Stratum(states, 0.0, None, joint, None, joint)
    if not exposed:
        return Stratum(states, weight, 0.0, joint, None, None)
    outcome, product = (by_outcome(outcomes, (cells / exposed * scale).tolist()) for scale in (1, weight))
    return Stratum(states, weight, exposed / weight, joint, outcome, product)
