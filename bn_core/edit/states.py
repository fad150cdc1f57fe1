"""Add, rename, remove and reorder a node's states. The tables of its children follow."""

from collections.abc import Sequence

import numpy as np

from bn_core.distributions import Array, Deterministic, NoisyMax, Table, check_size, no_effect, normalised, sound_rows
from bn_core.edit.cells import joined, permutation, reshaped
from bn_core.errors import ModelError, TooLarge
from bn_core.network import Network
from bn_core.node import PREVIOUS, Node
from bn_core.slices import first_step, later_step


def add_state(net: Network, name: str, state: str) -> Network:
    """Add a last state with probability 0. Children with tables get blank rows for it: numbers are never invented.

    In a noisy-MAX child it has no effect, and in a deterministic one it acts like the state before it. A noisy-MAX node
    itself gets it last but one, since its last state means "off".
    """
    states = list(net[name].states)
    states.insert(
        len(states) - any(isinstance(each, NoisyMax) for each in (net[name].distribution, net[name].later)), state
    )
    return _with_states(net, name, states)


def remove_state(net: Network, name: str, state: str) -> Network:
    """Share out the probability of `state` among the others, in proportion. A row that had nothing else goes blank.

    In a noisy-MAX node such a row has no effect.
    """
    node = net[name]
    node.index(state)
    if len(node.states) <= 2:
        raise ModelError(f"{name} needs at least two states. Rename {state}, or add another state first.")
    return _with_states(net, name, [other for other in node.states if other != state])


def reorder_states(net: Network, name: str, order: Sequence[str]) -> Network:
    """Reorder states with no change to any belief. A noisy-MAX node becomes a table if its ranking of them changes."""
    permutation(net[name].states, order)
    return _with_states(net, name, order)


def rename_state(net: Network, name: str, old: str, new: str) -> Network:
    states = list(net[name].states)
    states[net[name].index(old)] = new
    _check_has_states(net[name])
    return net.with_nodes(net[name].replace(states=states))


def _check_has_states(node: Node) -> None:
    if node.kind == "utility":
        raise ModelError(f"{node.name} is a utility, which has no states.")


def _with_states(net: Network, name: str, states: Sequence[str]) -> Network:
    _check_has_states(net[name])
    states = Node(name, states).states  # which checks them
    if net.is_dynamic:
        first, later = _with_states(first_step(net), name, states), _with_states(later_step(net), name, states)
        if name + PREVIOUS in later:
            later = _with_states(later, name + PREVIOUS, states)
        return net.replace(nodes=[joined(first[n.name], later[n.name]).replace(static=n.static) for n in net.nodes])
    old = {state: i for i, state in enumerate(net[name].states)}
    picks = [old.get(state, len(old)) for state in states]  # a new state takes the padding
    children = (_following(net, net[child], name, picks) for child in net.graph.successors(name))
    return net.with_nodes(_restated(net, net[name], states, picks), *children)


def _picked(cells: Array, axis: int, picks: Sequence[int]) -> Array:
    padding = [(0, int(i == axis)) for i in range(cells.ndim)]
    return np.pad(cells, padding, constant_values=np.nan).take(picks, axis)


def _restated(net: Network, node: Node, states: Sequence[str], picks: Sequence[int]) -> Node:
    """Return `node` with new states of its own."""

    def own(cells: Array) -> Array:
        moved = _picked(cells, cells.ndim - 1, picks)
        return np.where(sound_rows(cells)[..., None], normalised(np.nan_to_num(moved)), moved)

    if isinstance(noisy := node.distribution, NoisyMax) and _keeps_ranking(noisy, picks):
        leak, *causes = (_blanks_off(own(table.cells)) for table in (noisy.leak, *noisy.causes))
        return node.replace(states=states, table=NoisyMax(tuple(causes), leak))
    try:
        check_size(node.name, (*net.shape(node.name)[:-1], len(states)))
    except TooLarge as error:
        reason = f"The states of {node.name} run from the strongest to off, so in another order it needs a table. "
        raise TooLarge(f"{reason * isinstance(noisy, NoisyMax)}{error}") from None
    return reshaped(node, own, states=states)


def _keeps_ranking(noisy: NoisyMax, picks: Sequence[int]) -> bool:
    """Tell whether the states that anything proposes stay in their order."""
    proposed = np.flatnonzero(np.vstack([noisy.leak.cells, *(cause.cells for cause in noisy.causes)]).any(axis=0))
    ranking = [pick for pick in picks if pick in proposed]
    return ranking == sorted(ranking)


def _blanks_off(rows: Array) -> Table:
    return Table(np.where(np.isnan(rows), no_effect(*rows.shape).cells, rows))


def _following(net: Network, child: Node, parent: str, picks: Sequence[int]) -> Node:
    """Return `child` with rows for the new states of `parent`."""
    axis, shape = child.parents.index(parent), net.shape(child.name)
    if isinstance(noisy := child.distribution, NoisyMax):
        causes = list(noisy.causes)
        causes[axis] = _blanks_off(_picked(causes[axis].cells, 0, picks))
        return child.replace(table=NoisyMax(tuple(causes), noisy.leak))
    check_size(child.name, (*shape[:axis], len(picks), *shape[axis + 1 :]))
    if isinstance(child.distribution, Deterministic):
        picks = [min(pick, shape[axis] - 1) for pick in picks]
    return reshaped(child, lambda cells: _picked(cells, axis, picks))
