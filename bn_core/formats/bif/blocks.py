"""The syntax of BIF: a text cut into its network, variable and probability blocks."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from bn_core.formats import limits
from bn_core.formats.declarations import Variable, point, setting
from bn_core.formats.scanner import Scanner
from bn_core.wording import counted

# Every repeat is possessive, so that no input can make a pattern backtrack.
_GAP = re.compile(r"[\s;]*+")
_KEYWORD = re.compile(r"(?:network|variable|probability|property)\b|\}|\Z", re.IGNORECASE | re.ASCII)
_HEADING = re.compile(r"([^{};]*+)\{")
_STATEMENT = re.compile(r"(?:type|property)\b|\}", re.IGNORECASE | re.ASCII)
_TYPE = re.compile(r"\s*+discrete\s*+\[\s*+([0-9]{1,9}+)\s*+\]\s*+\{([^{};]*+)\}", re.IGNORECASE)
_PROPERTY = re.compile(r"([^;]*+);")


class Probability(NamedTuple):
    """A block that is not yet read, since the variables that it names may be declared further down."""

    offset: int
    heading: str  # what stands between the round brackets
    start: int  # of what stands between the braces
    end: int


class Blocks(NamedTuple):
    name: str
    properties: Mapping[str, str]
    variables: Mapping[str, Variable]
    probabilities: tuple[Probability, ...]


def split_blocks(scanner: Scanner) -> Blocks:
    """Read the whole text, but for the insides of its probability blocks."""
    limits.check_parts(scanner.text.count(";"), "statements")
    name: str | None = None
    properties: dict[str, str] = {}
    variables: dict[str, Variable] = {}
    probabilities: list[Probability] = []
    in_network = False  # Quantum Fog puts all the other blocks inside the network block
    while True:
        keyword = _keyword(scanner, _KEYWORD, "a network, variable or probability block")
        offset = scanner.offset
        if keyword == "variable":
            variable = scanner.literal(scanner.expect(_HEADING, "the variable's name and then '{'")[1])
            if variable in variables:
                raise scanner.error(f"The variable {variable} is declared twice.", offset)
            variables[variable] = _variable(scanner, variable, offset)
        elif keyword == "probability":
            probabilities.append(_probability(scanner))
        elif keyword == "network":
            if name is not None:
                raise scanner.error("A second network begins here. A file can hold only one.", offset)
            name, in_network = scanner.literal(scanner.expect(_HEADING, "the network's name and then '{'")[1]), True
        elif keyword == "property":
            properties.update([_property(scanner)])
        elif keyword == "}":
            if not in_network:
                raise scanner.error("This '}' closes nothing.", offset - 1)
            in_network = False
        elif in_network:
            raise scanner.unexpected("the '}' that closes the network block", offset)
        else:
            return Blocks(name or "", properties, variables, tuple(probabilities))
        limits.check_nodes(max(len(variables), len(probabilities)))


def quoted_setting(scanner: Scanner, text: str) -> tuple[str, str]:
    """Return the key and the value of a property. JavaBayes quotes the whole, and others the value."""
    if text.lstrip().startswith('"'):
        return setting(scanner.literal(text))
    key, value = setting(text)
    return key, scanner.literal(value)


def _keyword(scanner: Scanner, pattern: re.Pattern[str], what: str) -> str:
    scanner.take(_GAP)
    return scanner.expect(pattern, what)[0].lower()


def _property(scanner: Scanner) -> tuple[str, str]:
    return quoted_setting(scanner, scanner.expect(_PROPERTY, "a property that ends with ';'")[1])


def _variable(scanner: Scanner, name: str, offset: int) -> Variable:
    states: list[str] | None = None
    properties: dict[str, str] = {}
    while (keyword := _keyword(scanner, _STATEMENT, f"'type', 'property' or '}}' in the variable {name}")) != "}":
        if keyword == "property":
            properties.update([_property(scanner)])
        elif states is None:
            states = _states(scanner, name)
        else:
            raise scanner.error(f"The variable {name} has a second type.", scanner.offset)
    if states is None:
        raise scanner.error(f"The variable {name} has no type, and so no states.", offset)
    return Variable(
        offset, name, states, properties, point(properties["position"]) if "position" in properties else None
    )


def _states(scanner: Scanner, name: str) -> list[str]:
    match = scanner.expect(_TYPE, f"the type of {name} in the form 'discrete [ 2 ] {{ yes, no }}'")
    count, states = int(match[1]), scanner.names(match[2])
    if count == 1 and "," not in match[2] and '"' not in match[2]:
        states = [match[2].strip()]  # a lone state has no comma to show that its spaces belong to it
    if len(states) != count:
        raise scanner.error(f"{name} declares {counted(count, 'state')} but lists {len(states):,}.", match.start())
    if len(set(states)) < count:
        raise scanner.error(f"{name} lists a state twice.", match.start())
    return states


def _probability(scanner: Scanner) -> Probability:
    offset, what = scanner.offset, "a heading in the form '( child | parent, parent ) {'"
    heading = scanner.expect(_HEADING, what)[1].strip()
    if not (heading.startswith("(") and heading.endswith(")")):
        raise scanner.error(f"Expected {what}.", offset)
    start, end = scanner.offset, scanner.text.find("}", scanner.offset)
    if end < 0:
        raise scanner.unexpected(f"the '}}' that closes the block of {scanner.literal(heading)}", len(scanner.text))
    if scanner.text.find("{", start, end) >= 0:
        raise scanner.error(f"The block of {scanner.literal(heading)} has no closing '}}'.", offset)
    scanner.offset = end + 1
    return Probability(offset, heading[1:-1], start, end)
