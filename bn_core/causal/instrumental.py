"""Instruments: nodes that move the exposure, and reach the outcome in no other way.

Z is an instrument given W if W d-separates it from Y once the arcs out of X are cut, it stays d-connected to X, and X
affects neither. Deciding whether some W will do for a given Z is NP-hard. The separator nearest to Y is found in
polynomial time, and if any node is an instrument then some node is one given that separator (van der Zander, Textor
and Liśkiewicz, "Efficiently finding conditional instruments for causal inference", 2015).
"""

from collections.abc import Iterator
from dataclasses import dataclass

from bn_core.causal.query import checked_query
from bn_core.independence import Names
from bn_core.network import Network
from bn_core.projection import Diagram, Mask, members, projection
from bn_core.separators import nearest_separator


@dataclass(frozen=True)
class Instrument:
    node: str
    given: tuple[str, ...] = ()


def instruments(net: Network, x: Names, y: Names) -> Iterator[Instrument]:
    """Yield the instruments: those that need no conditions first, and in each group the parents of X first.

    >>> import bn_core as bn
    >>> list(instruments(bn.example("instrument"), "Took", "Improved"))
    [Instrument(node='Assigned', given=())]
    """
    query = checked_query(net, x, y)
    diagram = projection(net, net)
    return _instruments(diagram, diagram.mask(query.x), diagram.mask(query.y))


def _instruments(diagram: Diagram, x: Mask, y: Mask) -> Iterator[Instrument]:
    allowed = diagram.nodes & ~diagram.descendants(x | y)
    surgery, parents = diagram.cut(out_of=x), diagram.parents(x)
    tied = surgery.connected(y)
    for group in allowed & ~tied, allowed & tied:
        for node in *members(group & parents), *members(group & ~parents):
            given = nearest_separator(surgery, y, node, allowed) if node & tied else 0
            if given is not None and diagram.connected(node, given) & x:
                yield Instrument(diagram.labels[node], diagram.names(given))
