"""XDSL as GeNIe wants it: plain ids, parents before their children, and a complete box for every node."""

import re
from collections.abc import Iterator, Mapping

import networkx as nx
import numpy as np

from bn_core.distributions import Combination, Deterministic, NoisyMax, Table, Utilities
from bn_core.document import Document
from bn_core.formats.capacity import Capacity, Holds
from bn_core.formats.elements import DECLARATION, branch, leaf, spelt_out
from bn_core.formats.numbers import row_texts
from bn_core.formats.spelling import Spelling, network_name
from bn_core.network import Network, Point
from bn_core.node import Node
from bn_core.slices import later_node

_ID = re.compile(r"[A-Za-z]\w*", re.ASCII).fullmatch
_HALF_WIDTH, _HALF_HEIGHT = 48, 24
_COLUMNS, _SPACING = 8, 120  # of the grid for nodes that have no position

_Rows = Mapping[str, list[str]]


def _strengths(cause: Table) -> list[int]:
    """Order a parent's states with one that has no effect last, as GeNIe needs. Give none if each has an effect."""
    idle = np.flatnonzero(~cause.cells[:, :-1].any(axis=1)).tolist()
    return sorted(range(cause.shape[0]), key=lambda state: state == idle[-1]) if idle else []


def _keeps_parameters(node: Node) -> bool:
    return not isinstance(node.distribution, NoisyMax) or all(map(_strengths, node.distribution.causes))


CAPACITY = Capacity(
    "GeNIe", Holds.ANNOTATED | Holds.DECISIONS | Holds.COMBINATIONS | Holds.TIME, _ID, _ID, _keeps_parameters
)


def render(document: Document) -> str:
    net, spelling = document.network, CAPACITY.spelling(document)
    name, original = network_name(net, _ID)
    ranks = {name: rank for rank, name in enumerate(net)}
    nodes = [net[name] for name in nx.lexicographical_topological_sort(net.graph, ranks.get)]
    drawing = _comment(net.notes)
    for rank, node in enumerate(nodes):
        grid = (rank % _COLUMNS + 1) * _SPACING, (rank // _COLUMNS + 1) * _SPACING
        drawing += branch("node", _box(node, net.positions.get(node.name, grid)), id=spelling.names[node.name])
    rows, later_rows = _rows(nodes), _rows([later_node(node) for node in nodes if node.past])
    later = (line for node in nodes if node.past for line in _later(node, spelling, later_rows))
    lines = [
        *(branch("properties", _properties(original)) if original else ()),
        *branch("nodes", (line for node in nodes for line in _node(net, node, spelling, rows))),
        *(branch("dynamic", later, numslices=str(net.steps)) if net.is_dynamic else ()),
        *branch("extensions", branch("genie", drawing, version="1.0", app="Beliefboard", name=spelt_out(net.name))),
    ]
    return "\n".join([DECLARATION, *branch("smile", lines, version="1.0", id=name, numsamples="10000"), ""])


def _rows(nodes: list[Node]) -> _Rows:
    return row_texts(
        node for node in nodes if isinstance(node.distribution, Table | Utilities) or not _keeps_parameters(node)
    )


def _properties(texts: Mapping[str, str]) -> list[str]:
    return [leaf("property", spelt_out(text), id=key) for key, text in texts.items()]


def _comment(notes: str) -> list[str]:
    return [leaf("comment", spelt_out(notes).replace("\n", r"\n"))] if notes else []


def _node(net: Network, node: Node, spelling: Spelling, rows: _Rows) -> list[str]:
    lines = [leaf("state", id=state) for state in spelling.states[node.name] if node.kind != "utility"]
    if node.parents:
        lines.append(leaf("parents", " ".join(spelling.parents(node))))
    tag, numbers = _numbers(node, spelling, rows)
    lines += numbers + _properties(spelling.properties(node, placed="" if node.name in net.positions else "false"))
    plate = {"dynamic": "plate"} if net.is_dynamic and not node.static else {}
    return branch(tag, lines, id=spelling.names[node.name], **plate)


def _later(node: Node, spelling: Spelling, rows: _Rows) -> list[str]:
    tag, numbers = _numbers(later_node(node), spelling, rows)
    parents = leaf("parents", " ".join(spelling.names[parent] for parent in node.past))
    return branch(tag, [parents, *numbers], id=spelling.names[node.name], order="1")


def _numbers(node: Node, spelling: Spelling, rows: _Rows) -> tuple[str, list[str]]:
    """Return the tag of a node's element, and the lines with its numbers."""
    match node.distribution:
        case None:
            return "decision", []
        case Combination(weights, ""):
            return "mau", [leaf("weights", " ".join(map(repr, weights)))]
        case Combination() as total:
            return "maux", [leaf("expression", total.renamed({p: spelling.names[p] for p in node.parents}).expression)]
        case Deterministic(_, outcomes):
            states = spelling.states[node.name]
            return "deterministic", [leaf("resultingstates", " ".join(states[outcome] for outcome in outcomes))]
        case NoisyMax() as noisy if _keeps_parameters(node):
            return "noisymax", list(_noisy_max(noisy))
    tag, numbers = ("utility", "utilities") if node.kind == "utility" else ("cpt", "probabilities")
    return tag, [leaf(numbers, " ".join(rows[node.name]))]


def _noisy_max(distribution: NoisyMax) -> Iterator[str]:
    orders = [_strengths(cause) for cause in distribution.causes]
    rows = [cause.cells[order] for cause, order in zip(distribution.causes, orders, strict=True)]
    yield leaf("strengths", " ".join(str(state) for order in orders for state in order))
    yield leaf("parameters", " ".join(map(repr, np.concatenate([*rows, distribution.leak.cells], axis=None).tolist())))


def _box(node: Node, centre: Point) -> Iterator[str]:
    x, y = map(round, centre)
    yield leaf("name", spelt_out(node.title or node.name))
    yield leaf("interior", color="e5f6f7")
    yield leaf("outline", color="000080")
    yield leaf("font", color="000000", name="Arial", size="8")
    yield leaf("position", f"{x - _HALF_WIDTH} {y - _HALF_HEIGHT} {x + _HALF_WIDTH} {y + _HALF_HEIGHT}")
    yield from _comment(node.notes)
