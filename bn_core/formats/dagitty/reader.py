"""The syntax of DAGitty: statements as in Graphviz's dot, or the older list of nodes and then of children."""

import itertools
import re
from collections.abc import Mapping
from urllib.parse import unquote

from bn_core.document import Document
from bn_core.formats import limits
from bn_core.formats.dagitty.sketch import Sketch
from bn_core.formats.scanner import QUOTE_ESCAPES, Scanner, Syntax, error_at, excerpt

SYNTAX = Syntax(("//", "/*", "#"), QUOTE_ESCAPES | {"\n": ""})

_LETTER = r"(?:[\w.]|[^\x00-\x7f\s→←↔“”‘’])"  # \w leaves out the accents and vowel signs that combine
_WORD = rf'"[^"]*+"|-?{_LETTER}++(?:-{_LETTER}++)*+'
_HEADING = rf"(?:strict\s++)?(dag|digraph|graph|pdag|mag|pag)\b\s*+(?:({_WORD})\s*+)?\{{"
_LISTED_NODE = r"(\S++)[ \t]++([0-9EOAUS]++)[ \t]++@(\S++)"
OPENING = SYNTAX.opening(rf"{_HEADING}|{_LISTED_NODE}|(?!<).{{0,10000}}?(?:->|<-|[→←↔]|\[(?:exposure|outcome|latent))")

_HEADER = re.compile(rf"\s*+{_HEADING}", re.IGNORECASE)
_OLD_FORM = re.compile(r'\s*+(?!["#/])' + _LISTED_NODE)
_GAP = re.compile(r"[\s;,]*+")
_NAME = re.compile(rf"\s*+({_WORD})")
_SETTING = re.compile(rf"(?:{_WORD})\s*+=\s*+(?:{_WORD})|graph\s*+\[[^\]]*+\]")
_EDGE = re.compile(r"\s*+(<-@|@->|@-@|@--|--@|<->|->|<-|--(?!>)|[→←↔])")
_ATTRIBUTE = re.compile(rf'[\s;,]*+({_WORD})(?:\s*+=\s*+("\d++"|[^\s,;"\[\]]++))?')
_OPEN_LIST, _CLOSE_LIST = re.compile(r"\s*+\["), re.compile(r"[\s;,]*+\]")
_OPEN_GROUP, _CLOSE_GROUP = re.compile(r"\s*+\{"), re.compile(r"\}")
_END = re.compile(r"[\s;,]*+\Z")
_ARROWS = {"->": "->", "→": "->", "<-": "<-", "←": "<-", "<->": "<->", "↔": "<->"}

_MOST_ATTRIBUTES = 64  # each goes to every node of a group

Names = dict[str, None]  # a set that keeps its order


def parse(text: str) -> Document:
    """Return the graph in a DAGitty text, with or without `dag { }` round it.

    >>> parse("Rain -> Wet <- Sprinkler").network["Wet"]
    Node('Wet', states=('T', 'F'), parents=('Rain', 'Sprinkler'))
    """
    if _OLD_FORM.match(text):
        return _old_form(text)
    scanner, sketch = Scanner(text, SYNTAX), Sketch()
    if header := scanner.take(_HEADER):
        if header[1].lower() in ("pdag", "mag", "pag"):
            raise scanner.error(f"This graph is a {header[1]}, whose edges mean something else than a dag's.", 0)
        _group(scanner, sketch, 1)
        scanner.expect(_END, "nothing after the graph's closing '}'")
    else:
        while not scanner.take(_END):
            scanner.take(_GAP)
            _statement(scanner, sketch, 0)
    return sketch.document(scanner.error)


def _group(scanner: Scanner, sketch: Sketch, depth: int) -> Names:
    """Read the statements up to a closing brace, and return the nodes in them."""
    limits.check_depth(depth)
    members: Names = {}
    while scanner.take(_GAP) and not scanner.take(_CLOSE_GROUP):
        if scanner.offset == len(scanner.text):
            raise scanner.unexpected("a closing '}'", scanner.offset)
        members |= _statement(scanner, sketch, depth)
    return members


