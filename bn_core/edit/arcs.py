"""Add, remove and reverse arcs, and reorder parents."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache

import networkx as nx
import numpy as np

from bn_core.distributions import (
    Array,
    Combination,
    Deterministic,
    NoisyMax,
    Table,
    check_size,
    no_effect,
    normalised,
    stronger,
    table_or_draft,
)
from bn_core.edit.cells import GATES, gate, joined, reordered, reshaped
from bn_core.errors import CycleError, ModelError, TooLarge
from bn_core.independence import descendant_set
from bn_core.joints import joints
from bn_core.network import Arc, Network
from bn_core.node import Node
from bn_core.slices import first_node, first_step, later_node, later_step

Group = tuple[str, ...]


def add_arc(net: Network, parent: str, child: str) -> Network:
    """Make `parent` the last parent of `child`. It starts with no effect, so no belief changes."""
    node, new_parent = net[child], net[parent]
    if parent in node.parents:
        raise ModelError(f"There is already an arc from {parent} to {child}.")
    _check_no_way_back(net.graph, parent, child)
    if not isinstance(node.distribution, NoisyMax):
        check_size(child, (*net.shape(child), len(new_parent.states)))
    return net.with_nodes(with_parent(node, new_parent))


def with_parent(node: Node, parent: Node) -> Node:
    def copied(cells: Array) -> Array:
        check_size(node.name, (*cells.shape, len(parent.states)))
        return np.repeat(cells[..., None, :], len(parent.states), axis=-2)

    if node.past:
        return joined(with_parent(first_node(node), parent), with_parent(later_node(node), parent))
    parents = (*node.parents, parent.name)
    if isinstance(total := node.distribution, Combination):
        return node.replace(parents=parents, table=Combination((*total.weights, 1), total.expression))
    if node.kind == parent.kind == "utility" and not node.parents:
        return node.replace(parents=parents, table=Combination((1,)))
    if isinstance(noisy := node.distribution, NoisyMax):
        causes = (*noisy.causes, no_effect(len(parent.states), len(node.states)))
        return node.replace(parents=parents, table=NoisyMax(causes, noisy.leak))
    return reshaped(node, copied, parents=parents)


def remove_arc(net: Network, parent: str, child: str) -> Network:
    """Merge the rows of `child` that differ only in `parent`.

    Each counts by how likely that state of `parent` is, given the other parents, so the prior of `child` stays as it
    was. Where that is unknown, they count equally.

    A noisy-MAX node takes the mean effect of `parent` into its leak, which keeps its prior if the parents are
    independent. An AND or an OR stays one, over the parents that are left.
    """
    return net.with_nodes(*without_parents(net, {net[child].name: parent}))


def without_parents(net: Network, lost: Mapping[str, str]) -> list[Node]:
    """Return each child in `lost` without the parent that it maps to. One run of the engine serves them all."""
    timed = [child for child in lost if net[child].past]
    plain = [net[child] for child in lost if not net[child].past]
    groups = [(lost[node.name],) if isinstance(node.distribution, NoisyMax) else node.parents for node in plain]
    priors = cache(lambda: _priors(net, [g for g, node in zip(groups, plain, strict=True) if node.distribution]))
    nodes = [_without_parent(net, node.name, lost[node.name], lambda group: priors().get(group)) for node in plain]
    if timed:
        steps = (
            without_parents(step(net), {child: lost[child] for child in timed}) for step in (first_step, later_step)
        )
        nodes += map(joined, *steps)
    return nodes


def _without_parent(net: Network, child: str, parent: str, prior_of: Callable[[Group], Array | None]) -> Node:
    node, axis = net[child], _axis(net, parent, child)
    parents = [name for name in node.parents if name != parent]
    if isinstance(total := node.distribution, Combination):
        rest = Combination(total.weights[:axis] + total.weights[axis + 1 :], total.expression)
        return node.replace(parents=parents, table=rest if parents else None)
    if isinstance(noisy := node.distribution, NoisyMax):
        causes = list(noisy.causes)
        rows, prior = causes.pop(axis).cells, prior_of((parent,))
        mean = rows[0] if (rows == rows[0]).all() else np.average(rows, axis=0, weights=prior)
        leak = Table(normalised(stronger(noisy.leak.cells, mean)))
        return node.replace(parents=parents, table=NoisyMax(tuple(causes), leak))
    if isinstance(function := node.distribution, Deterministic) and parents:
        for rule in GATES:
            if function == gate(rule, shape := function.shape):
                return node.replace(parents=parents, table=gate(rule, shape[:axis] + shape[axis + 1 :]))

    def merge(cells: Array) -> Array:
        typed = ~np.isnan(cells)
        highest = np.fmax.reduce(cells, axis=axis)
        alike = highest == np.fmin.reduce(cells, axis=axis)
        if alike.all():
            return highest
        weights = prior_of(node.parents)
        weights = typed * (1.0 if weights is None else weights[..., None])
        weights = np.where(weights.sum(axis, keepdims=True) > 0, weights, typed)
        with np.errstate(invalid="ignore"):  # cells that are all blank stay blank
            return np.where(alike, highest, np.nansum(cells * weights, axis) / weights.sum(axis))

    return reshaped(node, merge, parents=parents)


def reorder_parents(net: Network, name: str, order: Sequence[str]) -> Network:
    node = net[name]
    return net.with_nodes(joined(reordered(first_node(node), order), later_node(node)))


def has_one_table(node: Node) -> bool:
    """Tell whether a single table of probabilities says all about a node, as Bayes' rule needs."""
    return node.kind == "chance" and not node.past


