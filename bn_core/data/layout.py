"""Which rows of a file are the header and the cases, among its titles, units, totals and notes."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from bn_core.data import limits
from bn_core.data.numerals import plain_number, readings
from bn_core.data.spelling import MISSING, sense, unguarded
from bn_core.errors import FormatError
from bn_core.wording import counted, listing

Row = list[str]
Numbered = tuple[int, Row]  # a row with its number in the file

OPENING = 60  # the rows from which the layout is judged
_TOTALS = frozenset(["total", "totals", "total:", "grand total", "sum"])
_RULE = re.compile(r"[ :]*+---[-+ :]*+")  # under a header in Markdown
_QUANTITY = re.compile(r"[<>≤≥~=+−.,\s-]*+\d")
_NOTE = re.compile(r"# |```|\(\d+ rows|[^:]++: ")


def laid_out(rows: Iterable[Row], padded: bool, remarks: list[str]) -> tuple[int, list[str], Iterator[Numbered]]:
    """Return the header's number, its names, and the cases, all of its width. Add remarks on the other rows.

    A text file is `padded`: unlike a workbook, it spells out the empty cells at the end of a row.
    """
    numbered = ((number, row) for number, row in enumerate(rows, 1) if (row and row[0].strip()) or _extent(row))
    opening = list(itertools.islice(numbered, OPENING))
    if not opening:
        raise FormatError("The file is empty.")
    limits.check_shape(0, max(_extent(row) for _, row in opening))
    at = _header_place(opening)
    if "" in opening[at][1][1:] and _is_caption(opening[at + 1 :], lone=True) and all(opening[at + 1][1]):
        at += 1  # the row above names groups of columns
    (top, header), below = opening[at], opening[at + 1 :]
    if at:
        remarks.append(f"Took row {top} as the header, and skipped the text above it.")
    last = top
    while _is_caption(below):
        last, _ = below.pop(0)
        remarks.append(f"Skipped row {last}, which belongs to the header, as units do.")
    width = max(_extent(header), _usual([_extent(row) for _, row in opening[at:]]))
    width = min(width, len(header)) if padded else width
    body = _without_footer(itertools.chain(below, numbered), width, remarks)
    return top, _names(header, width, top), _cases(body, (last, header), width, padded, remarks)


def _extent(row: Row) -> int:
    """Count the cells up to the last that is filled."""
    return next((len(row) - back for back, cell in enumerate(reversed(row)) if cell and not cell.isspace()), 0)


def _usual(widths: Sequence[int]) -> int:
    counts = Counter(widths)
    return max(counts, key=lambda width: (counts[width], width))


def _header_place(opening: Sequence[Numbered]) -> int:
    """Find the first row that spans the table. Titles and notes above it are narrower, or stand apart."""
    rows = [[cell.strip() for cell in row] for _, row in opening]
    width = _usual([_extent(row) for row in rows])
    used = {place for row in rows[len(rows) // 2 :] for place, cell in enumerate(row) if cell}
    for at, row in enumerate(rows):
        filled = sum(map(bool, row))
        spans = _extent(row) >= width and (2 * filled > len(used) or not row[0])
        if spans and not _is_title(opening[at:]):
            return at - 1 if at and is_case(row, rows[at + 1 :]) else at
    return 0


def is_case(row: Row, below: Sequence[Row]) -> bool:
    """Tell whether each cell is a number, or comes again in its column. Then the header must be above it."""
    return all(
        readings([cell]) or any(other[place : place + 1] == [cell] for other in below) for place, cell in enumerate(row)
    )


def _is_caption(rows: Sequence[Numbered], lone: bool = False) -> bool:
    """Tell whether the first row has words above the columns of numbers, and no cell that its column has again.

    Among other words, a `lone` one above numbers may as well be a slip in a case.
    """
    if rows and _RULE.fullmatch("".join(rows[0][1])):
        return True
    if len(rows) < 4 or len(rows[0][1]) < 2:
        return False
    over_numbers = over_words = 0
    for cell, *below in itertools.zip_longest(*(map(str.strip, row) for _, row in rows), fillvalue=""):
        if cell in MISSING:
            continue
        known = [text for text in below if text not in MISSING]
        if cell in known or _QUANTITY.match(cell):
            return False
        if len(known) > 2 and readings(known[1:]):  # there may be a second such row
            over_numbers += 1
        else:
            over_words += 1
    return over_numbers > (over_words > 0 and not lone)


def _is_title(rows: Sequence[Numbered]) -> bool:
    """Tell whether the first row, wide as it is, has a gap below it and then something more like a header."""
    if len(rows) < 5 or rows[1][0] == rows[0][0] + 1 or rows[2][0] > rows[1][0] + 1:
        return False
    below = Counter(sense(cell) for _, row in rows[2:] for cell in row)
    novel = all(plain_number(cell) is None and sense(cell) not in below for cell in rows[1][1] if cell)
    return novel and (len(rows) >= 8 or max(below.values()) > 1)


def _names(header: Row, width: int, top: int) -> list[str]:
    names = [" ".join(unguarded(cell).split()) for cell in (header + [""] * width)[:width]]
    if twice := [name for name, count in Counter(names).items() if name and count > 1]:
        raise FormatError(f"Row {top} should give each column a name of its own, but it repeats {listing(twice)}.")
    return names


def _cases(
    rows: Iterator[Numbered], header: Numbered, width: int, padded: bool, remarks: list[str]
) -> Iterator[Numbered]:
    """Yield the rows that are cases, all of one width, and at the end add remarks on the others."""
    short, repeated, empty, (last, names) = [], [], 0, header
    for number, row in rows:
        empty, last = empty + number - last - 1, number
        if row == names:
            repeated.append(number)
            continue
        if len(row) < width:
            short.append(number)
            row = row + [""] * (width - len(row))
        elif len(row) > width:
            if (extent := _extent(row)) > width:
                raise FormatError(
                    f"Row {number:,} has {extent:,} cells, but the header has {width:,}. "
                    "Name the extra column, or put quotation marks round a value that holds the separator."
                )
            row = row[:width]
        yield number, row
    if empty:
        remarks.append(f"Skipped {counted(empty, 'empty row')}.")
    if repeated:
        remarks.append(f"Skipped the header where it comes again, in {row_list(repeated)}.")
    if short and padded:
        remarks.append(f"Cells are lacking at the end of {row_list(short)}, and count as missing.")


def _without_footer(rows: Iterator[Numbered], width: int, remarks: list[str]) -> Iterator[Numbered]:
    """Leave out what ends the file if it is a row of totals, or notes in the first column."""
    held: list[Numbered] = []
    last, totals = 0, 0
    for number, row in rows:
        totals += (is_total := row[0].lower() in _TOTALS)
        apart = (held or 0 < last < number - 1) and " " in row[0].strip()
        is_note = (apart or ((len(row) == 1 or not row[1]) and _NOTE.match(row[0]))) and _extent(row) == 1 < width
        if is_note or (is_total and totals == 1):
            held.append((number, row))
        else:
            yield from held
            yield number, row
            held = []
        last = number
    if held:
        remarks.append(f"Skipped the totals or notes in {row_list([number for number, _ in held])}.")


def row_list(numbers: Sequence[object]) -> str:
    return f"row{'s' * (len(numbers) > 1)} {listing(map(str, numbers), 3)}"
