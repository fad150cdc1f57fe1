"""The format of the UAI inference competitions: numbers only, so nodes and states are named "0", "1" and so on.

BAYES
2   2 2             # the number of variables, and each one's number of states
2   1 0   2 0 1     # the number of tables, and each one's scope, with the child last
2   0.2 0.8
4   0.9 0.1 0.2 0.8
"""

import itertools
import re

from bn_core.distributions import Array
from bn_core.document import Document
from bn_core.errors import FormatError
from bn_core.formats import limits
from bn_core.formats.assembly import assemble
from bn_core.formats.capacity import Capacity, Holds
from bn_core.formats.declarations import Definition, Variable, Written, state_names
from bn_core.formats.numbers import WORD, parse_numbers, row_texts, stray_word
from bn_core.formats.scanner import Scanner, Syntax

SYNTAX = Syntax(("#",), {})
OPENING = SYNTAX.opening(r"(?:BAYES|MARKOV)\s++[\d#]")
CAPACITY = Capacity("UAI", Holds.TABLES)

_TYPE = re.compile(r"\s*+(BAYES|MARKOV)\b", re.IGNORECASE)


class _Numbers:
    """The rest of a text as numbers, taken in turn. A place is a number's index."""

    def __init__(self, scanner: Scanner) -> None:
        self._scanner, self.place = scanner, 0
        self._all = parse_numbers([scanner.text[scanner.offset :]], None, self._stray)

    def __len__(self) -> int:
        return len(self._all) - self.place

    def take(self, count: int, what: str) -> Array:
        if self.place + count > len(self._all):
            raise self._scanner.unexpected(what, len(self._scanner.text))
        self.place += count
        return self._all[self.place - count : self.place]

    def whole(self, what: str) -> int:
        value = self.take(1, what).item()
        if value < 0 or not value.is_integer():
            raise self._scanner.unexpected(what, self._offset(self.place - 1))
        return int(value)

    def error(self, cause: object, place: int) -> FormatError:
        return self._scanner.error(cause, self._offset(place))

    def _offset(self, place: int) -> int:
        words = WORD.finditer(self._scanner.text, self._scanner.offset)
        return next((word.start() for word in itertools.islice(words, place, None)), len(self._scanner.text))

    def _stray(self, *_: object) -> FormatError:
        stray = stray_word(self._scanner.text[self._scanner.offset :])
        assert stray
        return self._scanner.unexpected("a number", self._scanner.offset + stray.start())


def parse(text: str) -> Document:
    scanner = Scanner(text, SYNTAX)
    if scanner.expect(_TYPE, "'BAYES'")[1].upper() == "MARKOV":
        raise scanner.error("This is a MARKOV network, whose edges have no direction. Only BAYES is read.", 0)
    numbers = _Numbers(scanner)
    limits.check_nodes(count := numbers.whole("the number of variables"))
    sizes = [numbers.whole(f"the number of states of variable {i}") for i in range(count)]
    if (tables := numbers.whole("the number of tables")) != count:
        raise numbers.error(f"Each of the {count:,} variables needs one table, but there are {tables:,}.", count + 1)
    scopes = [_scope(numbers) for _ in range(count)]
    definitions = []
    for scope in scopes:
        place, what = numbers.place, f"the table of variable {scope.child}"
        cells = numbers.take(numbers.whole(f"the size of {what}"), f"the rest of {what}")
        definitions.append(Definition(*scope[:3], Written(place, cells)))
    if len(numbers):
        raise numbers.error("There are more numbers after the last table.", numbers.place)
    if sum(sizes) > numbers.place:
        raise numbers.error("The variables have more states than the tables have numbers.", 1)
    limits.check_parts(sum(sizes), "states")
    variables = [Variable(1 + i, str(i), state_names(size)) for i, size in enumerate(sizes)]
    return assemble(numbers.error, variables, definitions)


def _scope(numbers: _Numbers) -> Definition:
    place, length = numbers.place, numbers.whole("the length of a scope")
    if not length:
        raise numbers.error("A scope has no variables.", place)
    limits.check_parts(place + length, "numbers before its tables")
    *parents, child = (str(numbers.whole("the number of a variable")) for _ in range(length))
    return Definition(place, child, parents)


def render(document: Document) -> str:
    CAPACITY.check(document)
    net = document.network
    index = {name: place for place, name in enumerate(net)}
    lines = ["BAYES", str(len(net)), " ".join(str(len(node.states)) for node in net.nodes), str(len(net))]
    for node in net.nodes:
        scope = [index[member] for member in (*node.parents, node.name)]
        lines.append(" ".join(map(str, [len(scope), *scope])))
    for name, rows in row_texts(net.nodes).items():
        lines += ["", str(len(rows) * len(net[name].states)), *rows]
    return "\n".join([*lines, ""])
