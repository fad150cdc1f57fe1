"""What a file declares, in the form that every reader hands to `assemble`.

A `place` is whatever the reader's `Locate` turns into a line: an offset in a text, or the number of an XML element.
"""

import itertools
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bn_core.distributions import Array, Distribution
from bn_core.errors import FormatError
from bn_core.network import Point
from bn_core.wording import assignments

Locate = Callable[[object, int], FormatError]  # from a cause and a place
Blame = Callable[[int, str], FormatError]  # from a row's number and its fault: only a reader knows its name and line

PLACEHOLDER_NAMES = {"unknown", "unnamed", "untitled", "unnamedbn", "no_name", "none"}
NO_PROPERTIES: Mapping[str, str] = MappingProxyType({})
_SETTING = re.compile(r"\s*+(\w*+)\s*+=?+(.*+)", re.DOTALL)


class Variable(NamedTuple):
    """A node as the file spells it. `properties` may hold the keys that `spelling.Spelling.properties` gives."""

    place: int
    name: str
    states: Sequence[str]
    properties: Mapping[str, str] = NO_PROPERTIES
    position: Point | None = None
    finding: int | None = None  # the index of the observed state
    kind: str = "chance"  # one of the KINDS, or what a message should call it, such as "continuous"
    static: bool = False


class Family(NamedTuple):
    """A node and its parents, looked up. `states` has the parents' in order, then the child's."""

    child: str
    parents: Sequence[str]
    states: Sequence[Sequence[str]]
    shape: tuple[int, ...]
    kind: str
    locate: Locate

    def table_error(self, place: int, fault: str) -> FormatError:
        return self.locate(f"The table of {self.child} {fault}.", place)

    def row_error(self, place: int, row: int, fault: str) -> FormatError:
        return self.locate(f"{self.row_name(row)} {fault}.", place)

    def row_name(self, row: int) -> str:
        if not self.parents:
            return f"The row of {self.child}"
        indices = np.unravel_index(row, self.shape[:-1])
        labels = [states[int(i)] for states, i in zip(self.states, indices, strict=False)]
        return f"The row of {self.child} for {assignments(zip(self.parents, labels, strict=True))}"


class Written(NamedTuple):
    """A whole table, in which the node's state changes fastest, and then its last parent's."""

    place: int
    numbers: str | Array


class Listed(NamedTuple):
    """A table given a row at a time. `order` says which of the `texts` each of its rows is."""

    texts: Sequence[str]
    order: NDArray[np.intp]
    blame: Blame


Given = Distribution | Written | Listed | None


class Definition(NamedTuple):
    """A node's parents, and its numbers, or how to read them once the states of them all are known."""

    place: int
    child: str
    parents: Sequence[str]
    read: Written | Callable[[Family], Given] | None = None
    compact: bool = False  # no table will be made, so the family may be of any size


def coordinates(text: str, count: int = 2) -> list[float] | None:
    """Return the numbers in a position. One that makes no sense is passed over, since the model does not need it."""
    try:
        values = [float(word) for word in text.strip().strip("()").replace(",", " ").split(maxsplit=count)]
    except ValueError:
        return None
    return values if len(values) == count and sum(map(abs, values)) < 1e9 else None


def point(text: str) -> Point | None:
    return (pair[0], pair[1]) if (pair := coordinates(text)) else None


def setting(text: str) -> tuple[str, str]:
    """Return the key and the value of a property of BIF or XMLBIF: `key = value`, or `key value`."""
    match = _SETTING.match(text)
    assert match
    return match[1].lower(), match[2].strip()


def state_names(count: int, *choices: Iterable[str]) -> list[str]:
    """Name states by the first of `choices` that tells them all apart, or else by their numbers."""
    for choice in choices:
        labels = [label.strip() for label in choice]
        if len(labels) == len(set(labels)) == count and all(labels):
            return labels
    return list(map(str, range(count)))


def intervals(edges: Sequence[str]) -> list[str]:
    return [f"{low} to {high}" for low, high in itertools.pairwise(edges)]
