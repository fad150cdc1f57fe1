"""Findings and interventions over time, from a spreadsheet or from pasted text."""

import itertools
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bn_core.data.grids import grid
from bn_core.data.layout import Row
from bn_core.data.spelling import MISSING, places
from bn_core.errors import Error, FormatError
from bn_core.network import MAX_STEPS, Network
from bn_core.node import Node
from bn_core.time.unrolling import check_dynamic
from bn_core.wording import listing

MAX_ROWS = 2 * MAX_STEPS  # with room for titles and blank lines

_DO = re.compile(r"do\((.+)\)", re.IGNORECASE)
_STEP = re.compile(r"[0-9]{1,6}([.,][0-9]*)?([eE]\+?[0-9]{1,2})?")

Line = tuple[str, Row]  # where it is, such as "Row 4", and its cells


class Series(NamedTuple):
    """The settings by names such as "Rain[3]", how many steps the source spans, and what in it was passed over."""

    evidence: dict[str, str]
    do: dict[str, str]
    steps: int
    remarks: tuple[str, ...]


def read_series(net: Network, data: bytes, filename: str) -> Series:
    """Read a column for each node and a row for each step, or the other way round.

    A column named "step" numbers the steps from 0. A cell holds a state, or do(state), or ? or nothing.

    >>> import bn_core as bn
    >>> read_series(bn.example("umbrella"), b"Umbrella T ? F", "the text").evidence
    {'Umbrella[0]': 'T', 'Umbrella[2]': 'F'}
    """
    check_dynamic(net)
    try:
        source = grid(data, filename)
        rows = [_cells(net, row) for row in itertools.islice(source.rows, MAX_ROWS + 1)]
        if len(rows) > MAX_ROWS:
            raise FormatError(f"It has more than {MAX_ROWS:,} rows. The limit is {MAX_STEPS:,} steps.")
        series = _series(net, _table(net, rows))
    except Error as error:
        raise FormatError(f"Cannot read {filename}. {error}") from None
    return series._replace(remarks=source.remarks + series.remarks)


def _cells(net: Network, row: Row) -> Row:
    """Strip the cells. A typed line may be a node's name and its states, with nothing but spaces between."""
    cells = [cell.strip() for cell in row]
    words = cells[0].split() if len(cells) == 1 and cells[0] not in net else []
    return words if words and words[0] in net else cells


def _table(net: Network, rows: Sequence[Row]) -> list[Line]:
    """Return the header, and then a line for each step."""
    names = [*net, "step"]
    top = next((i for i, row in enumerate(rows) if _any_known(row, names)), None)
    if top is None:
        raise FormatError(f"It names no node. Head each column with one of {listing(net)}.")
    filled = [row for row in rows[top:] if any(row)]
    margin = min(next(i for i, cell in enumerate(row) if cell) for row in filled)
    filled = [row[margin:] for row in filled]
    if (
        len(filled[0]) > 1
        and None not in places([row[0] for row in filled], names)
        and not _any_known(filled[0][1:], names)
    ):
        lines = [
            (f"Column {i}", list(column))
            for i, column in enumerate(itertools.zip_longest(*filled, fillvalue=""), margin + 1)
        ]
    else:
        lines = [(f"Row {i}", row) for i, row in enumerate(rows[top:], top + 1)]
    while not any(lines[-1][1]):
        lines.pop()
    return lines


def _any_known(cells: Iterable[str], names: Sequence[str]) -> bool:
    return any(place is not None for place in places(cells, names))


def _series(net: Network, lines: Sequence[Line]) -> Series:
    (_, header), *body = lines
    found = places(header, [*net, "step"] if "step" not in net else list(net))
    if twice := [header[i] for i, place in enumerate(found) if place is not None and place in found[:i]]:
        raise FormatError(f"It has {twice[0]} twice.")
    nodes = {column: net.nodes[place] for column, place in enumerate(found) if place is not None and place < len(net)}
    if not nodes or not body:
        raise FormatError(f"It holds no steps for {listing(net)}.")
    counter = found.index(len(net)) if len(net) in found else None
    # A row like the header repeats it, unless the nodes have states of those names.
    repeats = counter is not None or any(header[column] not in node.states for column, node in nodes.items())
    evidence: dict[str, str] = {}
    do: dict[str, str] = {}
    steps: set[int] = set()
    for where, cells in body:
        if (cells == header and repeats) or (counter is not None and not any(cells)):
            continue
        if not any(cells):
            raise FormatError(
                f"{where} is empty. Write ? for a step with no finding, or number the steps in a column named step."
            )
        if any(cells[len(header) :]):
            raise FormatError(f"{where} has more cells than the header.")
        cells = cells + [""] * (len(header) - len(cells))
        step = len(steps) if counter is None else _step(where, cells[counter], steps)
        if step >= MAX_STEPS:
            raise FormatError(f"{where}: the step {step:,} is past the limit of {MAX_STEPS:,} steps.")
        steps.add(step)
        for column, node in nodes.items():
            if setting := _setting(node, cells[column], where):
                key, (doing, state) = net.at_step(node.name, step), setting
                if (do if doing else evidence).setdefault(key, state) != state:
                    raise FormatError(f"{where}: {node.name} is the same at every step, but here it changes.")
    others = [label for label, place in zip(header, found, strict=True) if label and place is None]
    remarks = (f"The model has no node for {listing(others)}.",) if others else ()
    return Series(evidence, do, max(steps, default=0) + 1, remarks)


def _step(where: str, cell: str, taken: set[int]) -> int:
    if not _STEP.fullmatch(cell) or not (step := float(cell.replace(",", "."))).is_integer():
        raise FormatError(f"{where}: the step “{cell[:40]}” is not a whole number from 0 up.")
    if step in taken:
        raise FormatError(f"{where}: the step {cell} comes twice.")
    return int(step)


def _setting(node: Node, cell: str, where: str) -> tuple[bool, str] | None:
    """Return whether a cell intervenes, and its state."""
    if cell in node.states:
        return False, cell
    if cell in MISSING:
        return None
    doing = _DO.fullmatch(cell)
    if (place := places([doing[1].strip() if doing else cell], node.states)[0]) is None:
        raise FormatError(f"{where}: {node.name} has no state “{cell[:40]}”. Its states are {listing(node.states)}.")
    return bool(doing), node.states[place]
