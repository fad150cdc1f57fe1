"""From the blocks of a DNET file to a network."""

import re
from collections.abc import Iterator, Sequence

from bn_core.document import Document
from bn_core.formats import limits
from bn_core.formats.assembly import assemble
from bn_core.formats.declarations import Variable, intervals, point, state_names
from bn_core.formats.fields import Block, outermost_blocks
from bn_core.formats.netica.relations import definition, state_index
from bn_core.formats.scanner import C_ESCAPES, Scanner, Syntax, excerpt
from bn_core.formats.spelling import filled

SYNTAX = Syntax(("//", "/*"), C_ESCAPES)
OPENING = SYNTAX.opening(r"bnet\s++\w++\s*+\{")

_NETWORK = re.compile(r"bnet\s++(\S++)", re.IGNORECASE)
_NODE = re.compile(r"(define\s++)?(?:node|param)\s++([^\s()]++)\s*+(?:\(([^()]*+)\))?", re.IGNORECASE)
_COUNT = re.compile(r"[0-9]{1,6}")


def parse(text: str) -> Document:
    scanner = Scanner(text, SYNTAX)
    network, name = _network(scanner)
    variables, definitions, states = [], [], 0
    for node, block in _nodes(scanner, network):
        if block.value("kind").upper() != "CONSTANT":  # a note, or a parameter of an equation
            variables.append(_variable(scanner, node, block))
            definitions.append(definition(scanner, node, block))
            limits.check_parts(states := states + len(variables[-1].states), "states")
            limits.check_nodes(len(variables))
    properties = _properties(scanner, network)
    return assemble(scanner.error, variables, definitions, properties.get("label", name), properties)


def _network(scanner: Scanner) -> tuple[Block, str]:
    blocks = outermost_blocks(scanner)
    if not blocks or not (match := _NETWORK.fullmatch(blocks[0].heading)):
        raise scanner.unexpected("'bnet Name {'", 0)
    if len(blocks) > 1:
        raise scanner.error("The network has ended, but another block begins here.", blocks[1].place)
    return blocks[0], scanner.literal(match[1])


def _nodes(scanner: Scanner, network: Block) -> Iterator[tuple[str, Block]]:
    """Give each node's name and block, with the fields that it inherits from a `define`."""
    defined: dict[str, Block] = {}
    inherited = 0
    for block in network.blocks:
        if not (match := _NODE.fullmatch(block.heading)):
            if "kind" in block.fields or "probs" in block.fields:
                raise scanner.unexpected("'node Name {'", block.place)
            continue
        for base in reversed(scanner.names(match[3] or "")):
            if base not in defined:
                raise scanner.error(f"{match[2]} inherits from {excerpt(base)}, which is not defined.", block.place)
            block = block._replace(fields=defined[base].fields | block.fields)
            limits.check_bytes(inherited := inherited + sum(len(each.value) + 8 for each in block.fields.values()))
        if match[1]:
            defined[match[2]] = block
        else:
            yield scanner.literal(match[2]), block


def _inner(block: Block, kind: str) -> list[Block]:
    return [inner for inner in block.blocks if inner.heading.lower().split(maxsplit=1)[:1] == [kind]]


def _properties(scanner: Scanner, block: Block) -> dict[str, str]:
    own = block.texts(scanner)
    users = {key: text for inner in _inner(block, "user") for key, text in inner.texts(scanner).items()}
    return users | filled(label=own.get("title", ""), notes=own.get("comment", ""))


def _variable(scanner: Scanner, name: str, block: Block) -> Variable:
    if block.value("kind").upper() == "DISCONNECTED":
        cause = f"{name} is a disconnected link. This is a fragment, and the parent is in another file."
        raise scanner.error(cause, block.place)
    states = _states(scanner, block)
    position = next((point(visual.value("center")) for visual in _inner(block, "visual")), None)
    finding = state_index(scanner, block, states, [block.value("evidence")]).get(block.value("evidence"))
    return Variable(block.place, name, states, _properties(scanner, block), position, finding, _kind(block, states))


def _states(scanner: Scanner, block: Block) -> list[str]:
    if names := block.words(scanner, "states"):
        return names
    levels, entries = block.words(scanner, "levels"), block.value("statetitles").strip("()")
    titles = [scanner.literal(entry) or str(i) for i, entry in enumerate(limits.split(entries, ","))] if entries else []
    if block.value("discrete").upper() == "FALSE":
        levels = intervals(levels)
    count = int(block.value("numstates")) if _COUNT.fullmatch(block.value("numstates")) else len(levels or titles)
    return state_names(count, titles, levels)


def _kind(block: Block, states: Sequence[str]) -> str:
    if re.search("[1-9]", block.value("delays")):
        return "temporal"
    if (kind := block.value("kind").lower()) not in ("", "nature"):
        return (
            "equation"
            if kind == "utility" and block.fields.keys() & {"equation", "functable"} == {"equation"}
            else kind
        )
    if not states and block.value("discrete").upper() == "FALSE":
        return "continuous"
    return "equation" if block.fields.keys() & {"equation", "probs", "functable"} == {"equation"} else "chance"