def arcs_to_reverse(net: Network, parent: str, child: str) -> list[Arc]:
    """Return the arcs that an exact reversal adds: each end inherits the other's parents."""
    _axis(net, parent, child)
    _check_no_way_back(nx.restricted_view(net.graph, [], [(parent, child)]), child, parent)
    above, beside = net[parent].parents, [name for name in net[child].parents if name != parent]
    return [(name, child) for name in above if name not in beside] + [
        (name, parent) for name in beside if name not in above
    ]


def reverse_arc(net: Network, parent: str, child: str) -> Network:
    """Turn an arc round by Bayes' rule, adding `arcs_to_reverse`, so that the joint distribution stays the same.

    >>> import bn_core as bn
    >>> reverse_arc(bn.example("medical_test"), "Disease", "Positive")["Positive"].table.round(5)
    array([0.10304, 0.89696])
    """
    extra = arcs_to_reverse(net, parent, child)
    if other := [name for name in (parent, child) if not has_one_table(net[name])]:
        raise ModelError(f"Bayes' rule needs one table of probabilities at each end, which {other[0]} does not have.")
    if blank := [name for name in (parent, child) if not net[name].finished]:
        raise ModelError(f"Bayes' rule needs both tables, and that of {blank[0]} is not finished.")
    check_size(child, net.shape(child))  # a noisy-MAX node may have no table
    for arc in extra:
        net = add_arc(net, *arc)
    common = net[parent].parents
    net = reorder_parents(net, child, (*common, parent))
    joint = net.cells(parent)[..., None] * net.cells(child)
    return net.with_nodes(
        net[child].replace(parents=common, table=joint.sum(axis=-2)),
        _given_child(net[parent], child, joint.swapaxes(-1, -2)),
    )


def flip_arc(net: Network, parent: str, child: str) -> Network:
    """Turn an arc round and add no other. The two tables come from the old joint, but beliefs may change."""
    arcs_to_reverse(net, parent, child)
    flipped = add_arc(remove_arc(net, parent, child), child, parent)
    if not has_one_table(net[parent]):
        return flipped
    family = (*flipped[parent].parents, parent)
    joint = _priors(net, [family]).get(family)
    return flipped if joint is None else flipped.with_nodes(_given_child(net[parent], child, joint))


def _given_child(node: Node, child: str, joint: Array) -> Node:
    """Condition `node` on its former child. A row that cannot occur keeps the numbers that it had."""
    assert node.table is not None
    rows = np.where(joint.sum(axis=-1, keepdims=True) > 0, normalised(joint), node.table[..., None, :])
    return node.replace(parents=(*node.parents, child), table=table_or_draft(rows))


def _priors(net: Network, groups: Sequence[Group]) -> dict[Group, Array]:
    """Return the prior joint of each group that has finished tables above it, or none if the job is too large."""
    odd = [node.name for node in net.nodes if node.static or not (node.finished and has_one_table(node))]
    unknown = descendant_set(net, odd)
    known = [group for group in dict.fromkeys(groups) if unknown.isdisjoint(group)]
    try:
        return dict(zip(known, joints(net, known), strict=True)) if known else {}
    except TooLarge:
        return {}


def _axis(net: Network, parent: str, child: str) -> int:
    if parent not in net[child].parents:
        raise ModelError(f"There is no arc from {parent} to {child}.")
    return net[child].parents.index(parent)


def _check_no_way_back(graph: nx.DiGraph, parent: str, child: str) -> None:
    if nx.has_path(graph, child, parent):
        cycle = (parent, *nx.shortest_path(graph, child, parent))
        raise CycleError(f"An arc from {parent} to {child} would close the cycle {' → '.join(cycle)}.", cycle[:-1])
