"""Whether an effect is identifiable, as a question about districts.

A district is a set of nodes joined by two-headed arcs. Write Q[S] for the distribution of S when all other nodes are
set. P(y | do(x)) is a sum of products of Q[S], over the districts S of the nodes that still lead to Y once X is
removed. Q[T] gives the Q of any set that holds its own ancestors within T, and of any district of T. So S is approached
from the whole graph by taking ancestors and districts in turn. If that stalls short of S, what is left is a hedge, and
no formula exists (Tian and Pearl, "A general identification condition for causal effects", 2002; Shpitser and Pearl,
"Identification of joint interventional distributions in recursive semi-Markovian causal models", 2006).
"""

from typing import NamedTuple

from bn_core.projection import Diagram, Mask


class Approach(NamedTuple):
    """The ever smaller `sets` that hold a `district`. If it `arrives`, the last holds no other ancestor of it."""

    district: Mask
    sets: list[Mask]
    arrives: bool


def approach(diagram: Diagram, district: Mask) -> Approach:
    sets = [diagram.nodes]
    if diagram.district(district, diagram.nodes) == district:  # as most are, and their ancestors may be thousands
        return Approach(district, [*sets, district] if diagram.parents(district) else sets, True)
    while (ancestors := diagram.ancestors(district, sets[-1])) != district:
        if (smaller := diagram.district(district, ancestors)) == sets[-1]:
            return Approach(district, sets, False)
        sets.append(smaller)
    return Approach(district, sets, True)


def hardest_approach(diagram: Diagram, y: Mask, x: Mask) -> Approach:
    """Return an approach that P(y | do(x)) needs and that stalls, or else the longest."""
    approaches = []
    for district in diagram.districts(diagram.ancestors(y, ~x)):
        if not (found := approach(diagram, district)).arrives:
            return found
        approaches.append(found)
    return max(approaches, key=lambda found: len(found.sets))
