"""The rows of an xlsx workbook. openpyxl builds whatever the XML holds, so that is measured as it is read."""

import datetime
import io
import itertools
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO, Any

from bn_core.data import limits
from bn_core.data.layout import OPENING, Row
from bn_core.data.progress import Progress, unwatched
from bn_core.errors import FormatError, TooLarge
from bn_core.wording import listing

MAX_TAGS = 200_000  # in one row or text, or in a part that has neither, such as the styles


class _Halt(BaseException):
    """Carries a refusal, or whatever stops the work, past the handlers of openpyxl's own errors."""


class _Part(io.RawIOBase):
    def __init__(self, file: IO[bytes], progress: Progress) -> None:
        self._file, self._progress, self._tags = file, progress, 0

    def readinto(self, buffer: Any) -> int:
        chunk = self._file.read(len(buffer))
        buffer[: len(chunk)] = chunk
        self._tags = 0 if b"row>" in chunk or b"si>" in chunk else self._tags + chunk.count(b"<")
        try:
            self._progress(0)
            if self._tags > MAX_TAGS:
                raise TooLarge(f"A row of it, or its formatting, has more than {MAX_TAGS:,} parts. Save it as CSV.")
        except Exception as error:
            raise _Halt from error
        return len(chunk)


class _Archive(zipfile.ZipFile):
    progress: Progress

    def open(self, *arguments: Any, **options: Any) -> Any:
        return _Part(super().open(*arguments, **options), self.progress)


@contextmanager
def _guarded() -> Iterator[None]:
    try:
        yield
    except _Halt as halt:
        raise halt.__cause__ or halt from None
    except Exception:  # openpyxl lets through whatever its zip and XML parsers raise
        raise FormatError("It is not an xlsx workbook, or it is damaged. Save it as CSV or xlsx.") from None


def main_sheet(data: bytes, progress: Progress) -> tuple[Iterator[Row], int, tuple[str, ...]]:
    """Return the rows of the first substantial sheet, roughly how many they are, and a remark if there are others."""
    from openpyxl.reader.excel import ExcelReader  # only on demand, to keep start-up quick

    with _guarded():
        reader = ExcelReader(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
        reader.archive = archive = _Archive(io.BytesIO(data))
    _check_unpacked(sum(part.file_size for part in archive.infolist() if "/media/" not in part.filename))
    archive.progress = progress
    with _guarded(), warnings.catch_warnings(action="ignore"):  # of styles and extensions, which do not matter here
        reader.read()
        sheets = [sheet for sheet in reader.wb.worksheets if sheet.sheet_state == "visible"]
        lengths = [sheet.max_row or 0 for sheet in sheets]
        for sheet in sheets:
            sheet.reset_dimensions()  # some programs write wrong ones
        filled = [sum(len(row) for row in itertools.islice(sheet.values, OPENING)) for sheet in sheets]
        # A cover sheet or a sheet of notes holds far less than the cases do.
        chosen = next(number for number, cells in enumerate(filled) if 2 * cells >= max(filled))
    archive.progress = unwatched  # whoever takes the rows knows how far they have come
    others = [sheet.title for number, sheet in enumerate(sheets) if filled[number] and number != chosen]
    remarks = (f"Read the sheet {sheets[chosen].title}, and not {listing(others)}.",) if others else ()
    return _measured(_rows(sheets[chosen].values)), lengths[chosen], remarks


def _check_unpacked(size: int) -> None:
    if size > limits.MAX_UNPACKED:
        most = limits.MAX_UNPACKED // 10**6
        raise TooLarge(f"Unpacked, the workbook holds more than {most} MB, which is the limit. Save it as CSV.")


def _rows(values: Iterable[Iterable[object]]) -> Iterator[Row]:
    with _guarded():
        for row in values:
            yield ["" if value is None else _cell_text(value) for value in row]


def _measured(rows: Iterator[Row]) -> Iterator[Row]:
    """A few bytes can name a far row or column, or a long text that is stored once."""
    size = 0
    for number, row in enumerate(rows):
        if number > limits.MAX_ROWS + OPENING:
            limits.check_shape(number, 1)
        _check_unpacked(size := size + len(row) + len("".join(row)))
        yield row


def _cell_text(value: object) -> str:
    return str(value).removesuffix(" 00:00:00") if isinstance(value, datetime.datetime) else str(value)
