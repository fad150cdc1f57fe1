"""Graphs that no observation can tell apart.

Two graphs imply the same independencies exactly when they have the same skeleton and the same colliders with unjoined
parents. An arc is compelled if it points the same way in all of them, and reversible otherwise. Any of them can be
reached from any other by reversing, one at a time, arcs whose two ends have the same other parents (Chickering, "A
transformational characterization of equivalent Bayesian network structures", 1995). Hidden nodes count like any other.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import networkx as nx

from bn_core.edit.arcs import reverse_arc
from bn_core.independence import Names, ancestral_set, separate_sets
from bn_core.network import Arc, Network, check_plain
from bn_core.projection import members, projection
from bn_core.relatives import relatives
from bn_core.separators import minimal_separators


@dataclass(frozen=True)
class EquivalenceClass:
    """The network's arcs, as they point in it, by whether every equivalent graph agrees."""

    compelled: tuple[Arc, ...]
    reversible: tuple[Arc, ...]


@dataclass(frozen=True)
class Independence:
    x: str
    y: str
    given: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.x} ⊥ {self.y}{' | ' * bool(self.given)}{', '.join(self.given)}"


def equivalence_class(net: Network) -> EquivalenceClass:
    """Sort the arcs into compelled and reversible.

    >>> import bn_core as bn
    >>> equivalence_class(bn.example("student")).reversible
    (('Intelligence', 'SAT'),)
    """
    check_plain(net)
    place = {name: number for number, name in enumerate(relatives(net).order)}
    compelled: dict[str, set[str]] = {}  # the parents whose arcs are
    for name in place:
        compelled[name] = parents = set(net[name].parents)
        if parents:
            last = max(parents, key=place.__getitem__)
            # Otherwise turning the last arc would make a new collider or undo one, and that fixes all the others.
            if compelled[last] <= parents and parents <= {last, *net[last].parents}:
                compelled[name] = compelled[last]
    return EquivalenceClass(
        tuple((parent, child) for parent, child in net.arcs if parent in compelled[child]),
        tuple((parent, child) for parent, child in net.arcs if parent not in compelled[child]),
    )


def equivalent_networks(net: Network) -> Iterator[Network]:
    """Yield `net`, then each equivalent network, those with fewest reversals first. All have the same joint.

    An arc that is reversed while one of its ends has no finished table leaves both ends without one.
    """
    yield net
    pending, seen = deque([net]), {frozenset(net.arcs)}
    while pending:
        current = pending.popleft()
        arcs = frozenset(current.arcs)
        for parent, child in current.arcs:
            covered = {parent, *current[parent].parents} == set(current[child].parents)
            if covered and (turned := arcs ^ {(parent, child), (child, parent)}) not in seen:
                seen.add(turned)
                pending.append(_reversed(current, parent, child))
                yield pending[-1]


def implied_independencies(net: Network) -> Iterator[Independence]:
    """Yield each pair of measured nodes with each minimal set of measured nodes that separates it.

    >>> import bn_core as bn
    >>> print(*implied_independencies(bn.example("chain")))
    A ⊥ C | B
    """
    diagram = projection(net, net)
    for x in members(diagram.nodes):
        later = diagram.nodes & ~(2 * x - 1)
        for y in members(later & ~diagram.below[x] & ~diagram.beside[x]):
            for separator in minimal_separators(diagram, x, y, diagram.nodes):
                yield Independence(diagram.labels[x], diagram.labels[y], diagram.names(separator))


def smallest_separator(net: Network, x: Names, y: Names) -> frozenset[str] | None:
    """Return a set of as few measured nodes as will d-separate `x` from `y`, or None if no set will.

    It is a minimum cut in the moral graph of their ancestors (Tian, Paz and Pearl, "Finding minimal d-separators",
    1998).
    """
    xs, ys, _ = separate_sets(net, x, y, ())
    ancestors = ancestral_set(net, xs + ys)
    nodes = [node for node in net.nodes if node.name in ancestors]
    allowed = tuple(node.name for node in nodes if not node.latent and node.name not in xs + ys)
    return _smallest_cut(tuple((*node.parents, node.name) for node in nodes), xs, ys, allowed)


@lru_cache(maxsize=64)  # a page asks again after every click on a finding
def _smallest_cut(
    families: tuple[tuple[str, ...], ...], xs: tuple[str, ...], ys: tuple[str, ...], allowed: tuple[str, ...]
) -> frozenset[str] | None:
    # Flow passes through each node from "in" to "out", and between any two members of a family.
    flow = nx.DiGraph([*(("x", (name, "in")) for name in xs), *(((name, "out"), "y") for name in ys)])
    for family in families:
        flow.add_edge(((name := family[-1]), "in"), (name, "out"))
        for member in family:
            flow.add_edges_from([((member, "out"), (name, "family")), ((name, "family"), (member, "in"))])
    flow.add_edges_from((((name, "in"), (name, "out")) for name in allowed), capacity=1)
    try:
        _, (near, far) = nx.minimum_cut(flow, "x", "y", flow_func=nx.flow.edmonds_karp)
    except nx.NetworkXUnbounded:
        return None
    return frozenset(name for name in allowed if (name, "in") in near and (name, "out") in far)


def _reversed(net: Network, parent: str, child: str) -> Network:
    if net[parent].finished and net[child].finished:
        return reverse_arc(net, parent, child)
    common = net[parent].parents
    return net.with_nodes(
        net[child].replace(parents=common, table=None), net[parent].replace(parents=(*common, child), table=None)
    )
