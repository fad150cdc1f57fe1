"""The NET language of Hugin, in the dialects of SamIam, bnlearn, aGrUM, UnBBayes and AMIDST.

net { }
node Rain { states = ("T" "F"); label = "Rain today"; position = (100 200); }
potential (Rain) { data = (0.2 0.8); }
"""

import re
from collections.abc import Iterator

from bn_core.document import Document
from bn_core.formats import limits
from bn_core.formats.assembly import assemble, check_defined
from bn_core.formats.capacity import Capacity, Holds
from bn_core.formats.declarations import Definition, Variable, Written, intervals, point, state_names
from bn_core.formats.fields import Block, field_lines, outermost_blocks
from bn_core.formats.numbers import nested, row_texts
from bn_core.formats.scanner import C_ESCAPES, Scanner, Syntax, quoted
from bn_core.formats.spelling import Spelling, filled, network_name, printable
from bn_core.network import Point
from bn_core.node import Node

SYNTAX = Syntax(("%",), C_ESCAPES | {"u0022": '"'})  # the last is what we write, since aGrUM stops at any quote
OPENING = SYNTAX.opening(r"(?:net|(?:class|(?:discrete\s++|continuous\s++)?node)\s++[\w.]++)\s*+\{")

# Hugin's keywords, and those that aGrUM adds.
_KEYWORDS = "net|class|node|discrete|continuous|decision|utility|function|instance|potential|data|states|experience"
_NAME = re.compile(rf"(?!(?:{_KEYWORDS})\Z)[A-Za-z_]\w*", re.ASCII).fullmatch
_DECLARATION = re.compile(
    r"(?:(?:discrete|(continuous|temporal))\s++)*+(node|decision|utility|function|instance|class)\s++([^\s:]++)\s*+(:.*)?",
    re.IGNORECASE | re.DOTALL,
)
_POTENTIAL = re.compile(r"potential\s*+\(\s*+([^\s|()]++)\s*+(?:\|([^|()]*+))?\)", re.IGNORECASE)


def _legal_state(state: str) -> bool:
    return printable(state) and '"' not in state and "\\" not in state  # not every reader knows escapes


CAPACITY = Capacity("Hugin", Holds.ANNOTATED | Holds.BLANKS | Holds.DECISIONS, _NAME, _legal_state)


def parse(text: str) -> Document:
    scanner = Scanner(text, SYNTAX)
    name, properties = "", {}
    variables, potentials = [], []
    for block in outermost_blocks(scanner):
        if match := _POTENTIAL.fullmatch(block.heading):
            potentials.append((block, scanner.literal(match[1]), scanner.names(match[2] or "")))
        elif match := _DECLARATION.fullmatch(block.heading):
            variables.append(_variable(scanner, block, match))
            limits.check_nodes(len(variables))
        elif block.heading.lower() == "net":
            name, properties = scanner.literal(block.value("name")), _properties(scanner, block)
        else:
            raise scanner.unexpected("'net', 'node Name' or 'potential (Child | Parents)'", block.place)
        if block.blocks:
            raise scanner.error("A block begins here, before the last has been closed.", block.blocks[0].place)
    computed = {child for block, child, _ in potentials if "model_data" in block.fields and "data" not in block.fields}
    variables = [each._replace(kind="equation") if each.name in computed else each for each in variables]
    definitions = [_definition(*potential) for potential in potentials]
    document = assemble(scanner.error, variables, definitions, name, properties)
    check_defined(
        scanner, [each for each in variables if each.kind != "decision"] or variables, definitions, "potential"
    )
    return document


def _properties(scanner: Scanner, block: Block) -> dict[str, str]:
    texts = block.texts(scanner)
    return texts | filled(notes=texts.get("hr_desc", ""))


def _variable(scanner: Scanner, block: Block, heading: re.Match[str]) -> Variable:
    name, kind = scanner.literal(heading[3]), (heading[1] or heading[2]).lower()
    if kind == "class":
        raise scanner.error(f"{name} is a class, and object-oriented networks are not read.", block.place)
    if kind == "node":
        kind = "temporal" if heading[4] else "chance"
    labels, values = block.words(scanner, "states"), block.words(scanner, "state_values")
    subtype = block.value("subtype").lower()
    implied = {"interval": intervals(values), "boolean": ["false", "true"]}.get(subtype, values)
    if all(map(str.strip, labels)) and labels:
        states = [label.strip() for label in labels]
    else:  # Hugin leaves the labels of numbered states blank
        states = state_names(len(labels or implied), implied)
    position = point(block.value("position"))
    upright = (position[0], 0 - position[1]) if position else None  # Hugin's y grows upwards
    return Variable(block.place, name, states, _properties(scanner, block), upright, kind=kind)


def _definition(block: Block, child: str, parents: list[str]) -> Definition:
    data = block.fields.get("data")
    return Definition(block.place, child, parents, Written(*data) if data else None)


def render(document: Document) -> str:
    net, spelling = document.network, CAPACITY.spelling(document)
    name, original = network_name(net, _NAME)
    texts = {"name": name, **original, "HR_Desc": net.notes}
    lines = ["net", "{", "\tnode_size = (100 40);", *field_lines(texts, SYNTAX), "}"]
    for node in net.nodes:
        lines += _node_lines(node, spelling, net.positions.get(node.name))
    rows = row_texts(net.nodes)
    for node in net.nodes:
        lines += _potential_lines(node, spelling, rows.get(node.name))
    return "\n".join([*lines, ""])


def _node_lines(node: Node, spelling: Spelling, position: Point | None) -> Iterator[str]:
    yield f"\n{'node' if node.kind == 'chance' else node.kind} {spelling.names[node.name]}\n{{"
    if node.kind != "utility":
        yield f"\tstates = ({' '.join(quoted(state, SYNTAX) for state in spelling.states[node.name])});"
    if position:
        yield f"\tposition = ({round(position[0])} {-round(position[1])});"
    yield from field_lines(spelling.properties(node, label=spelling.label(node), HR_Desc=node.notes), SYNTAX)
    yield "}"


def _potential_lines(node: Node, spelling: Spelling, rows: list[str] | None) -> Iterator[str]:
    given = " | " + " ".join(spelling.parents(node)) if node.parents else ""
    yield f"\npotential ({spelling.names[node.name]}{given})\n{{"
    if rows:
        sizes = [len(spelling.states[parent]) for parent in node.parents]
        if node.kind == "utility" and sizes:  # its innermost lists run over the last parent
            rows = list(map(" ".join, zip(*[iter(rows)] * sizes.pop(), strict=True)))
        yield "\tdata = " + nested(rows, sizes, "\n\t\t") + ";"
    yield "}"
