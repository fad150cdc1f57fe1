"""DNET as Netica writes it. Marks and original spellings go in user fields."""

import re
from collections.abc import Iterator, Mapping

from bn_core.distributions import Deterministic
from bn_core.document import Document
from bn_core.formats.capacity import Capacity, Holds
from bn_core.formats.fields import field_lines
from bn_core.formats.netica.reader import SYNTAX
from bn_core.formats.numbers import nested, row_texts
from bn_core.formats.scanner import quoted
from bn_core.formats.spelling import Spelling, network_name
from bn_core.node import Node

_NAME = re.compile(r"[A-Za-z]\w{0,29}", re.ASCII).fullmatch
_ROW_BREAK = ",\n\t\t"

CAPACITY = Capacity(
    "Netica",
    Holds.ANNOTATED | Holds.BLANKS | Holds.FINDINGS | Holds.DECISIONS,
    _NAME,
    _NAME,
    lambda node: isinstance(node.distribution, Deterministic),
)


def render(document: Document) -> str:
    net, spelling = document.network, CAPACITY.spelling(document)
    name, original = network_name(net, _NAME)
    lines = ["// ~->[DNET-1]->~", "", f"bnet {name} {{"]
    lines += field_lines({"title": net.name if original else "", "comment": net.notes}, SYNTAX)
    lines += _user_fields(original)
    if net.positions:
        lines.append("\tvisual V1 {defdispform = BELIEFBARS; nodelabeling = TITLE;};")
    rows = row_texts((node for node in net.nodes if not isinstance(node.distribution, Deterministic)), ", ")
    for node in net.nodes:
        lines += [
            f"\nnode {spelling.names[node.name]} {{",
            *_node(document, node, spelling, rows.get(node.name)),
            "\t};",
        ]
    return "\n".join([*lines, "};", ""])


def _user_fields(texts: Mapping[str, str]) -> list[str]:
    return ["\tuser U1 {", *(f"\t{line}" for line in field_lines(texts, SYNTAX)), "\t\t};"] if texts else []


def _node(document: Document, node: Node, spelling: Spelling, rows: list[str] | None) -> Iterator[str]:
    states, distribution = spelling.states[node.name], node.distribution
    yield f"\tkind = {'NATURE' if node.kind == 'chance' else node.kind.upper()};"
    yield f"\tdiscrete = {'FALSE' if node.kind == 'utility' else 'TRUE'};"
    yield f"\tchance = {'DETERMIN' if isinstance(distribution, Deterministic) or node.kind != 'chance' else 'CHANCE'};"
    if node.kind != "utility":
        yield f"\tstates = ({', '.join(states)});"
    if spelling.respells(node):
        yield f"\tstatetitles = ({', '.join(quoted(state, SYNTAX) for state in node.states)});"
    yield f"\tparents = ({', '.join(spelling.parents(node))});"
    if isinstance(distribution, Deterministic):
        yield f"\tfunctable = ({_ROW_BREAK.join(states[outcome] for outcome in distribution.outcomes)});"
    elif rows and node.kind == "utility":
        yield f"\tfunctable = ({_ROW_BREAK.join(rows)});"
    elif rows:
        yield f"\tprobs = {nested(rows, document.network.shape(node.name)[:-1], _ROW_BREAK)};"
    yield from field_lines({"title": spelling.label(node), "comment": node.notes}, SYNTAX)
    yield from _user_fields(spelling.properties(node))
    if isinstance(finding := document.evidence.get(node.name), str):
        yield f"\tevidence = {states[node.index(finding)]};"
    if position := document.network.positions.get(node.name):
        yield f"\tvisual V1 {{center = ({round(position[0])}, {round(position[1])});}};"
