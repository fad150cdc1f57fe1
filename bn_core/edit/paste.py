"""Place a block of cells, as a spreadsheet copies it, in a node's table."""

import contextlib
import csv
import io
import math
import re
from collections.abc import Sequence

import numpy as np

from bn_core.distributions import check_size
from bn_core.edit.rows import Cell
from bn_core.edit.typed import is_number, probability, utility
from bn_core.errors import ModelError, TooLarge
from bn_core.network import Network
from bn_core.node import Node
from bn_core.wording import counted, listing

Line = list[str]
Block = list[Line]

MAX_PASTED = 2**22  # characters, and cells once the rows are of one length


def pasted_cells(
    net: Network, name: str, text: str, at: Cell = (0, 0), rows: Sequence[int] | None = None
) -> dict[Cell, float]:
    """Return the numbers of a pasted block by the cells that they belong in.

    A header of state names places the columns, and columns of parent states place the rows, in any order. Whatever
    has no labels starts from the cell `at` and runs down `rows`: those on view, by default all.
    """
    check_size(name, net.shape(name))
    node, block = net[name], _split(text)
    rows = range(math.prod(net.shape(name)[:-1])) if rows is None else rows
    try:
        return _placed(net, node, block, at, rows)
    except ModelError:
        # Some tools put the states down the side, and a root's table is often typed as a column.
        turned = [list(column) for column in zip(*block, strict=True)]
        if turned and (_ends_with_states(node, turned[0]) or not node.parents):
            with contextlib.suppress(ModelError):
                return _placed(net, node, turned, at, rows)
        raise


def _split(text: str) -> Block:
    """Cut text into a rectangle of cells. Spreadsheets use tabs; typed text may use semicolons, commas or spaces."""
    _check_count(len(text), "characters")
    # Beside a decimal point or a word, or before a space, a comma is not a decimal comma.
    commas = "," in text and re.search(r"\.|, |[^\d\s],|,[^\d\s]", text)
    delimiter = next((mark for mark in "\t;" if mark in text), "," if commas else " ")
    if is_number(text.strip().rsplit("\n", 1)[-1].strip()) and delimiter == " ":
        delimiter = "\t"  # a single column, whose cells may hold spaces, as "25 %" does
    try:
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
        block = [[cell.strip() for cell in line] for line in reader if any(map(str.strip, line))]
    except csv.Error as error:
        raise ModelError(f"The pasted text is not a block of cells: {error}.") from None
    used = sorted({column for line in block for column, cell in enumerate(line) if cell})
    _check_count(len(block) * len(used), "cells")
    return [[line[column] if column < len(line) else "" for column in used] for line in block]


def _check_count(count: int, things: str) -> None:
    if count > MAX_PASTED:
        raise TooLarge(f"The pasted block has more than {MAX_PASTED:,} {things}, which is the limit.")


def _placed(net: Network, node: Node, block: Block, at: Cell, rows: Sequence[int]) -> dict[Cell, float]:
    top = next((i for i, line in enumerate(block) if _holds_numbers(node, line, len(block) - i - len(rows))), None)
    if top is None:
        raise ModelError("The pasted block holds no numbers.")
    header, body = _header(node, block[:top], len(block[top])), block[top:]
    states = {column: state for column, label in enumerate(header) if (state := _state(node, label)) is not None}
    if len(set(states.values())) < len(states):
        raise ModelError(f"The pasted header names a state of {node.name} twice.")
    labels = _label_columns(node, header, body, states)
    states = states or _columns_from(node, at[1], [column for column in range(len(header)) if column not in labels])
    places = _labelled_rows(net, node, body, labels, top) if labels else _rows_from(at[0], len(body), rows)
    cells = {}
    for number, (row, line) in enumerate(zip(places, body, strict=True), top + 1):
        for column, state in states.items():
            try:
                if line[column] or len(node.states) != 2:  # in a two-state row, a blank follows the other cell
                    cells[row, state] = (utility if node.kind == "utility" else probability)(line[column])
            except ModelError as error:
                raise ModelError(f"Row {number}, column {column + 1} of the pasted block: {error}") from None
    return cells


def _holds_numbers(node: Node, line: Line, spare_lines: int) -> bool:
    """Tell a line of the table from a header, which may be all digits when the states are."""
    if not any(map(is_number, line)):
        return False
    if not _ends_with_states(node, line):
        return True
    # "0 1" is a header only if something else says so: its corner, or one line too many.
    corner = line[: -len(node.states)]
    named_corner = any(not cell or _find([*node.parents, node.name], cell) is not None for cell in corner[:1])
    return set(node.states) == {"0", "1"} and not named_corner and spare_lines != 1


