"""The syntax that Hugin and Netica share: blocks with a heading, which hold `key = value;` and other blocks."""

import itertools
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from bn_core.formats import limits
from bn_core.formats.scanner import Scanner, Syntax, excerpt, quoted

_SIGNS = ";{}"
_KEY = re.compile(r"\s*+()(?:([\w.-]++)\s*+=)?+")
_NEXT_KEY = re.compile(r'[)"\w]\s++[A-Za-z_]\w*+\s*+=(?!=)')
_BRACKETS = str.maketrans("(),", "   ")


class Field(NamedTuple):
    place: int
    value: str  # with stand-ins for its strings


class Block(NamedTuple):
    place: int
    heading: str
    fields: dict[str, Field]  # by keys in lower case
    blocks: list["Block"]

    def value(self, key: str) -> str:
        return self.fields[key].value if key in self.fields else ""

    def words(self, scanner: Scanner, key: str) -> list[str]:
        """Return the entries of a list, however it is nested."""
        return scanner.names(self.value(key).translate(_BRACKETS))

    def texts(self, scanner: Scanner) -> dict[str, str]:
        """Return the fields that hold a string."""
        return {key: scanner.literal(value) for key, (_, value) in self.fields.items() if value.startswith('"')}


def outermost_blocks(scanner: Scanner) -> list[Block]:
    """Read the whole text."""
    stack = [Block(0, "", {}, [])]
    for place, key, body, sign in _statements(scanner.text):
        block = stack[-1]
        if sign == "{":
            stack.append(Block(place, "" if key else body, {}, []))  # with a key it is a value, such as a font
            block.blocks.append(stack[-1])
            limits.check_depth(len(stack))
        elif not sign and len(stack) > 1:
            raise scanner.unexpected(
                f"the '}}' that closes {excerpt(scanner.literal(block.heading))}", len(scanner.text)
            )
        elif key and len(stack) > 1:
            if sign != ";" or ("=" in body and _NEXT_KEY.search(body)):
                raise scanner.error(f"The value of {excerpt(key)} does not end with a semicolon.", place)
            block.fields[key.lower()] = Field(place, body)
        elif key or body:
            raise scanner.unexpected("'name = value;'" if len(stack) > 1 else "a block with '{' and '}'", place)
        elif sign == "}":
            if len(stack) == 1:
                raise scanner.error("This '}' closes nothing.", place)
            stack.pop()
    return stack[0].blocks


def _statements(text: str) -> Iterator[tuple[int, str | None, str, str]]:
    """Give the place, the key and the rest of each statement, and the sign that ends it. The last has no sign."""
    limits.check_parts(sum(map(text.count, _SIGNS)), "statements")
    # One pattern for all three signs would take ten times as long to cross a large table.
    ends = sorted(match.start() for sign in _SIGNS for match in re.finditer(re.escape(sign), text))
    for before, end in itertools.pairwise([-1, *ends, len(text)]):
        match = _KEY.match(text, before + 1, end)
        assert match
        yield match.start(1), match[2], text[match.end() : end].strip(), text[end : end + 1]


def field_lines(texts: Mapping[str, str], syntax: Syntax) -> Iterator[str]:
    return (f"\t{key} = {quoted(text, syntax)};" for key, text in texts.items() if text)
