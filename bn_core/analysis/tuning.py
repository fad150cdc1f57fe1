"""The smallest change to a single entry that gives a belief a wanted value.

Each entry's curve is solved for that value. Changes are ranked by how far they move the entry's log-odds, which bounds
how far they can move the log-odds of any other belief (Chan and Darwiche, "When do numbers really matter?", JAIR 17,
2002). So 50% to 60% is a smaller change than 1% to 2%. A change from or to 0 or 1 is infinitely large; such changes
come last, ranked by their plain difference.
"""

from dataclasses import dataclass

import numpy as np

from bn_core.analysis.curves import Curve
from bn_core.analysis.entries import with_entry
from bn_core.analysis.sensitivities import Sensitivity
from bn_core.arguments import check_count, check_number
from bn_core.distributions import Array
from bn_core.errors import ModelError
from bn_core.network import Network

ROUNDING = 1e-12
TOLERANCE = 1e-9  # as a share of the wanted belief, or of the present one if that is larger


class OutOfReach(ModelError):
    """A belief that no single change gives. `reach` has the least and the most that one can."""

    def __init__(self, message: str, reach: tuple[float, float] = (0.0, 1.0)) -> None:
        super().__init__(message)
        self.reach = reach


@dataclass(frozen=True)
class Change:
    """A new `value` for the entry of `curve`, at a `distance` in log-odds from the present one."""

    curve: Curve
    value: float
    distance: float

    def apply(self, net: Network) -> Network:
        return with_entry(net, self.curve.entry, self.value)


def smallest_changes(found: Sensitivity, wanted: float, count: int = 5) -> tuple[Change, ...]:
    """Return the changes that each make the belief `wanted`, the smallest first. There are none if it is so already.

    >>> import bn_core as bn
    >>> net, evidence = bn.example("medical_test"), {"Positive": "T"}
    >>> change = smallest_changes(bn.analysis.sensitivity(net, "Disease", "T", evidence), 0.8)[0]
    >>> bn.infer(change.apply(net), evidence).arrays["Disease"].round(6)
    array([0.8, 0.2])
    """
    check_number(wanted, "wanted belief")
    if not 0 <= wanted <= 1:
        raise ModelError(f"A belief lies between 0 and 1, so it cannot be {wanted:g}.")
    check_count(count, "number of changes")
    tolerance = TOLERANCE * max(wanted, found.belief)
    if abs(wanted - found.belief) <= tolerance:
        return ()
    old, (joint, evidence) = found.entries.values, found.slopes
    ends = np.array([found.beliefs_at(np.full(len(old), end)) for end in (0.0, 1.0)])
    lowest, highest = ends.min(axis=0), ends.max(axis=0)
    places = np.flatnonzero(found.entries.distinct & (lowest - tolerance <= wanted) & (wanted <= highest + tolerance))
    if not len(places):
        reach = float(lowest.min(initial=found.belief)), float(highest.max(initial=found.belief))
        raise OutOfReach(
            f"No change to a single entry makes P({found.target} = {found.state}) {100 * wanted:g}%. "
            f"One change can give from {100 * reach[0]:.4g}% to {100 * reach[1]:.4g}%.",
            reach,
        )
    old = old[places]
    new = np.clip(old + (wanted - found.belief) / (joint[places] - wanted * evidence[places]), 0, 1)
    for end in 0, 1:  # so that an entry that must vanish becomes 0, and not 1e-17
        new[np.abs(ends[end, places] - wanted) <= ROUNDING * max(wanted, found.belief)] = end
    with np.errstate(divide="ignore", invalid="ignore"):
        distances = np.abs(_log_odds(new) - _log_odds(old))
    order = np.lexsort((np.abs(new - old), distances))[:count].tolist()
    return tuple(Change(found.curve_at(places.item(i)), new.item(i), distances.item(i)) for i in order)


def _log_odds(chances: Array) -> Array:
    return np.log(chances) - np.log1p(-chances)