def _ends_with_states(node: Node, line: Line) -> bool:
    return {_state(node, cell) for cell in line[-len(node.states) :]} == set(range(len(node.states)))


def _header(node: Node, above: Block, width: int) -> Line:
    """Merge the lines above the numbers into one, leaving out titles."""
    header = [""] * width
    for line in above:
        if any(_state(node, cell) is not None or _find(node.parents, cell) is not None for cell in line):
            if not line[-1] and _ends_with_states(node, filled := [cell for cell in line if cell]):
                line = [""] * (width - len(filled)) + filled  # R and pandas leave out the corner
            header = [new or old for new, old in zip(line, header, strict=True)]
        elif sum(map(bool, line)) > 1 or width == 1:
            raise ModelError(
                f"The pasted header “{' '.join(line).strip()[:60]}” names no state of {node.name}: "
                f"{listing(node.states)}."
            )
    return header


def _label_columns(node: Node, header: Line, body: Block, states: dict[int, int]) -> dict[int, str]:
    """Return the columns that hold the states of parents, with the parent of each."""
    count = len(node.parents)
    if states:
        columns = [
            column for column in range(len(header)) if column not in states and any(line[column] for line in body)
        ]
    else:
        worded = count < len(header) and any(cell and not is_number(cell) for cell in body[0][:count])
        columns = list(range(count)) if worded or len(header) == count + len(node.states) else []
    named = {column: node.parents[i] for column in columns if (i := _find(node.parents, header[column])) is not None}
    if strays := [label for c, label in enumerate(header) if label and c not in states | named and label != node.name]:
        raise ModelError(f"The pasted column “{strays[0]}” is neither a state of {node.name} nor one of its parents.")
    if columns and (len(columns) != count or len(set(named.values())) < len(named)):
        parents = listing(node.parents) or f"{node.name} has none"
        raise ModelError(f"To place rows by their labels, the block needs one column for each parent: {parents}.")
    others = (parent for parent in node.parents if parent not in named.values())
    return {column: named.get(column) or next(others) for column in columns}


def _labelled_rows(net: Network, node: Node, body: Block, labels: dict[int, str], top: int) -> list[int]:
    places: dict[int, int] = {}
    at: dict[str, int] = {}
    for number, line in enumerate(body, top + 1):
        for column, parent in labels.items():
            if not line[column] and parent in at:
                continue  # a merged cell: the label above still holds
            if (state := _state(net[parent], line[column])) is None:
                raise ModelError(
                    f"Row {number} of the pasted block: {parent} has no state “{line[column]}”. "
                    f"Its states are {listing(net[parent].states)}."
                )
            at[parent] = state
        row = int(np.ravel_multi_index([at[parent] for parent in node.parents], net.shape(node.name)[:-1]))
        if places.setdefault(row, number) != number:
            raise ModelError(f"Rows {places[row]} and {number} of the pasted block have the same labels.")
    return list(places)


def _columns_from(node: Node, first: int, columns: list[int]) -> dict[int, int]:
    states = range(0 if len(columns) == len(node.states) else first, len(node.states))
    if len(columns) > len(states):
        raise ModelError(
            f"The block has {counted(len(columns), 'column')} of numbers, with room for {len(states)} from this cell."
        )
    return dict(zip(columns, states, strict=False))


def _rows_from(first: int, count: int, rows: Sequence[int]) -> Sequence[int]:
    below = rows if count == len(rows) else [row for row in rows if row >= first]
    if count > len(below):
        raise ModelError(
            f"The block has {counted(count, 'row')} of numbers, with room for {len(below):,} from this cell."
        )
    return below[:count]


def _state(node: Node, label: str) -> int | None:
    """Find a state, also when it is written `Rain = T`, `P(T)` or `P(Rain = T | Cloudy)`."""
    if (found := _find(node.states, label)) is None:
        return _find(
            node.states, re.sub(rf"(?i)^(?:P\()?(?:{re.escape(node.name)}\s*=\s*)?|(?:\s*\|.*)?\)$", "", label)
        )
    return found


def _find(labels: Sequence[str], label: str) -> int | None:
    """Find a label as typed or, if that is unambiguous, in another letter case."""
    if label in labels:
        return labels.index(label)
    matches = [i for i, known in enumerate(labels) if known.casefold() == label.casefold()]
    return matches[0] if len(matches) == 1 else None
