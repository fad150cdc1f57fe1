"""Networks: immutable values that are checked when they are built."""

import difflib
import graphlib
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from types import MappingProxyType
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
import pandas as pd

from bn_core.distributions import (
    Array,
    Combination,
    Distribution,
    Table,
    check_size,
)
from bn_core.errors import CycleError, ModelError
from bn_core.indexes import product_index
from bn_core.node import PREVIOUS, Node
from bn_core.wording import counted

Point = tuple[float, float]
Arc = tuple[str, str]

STEPS, MAX_STEPS = 10, 100_000
_AT_STEP = re.compile(r"(.*)\[(0|[1-9][0-9]{0,8})\]", re.DOTALL)


class Surgery(NamedTuple):
    """Where `Network.do` started from, and what it set."""

    before: "Network"
    do: Mapping[str, str]


@dataclass(frozen=True, init=False, repr=False)
class Network:
    """A directed acyclic graph of nodes, given in any order. Iterating yields their names in that order.

    `positions` holds the centre of each box that has been placed, in pixels, with y growing downwards.
    `steps` is how far a dynamic network is followed, unless a question says otherwise.
    """

    nodes: tuple[Node, ...]
    name: str
    notes: str
    positions: Mapping[str, Point]
    steps: int

    def __init__(
        self,
        nodes: Iterable[Node] = (),
        name: str = "",
        notes: str = "",
        positions: Mapping[str, Point] | None = None,
        steps: int = STEPS,
    ) -> None:
        if not isinstance(nodes, Iterable):
            raise ModelError(f"A network is a list of nodes, not {nodes!r}.")
        nodes = tuple(nodes)
        if strays := [node for node in nodes if not isinstance(node, Node)]:
            raise ModelError(f"A network is a list of nodes, and {strays[0]!r} is not a Node.")
        by_name = {node.name: node for node in nodes}
        if len(by_name) < len(nodes):
            twice = Counter(node.name for node in nodes).most_common(1)[0][0]
            raise ModelError(f"There is already a node named {twice}.")
        for node in nodes:
            _check_parents(node, by_name)
        _check_acyclic(by_name)
        _check_time(by_name)
        placed = {key: (float(x), float(y)) for key, (x, y) in (positions or {}).items() if key in by_name}
        if lost := [key for key, (x, y) in placed.items() if not math.isfinite(x + y)]:
            raise ModelError(f"The position of {lost[0]} is not a pair of numbers.")
        vars(self).update(
            nodes=nodes,
            name=name,
            notes=notes,
            positions=MappingProxyType(placed),
            steps=checked_steps(steps),
            _by_name=by_name,
        )

    def __len__(self) -> int:
        return len(self.nodes)

    def __iter__(self) -> Iterator[str]:
        return iter(vars(self)["_by_name"])

    def __contains__(self, name: object) -> bool:
        return name in vars(self)["_by_name"]

    def __getitem__(self, name: str) -> Node:
        try:
            return vars(self)["_by_name"][name]
        except (KeyError, TypeError):
            close = difflib.get_close_matches(str(name), list(self), n=1)
            hint = f" Did you mean {close[0]}?" if close else ""
            raise ModelError(f"There is no node named {name!r}.{hint}") from None

    def __hash__(self) -> int:
        return self._digest

    def __reduce__(self) -> tuple[type, tuple]:
        return Network, (self.nodes, self.name, self.notes, dict(self.positions), self.steps)

    def __repr__(self) -> str:
        return f"<Network {self.name!r}: {counted(len(self), 'node')}, {counted(len(self.arcs), 'arc')}>"

    def _repr_svg_(self) -> str | None:
        from bn_core.picture import notebook_svg  # which stands on this module

        return notebook_svg(self)

    @cached_property
    def _digest(self) -> int:
        return hash(self.nodes)

    @cached_property
    def arcs(self) -> tuple[Arc, ...]:
        """Every (parent, child) pair."""
        return tuple((parent, node.name) for node in self.nodes for parent in node.parents)

    @cached_property
    def graph(self) -> nx.DiGraph:
        """The arcs as a frozen networkx graph."""
        graph = nx.DiGraph()
        graph.add_nodes_from(self)
        graph.add_edges_from(self.arcs)
        return nx.freeze(graph)

    @cached_property
    def bidirected(self) -> Mapping[str, tuple[str, str]]:
        """The hidden nodes that stand for a two-headed arc, each with the arc's two ends."""
        marked = (node.name for node in self.nodes if node.mark == "bidirected" and node.latent and not node.parents)
        ends = {name: tuple(self.graph.successors(name)) for name in marked}
        return MappingProxyType({name: pair for name, pair in ends.items() if len(pair) == 2})

    @cached_property
    def past_arcs(self) -> tuple[Arc, ...]:
        """Every (parent, child) pair whose parent is one step back."""
        return tuple((parent, node.name) for node in self.nodes for parent in node.past)

    @cached_property
    def is_dynamic(self) -> bool:
        return any(node.past or node.static for node in self.nodes)

    @cached_property
    def is_diagram(self) -> bool:
        """Whether this is an influence diagram."""
        return any(node.kind != "chance" for node in self.nodes)

    @property
    def is_plain(self) -> bool:
        return not (self.is_dynamic or self.is_diagram)

    @property
    def surgery(self) -> Surgery | None:
        """How `do` made this network, if it did, so that inference can keep its plan. It is no part of the value."""
        return vars(self).get("_surgery")

    def at_step(self, name: str, step: int) -> str:
        """Return the name that a node has at `step`, in findings and once unrolled: "Rain[3]", if it varies at all."""
        return f"{name}[{step}]" if self.is_dynamic and not self[name].static else name

    def locate(self, key: str) -> tuple[Node, int]:
        """Return the node and the step that `at_step` made a name of."""
        if not self.is_dynamic or (key in self and self[key].static):
            return self[key], 0
        if not (match := _AT_STEP.fullmatch(str(key))):
            raise ModelError(f"{self[key].name} changes over time, so name the step too, as in {key}[0].")
        if self[match[1]].static:
            raise ModelError(f"{match[1]} is the same at every step, so name it without one.")
        return self[match[1]], checked_steps(int(match[2]) + 1) - 1

    def marked(self, mark: str) -> list[str]:
        """Return the nodes that have one of the `MARKS`."""
        return [node.name for node in self.nodes if node.mark == mark]

    def shape(self, name: str) -> tuple[int, ...]:
        """Return the shape that the table of `name` has, or would have."""
        return tuple(len(self[member].states) for member in (*self[name].parents, name))

    def cells(self, name: str) -> Array:
        """Return the numbers of `name` as far as they have been typed, with NaN for the blanks."""
        check_size(name, shape := self.shape(name))
        distribution = self[name].distribution
        return distribution.cells if distribution else np.broadcast_to(np.nan, shape)

    def cpt(self, name: str) -> pd.DataFrame:
        """Return the table of `name`: a row per parent combination, a column per state, NaN where blank."""
        node, cells = self[name], self.cells(name)
        rows = state_index(self, node.parents) if node.parents else None
        return pd.DataFrame(cells.reshape(-1, len(node.states)), rows, pd.Index(node.states, name=name), copy=True)

    def replace(self, **changes: Any) -> "Network":
        """Return a network that differs in the given arguments of `Network`."""
        return Network(**{field.name: getattr(self, field.name) for field in fields(self)} | changes)

    def with_nodes(self, *nodes: Node) -> "Network":
        """Return a network in which `nodes` replace their namesakes, or are added at the end."""
        return self.replace(nodes=(vars(self)["_by_name"] | {node.name: node for node in nodes}).values())

    def do(self, interventions: Mapping[str, str]) -> "Network":
        """Return the network after surgery: each node in `interventions` loses its parents and is set to a state."""
        if not (interventions := by_node(interventions, "do")):
            return self
        forced = []
        for name, state in interventions.items():
            node = self[name]
            if node.kind == "utility":
                raise ModelError(f"{name} is a utility, which cannot be set.")
            certain = np.arange(len(node.states)) == node.index(state)
            forced.append(
                node.replace(parents=(), table=Table(certain.astype(float)), kind="chance", past=(), later=None)
            )
        after, (before, earlier) = self.with_nodes(*forced), self.surgery or (self, {})
        vars(after)["_surgery"] = Surgery(before, MappingProxyType({**earlier, **interventions}))
        return after


