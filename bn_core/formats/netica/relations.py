"""A Netica node's relation to its parents: a table of probabilities, or of states."""

import bisect
import math
import re
from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np

from bn_core.distributions import Distribution, Table, sound_rows, table_or_draft
from bn_core.formats.declarations import Definition, Family, Written
from bn_core.formats.fields import Block
from bn_core.formats.rows import FILE_TOLERANCE, any_numbers, deterministic, rounded_rows, table_cells, utilities
from bn_core.formats.scanner import Scanner

_UNDEFINED = re.compile(r"@undef|@imposs|\*", re.IGNORECASE)


def definition(scanner: Scanner, name: str, block: Block) -> Definition:
    blank = Definition(block.place, name, block.words(scanner, "parents"))
    if "probs" in block.fields:
        return blank._replace(read=partial(_probabilities, block))
    if "functable" in block.fields:
        complete = not _UNDEFINED.search(block.value("functable"))
        return blank._replace(read=partial(_function, scanner, block), compact=complete)
    return blank


def state_index(scanner: Scanner, block: Block, states: Sequence[str], words: Iterable[str]) -> dict[str, int]:
    """Return the state that each word stands for, if any: by its name, by its number (`#0`) or by a value."""
    index = {f"#{place}": place for place in range(len(states))} | {state: i for i, state in enumerate(states)}
    levels = [_number(word) for word in block.words(scanner, "levels")]
    exact = {level: place for place, level in enumerate(levels)}
    discretised = block.value("discrete").upper() == "FALSE"
    for word in set(words) - index.keys():
        place = _interval(levels, _number(word)) if discretised else exact.get(_number(word), -1)
        if 0 <= place < len(states):
            index[word] = place
    return index


def _number(word: str) -> float:
    try:
        return float(word)
    except ValueError:
        return math.nan


def _interval(edges: Sequence[float], value: float) -> int:
    """Return the interval that holds `value`, or -1. An interval has its lower edge, and the highest has both."""
    if len(edges) < 2 or not min(edges[0], edges[-1]) <= value <= max(edges[0], edges[-1]):
        return -1
    if edges[0] > edges[-1]:
        return max(bisect.bisect_left(edges, -value, key=lambda edge: -edge) - 1, 0)
    first = bisect.bisect_left(edges, value)
    if edges[first : first + 2] == [value, value]:  # an interval of one point
        return first
    return min(bisect.bisect_right(edges, value), len(edges) - 1) - 1


def _probabilities(block: Block, family: Family) -> Distribution | None:
    place, text = block.fields["probs"]
    unfinished = "@" in text or "*" in text
    numbers = any_numbers(_UNDEFINED.sub("nan", text) if unfinished else text, place, family)
    count, width = math.prod(family.shape[:-1]), family.shape[-1]
    if len(numbers) == count * (width - 1):  # the oldest files leave out the last number of each row
        rows = numbers.reshape(count, width - 1)
        with np.errstate(invalid="ignore", over="ignore"):
            numbers = np.column_stack([rows, np.maximum(1 - rows.sum(axis=1), 0)]).ravel()
    rows, blame = table_cells(Written(place, numbers), family), partial(family.row_error, place)
    if not unfinished:
        return Table(rounded_rows(rows, blame).reshape(family.shape))
    # In a row that sums to 1 as it is, a blank can only be 0.
    rows = np.where(np.isnan(rows) & sound_rows(np.nan_to_num(rows), FILE_TOLERANCE)[:, None], 0, rows)
    blank = np.isnan(rows).any(axis=1, keepdims=True)
    sound = rounded_rows(np.where(blank, 1 / width, rows), blame)
    return table_or_draft(np.where(blank, rows, sound).reshape(family.shape))


def _function(scanner: Scanner, block: Block, family: Family) -> Distribution | None:
    if family.kind == "utility":
        place, text = block.fields["functable"]
        return utilities(Written(place, _UNDEFINED.sub("nan", text)), family)
    words = block.words(scanner, "functable")
    undefined = {word: 0 for word in set(words) if _UNDEFINED.fullmatch(word)}
    index = state_index(scanner, block, family.states[-1], words) | undefined
    function = deterministic(words, index, block.fields["functable"].place, family)
    if not undefined:
        return function
    blank = np.reshape([word in undefined for word in words], (*family.shape[:-1], 1))
    return table_or_draft(np.where(blank, np.nan, function.cells))
