"""Rows of probabilities, as files give them: read and checked."""

import bisect
import itertools
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import numpy as np

from bn_core.distributions import (
    Array,
    Deterministic,
    Distribution,
    Table,
    Utilities,
    normalised,
    row_fault,
    sound_rows,
)
from bn_core.errors import FormatError, ModelError
from bn_core.formats.declarations import Blame, Family, Given, Listed, Written
from bn_core.formats.numbers import count_fault, parse_numbers
from bn_core.formats.scanner import excerpt
from bn_core.wording import counted

FILE_TOLERANCE = 0.01

_Source = tuple[Written, Family]


def read_tables(sources: Sequence[tuple[Given, Family]]) -> dict[str, Distribution | None]:
    """Return each child's numbers. Most tables are so small that only reading them all together is quick."""
    tables: dict[str, Distribution | None] = {}
    whole, by_rows = defaultdict(list), defaultdict(list)
    for given, family in sources:
        if isinstance(given, Listed):
            by_rows[family.shape[-1]].append((given, family))
        elif not isinstance(given, Written):
            tables[family.child] = given
        elif family.kind == "utility":
            tables[family.child] = utilities(given, family)
        else:
            whole[family.shape[-1]].append((given, family))
    for width, written in whole.items():
        tables.update(_written_tables(written, width))
    for width, listed in by_rows.items():
        tables.update(_listed_tables(listed, width))
    return tables


def _written_tables(sources: Sequence[_Source], width: int) -> Iterator[tuple[str, Table]]:
    starts = list(itertools.accumulate((math.prod(family.shape[:-1]) for _, family in sources), initial=0))

    def blame(row: int, fault: str) -> FormatError:
        written, family = sources[at := bisect.bisect_right(starts, row) - 1]
        return family.row_error(written.place, row - starts[at], fault)

    cells = rounded_rows(_numbers(sources).reshape(-1, width), blame)
    for (_, family), (start, end) in zip(sources, itertools.pairwise(starts), strict=True):
        yield family.child, Table(cells[start:end].reshape(family.shape))


def _listed_tables(sources: Sequence[tuple[Listed, Family]], width: int) -> Iterator[tuple[str, Table]]:
    distinct: dict[str, int] = defaultdict(itertools.count().__next__)  # large tables repeat a few rows many times
    numbered = [np.fromiter(map(distinct.__getitem__, listed.texts), np.intp) for listed, _ in sources]
    texts = list(distinct)

    def blame(row: int, fault: str) -> FormatError:
        listed = next(listed for listed, _ in sources if texts[row] in listed.texts)
        return listed.blame(listed.texts.index(texts[row]), fault)

    cells = rounded_rows(parse_numbers(texts, [width] * len(texts), blame).reshape(-1, width), blame)
    for (listed, family), rows in zip(sources, numbered, strict=True):
        yield family.child, Table(cells.take(rows[listed.order], axis=0).reshape(family.shape))


def _numbers(sources: Sequence[_Source]) -> Array:
    """Return the tables' numbers end to end. One file gives them all as text, or all as arrays."""

    def blame(at: int, fault: str) -> FormatError:
        return sources[at][1].table_error(sources[at][0].place, fault)

    sizes = [math.prod(family.shape) for _, family in sources]
    if texts := [written.numbers for written, _ in sources if isinstance(written.numbers, str)]:
        return parse_numbers(texts, sizes, blame)
    for at, (written, _) in enumerate(sources):
        if len(written.numbers) != sizes[at]:
            raise blame(at, count_fault(len(written.numbers), sizes[at]))
    return np.concatenate([written.numbers for written, _ in sources])


def rounded_rows(cells: Array, blame: Blame) -> Array:
    """Normalise rows that sum to 1, give or take a file's rounding."""
    if not (sound := sound_rows(cells, FILE_TOLERANCE)).all():
        row = int(np.argmin(sound))
        raise blame(row, row_fault(cells[row]))
    return normalised(cells)


def any_numbers(text: str, place: int, family: Family) -> Array:
    """Return the numbers in a node's text, however many they are."""
    return parse_numbers([text], None, lambda _, fault: family.table_error(place, fault))


def table_cells(written: Written, family: Family) -> Array:
    """Return a table's rows, without checking their sums."""
    return _numbers([(written, family)]).reshape(-1, family.shape[-1])


def utilities(written: Written, family: Family) -> Utilities:
    try:
        return Utilities(table_cells(written, family).reshape(family.shape))
    except ModelError as error:
        raise family.locate(error, written.place) from None


def child_first(written: Written, family: Family) -> Table | Written:
    """Read a table in which the node's state changes slowest."""
    if family.kind == "utility" or not family.parents:
        return written
    cells = np.ascontiguousarray(table_cells(written, family).reshape(family.shape[-1], -1).T)
    return Table(rounded_rows(cells, partial(family.row_error, written.place)).reshape(family.shape))


def deterministic(words: Sequence[str], index: Mapping[str, int], place: int, family: Family) -> Deterministic:
    """Read a state for each row. `index` gives the state that each word stands for."""
    if len(words) != (count := math.prod(family.shape[:-1])):
        raise family.table_error(place, f"has {counted(len(words), 'state')}, not {count:,}")
    if (row := next((row for row, word in enumerate(words) if word not in index), None)) is not None:
        raise family.row_error(place, row, f"has {excerpt(words[row])}, which is no state of it")
    return Deterministic(family.shape, tuple(index[word] for word in words))
