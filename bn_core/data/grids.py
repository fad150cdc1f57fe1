"""From the bytes of a text file or a workbook to its rows of cells."""

import codecs
import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bn_core.data import limits
from bn_core.data.layout import OPENING, Row, is_case
from bn_core.data.progress import Progress, unwatched
from bn_core.data.workbooks import main_sheet
from bn_core.errors import FormatError, TooLarge
from bn_core.formats.files import decoded
from bn_core.sheets import MAX_COLUMNS

_DELIMITERS = "\t;|,"  # the comma is last, as it is also a decimal mark
_QUOTED_WORDS = re.compile(r'"[^"]*+"(?: "[^"]*+")++\s*+')


class Grid(NamedTuple):
    """Rows as a spreadsheet would show them, empty ones too. `length` is roughly how many there are."""

    rows: Iterator[Row]
    length: int
    delimiter: str = ""  # a workbook has none
    remarks: tuple[str, ...] = ()


def grid(data: bytes, filename: str, progress: Progress = unwatched) -> Grid:
    limits.check_bytes(len(data))
    if data.startswith(b"PK\x03\x04"):
        rows, length, remarks = main_sheet(data, progress)
        return Grid(rows, length, "", remarks)
    limits.check_shape((length := max(data.count(b"\n"), data.count(b"\r"))) - OPENING, 1)
    filled = (line for stretch in _stretches(data) for line in io.StringIO(stretch, newline="") if line.strip())
    lines = list(itertools.islice(filled, OPENING))
    if lines and "\0" in "".join(lines[:2]):
        raise FormatError("It is neither text nor an xlsx workbook. Save it as CSV or xlsx.")
    quoted = bool(lines) and all(line.startswith('"') for line in lines[:2])  # as R writes by default
    delimiter, named = _dialect(lines, quoted, spaces=not filename.lower().endswith(".csv")) if lines else (",", False)
    guesses = {
        # One column of two-word values would look just the same.
        "Took spaces to separate the columns. If they do not, save the file as .csv.": delimiter == " ",
        "The header is one cell short, so the first column was taken for the rows' names.": named,
    }
    rows = _rows(data, delimiter)
    remarks = tuple(remark for remark, made in guesses.items() if made and not quoted)
    return Grid(_with_corner(rows) if named else rows, length, delimiter, remarks)


def _stretches(data: bytes) -> Iterator[str]:
    """Decode some whole lines at a time, since the text of a whole file can take four bytes a character."""
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    file = io.TextIOWrapper(io.BytesIO(data), "utf-16" if wide else "latin-1", "replace", newline="")
    while stretch := file.read(limits.MAX_ROW_LENGTH) + (rest := file.readline(limits.MAX_ROW_LENGTH + 1)):
        if len(rest) > limits.MAX_ROW_LENGTH:
            raise _too_long()
        yield stretch if wide else decoded(stretch.encode("latin-1"))


def _too_long() -> TooLarge:
    return TooLarge(f"A row has more than {limits.MAX_ROW_LENGTH:,} characters, which is the limit.")


def _rows(data: bytes, delimiter: str) -> Iterator[Row]:
    def lines() -> Iterator[str]:
        idle = 0  # stretches in which no row has ended, since a quoted cell may hold line breaks
        for stretch in _stretches(data):
            before = number
            yield from io.StringIO(stretch, newline="")
            if (idle := idle + 1 if number == before else 0) > 1:
                raise _too_long()
        yield from "\n\n"  # the last comes back as an empty row unless an open quotation mark has swallowed it

    number, row = 0, None
    try:
        for following in csv.reader(lines(), delimiter=delimiter, skipinitialspace=True):
            if len(following) > MAX_COLUMNS:  # a spreadsheet may fill its own width with empty cells, but no more
                limits.check_shape(0, len(following))
            if row is not None:
                yield row
            number, row = number + 1, following
    except csv.Error:
        number += 1
    else:
        if not row:
            return
    raise FormatError(f"Row {number:,} has a quotation mark that is never closed, or a cell that is far too long.")


def _split(lines: Sequence[str], delimiter: str) -> Iterator[Row]:
    try:
        yield from csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    except csv.Error:
        return


def _dialect(lines: Sequence[str], quoted: bool, spaces: bool) -> tuple[str, bool]:
    """Choose the character that splits the most lines alike, and tell whether the header leaves out the rows' names."""

    def agreeing(delimiter: str) -> int:
        widths = Counter(map(len, _split(lines, delimiter)))
        return max((count for width, count in widths.items() if width > 1), default=0)

    if _QUOTED_WORDS.fullmatch(lines[0]):
        return " ", _has_row_names(lines, " ", quoted)
    best = max(_DELIMITERS, key=agreeing)
    if len(next(_split(lines, best), [])) < 2 and (spaces or quoted) and _has_row_names(lines, " ", quoted):
        return " ", True
    if spaces and 2 * agreeing(best) <= len(lines) < 1.25 * agreeing(" "):
        return " ", False
    return (best, _has_row_names(lines, best, quoted)) if agreeing(best) else (",", False)


def _has_row_names(lines: Sequence[str], delimiter: str, quoted: bool) -> bool:
    """Tell whether each row begins with a name of its own, which has no heading. R's write.table writes that."""
    header, *body = [row[: limits.MAX_COLUMNS] for row in _split(lines, delimiter)] or [[]]
    body = body[: OPENING - 2]  # the last may have been cut off in mid-cell
    if not body or any(len(row) != len(header) + 1 for row in body) or not all(header):
        return False
    names, *columns = zip(*body, strict=True)
    if len(set(names) - {""}) < len(names) or not any(columns[-1]):
        return False
    digits = [all(map(str.isdigit, column)) for column in (names, *columns)]
    if not quoted and (len(header) < 2 or (delimiter == "," and (True, True) in itertools.pairwise(digits))):
        return False  # the extra cell may as well come of a space in a value, or of a decimal comma
    # Or else the first line may be a title, and the second the header.
    return digits[0] or (quoted and len(header) > 1) or is_case(body[0][1:], [row[1:] for row in body[1:]])


def _with_corner(rows: Iterator[Row]) -> Iterator[Row]:
    for row in rows:
        if "".join(row).strip():
            yield ["", *row]
            break
        yield row
    yield from rows
