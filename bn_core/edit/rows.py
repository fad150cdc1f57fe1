"""Change the numbers in a table. Rows are counted from 0, as in `Network.cpt`."""

from collections.abc import Iterable, Mapping
from decimal import Decimal

import numpy as np

from bn_core.distributions import ROW_TOLERANCE, Array, Combination, normalised, sound_rows, table_or_draft
from bn_core.edit.kinds import check_chance
from bn_core.errors import ModelError
from bn_core.network import Network

Cell = tuple[int, int]  # row, state


def set_cells(net: Network, name: str, numbers: Mapping[Cell, float]) -> Network:
    """Write `numbers`, NaN for a blank. In a two-state row the other cell follows, unless it is written too.

    While any row does not sum to 1 the node holds a draft, and has no `table`.
    """
    rows = _rows(net, name)
    for (row, state), number in numbers.items():
        if not (0 <= row < len(rows) and 0 <= state < rows.shape[1]):
            raise ModelError(f"The table of {name} has no cell in row {row + 1}, column {state + 1}.")
        if net[name].kind != "utility" and (number < 0 or np.isinf(number)):
            raise ModelError(f"{number:g} cannot be a probability.")
        rows[row, state] = number
        if rows.shape[1] == 2 and (row, 1 - state) not in numbers and not number > 1:
            rows[row, 1 - state] = _remainder([number])
    return _with_rows(net, name, rows)


def normalise_rows(net: Network, name: str, which: Iterable[int]) -> Network:
    """Scale the given rows to sum to 1, where `can_normalise`. A blank counts as 0."""
    check_chance(net[name])
    rows = _rows(net, name)
    picks = _checked_rows(name, len(rows), which)
    rows[picks] = np.where(can_normalise(rows[picks])[:, None], normalised(np.nan_to_num(rows[picks])), rows[picks])
    return _with_rows(net, name, rows)


def fill_rest(net: Network, name: str, which: Iterable[int], keep: int | None = None) -> Network:
    """Make the given rows sum to 1, where `can_fill`.

    Blank cells share what is missing equally. In a row with no blanks, the state `keep` stays and the others are
    scaled; without `keep`, the last state takes up the difference.
    """
    check_chance(net[name])
    rows = _rows(net, name)
    for i in _checked_rows(name, len(rows), which):
        if can_fill(row := rows[i], keep):
            rest = _rest(row, keep)
            shares = np.nan_to_num(row[rest])
            shares = shares if shares.any() else np.ones(rest.sum())
            row[rest] = max(_remainder(row[~rest]), 0) * (shares / shares.sum())
    return _with_rows(net, name, rows)


def with_last_following(row: Array, state: int, number: float) -> list[float]:
    """Write `number`, and give the last state what is left.

    >>> with_last_following(np.array([0.1, 0.2, 0.7]), 0, 0.5)
    [0.5, 0.2, 0.3]
    """
    numbers = row[:-1].tolist()
    numbers[state] = number
    if (rest := _remainder(numbers)) < -ROW_TOLERANCE:
        raise ModelError(f"The row would sum to {1 - rest:.6g}, which is more than 1. Lower another number first.")
    return [*numbers, max(rest, 0)]


def can_normalise(rows: Array) -> np.ndarray:
    return np.nansum(rows, axis=-1) > 0


def can_fill(row: Array, keep: int | None = None) -> bool:
    return not sound_rows(row) and bool(row[~_rest(row, keep)].sum() <= 1 + ROW_TOLERANCE)


def _checked_rows(name: str, count: int, which: Iterable[int]) -> list[int]:
    picks = list(which)
    if strays := [row for row in picks if row not in range(count)]:
        raise ModelError(f"The table of {name} has no row {strays[0] + 1}.")
    return picks


def _rest(row: Array, keep: int | None) -> np.ndarray:
    states = np.arange(len(row))
    if np.isnan(row).any():
        return np.isnan(row)
    return states == len(row) - 1 if keep is None else states != keep


def _remainder(numbers: Iterable[float]) -> float:
    # In decimal, 1 − 0.9 is 0.1 as the user expects, and not 0.09999999999999998.
    return float(1 - sum(Decimal(repr(float(number))) for number in numbers))


def _rows(net: Network, name: str) -> Array:
    return net.cells(name).reshape(-1, len(net[name].states)).copy()


def _with_rows(net: Network, name: str, rows: Array) -> Network:
    node, cells = net[name], rows.reshape(net.shape(name))
    if isinstance(node.distribution, Combination):
        raise ModelError(f"{name} combines other utilities, so it has no table.")
    return net.with_nodes(node.replace(table=cells if node.kind == "utility" else table_or_draft(cells)))