def check_network(net: object) -> None:
    if not isinstance(net, Network):
        raise ModelError(f"This needs a Network, not {net!r}. bn.read and bn.example give one.")


def check_plain(net: Network) -> None:
    """Refuse a network of which the usual questions would see only a part."""
    check_network(net)
    if net.is_dynamic:
        raise ModelError(
            "This needs a plain network, and this one is dynamic. Unroll it first, on the Time page or with bn.unroll."
        )
    if net.is_diagram:
        raise ModelError(
            "This needs a plain network, and this one is an influence diagram. Solve it on the Decisions page or with "
            "bn.solve, which also give the plain network that follows the best policy."
        )


def checked_steps(steps: int) -> int:
    if not isinstance(steps, int | np.integer) or not 1 <= steps <= MAX_STEPS:
        raise ModelError(f"The number of steps must be a whole number from 1 to {MAX_STEPS:,}, not {steps!r}.")
    return int(steps)


def by_node(settings: Any, argument: str) -> dict[str, Any]:
    """Return findings or interventions as a dict of their own. A Series, such as a row of cases, will do too."""
    if hasattr(settings, "items"):
        return dict(settings)
    if not settings:
        return {}
    raise ModelError(f"{argument} must map nodes to states, as in {{'Rain': 'T'}}, and {settings!r} does not.")


