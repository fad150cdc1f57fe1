"""XML, read safely into elements whose lines can be found, and written in ASCII."""

import html
import re
from collections.abc import Iterable
from functools import lru_cache
from xml.etree.ElementTree import Element, ParseError, TreeBuilder
from xml.parsers import expat

from bn_core.errors import FormatError
from bn_core.formats import limits
from bn_core.formats.scanner import UNPRINTABLE, error_at, escaped

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>'

# It has served its purpose once the text is decoded, and old JavaBayes wrote one that is not well-formed.
_DECLARED = re.compile(r"\s*+<\?xml\s[^>]*+>", re.IGNORECASE)
# What XML cannot hold, what readers strip, and a backslash that could be taken for the start of an escape.
_UNSAFE = re.compile(rf"(?!\n)[{UNPRINTABLE}]|\A\s|\s\Z|\\(?![A-Za-mo-tv-z])")
_CUT_SHORT = {expat.errors.XML_ERROR_NO_ELEMENTS, expat.errors.XML_ERROR_UNCLOSED_TOKEN}


def opening(root: str) -> re.Pattern[str]:
    """Return what matches an XML text whose outermost element is `root`."""
    return re.compile(rf"(?:\s++|<\?[^>]*+>|<!--.*?-->)*+<(?:!DOCTYPE\s++)?{root}\b", re.DOTALL | re.IGNORECASE)


class Tree:
    """The elements of a text, with their tags in lower case and without namespaces. Their `places` count from 0."""

    def __init__(self, text: str, root: str) -> None:
        if len(text) > limits.MAX_PARTS:
            limits.check_parts(text.count("<") - text.count("</"), "elements")
            limits.check_parts(text.count("="), "attributes")
        declared = _DECLARED.match(text)
        self._text = "\n" * declared[0].count("\n") + text[declared.end() :] if declared else text
        self.root = _parsed(self._text)
        self.places = {element: place for place, element in enumerate(self.root.iter())}
        for element in self.places:
            element.tag = _plain(element.tag)
        if self.root.tag != root.lower():
            raise self.error(f"Expected the element <{root}>, but found <{self.root.tag}>.", self.root)

    def locate(self, cause: object, place: int) -> FormatError:
        """Parse again to find an element's line. Noting every line the first time would take twice as long."""
        parser, lines = _parser(TreeBuilder()), []
        parser.StartElementHandler = lambda *_: lines.append(parser.CurrentLineNumber)
        parser.EndElementHandler = parser.CharacterDataHandler = lambda _: None
        parser.Parse(self._text, True)
        return error_at(cause, lines[place])

    def error(self, cause: str, element: Element) -> FormatError:
        return self.locate(cause, self.places[element])

    def optional(self, parent: Element, tag: str) -> Element | None:
        """Return the child with this tag, if there is one. Two are an error."""
        found = parent.findall(tag)
        if len(found) > 1:
            raise self.error(f"<{parent.tag}> has a second <{tag}>.", found[1])
        return found[0] if found else None

    def only(self, parent: Element, tag: str) -> Element:
        if (child := self.optional(parent, tag)) is None:
            raise self.error(f"<{parent.tag}> has no <{tag}>.", parent)
        return child


def _parser(builder: TreeBuilder) -> expat.XMLParserType:
    from defusedxml.ElementTree import DefusedXMLParser  # only on demand, to keep start-up quick

    parser = DefusedXMLParser(target=builder).parser  # its handlers refuse entities and outside references
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.ordered_attributes, parser.specified_attributes = False, True  # a DTD's defaults could fill the memory
    return parser


def _parsed(text: str) -> Element:
    parser = _parser(builder := TreeBuilder())
    try:
        parser.Parse(text, True)
    except ValueError:  # as defusedxml's errors are
        raise error_at("The file declares an entity, and entities are not read.", parser.CurrentLineNumber) from None
    except (expat.ExpatError, ParseError) as error:
        fault = expat.ErrorString(error.code)
        cause = "The file ends early. It may have been cut short" if fault in _CUT_SHORT else f"Faulty XML: {fault}"
        raise error_at(f"{cause}.", parser.CurrentLineNumber) from None
    return builder.close()


@lru_cache(maxsize=256)
def _plain(tag: str) -> str:
    return tag.rpartition("}")[2].lower()


def content(element: Element | None) -> str:
    return "" if element is None else (element.text or "").strip()


def spelt_out(text: str) -> str:
    """Return free text in a form that XML keeps, and that `scanner.unescaped` turns back."""
    return escaped(text, _UNSAFE)


def leaf(tag: str, text: str = "", /, **attributes: str) -> str:
    start = _start(tag, attributes) if attributes else tag
    return f"<{start}>{_references(text)}</{tag}>" if text else f"<{start} />"


def branch(tag: str, lines: Iterable[str], /, **attributes: str) -> list[str]:
    return [f"<{_start(tag, attributes)}>", *["\t" + line for line in lines], f"</{tag}>"]


def _start(tag: str, attributes: dict[str, str]) -> str:
    for key, text in attributes.items():
        value = _references(text).replace('"', "&quot;").replace("\n", "&#10;")
        tag += f' {key}="{value}"'
    return tag


def _references(text: str) -> str:
    text = html.escape(text, quote=False)
    return text if text.isascii() else text.encode("ascii", "xmlcharrefreplace").decode()
