"""BIF that the strictest readers accept: plain ASCII, bare names and one labelled row a line.

All else goes in properties, which other programs pass over and our reader restores.
"""

import itertools
import re
from collections.abc import Iterator, Mapping

from bn_core.document import Document
from bn_core.formats.capacity import Capacity, Holds
from bn_core.formats.numbers import row_texts
from bn_core.formats.scanner import escaped
from bn_core.formats.spelling import Spelling, filled, network_name, position_text
from bn_core.network import Point
from bn_core.node import Node

_KEYWORDS = "network|variable|probability|property|type|discrete|table|default"
# What aGrUM takes for a name. It would read 1e5 as a number; a state may also be a whole number.
_NAME = re.compile(rf"(?!(?:{_KEYWORDS})\Z)(?:[A-Za-z_]|\d+[A-DF-Za-df-z_])[\w.-]*", re.ASCII)
_STATE = re.compile(rf"{_NAME.pattern}|\d{{1,9}}", re.ASCII)
# pgmpy finds blocks and properties by searching for words and signs, even inside quotes.
_UNSAFE = re.compile(r'[^ -~]|["\\;={}]|v(?=ariable)|p(?=robability|roperty)')
_NETWORK_NAME = re.compile(rf"(?!.*(?:variable|probability)){_NAME.pattern}", re.ASCII)

CAPACITY = Capacity("BIF", Holds.ANNOTATED | Holds.BLANKS, _NAME.fullmatch, _STATE.fullmatch)


def render(document: Document) -> str:
    """Return the network of `document` as a BIF text."""
    net, spelling = document.network, CAPACITY.spelling(document)
    name, original = network_name(net, _NETWORK_NAME.fullmatch)
    lines = [f"network {name} {{", *_properties(filled(**original, notes=net.notes)), "}"]
    for node in net.nodes:
        lines += _variable(node, spelling, net.positions.get(node.name))
    rows = row_texts(net.nodes, ", ")
    for node in net.nodes:
        lines += _probability(node, spelling, rows.get(node.name))
    return "\n".join([*lines, ""])


def _properties(texts: Mapping[str, str]) -> Iterator[str]:
    return (f'  property {key} = "{escaped(text, _UNSAFE)}";' for key, text in texts.items())


def _variable(node: Node, spelling: Spelling, position: Point | None) -> Iterator[str]:
    yield f"variable {spelling.names[node.name]} {{"
    yield f"  type discrete [ {len(node.states)} ] {{ {', '.join(spelling.states[node.name])} }};"
    yield from _properties(spelling.properties(node, label=node.title, notes=node.notes))
    if position:
        yield f"  property position = {position_text(position)};"
    yield "}"


def _probability(node: Node, spelling: Spelling, rows: list[str] | None) -> Iterator[str]:
    given = " | " + ", ".join(spelling.parents(node)) if node.parents else ""
    yield f"probability ( {spelling.names[node.name]}{given} ) {{"
    if rows:
        combinations = itertools.product(*(spelling.states[parent] for parent in node.parents))
        for labels, row in zip(combinations, rows, strict=True):
            yield f"  ({', '.join(labels)}) {row};" if labels else f"  table {row};"
    yield "}"
