"""The latent projection: what is left of a causal graph when only the measured nodes are drawn.

It has A → B where a directed path leads from A to B through hidden nodes only, and A ↔ B where such paths lead from one
hidden node to both. It implies the same separations among the measured nodes, before and after surgery, and so the
same effects are identifiable (Verma and Pearl, "Equivalence and synthesis of causal models", 1990).

The searches that stand on it ask thousands of small questions, so a set of nodes is the bits of an integer, and
surgery copies nothing. Parents have lower bits than their children.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple, TypeVar

from bn_core.errors import TooLarge
from bn_core.network import Network
from bn_core.node import Node

MAX_NODES = 20_000  # each has masks with a bit for every other, so memory grows with the square

Value = TypeVar("Value")
Mask = int
Neighbours = Mapping[Mask, Mask]  # for each node's bit


def members(nodes: Mask) -> Iterator[Mask]:
    """Yield each node's bit, parents before children."""
    while nodes:
        yield (node := nodes & -nodes)
        nodes ^= node


def thinned(value: Value, nodes: Mask, without: Callable[[Value, Mask], Value | None]) -> Value:
    """Take each of `nodes` out of `value` in turn, unless `without` refuses with None.

    After a success, twice as many are tried at once, so a long run that can all go costs only a few tries.
    """
    waiting, start, size = list(members(nodes)), 0, 1
    while block := waiting[start : start + size]:
        if (less := without(value, sum(block))) is not None:
            value, start, size = less, start + size, 2 * size
        elif len(block) > 1:
            size = len(block) // 2
        else:
            start, size = start + 1, 1
    return value


def _union(neighbours: Neighbours, nodes: Mask) -> Mask:
    found = 0
    while nodes:
        node = nodes & -nodes
        found |= neighbours[node]
        nodes ^= node
    return found


def _closure(neighbours: Neighbours, start: Mask, within: Mask, stops: Mask) -> Mask:
    found, pending = start, start & ~stops
    while pending:
        node = pending & -pending
        fresh = neighbours[node] & within & ~found
        found |= fresh
        pending ^= node | fresh & ~stops
    return found


class Diagram(NamedTuple):
    """A graph on `nodes` with arcs and two-headed arcs, less all arcs that go `into` some nodes or `out_of` others."""

    bits: Mapping[str, Mask]
    labels: Mapping[Mask, str]
    nodes: Mask
    above: Neighbours
    below: Neighbours
    beside: Neighbours
    into: Mask = 0
    out_of: Mask = 0

    def mask(self, names: Iterable[str]) -> Mask:
        return sum(map(self.bits.__getitem__, names))

    def names(self, nodes: Mask) -> tuple[str, ...]:
        return tuple(map(self.labels.__getitem__, members(nodes)))

    def cut(self, into: Mask = 0, out_of: Mask = 0) -> "Diagram":
        return Diagram(self.bits, self.labels, self.nodes, self.above, self.below, self.beside, into, out_of)

    def hiding(self, hidden: Mask) -> "Diagram":
        """Project out more nodes. Their entries stay behind in the neighbours, so every step keeps to `nodes`."""
        above, below, beside, nodes = dict(self.above), dict(self.below), dict(self.beside), self.nodes
        for node in members(hidden):
            nodes ^= node
            parents, children, siblings = above[node] & nodes, below[node] & nodes, beside[node] & nodes
            if parents | siblings:  # most hidden nodes have neither
                for parent in members(parents):
                    below[parent] |= children
                for sibling in members(siblings):
                    beside[sibling] |= children & ~sibling
            for child in members(children):
                above[child] |= parents
                beside[child] |= (children | siblings) & ~child
        return Diagram(self.bits, self.labels, nodes, above, below, beside)

    def parents(self, nodes: Mask) -> Mask:
        """Return the parents of `nodes` that are not among them."""
        return _union(self.above, nodes & ~self.into) & self.nodes & ~self.out_of & ~nodes

    def ancestors(self, nodes: Mask, within: Mask = -1) -> Mask:
        """Return `nodes` and all that lead to them by arcs that stay `within`."""
        return _closure(self.above, nodes, within & self.nodes & ~self.out_of, self.into)

    def descendants(self, nodes: Mask, within: Mask = -1) -> Mask:
        """Return `nodes` and all that they lead to by arcs that stay `within`."""
        return _closure(self.below, nodes, within & self.nodes & ~self.into, self.out_of)

    def district(self, nodes: Mask, within: Mask) -> Mask:
        """Return `nodes` and all that are joined to them by two-headed arcs that stay `within`."""
        return _closure(self.beside, nodes, within & self.nodes & ~self.into, self.into)

    def districts(self, within: Mask) -> Iterator[Mask]:
        while within:
            yield (district := self.district(within & -within, within))
            within ^= district

    def walk(self, start: Mask, given: Mask, colliders: Mask, within: Mask = -1) -> tuple[Mask, Mask]:
        """Return the nodes that walks from `start` reach, and those of them that one enters by an arrowhead.

        A walk stays `within`, collides only at `colliders`, and passes in any other way only what is not `given`.
        """
        _, _, nodes, above, below, beside, into, out_of = self
        by_tail, by_head = within & nodes & ~out_of, within & nodes & ~into
        tails, heads, all_tails, all_heads = start, 0, start, 0
        while tails or heads:
            upward = (tails & ~given | heads & colliders) & ~into
            downward = (tails | heads) & ~given & ~out_of
            tails = _union(above, upward) & by_tail & ~all_tails
            heads = (_union(below, downward) | _union(beside, upward)) & by_head & ~all_heads
            all_tails |= tails
            all_heads |= heads
        return all_tails | all_heads, all_heads

    def connected(self, start: Mask, given: Mask = 0) -> Mask:
        """Return the nodes that are d-connected to `start`."""
        return self.walk(start, given, given)[0]


def projection(net: Network, names: Iterable[str]) -> Diagram:
    """Return the latent projection of `names` and their ancestors."""
    drawn, hidden = drawn_diagram(net, names)
    return drawn.hiding(hidden) if hidden else drawn


def drawn_diagram(net: Network, names: Iterable[str]) -> tuple[Diagram, Mask]:
    """Return the graph of `names` and their ancestors as it is drawn, and which of them are hidden."""
    bits: dict[str, Mask] = {}
    above: dict[Mask, Mask] = {}
    below: dict[Mask, Mask] = {}
    hidden, bit = 0, 1
    if len(nodes := ordered_ancestors(net, names)) > MAX_NODES:
        raise TooLarge(f"This question is about {len(nodes):,} nodes, counting ancestors. The limit is {MAX_NODES:,}.")
    for node in nodes:
        bits[node.name], parents, below[bit] = bit, 0, 0
        for name in node.parents:
            parents |= (parent := bits[name])
            below[parent] |= bit
        above[bit] = parents
        hidden |= bit * node.latent
        bit <<= 1
    return Diagram(bits, dict(zip(above, bits, strict=True)), bit - 1, above, below, dict.fromkeys(above, 0)), hidden


def ordered_ancestors(net: Network, names: Iterable[str]) -> list[Node]:
    """Return `names` and their ancestors depth first, so that each comes soon after its parents."""
    ordered: list[Node] = []
    seen: set[str] = set()
    pending: list[str | Node] = list(names)
    pending.reverse()
    while pending:
        if not isinstance(entry := pending.pop(), str):
            ordered.append(entry)
        elif entry not in seen:
            seen.add(entry)
            if (node := net[entry]).parents:
                pending += node, *node.parents[::-1]
            else:
                ordered.append(node)
    return ordered
