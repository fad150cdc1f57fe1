"""Turn a node into a noisy-MAX node, a deterministic one or a table, and set the parameters of the first two."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from bn_core.arguments import check_count
from bn_core.distributions import (
    Array,
    Deterministic,
    NoisyMax,
    Table,
    check_size,
    checked_table,
    no_effect,
    normalised,
)
from bn_core.edit.cells import GATES, gate
from bn_core.errors import ModelError
from bn_core.network import Network
from bn_core.node import Node
from bn_core.wording import counted, listing


def as_noisy_max(net: Network, name: str) -> Network:
    """Fit a noisy-MAX to the node's table, exactly if the table is one. With no finished table, no cause acts yet."""
    node, (*sizes, size) = net[name], net.shape(name)
    if isinstance(node.distribution, NoisyMax):
        return net
    blank = NoisyMax(tuple(no_effect(rows, size) for rows in sizes), no_effect(size))
    return net.with_nodes(node.replace(table=_fitted(net.cells(name)) if node.finished else blank))


def _fitted(cells: Array) -> NoisyMax:
    """Fit the chance of passing each state, P(weaker than it | at most as strong).

    In a noisy-MAX that is a product with a term for each cause, so the term follows its mean over the other causes.
    Each is scaled to reach 1, which leaves to the leak whatever a cause does in all its states.
    """
    tails = np.cumsum(cells[..., ::-1], axis=-1)[..., ::-1]
    passing = _quotient(tails[..., 1:], tails[..., :-1], 0)
    axes = range(cells.ndim - 1)
    leak, causes = passing.mean(axis=tuple(axes)), []
    for axis in axes:
        means = passing.mean(axis=tuple(other for other in axes if other != axis))
        causes.append(term := _quotient(means, means.max(axis=0), 1))
        leak = leak / term.mean(axis=0)
    return NoisyMax(tuple(map(_stopping, causes)), _stopping(np.minimum(leak, 1)))


def _quotient(top: Array, bottom: Array, otherwise: float) -> Array:
    return np.divide(top, bottom, out=np.full(top.shape, float(otherwise)), where=bottom > 0)


def _stopping(passing: Array) -> Table:
    """Return the rows that have these chances of passing each state."""
    ones = np.ones((*passing.shape[:-1], 1))
    reached = np.cumprod(np.concatenate([ones, passing], axis=-1), axis=-1)
    rows = reached * np.concatenate([1 - passing, ones], axis=-1)
    return Table(normalised(rows.round(14)))  # so that 0.8 comes back as 0.8


def as_deterministic(net: Network, name: str, rule: str = "likeliest") -> Network:
    """Let the parents decide the node, by the `rule` "and", "or" or "likeliest".

    For the first two, a node is true in its first state, and the result is the first state or the last. "likeliest"
    takes the likeliest state of each row, or the last state where the row is blank.
    """
    node, shape = net[name], net.shape(name)
    check_size(name, shape)
    if rule == "likeliest":
        cells = net.cells(name)
        outcomes = np.where(np.isnan(cells).all(axis=-1), shape[-1] - 1, np.nan_to_num(cells).argmax(axis=-1))
        return net.with_nodes(node.replace(table=Deterministic(shape, tuple(outcomes.ravel().tolist()))))
    if rule not in GATES:
        raise ModelError(f"There is no rule {rule!r}. The rules are {listing(map(repr, [*GATES, 'likeliest']))}.")
    if not node.parents:
        raise ModelError(f"{name} has no parents to combine with {rule.upper()}.")
    return net.with_nodes(node.replace(table=gate(rule, shape)))


def as_table(net: Network, name: str) -> Network:
    """Write out the table of a noisy-MAX or deterministic node. Any other node stays as it is."""
    if not isinstance(net[name].distribution, NoisyMax | Deterministic):
        return net
    return net.with_nodes(net[name].replace(table=net.cells(name)))


def set_cause(net: Network, name: str, parent: str, state: str, row: ArrayLike) -> Network:
    """Set the distribution that a noisy-MAX node would have if `parent`, in `state`, were its only cause."""
    noisy = _noisy(node := net[name])
    if parent not in node.parents:
        raise ModelError(f"There is no arc from {parent} to {name}.")
    causes, axis = list(noisy.causes), node.parents.index(parent)
    cells = causes[axis].cells.copy()
    cells[net[parent].index(state)] = _checked_row(node, f"{parent} = {state}", row).cells
    causes[axis] = Table(cells)
    return net.with_nodes(node.replace(table=replace(noisy, causes=tuple(causes))))


def set_leak(net: Network, name: str, row: ArrayLike) -> Network:
    """Set the distribution that a noisy-MAX node has when no cause acts."""
    noisy = _noisy(node := net[name])
    return net.with_nodes(node.replace(table=replace(noisy, leak=_checked_row(node, "the leak", row))))


def set_outcome(net: Network, name: str, row: int, state: str) -> Network:
    """Set the state of a deterministic node in one row, counted from 0 as in `Network.cpt`."""
    node = net[name]
    if not isinstance(function := node.distribution, Deterministic):
        raise ModelError(f"{name} is not a deterministic node.")
    check_count(row, "row", least=0)
    if row not in range(len(function.outcomes)):
        raise ModelError(f"The table of {name} has no row {row + 1}.")
    outcomes = (*function.outcomes[:row], node.index(state), *function.outcomes[row + 1 :])
    return net.with_nodes(node.replace(table=replace(function, outcomes=outcomes)))


def _noisy(node: Node) -> NoisyMax:
    if not isinstance(node.distribution, NoisyMax):
        raise ModelError(f"{node.name} is not a noisy-MAX node.")
    return node.distribution


def _checked_row(node: Node, label: str, row: ArrayLike) -> Table:
    try:
        if (table := checked_table(node.name, row)).shape == (len(node.states),):
            return table
    except ModelError:
        pass
    raise ModelError(
        f"The row of {node.name} for {label} needs {counted(len(node.states), 'number')}, none negative, that sum to 1."
    )
