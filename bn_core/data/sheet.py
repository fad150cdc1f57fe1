"""From rows of cells to a sheet: a DataFrame of what was typed, indexed by the rows' numbers in the file."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bn_core.data import limits
from bn_core.data.grids import Grid, grid
from bn_core.data.layout import OPENING, Numbered, laid_out
from bn_core.data.numerals import plain_number, plain_numbers, readings
from bn_core.data.progress import Progress, stage, unwatched
from bn_core.data.spelling import MISSING, unguarded
from bn_core.data.tallies import untallied
from bn_core.errors import Error, FormatError

ROW = "Row"  # the name of a sheet's index
_BLOCK = 2**17  # cells at a time
_MANY = 5000  # distinct values, past which a column does not pay as a categorical

# Some rows of a column: their codes, and the distinct texts end to end, which is far smaller than a list of them.
_Piece = tuple[NDArray[np.integer], bytes]


class Sheet(NamedTuple):
    """`remarks` has a sentence for everything that was skipped or had to be assumed."""

    frame: pd.DataFrame
    remarks: tuple[str, ...] = ()


def load_sheet(data: bytes, filename: str, progress: Progress = unwatched) -> Sheet:
    try:
        return _sheet(grid(data, filename, progress), progress)
    except Error as error:
        raise type(error)(f"Cannot read {filename}. {error}") from None


def _sheet(source: Grid, progress: Progress) -> Sheet:
    remarks = list(source.remarks)
    top, names, cases = laid_out(source.rows, bool(source.delimiter), remarks)
    width = len(names)
    limits.check_shape(source.length - OPENING if source.delimiter else 0, width)  # a workbook may overstate its length
    kept: list[NDArray[np.intp]] = []
    pieces: list[list[_Piece]] = [[] for _ in range(width)]
    for numbers, cells in _blocks(cases, width):
        kept.append(numbers)
        limits.check_shape(sum(map(len, kept)), width)
        stage(progress, 0, 2)(min(1, numbers[-1] / max(source.length, 1)))
        for column, texts in zip(pieces, cells.T, strict=True):
            codes, distinct = pd.factorize(texts)
            column.append((codes.astype(np.min_scalar_type(len(distinct))), "\0".join(distinct).encode()))
            if column[-1][1].count(0) >= len(distinct):
                raise FormatError("It is not text: it holds zero bytes. Save it as CSV or xlsx.")
    if not kept:
        raise FormatError("It has a header but no cases below it.")
    columns = {}
    for place, name in enumerate(names):
        stage(progress, 1, 2)(place / width)
        values = _column(name or f"Column {place + 1}", pieces.pop(0), source.delimiter, remarks)
        if name or (values != "").any():
            columns[name or f"Column {place + 1}"] = values
    frame = pd.DataFrame(columns, copy=False)
    frame.index = pd.Index(np.concatenate(kept), name=ROW)
    if _lacks_header(frame):
        raise FormatError(f"Row {top} looks like a case. Put a row with the names of the columns above it.")
    return Sheet(untallied(frame, remarks), tuple(remarks))


def _blocks(cases: Iterator[Numbered], width: int) -> Iterator[tuple[NDArray[np.intp], NDArray[np.object_]]]:
    while True:
        numbers: list[int] = []
        cells: list[str] = []  # flat, since a list for each row would keep the garbage collector busy
        for number, row in itertools.islice(cases, max(1024, _BLOCK // width)):
            numbers.append(number)
            cells += row
        if not numbers:
            return
        yield np.array(numbers), np.fromiter(cells, object, len(cells)).reshape(-1, width)


def _column(name: str, pieces: list[_Piece], delimiter: str, remarks: list[str]) -> pd.Categorical | NDArray:
    """Join the pieces. Numbers are respelled plainly, and become floats if there are very many different ones."""
    typed = [joined.decode().split("\0") for _, joined in pieces]
    starts = itertools.accumulate(map(len, typed), initial=0)
    codes = np.concatenate([part + np.intp(start) for (part, _), start in zip(pieces, starts, strict=False)])
    tidy = unguarded if any(b"'" in joined for _, joined in pieces) else str.strip
    texts = np.fromiter(map(tidy, itertools.chain.from_iterable(typed)), object)
    known = ~np.fromiter(map(MISSING.__contains__, texts), bool, len(texts))
    numbers = plain_numbers(texts[known].tolist())
    if numbers is None and (found := readings(texts[known].tolist())):
        mark = "," if "," in found and (delimiter == ";" or len(found) == 1) else "."
        if len(found) > 1 and found[","] != found["."]:
            example = next(text for text in texts if "," in text)
            remarks.append(f"In {name}, {example} was read as {readings([example])[mark][0]}.")
        texts[known] = found[mark]
        numbers = plain_numbers(found[mark])
    if numbers is not None and len(pd.unique(numbers)) > _MANY:
        values = np.full(len(texts), np.nan)
        values[known] = numbers
        return values[codes]
    merged, distinct = pd.factorize(texts)
    return (
        pd.Categorical.from_codes(merged[codes], distinct) if len(distinct) <= _MANY else pd.Series(texts[codes]).array
    )


def _lacks_header(frame: pd.DataFrame) -> bool:
    """Tell whether each heading is one of its column's values or a number. Whole numbers alone may well be names."""
    numbers = {name: plain_number(name) for name in frame}
    recurring = {name for name, values in frame.items() if values.dtype == "category" and name in values.cat.categories}
    if any(number is None and name not in recurring for name, number in numbers.items()):
        return False
    return len(recurring) == len(numbers) or any(number is None or number % 1 for number in numbers.values())