def state_index(net: Network, names: Iterable[str]) -> pd.MultiIndex:
    """Return every combination of the states of `names`, the last changing fastest, with one named level each."""
    names = list(names)
    return product_index(names, [net[name].states for name in names])


def _check_parents(node: Node, by_name: Mapping[str, Node]) -> None:
    _check_axes(node, node.parents, node.distribution, by_name)
    if node.past:
        _check_axes(node, node.parents + node.past, node.later, by_name)
    if isinstance(node.distribution, Combination):
        for parent in node.parents:
            if by_name[parent].kind != "utility":
                raise ModelError(f"{node.name} combines utilities, and {parent} is not one.")


def _check_time(by_name: Mapping[str, Node]) -> None:
    timed = [node for node in by_name.values() if node.past or node.static]
    if timed and (other := next((node for node in by_name.values() if node.kind != "chance"), None)):
        raise ModelError(
            f"A network cannot have both time and decisions: {timed[0].name} makes it dynamic, and {other.name} is a "
            f"{other.kind}. Unroll it first."
        )
    for node in timed:
        if node.static and (varying := [*node.past, *(name for name in node.parents if not by_name[name].static)]):
            raise ModelError(f"{node.name} cannot be the same at every step and depend on {varying[0]}, which changes.")
        for parent in node.past:
            if by_name[parent].static:
                raise ModelError(f"{parent} cannot be the same at every step and have an arc to the next one.")
            if parent + PREVIOUS in by_name:
                raise ModelError(f"The name {parent}{PREVIOUS} is needed for {parent} in the previous step.")


def _check_axes(node: Node, parents: Iterable[str], table: Distribution | None, by_name: Mapping[str, Node]) -> None:
    for axis, parent in enumerate(parents):
        if parent not in by_name:
            raise ModelError(f"{node.name} has the parent {parent}, which is not in the network.")
        if table and (size := table.shape[axis]) != len(by_name[parent].states):
            raise ModelError(
                f"The table of {node.name} has rows for {counted(size, 'state')} of {parent}, "
                f"which has {len(by_name[parent].states)}."
            )


def _check_acyclic(by_name: Mapping[str, Node]) -> None:
    try:
        graphlib.TopologicalSorter({name: node.parents for name, node in by_name.items()}).prepare()
    except graphlib.CycleError as error:
        loop = error.args[1]
        raise CycleError(f"The arcs {' → '.join(loop)} form a cycle.", tuple(loop[:-1])) from None
