"""The entries of a probability block, read into a table."""

import math
import operator
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import repeat

import numpy as np

from bn_core.errors import FormatError
from bn_core.formats.bif.blocks import Probability, quoted_setting
from bn_core.formats.declarations import Family, Given, Listed, Written
from bn_core.formats.rows import child_first
from bn_core.formats.scanner import Scanner, excerpt
from bn_core.wording import counted, listing

_KEYWORD = re.compile(r"(table|default|property)\b", re.IGNORECASE | re.ASCII)
_ANY_NUMBERS = re.compile(r"(?:\A|;)\s*+(?!property\b)[^\s;]", re.IGNORECASE)
_BLOCK = 2**12  # rows, whose labels are cut apart at once

Seen = dict[tuple[object, ...], Given]  # the tables so far, since large networks repeat a few many times


@dataclass(frozen=True)
class _Entries:
    """A probability block whose heading has been looked up."""

    scanner: Scanner
    block: Probability
    family: Family

    @property
    def body(self) -> str:
        return self.scanner.text[self.block.start : self.block.end]

    def offset(self, entry: int) -> int:
        """Return where an entry begins."""
        return self.block.start + sum(len(before) + 1 for before in self.body.split(";", entry)[:entry])

    def error(self, cause: object, entry: int) -> FormatError:
        return self.scanner.error(cause, self.offset(entry))


def has_numbers(scanner: Scanner, block: Probability) -> bool:
    """Tell a block with a table from one that gives only the parents."""
    return bool(_ANY_NUMBERS.search(scanner.text[block.start : block.end]))


def read_table(scanner: Scanner, block: Probability, seen: Seen, family: Family) -> Given:
    """Return the table in a block, unless one just like it has been `seen`."""
    if (key := (scanner.text[block.start : block.end], *map(tuple, family.states))) not in seen:
        seen[key] = read_entries(scanner, block, family)
    return seen[key]


def read_entries(scanner: Scanner, block: Probability, family: Family) -> Given:
    """Return the table in a block, or None if it has no entries."""
    source = _Entries(scanner, block, family)
    *entries, rest = map(str.strip, source.body.split(";"))
    if rest:
        raise source.error(f"An entry for {family.child} does not end with a semicolon.", len(entries))
    labelled = [place for place, entry in enumerate(entries) if entry[:1] == "("]
    keyed = _keyed_entries(source, entries) if len(labelled) < len(entries) else {}
    if "table" in keyed:
        if labelled:
            raise source.error(f"{family.child} has both a whole table and single rows.", labelled[0])
        place, text = keyed["table"]
        return child_first(Written(source.offset(place), text), family)
    if not labelled and not keyed:
        return None
    return _table_of_rows(source, entries, labelled, keyed.get("default"))


def _keyed_entries(source: _Entries, entries: Sequence[str]) -> dict[str, tuple[int, str]]:
    """Return the place and the numbers of `table` and of `default`, where the block has them."""
    found: dict[str, tuple[int, str]] = {}
    for place, entry in enumerate(entries):
        if not entry or entry[0] == "(":
            continue
        if not (match := _KEYWORD.match(entry)):
            raise source.scanner.unexpected(
                f"a row, 'table' or 'default' for {source.family.child}", source.offset(place)
            )
        keyword, text = match[1].lower(), entry[match.end() :]
        if keyword in found:
            raise source.error(f"{source.family.child} has a second '{keyword}' entry.", place)
        if keyword != "property":
            found[keyword] = place, text
        elif (pair := quoted_setting(source.scanner, text))[0] == "function":
            cause = (
                f"{source.family.child} is given by the function {excerpt(pair[1])} (a noisy-MAX), not by a full table."
            )
            raise source.error(f"{cause} Save it with all its rows.", place)
    return found


def _table_of_rows(
    source: _Entries, entries: Sequence[str], places: Sequence[int], default: tuple[int, str] | None
) -> Listed:
    family, count = source.family, math.prod(source.family.shape[:-1])
    rows: list[int] = []
    texts: list[str] = []
    for start in range(0, len(places), _BLOCK):
        block = places[start : start + _BLOCK]
        parts = [entries[place].rpartition(")") for place in block]
        rows += _row_numbers(source, [part[0][1:] for part in parts], block)
        texts += [part[2] for part in parts]

    def blame(listed: int, fault: str) -> FormatError:
        if default and listed == len(rows):
            return source.error(f"The default row of {family.child} {fault}.", default[0])
        return family.row_error(source.offset(places[listed]), rows[listed], fault)

    if len(set(rows)) < len(rows):
        first: dict[int, int] = {}
        raise blame(next(i for i, row in enumerate(rows) if first.setdefault(row, i) != i), "is given twice")
    if default:
        if "(" in default[1]:
            raise blame(len(rows), "does not end with a semicolon")
        texts.append(default[1])
    elif len(rows) < count:
        raise family.row_error(source.block.offset, min(set(range(len(rows) + 1)) - set(rows)), "is missing")
    order = np.full(count, len(rows))
    order[rows] = np.arange(len(rows))
    return Listed(texts, order, blame)


def _row_numbers(source: _Entries, headings: list[str], places: Sequence[int]) -> Iterable[int]:
    """Return the row of the table that each heading, such as "a0, b1", stands for. Works a parent at a time."""
    arity, stride = len(source.family.parents), math.prod(source.family.shape[:-1])
    if set(map(str.count, headings, repeat(","))) == {arity - 1}:
        labels = ",".join(headings).split(",")
    else:
        labels = [label for pair in zip(headings, places, strict=True) for label in _labels(source, *pair)]
    rows: Iterable[int] = repeat(0, len(headings))
    for axis, states in enumerate(source.family.states[:-1]):
        column, stride = labels[axis::arity], stride // len(states)
        index = dict(zip(states, range(0, stride * len(states), stride), strict=True))
        spelt = {label: index.get(source.scanner.literal(label), -1) for label in set(column)}
        if -1 in spelt.values():
            listed = next(i for i, label in enumerate(column) if spelt[label] < 0)
            raise _unknown_state(source, axis, column[listed], places[listed])
        rows = map(operator.add, rows, map(spelt.__getitem__, column))
    return rows


def _labels(source: _Entries, heading: str, place: int) -> list[str]:
    labels = source.scanner.split(heading)
    if len(labels) != len(source.family.parents):
        raise _malformed_row(source, place) or source.error(
            f"A row of {source.family.child} is labelled with {counted(len(labels), 'state')}, "
            f"but {source.family.child} has {counted(len(source.family.parents), 'parent')}.",
            place,
        )
    return labels


def _unknown_state(source: _Entries, axis: int, label: str, place: int) -> FormatError:
    return _malformed_row(source, place) or source.error(
        f"A row of {source.family.child} names {excerpt(source.scanner.literal(label))}, which is not a state of "
        f"{source.family.parents[axis]}. Its states are {listing(source.family.states[axis])}.",
        place,
    )


def _malformed_row(source: _Entries, place: int) -> FormatError | None:
    """Return the error for labels that make no sense because punctuation is missing, if that is why."""
    entry = source.body.split(";")[place]
    if ")" not in entry:
        return source.error(f"A row of {source.family.child} has no ')' after its labels.", place)
    if "(" in entry.partition(")")[2]:
        return source.error(f"A row of {source.family.child} does not end with a semicolon.", place)
    return None
