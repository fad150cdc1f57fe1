"""The tokenizer of the text formats.

One pass removes the comments and swaps each quoted string for a numbered stand-in, such as `"0"`. In what is left,
every bracket, comma and semicolon is real punctuation, so a reader can cut a whole table apart with `str.split`
and need not walk through it. Line breaks are kept, so that any offset can be turned into a line for a message.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from bn_core.errors import FormatError
from bn_core.formats import limits

# Each alternative begins with a plain character, which lets `re` skip quickly from one to the next.
_STRING = r'"((?:[^"\\]++|\\.)*+)("?)'
_COMMENTS = {
    "//": r"/(?<!:/)/[^\n]*",  # the "//" of a bare web address starts no comment
    "/*": r"/(\*(?:.*?\*/|.*))",
    "%": r"%[^\n]*",
    "#": r"#[^\n]*",
}
_STAND_IN = re.compile(r'"(\d+)"')
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|(\n)[ \t]*|(.))")
UNPRINTABLE = r"\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff"  # to go in a character class
_UNPRINTABLE = re.compile(f"[{UNPRINTABLE}]")
_SPACE = re.compile(r"\s*")
_TOKEN = re.compile(r"\s*+([^\s,;(){}]+|.)?")


@dataclass(frozen=True)
class Syntax:
    """The signs that start a format's comments, and what a backslash and a sign stand for in its strings."""

    comments: tuple[str, ...]
    escapes: Mapping[str, str]

    @cached_property
    def string_or_comment(self) -> re.Pattern[str]:
        return re.compile("|".join([_STRING, *(_COMMENTS[sign] for sign in self.comments)]), re.DOTALL)

    def opening(self, pattern: str) -> re.Pattern[str]:
        """Return what matches a text that has `pattern` after any comments."""
        comments = (r"/\*.*?\*/" if sign == "/*" else rf"{sign}[^\r\n]*+" for sign in self.comments)
        return re.compile(rf"(?:\s++|{'|'.join(comments)})*+(?:{pattern})", re.DOTALL | re.IGNORECASE)


QUOTE_ESCAPES = {'"': '"', "\\": "\\"}
C_ESCAPES = QUOTE_ESCAPES | {"n": "\n", "r": "\r", "t": "\t", "\n": ""}


class Scanner:
    """A text and how far it has been read."""

    def __init__(self, text: str, syntax: Syntax) -> None:
        self.text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
        self.offset = self._parts = 0
        self._numbers: dict[str, int] = {}
        if '"' in text or any(sign[0] in text for sign in syntax.comments):
            self._mask(syntax.string_or_comment)
        self._strings = [unescaped(string, syntax.escapes) for string in self._numbers]

    def _mask(self, pattern: re.Pattern[str]) -> None:
        # A table may have a comment on each row, and `split` drops those faster than a callback could.
        parts, step = pattern.split(self.text, limits.MAX_PARTS + 1), pattern.groups + 1
        limits.check_parts(len(parts) // step, "strings and comments")
        pieces = parts[::step]
        unclosed = ""
        if step > 3:
            for at, comment in enumerate(parts[3::step]):
                if comment and comment.endswith("*/", 1):
                    pieces[at] += " " + "\n" * comment.count("\n")
                elif comment:
                    unclosed = "comment"
        for at, string in enumerate(parts[1::step]):
            if string is not None and parts[at * step + 2]:
                pieces[at] += f'"{self._numbers.setdefault(string, len(self._numbers))}"' + "\n" * string.count("\n")
            elif string is not None:
                unclosed = "quotation mark"
        self.text = "".join(pieces)
        if unclosed:  # it has swallowed the rest of the text
            raise error_at(f"A {unclosed} is never closed.", self.text.count("\n") + 1)

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Move past `pattern` if it comes next."""
        if match := pattern.match(self.text, self.offset):
            self.offset = match.end()
        return match

    def expect(self, pattern: re.Pattern[str], what: str) -> re.Match[str]:
        """Move past `pattern`, which a message would call `what`."""
        if match := self.take(pattern):
            return match
        raise self.unexpected(what, self.offset)

    def literal(self, piece: str) -> str:
        """Return a piece of the text without its padding, and with its strings put back."""
        piece = piece.strip()
        return _STAND_IN.sub(lambda match: self._strings[int(match[1])], piece) if '"' in piece else piece

    def split(self, piece: str) -> list[str]:
        """Cut a list at its commas, or at white space if it has none."""
        if "," in piece:
            return [part for part in limits.split(piece, ",") if part.strip()]
        return limits.split(piece.replace('""', '" "'))

    def names(self, piece: str) -> list[str]:
        """Return the names in a list."""
        self.count(len(parts := self.split(piece)))
        return list(map(self.literal if '"' in piece else str.strip, parts))

    def count(self, parts: int = 1) -> None:
        """Keep count of the names and statements that have been read, and refuse too many."""
        self._parts += parts
        limits.check_parts(self._parts, "names and statements")

    def error(self, cause: object, offset: int) -> FormatError:
        """Return an error about the first thing that stands at or after `offset`."""
        space = _SPACE.match(self.text, offset)
        assert space
        return error_at(cause, self.text.count("\n", 0, min(space.end(), len(self.text.rstrip()))) + 1)

    def unexpected(self, what: str, offset: int) -> FormatError:
        """Return an error saying that `what` should have stood at `offset`."""
        token = _TOKEN.match(self.text, offset)
        if token and token[1]:
            return self.error(f"Expected {what}, but found {excerpt(self.literal(token[1]))}.", offset)
        return self.error(f"Expected {what}, but the text ends. It may have been cut short.", offset)


def error_at(cause: object, line: int) -> FormatError:
    return FormatError(f"Line {line}: {_shortened(str(cause), 500)}")  # a damaged name can be as long as the file


def excerpt(text: str) -> str:
    """Quote a piece of a file in a message, however long or unprintable it is."""
    return repr(_shortened(text, 40))


def escaped(text: str, unsafe: re.Pattern[str]) -> str:
    r"""Spell out the `unsafe` characters by their codes.

    >>> print(escaped("på;", re.compile("[^a-z]")))
    p\u00e5\u003b
    """

    def codes(match: re.Match[str]) -> str:
        return "\\u" + match[0].encode("utf-16-be", "surrogatepass").hex(" ", 2).replace(" ", "\\u")

    return unsafe.sub(codes, text)


def quoted(text: str, syntax: Syntax) -> str:
    """Return a string that a `Scanner` reads back as `text`."""
    signs = {ord(meaning): f"\\{sign}" for sign, meaning in syntax.escapes.items() if meaning}
    return f'"{escaped(text.translate(signs), _UNPRINTABLE)}"'


def unescaped(string: str, escapes: Mapping[str, str]) -> str:
    """Put back the characters that are given by their codes or by `escapes`. Any other backslash is itself."""
    if "\\" not in string:
        return string
    units = _ESCAPE.sub(
        lambda match: chr(int(match[1], 16)) if match[1] else escapes.get(match[2] or match[3], match[0]), string
    )
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # joins the surrogate pairs


def _shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[:most] + "…"