def _statement(scanner: Scanner, sketch: Sketch, depth: int) -> Names:
    scanner.count()
    if scanner.take(_SETTING):  # such as the drawing's bounding box
        return {}
    place, ends, edges = scanner.offset, [_end(scanner, sketch, depth)], []
    while edge := scanner.take(_EDGE):
        if edge[1] not in _ARROWS:
            raise scanner.error(f"The edge '{edge[1]}' has no direction. Use '->' or '<->'.", edge.start())
        edges.append((_ARROWS[edge[1]], edge.start()))
        limits.check_arcs(len(edges))
        ends.append(_end(scanner, sketch, depth))
    attributes = _attributes(scanner)
    if not edges:
        for name in ends[0]:
            sketch.add_node(name, place, attributes)
    for (arrow, place), (left, right) in zip(edges, itertools.pairwise(ends), strict=True):
        for pair in itertools.product(*((right, left) if arrow == "<-" else (left, right))):
            if arrow == "<->":
                sketch.add_bidirected((pair[0], pair[1]), place, attributes)
            else:
                sketch.add_arc(pair[0], pair[1], place)
    return dict.fromkeys(itertools.chain(*ends))


def _end(scanner: Scanner, sketch: Sketch, depth: int) -> Names:
    """Read what an edge may join: a node, or a group."""
    if scanner.take(_OPEN_GROUP):
        return _group(scanner, sketch, depth + 1)
    match = scanner.expect(_NAME, "a node's name (in double quotes if it has spaces or signs)")
    sketch.add_node(name := scanner.literal(match[1]), match.start(), {})
    return {name: None}


def _attributes(scanner: Scanner) -> Mapping[str, str]:
    """Read the list in square brackets, if there is one."""
    attributes = {}
    if scanner.take(_OPEN_LIST):
        while not scanner.take(_CLOSE_LIST):
            match = scanner.expect(_ATTRIBUTE, "a mark such as 'exposure', or a closing ']'")
            scanner.count()
            attributes[scanner.literal(match[1]).lower()] = scanner.literal(match[2] or "")
            if len(attributes) > _MOST_ATTRIBUTES:
                raise scanner.error(f"A list has more than {_MOST_ATTRIBUTES} attributes.", match.start())
    return attributes


def _old_form(text: str) -> Document:
    """Read lines such as `Smoking E @0.1,0.5`, then a blank line, then lines of a node and its children."""
    limits.check_parts(len(re.split(r"\s", text, maxsplit=limits.MAX_PARTS)), "words and lines")
    sketch, declared = Sketch(), set()
    arcs: dict[tuple[str, str], int] = {}
    lines = itertools.dropwhile(lambda pair: not pair[1].strip(), enumerate(text.splitlines(), 1))
    for line, content in itertools.takewhile(lambda pair: pair[1].strip(), lines):
        if not (match := re.fullmatch(_LISTED_NODE, content.strip())):
            raise error_at(f"Expected a node in the form 'Rain 1 @0.1,0.5', but found {excerpt(content)}.", line)
        declared.add(name := unquote(match[1]))
        sketch.add_node(name, line, {**dict.fromkeys(match[2].lower(), ""), "pos": match[3]})
    for line, content in lines:
        names = [unquote(word) for word in content.split() if word[0] != "@"]
        if strays := [name for name in names if name not in declared]:
            raise error_at(f"{excerpt(strays[0])} is not in the list of nodes.", line)
        arcs.update(((names[0], child), line) for child in names[1:])
        limits.check_arcs(len(arcs))
    for (parent, child), line in arcs.items():
        if (child, parent) in arcs:  # this form's way to write a two-headed arc
            sketch.add_bidirected((parent, child), line, {})
        else:
            sketch.add_arc(parent, child, line)
    return sketch.document(error_at)
