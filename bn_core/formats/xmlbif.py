"""XMLBIF 0.3 and 0.2, in the dialects of Weka, AIspace, JavaBayes, SamIam, aGrUM and pgmpy.

<BIF VERSION="0.3"><NETWORK>
<VARIABLE><NAME>Rain</NAME><OUTCOME>T</OUTCOME><OUTCOME>F</OUTCOME></VARIABLE>
<DEFINITION><FOR>Rain</FOR><TABLE>0.2 0.8</TABLE></DEFINITION>
</NETWORK></BIF>
"""

import re
from collections.abc import Iterator, Mapping
from functools import partial
from xml.etree.ElementTree import Element

from bn_core.document import Document
from bn_core.formats.assembly import assemble
from bn_core.formats.capacity import Capacity, Holds
from bn_core.formats.declarations import Definition, Variable, Written, point, setting
from bn_core.formats.elements import DECLARATION, Tree, branch, content, leaf, opening, spelt_out
from bn_core.formats.numbers import row_texts
from bn_core.formats.rows import child_first
from bn_core.formats.scanner import unescaped
from bn_core.formats.spelling import Spelling, filled, network_name, position_text, printable
from bn_core.network import Point
from bn_core.node import Node

OPENING = opening("BIF")
CAPACITY = Capacity("XMLBIF", Holds.ANNOTATED | Holds.BLANKS | Holds.DECISIONS, printable, printable)

_CHANCE = re.compile(r"(?:nature|chance|discrete)?")
_SYNONYMS = {"description": "label", "detailed": "notes"}  # aGrUM's and AIspace's


def parse(text: str) -> Document:
    tree = Tree(text, "BIF")
    if tree.root.find("header") is not None:
        raise tree.error("This is UnBBayes's own XML, not XMLBIF. Save it from UnBBayes as .net.", tree.root)
    network = tree.only(tree.root, "network")
    variables = [_variable(tree, element) for element in network.findall("variable")]
    if not variables:
        raise tree.error("The network has no <VARIABLE>.", network)
    old = _attribute(tree.root, "version") < "0.3"
    definitions = [
        _definition(tree, element, old and element.tag == "probability")
        for element in network
        if element.tag in ("definition", "probability")
    ]
    return assemble(tree.locate, variables, definitions, content(network.find("name")), _properties(network))


def _attribute(element: Element, name: str) -> str:
    return element.get(name.upper()) or element.get(name, "")


def _properties(element: Element) -> dict[str, str]:
    settings = (setting(child.text or "") for child in element.findall("property"))
    return {_SYNONYMS.get(key, key): unescaped(value, {}) for key, value in settings}


def _variable(tree: Tree, element: Element) -> Variable:
    kind = (_attribute(element, "type") or content(element.find("type"))).lower()
    properties = _properties(element)
    return Variable(
        tree.places[element],
        content(tree.only(element, "name")),
        [content(state) for state in element.findall("outcome") or element.findall("value")],
        properties,
        point(properties.get("position", "")),
        kind="chance" if _CHANCE.fullmatch(kind) else kind,
    )


def _definition(tree: Tree, element: Element, old: bool) -> Definition:
    child, table = content(tree.only(element, "for")), tree.optional(element, "table")
    if element.find("entry") is not None or element.find("default") is not None:
        raise tree.error(f"{child} is given by <ENTRY> or <DEFAULT>. Save it with one whole <TABLE>.", element)
    written = Written(tree.places[table], numbers) if table is not None and (numbers := content(table)) else None
    parents = [content(parent) for parent in element.findall("given")]
    return Definition(
        tree.places[element], child, parents, partial(child_first, written) if written and old else written
    )


def render(document: Document) -> str:
    net, spelling = document.network, CAPACITY.spelling(document)
    name, original = network_name(net, printable)
    lines = [leaf("NAME", name), *_property_lines(filled(**original, notes=net.notes))]
    for node in net.nodes:
        kind = "nature" if node.kind == "chance" else node.kind
        lines += branch("VARIABLE", _variable_lines(node, spelling, net.positions.get(node.name)), TYPE=kind)
    rows = row_texts(net.nodes)
    for node in net.nodes:
        lines += branch("DEFINITION", _definition_lines(node, spelling, rows.get(node.name)))
    return "\n".join([DECLARATION, *branch("BIF", branch("NETWORK", lines), VERSION="0.3"), ""])


def _property_lines(texts: Mapping[str, str]) -> Iterator[str]:
    for key, text in texts.items():
        value = spelt_out(text).replace("=", r"\u003d")  # pgmpy fails on a second equals sign
        yield leaf("PROPERTY", f"{key} = {value}")


def _variable_lines(node: Node, spelling: Spelling, position: Point | None) -> Iterator[str]:
    yield leaf("NAME", spelling.names[node.name])
    yield from (leaf("OUTCOME", state) for state in spelling.states[node.name])
    place = position_text(position) if position else ""
    yield from _property_lines(spelling.properties(node, position=place, label=node.title, notes=node.notes))


def _definition_lines(node: Node, spelling: Spelling, rows: list[str] | None) -> Iterator[str]:
    yield leaf("FOR", spelling.names[node.name])
    yield from (leaf("GIVEN", parent) for parent in spelling.parents(node))
    if rows:
        yield leaf("TABLE", "\n".join(rows))
