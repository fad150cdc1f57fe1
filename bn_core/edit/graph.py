"""Give a network another graph all at once, as when its text is edited."""

import contextlib
from collections.abc import Mapping
from functools import reduce

from bn_core.edit.arcs import flip_arc, with_parent, without_parents
from bn_core.edit.nodes import rename_nodes
from bn_core.edit.time import without_next_step
from bn_core.errors import CycleError, TooLarge
from bn_core.network import Network
from bn_core.node import Node

MAX_TURNED = 100  # arcs at once, since each takes two runs of the engine


def renaming(before: Network, after: Network) -> dict[str, str]:
    """Map old names to new ones, where a node that is gone has the arcs of the new one that stands in its place."""
    gone = [name for name in before if name not in after and name not in before.bidirected]
    new = [name for name in after if name not in before and name not in after.bidirected]
    names = dict(zip(gone, new, strict=True)) if len(gone) == len(new) else {}

    def fits(old: str) -> bool:
        neighbours = {(role, names.get(name, name)) for role, name in _neighbours(before, old)}
        return bool(neighbours) and neighbours == _neighbours(after, names[old])

    return names if all(map(fits, names)) else {}


def with_graph(net: Network, graph: Network, renamed: Mapping[str, str] | None = None) -> Network:
    """Return `net` with the nodes, arcs and marks of `graph`, and such titles and positions as `graph` has.

    A node that stays keeps its states and numbers, as with `add_arc`, `remove_arc` and `flip_arc`.
    """
    net = rename_nodes(net, renamed or {})
    # The hidden parent of a two-headed arc is known by its ends, since its name follows theirs.
    unclaimed = {frozenset(ends): name for name, ends in net.bidirected.items() if name not in graph}
    fresh = {name: frozenset(ends) for name, ends in graph.bidirected.items() if name not in net}
    net = rename_nodes(net, {unclaimed.pop(ends): name for name, ends in fresh.items() if ends in unclaimed})
    net = reduce(without_next_step, [name for name in net if name not in graph], net)
    wanted = set(graph.arcs)
    turned = [arc for arc in net.arcs if arc[::-1] in wanted and net[arc[0]].finished and net[arc[1]].finished]
    if len(turned) > MAX_TURNED:
        raise TooLarge(f"This turns {len(turned):,} arcs that have tables. Up to {MAX_TURNED} can be turned at once.")
    for arc in turned:
        with contextlib.suppress(CycleError):  # through an arc that is about to go
            net = flip_arc(net, *arc)
    # Each round takes one parent from every child that has any to lose.
    while lost := {c: p for p, c in net.arcs[::-1] if (p, c) not in wanted and c in graph and _has_numbers(net[c])}:
        net = net.with_nodes(*without_parents(net, lost))

    def kept(name: str) -> tuple[str, ...]:
        """A blank utility gets its parents one by one, since they may be utilities for it to add up."""
        parents = graph[name].parents
        adds_up = net[name].kind == "utility" and all(p in net and net[p].kind == "utility" for p in parents)
        return () if adds_up else parents

    def merged(name: str) -> Node:
        drawn = graph[name]
        if name not in net:
            return drawn
        node = net[name] if _has_numbers(net[name]) else net[name].replace(parents=kept(name))
        added = (
            net[parent] if parent in net else graph[parent] for parent in drawn.parents if parent not in node.parents
        )
        node = reduce(with_parent, added, node).replace(
            latent=drawn.latent, mark=drawn.mark, title=drawn.title or node.title
        )
        return net[name] if node == net[name] else node

    order = dict.fromkeys(name for name in (*net, *graph) if name in graph)
    return net.replace(nodes=map(merged, order), positions={**net.positions, **graph.positions})


def _has_numbers(node: Node) -> bool:
    return bool(node.distribution or node.later)


def _neighbours(net: Network, name: str) -> set[tuple[str, str]]:
    around = {("child", child) for child in net.graph.successors(name)}
    for parent in net[name].parents:
        ends = net.bidirected.get(parent)
        around.add(("sibling", ends[ends[0] == name]) if ends else ("parent", parent))
    return around
