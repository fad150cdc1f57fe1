"""The numbers of a network that can be varied, one at a time, with the rest of the row kept in proportion.

They are the cells of tables and the parameters of noisy-MAX nodes. A deterministic node has none, nor has a node that
an intervention sets. Where the rest of a row is all zeros, it shares equally what the entry gives up.
"""

import bisect
import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from bn_core.arguments import check_number
from bn_core.distributions import Array, NoisyMax, Table
from bn_core.edit.compact import set_cause, set_leak
from bn_core.engine.factors import Index
from bn_core.errors import ModelError
from bn_core.inference import bind_network, factored
from bn_core.network import Network
from bn_core.node import Node
from bn_core.wording import assignments

Kind = Literal["table", "cause", "leak"]


@dataclass(frozen=True)
class Entry:
    """The probability of a `state` of `node` in one row.

    `given` pairs parents with states: every parent for a table, one for a noisy-MAX node's cause, none for its leak.
    """

    node: str
    state: str
    given: tuple[tuple[str, str], ...] = ()
    kind: Kind = "table"

    def __str__(self) -> str:
        condition = {"table": "{}", "cause": "{} alone", "leak": "the leak alone"}[self.kind]
        condition = condition.format(assignments(self.given))
        return f"P({self.node} = {self.state}{' | ' if condition else ''}{condition})"


class _Sheet(NamedTuple):
    """Rows of entries, with an axis for each of `parents` and then one for the node."""

    node: Node
    kind: Kind
    parents: tuple[Node, ...]
    cells: Array

    def entry(self, place: int) -> Entry:
        *row, state = np.unravel_index(place, self.cells.shape)
        given = tuple((parent.name, parent.states[i]) for parent, i in zip(self.parents, row, strict=True))
        return Entry(self.node.name, self.node.states[state], given, self.kind)

    def cell(self, entry: Entry) -> tuple[int, ...]:
        given = dict(entry.given)
        return (*(parent.index(given[parent.name]) for parent in self.parents), self.node.index(entry.state))

    def holds(self, entry: Entry) -> bool:
        parents = sorted(parent.name for parent in self.parents)
        return (self.node.name, self.kind, parents) == (entry.node, entry.kind, sorted(name for name, _ in entry.given))


def _sheets(node: Node, nodes: Mapping[str, Node] | Network) -> list[_Sheet]:
    parents = tuple(nodes[parent] for parent in node.parents)
    match node.distribution if len(node.states) > 1 else None:
        case Table(cells):
            return [_Sheet(node, "table", parents, cells)]
        case NoisyMax(causes, leak):
            pairs = zip(parents, causes, strict=True)
            return [_Sheet(node, "leak", (), leak.cells), *(_Sheet(node, "cause", (p,), c.cells) for p, c in pairs)]
    return []


def _find(sheets: Sequence[_Sheet], entry: Entry) -> int:
    for number, sheet in enumerate(sheets):
        if sheet.holds(entry):
            return number
    raise ModelError(f"{entry} is not an entry that can be varied.")


def with_entry(net: Network, entry: Entry, value: float) -> Network:
    """Return the network in which `entry` is `value`, and the rest of its row keeps its proportions."""
    check_number(value, "value of an entry")
    if not 0 <= value <= 1:
        raise ModelError(f"{value:g} cannot be a probability.")
    sheets = _sheets(node := net[entry.node], net)
    sheet = sheets[_find(sheets, entry)]
    *at, state = sheet.cell(entry)
    cells, others = sheet.cells.copy(), np.arange(len(node.states)) != state
    row = cells[*at]
    rest = row[others] if row[others].any() else np.ones(others.sum())
    row[others], row[state] = (1 - value) * (rest / rest.sum()), value
    if entry.kind == "cause":
        return set_cause(net, node.name, *entry.given[0], row)
    return set_leak(net, node.name, row) if entry.kind == "leak" else net.with_nodes(node.replace(table=cells))


class Entries:
    """Every entry of a network in one flat order, with its `values`, and the model that gives derivatives by them."""

    def __init__(self, nodes: Sequence[Node], do: Mapping[str, str]) -> None:
        self.bound = bind_network(nodes, do, prune=False)  # raising a zero can revive a state
        by_name, tables = {node.name: node for node in nodes}, self.bound.model.tables
        self._sheets: list[_Sheet] = []
        varied: list[int] = []  # the model's table for each sheet
        for number, (node, added) in enumerate(zip(nodes, factored(nodes, self.bound.probes, do)[1], strict=True)):
            sheets = [] if node.name in do else _sheets(node, by_name)
            self._sheets += sheets
            varied += (added or [number])[: len(sheets)]
        self._starts = [0, *itertools.accumulate(sheet.cells.size for sheet in self._sheets)]
        self.values = np.concatenate([[], *(sheet.cells for sheet in self._sheets)], axis=None)
        self.values.flags.writeable = False
        starts = np.cumsum([0, *(table.size for table in tables)])
        sizes = np.diff(self._starts).astype(np.intp)
        self._places: Index = np.arange(len(self)) + np.repeat(starts[varied] - np.array(self._starts[:-1], int), sizes)
        widths = np.array([sheet.cells.shape[-1] for sheet in self._sheets], dtype=np.intp)
        self._set_rows(widths.repeat(sizes // widths))
        self.nbytes = self.bound.nbytes + 8 * self.values.nbytes

    def _set_rows(self, widths: Index) -> None:
        """Prepare `slopes`. Each row is measured from its largest entry, for which 1 − θ may be lost in rounding."""
        self._row_starts = widths.cumsum() - widths
        self._rows = rows = np.arange(len(widths)).repeat(widths)
        tops = np.lexsort((-self.values, rows))[self._row_starts]
        self._tops = self._places[tops][rows]
        lesser = np.ones(len(self))
        lesser[tops] = 0
        others = self.values * lesser
        rest = np.bincount(rows, others)[rows]
        self._shares = np.divide(others, rest, out=lesser / (widths[rows] - 1), where=rest > 0)
        self._own = 1 / (1 - others)
        self._shared = np.where(lesser, rest * self._own, 1)
        # In a row of two, the second entry only mirrors the first.
        self.distinct = (widths[rows] > 2) | (np.arange(len(self)) == self._row_starts[rows])

    def slopes(self, gradient: Array) -> Array:
        """Turn derivatives by the model's cells into derivatives by each entry with its row following.

        For the entry θᵢ that is gᵢ − Σ θⱼ gⱼ / (1 − θᵢ), summed over the other entries j of the row.
        """
        gaps = gradient.take(self._places)
        gaps -= gradient.take(self._tops)
        rest = np.bincount(self._rows, gaps * self._shares).take(self._rows)
        return gaps * self._own - rest * self._shared

    def __len__(self) -> int:
        return self._starts[-1]

    def __iter__(self) -> Iterator[Entry]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, place: int) -> Entry:
        place = range(len(self))[place]
        number = bisect.bisect_right(self._starts, place) - 1
        return self._sheets[number].entry(place - self._starts[number])

    def index(self, entry: Entry) -> int:
        sheet = self._sheets[number := _find(self._sheets, entry)]
        return self._starts[number] + int(np.ravel_multi_index(sheet.cell(entry), sheet.cells.shape))
