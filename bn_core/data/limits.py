"""How large a file of cases may be."""

from bn_core.errors import TooLarge

MAX_BYTES = 400_000_000
MAX_UNPACKED = 100_000_000  # bytes of a workbook, which is far slower to read than text is
MAX_ROWS = 2_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 60_000_000
MAX_ROW_LENGTH = 2**20  # characters
MAX_STATES = 100  # of a column that the model does not know


def check_bytes(count: int) -> None:
    if count > MAX_BYTES:
        raise TooLarge(f"The file holds more than {MAX_BYTES // 10**6} MB, which is the limit.")


def check_shape(rows: int, columns: int) -> None:
    sizes = ("rows", rows, MAX_ROWS), ("columns", columns, MAX_COLUMNS), ("cells", rows * columns, MAX_CELLS)
    for things, count, limit in sizes:
        if count > limit:
            raise TooLarge(f"The cases have more than {limit:,} {things}, which is the limit.")
