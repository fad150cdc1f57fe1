"""How much a file may ask for. Readers check these before they allocate."""

from bn_core.errors import FormatError

MAX_BYTES = 64_000_000  # packed or unpacked
MAX_NODES = 50_000
MAX_ARCS = 500_000
MAX_TOTAL_CELLS = 2**24
MAX_DEPTH = 64
# Each of these takes far more memory than its text does.
MAX_PARTS = 1_000_000  # of any one kind: statements, strings and comments, listed names, XML elements, XML attributes
MAX_BRACKETS = 4_000_000  # in JSON, which is more than a file that we write within MAX_BYTES can hold


def check_bytes(count: int) -> None:
    if count > MAX_BYTES:
        raise FormatError(f"The file holds more than {MAX_BYTES // 10**6} MB, which is the limit.")


def check_nodes(count: int) -> None:
    _check(count, MAX_NODES, "The network has", "nodes")


def check_arcs(count: int) -> None:
    _check(count, MAX_ARCS, "The network has", "arcs")


def check_cells(count: int) -> None:
    _check(count, MAX_TOTAL_CELLS, "The tables have", "cells in all")


def check_depth(count: int) -> None:
    _check(count, MAX_DEPTH, "The file has", "levels of nesting")


def check_parts(count: int, things: str) -> None:
    _check(count, MAX_PARTS, "The file has", things)


def check_brackets(count: int) -> None:
    _check(count, MAX_BRACKETS, "The file has", "lists and objects")


def split(text: str, separator: str | None = None) -> list[str]:
    """Cut a list of names apart, unless it is too long."""
    check_parts(len(names := text.split(separator, MAX_PARTS)), "names in a list")
    return names


def _check(count: int, limit: int, subject: str, things: str) -> None:
    if count > limit:
        raise FormatError(f"{subject} more than {limit:,} {things}, which is the limit.")
