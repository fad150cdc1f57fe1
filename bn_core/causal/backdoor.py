"""Which sets may be adjusted for, so that P(y | do(x)) = Σ_z P(y | x, z) P(z).

Z meets the back-door criterion if it blocks every path that leaves X against an arc, and holds no descendant of X
(Pearl, Causality, 2009). That is enough, but more than is needed. The formula holds in every model exactly when Z
blocks every path that is not causal, and holds no node on a causal path or below one (Shpitser, VanderWeele and
Robins, "On the validity of covariate adjustment for estimating causal effects", 2010).
"""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from bn_core.arguments import check_count
from bn_core.causal.paths import back_door_paths, causal_paths
from bn_core.causal.query import Query, checked_query
from bn_core.causal.surgery import cut_arcs, mutilated
from bn_core.independence import Names, d_separated, shortest_open_path
from bn_core.network import Network
from bn_core.projection import drawn_diagram, projection
from bn_core.separators import minimal_separators
from bn_core.trail import Trail, explained
from bn_core.wording import listing


@dataclass(frozen=True)
class Fault:
    """One reason why a set fails the back-door criterion, with the `nodes` of the set that are to blame."""

    kind: Literal["hidden", "descendant", "open path", "opened collider"]
    nodes: tuple[str, ...]
    reason: str
    trail: Trail | None = None


@dataclass(frozen=True)
class Verdict:
    """The verdict on a set. It is `valid` if it is measured and meets the generalised adjustment criterion."""

    faults: tuple[Fault, ...]
    valid: bool

    @property
    def admissible(self) -> bool:
        """Whether it meets the back-door criterion."""
        return not self.faults


@dataclass(frozen=True)
class Paths:
    """The shortest paths of each kind, and whether there are more."""

    causal: tuple[Trail, ...]
    back_door: tuple[Trail, ...]
    more_causal: bool
    more_back_door: bool


def adjustment_sets(net: Network, x: Names, y: Names) -> Iterator[frozenset[str]]:
    """Yield the minimal back-door sets of measured nodes: nothing if none exists, an empty one if none is needed.

    >>> import bn_core as bn
    >>> list(adjustment_sets(bn.example("sprinkler"), "Sprinkler", "GrassWet"))
    [frozenset({'Rain'})]
    """
    query = checked_query(net, x, y)
    diagram = projection(net, query.nodes)
    xs, ys = diagram.mask(query.x), diagram.mask(query.y)
    found = minimal_separators(diagram.cut(out_of=xs), xs, ys, ~diagram.descendants(xs))
    return (frozenset(diagram.names(separator)) for separator in found)


def back_door(net: Network, x: Names, y: Names, z: Names = ()) -> Verdict:
    """Judge adjusting for `z`.

    >>> import bn_core as bn
    >>> back_door(bn.example("m_bias"), "X", "Y", ["M"]).faults[0].reason
    'Adjusting for M opens a collider on the path X ← A → M ← B → Y.'
    """
    query = checked_query(net, x, y, z)
    drawn, hidden = drawn_diagram(net, query.nodes)
    xs, ys, zs = map(drawn.mask, query)
    faults = []
    if names := drawn.names(zs & hidden):
        faults.append(Fault("hidden", names, f"No data can adjust for what is hidden: {listing(names)}."))
    if names := drawn.names(zs & drawn.descendants(xs)):
        verb = "is a descendant" if len(names) == 1 else "are descendants"
        faults.append(Fault("descendant", names, f"{listing(names)} {verb} of the exposure."))
    if trail := _open_back_door(net, query):
        faults.append(_path_fault(trail))

    surgery = drawn.cut(into=xs)
    on_causal_paths = surgery.descendants(xs) & drawn.ancestors(ys, ~xs)
    carriers = set(drawn.names(on_causal_paths))
    first_arcs = [arc for arc in cut_arcs(net, out_of=query.x) if arc[1] in carriers]
    forbidden = hidden | surgery.descendants(on_causal_paths)
    return Verdict(tuple(faults), not zs & forbidden and d_separated(mutilated(net, first_arcs), *query))


def first_paths(net: Network, x: Names, y: Names, z: Names, count: int) -> Paths:
    """Return the `count` shortest paths of each kind. The open path that `back_door` cites is always among them."""
    query = checked_query(net, x, y, z)
    check_count(count, "number of paths", least=0)
    witness = _open_back_door(net, query)
    causal, more_causal = _first(causal_paths(net, *query), count, None)
    back, more_back = _first(back_door_paths(net, *query), count, witness)
    return Paths(causal, back, more_causal, more_back)


def _first(paths: Iterable[Trail], count: int, witness: Trail | None) -> tuple[tuple[Trail, ...], bool]:
    found = list(itertools.islice(paths, count + 2))
    shown = found[:count]
    if witness and witness not in shown:
        shown.append(witness)
    return tuple(shown), len(found) > len(shown)


def _open_back_door(net: Network, query: Query) -> Trail | None:
    path = shortest_open_path(mutilated(net, cut_arcs(net, out_of=query.x)), *query)
    return explained(net, path, query.given) if path else None


def _path_fault(trail: Trail) -> Fault:
    colliders = [junction for junction in trail.junctions if junction.kind == "collider"]
    if not (openers := tuple(dict.fromkeys(junction.opened_by or junction.node for junction in colliders))):
        return Fault("open path", (), f"The back-door path {trail} is left open.", trail)
    what = "a collider" if len(colliders) == 1 else "the colliders"
    return Fault(
        "opened collider", openers, f"Adjusting for {listing(openers)} opens {what} on the path {trail}.", trail
    )
