"""The ways in which a node can hold its numbers.

Each has a `shape` (the parents' numbers of states, then the node's own) and `cells` of that shape, which the compact
kinds work out on demand. Inference never asks for the cells of a noisy-MAX node, only for its `factors`.
"""

import math
import re
import weakref
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bn_core.errors import ModelError, TooLarge

Array = NDArray[np.float64]

MAX_CELLS = 2**24
MAX_UTILITY = 1e100
ROW_TOLERANCE = 1e-6


def check_size(name: str, shape: Sequence[int]) -> None:
    """Refuse a table that is past the limit, before anything allocates it."""
    if (cells := math.prod(shape)) > MAX_CELLS:
        amount = f"{cells:,}" if cells < 10**15 else f"about 10^{math.log10(cells):.0f}"
        raise TooLarge(f"The table of {name} would have {amount} cells. The limit is {MAX_CELLS:,}.")


def sound_rows(cells: Array, tolerance: float = ROW_TOLERANCE) -> NDArray[np.bool_]:
    """Tell, row by row, whether `cells` is a probability distribution. A row with a blank (NaN) is not."""
    with np.errstate(invalid="ignore", over="ignore"):
        # The slack lets 0.33 + 0.33 + 0.33 count as within 0.01, which in binary it just misses.
        return (np.abs(cells.sum(axis=-1) - 1) <= tolerance + 1e-12) & (cells >= 0).all(axis=-1)


def normalised(cells: Array) -> Array:
    """Scale each row to sum to 1. Rows that are off by rounding alone keep the digits that were typed."""
    sums = cells.sum(axis=-1, keepdims=True)
    with np.errstate(invalid="ignore", divide="ignore"):
        return cells / np.where(np.abs(sums - 1) < 1e-14, 1, sums)


def _frozen(cells: Array) -> Array:
    # An array over bytes cannot be made writeable again.
    return np.frombuffer(cells.tobytes(), dtype=np.float64).reshape(cells.shape)


@dataclass(frozen=True, eq=False)
class _Cells:
    cells: Array

    def __post_init__(self) -> None:
        object.__setattr__(self, "cells", _frozen(np.asarray(self.cells, dtype=np.float64)))

    @property
    def shape(self) -> tuple[int, ...]:
        return self.cells.shape

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and (
            self is other or np.array_equal(self.cells, other.cells, equal_nan=True)
        )

    def __hash__(self) -> int:
        return self._digest

    def __reduce__(self) -> tuple[type, tuple[Array]]:
        return type(self), (self.cells,)  # so that a copy is read-only too

    @cached_property
    def _digest(self) -> int:
        return hash((np.nan_to_num(self.cells) + 0.0).tobytes())  # + 0.0 makes -0.0 and 0.0 alike


class Table(_Cells):
    """A conditional probability table. Build one with `checked_table`."""


class Draft(_Cells):
    """A table that is still being typed: some row is blank (NaN) or does not sum to 1.

    It keeps the user's numbers through edits and saving, but its node has no `table`, so nothing computes with it.
    """


class Utilities(_Cells):
    """What each combination of a utility node's parents is worth, along a last axis of length 1. NaN is a blank."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if (np.abs(self.cells) >= MAX_UTILITY).any():
            raise ModelError(f"A utility must be smaller than {MAX_UTILITY:g}.")


@dataclass(frozen=True)
class Combination:
    """A utility made of other utilities: their sum with `weights`, or else an `expression`, kept as text."""

    weights: tuple[float, ...]
    expression: str = ""

    def __post_init__(self) -> None:
        vars(self).update(weights=tuple(map(float, self.weights)))
        if not all(abs(weight) < MAX_UTILITY for weight in self.weights):
            raise ModelError(f"A weight must be a number smaller than {MAX_UTILITY:g}.")

    @property
    def shape(self) -> tuple[int, ...]:
        return (1,) * (len(self.weights) + 1)

    @property
    def cells(self) -> Array:
        return np.broadcast_to(np.nan, self.shape)

    def renamed(self, names: Mapping[str, str]) -> "Combination":
        """Follow the parents' new `names` in the expression."""
        if not names:
            return self
        words = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        return Combination(self.weights, re.sub(rf"(?<!\w)(?:{words})(?!\w)", lambda m: names[m[0]], self.expression))


@dataclass(frozen=True)
class Deterministic:
    """A node whose parents decide its state. `outcomes` has a state's index for each row, the last parent fastest."""

    shape: tuple[int, ...]
    outcomes: tuple[int, ...]

    def __post_init__(self) -> None:
        vars(self).update(shape=tuple(self.shape), outcomes=tuple(self.outcomes))
        if len(self.outcomes) != math.prod(self.shape[:-1]) or not set(self.outcomes) <= set(range(self.shape[-1])):
            raise ModelError("A deterministic node needs one of its states for each combination of its parents.")

    @cached_property
    def cells(self) -> Array:
        chosen = np.array(self.outcomes)[:, None] == np.arange(self.shape[-1])
        return _frozen(chosen.astype(np.float64).reshape(self.shape))


@dataclass(frozen=True)
class NoisyMax:
    """Causes that act independently: each proposes a state, as does the leak, and the strongest proposal wins.

    The node's first state is the strongest and its last is "off". `causes` has a table for each parent, with a row for
    each of its states. With two states this is the noisy-OR.
    """

    causes: tuple[Table, ...]
    leak: Table

    def __post_init__(self) -> None:
        vars(self).update(causes=tuple(self.causes))
        if len(self.leak.shape) != 1 or any(cause.shape[1:] != self.leak.shape for cause in self.causes):
            raise ModelError("Each row of a noisy-MAX node, and its leak, needs one number for each of its states.")

    @property
    def shape(self) -> tuple[int, ...]:
        return (*(cause.shape[0] for cause in self.causes), *self.leak.shape)

    @cached_property
    def cells(self) -> Array:
        rows = self.leak.cells
        for cause in self.causes:
            rows = stronger(rows[..., None, :], cause.cells)
        return _frozen(rows)


def stronger(first: Array, second: Array) -> Array:
    """Return, row by row, the distribution of the stronger of two independent proposals.

    >>> stronger(np.array([0.5, 0.5]), np.array([0.2, 0.8]))
    array([0.6, 0.4])
    """
    # Sums of products only: differences of cumulative sums would lose the rare states to rounding.
    return first * (second + _weaker(second)) + _weaker(first) * second


def no_effect(*shape: int) -> Table:
    """Return rows for a noisy-MAX node that always propose its last state."""
    return Table(np.broadcast_to(np.arange(shape[-1]) == shape[-1] - 1, shape).astype(np.float64))


def _weaker(rows: Array) -> Array:
    """Return, for each state, the probability of all the states after it."""
    tails = np.zeros_like(rows)
    tails[..., :-1] = np.cumsum(rows[..., :0:-1], axis=-1)[..., ::-1]
    return tails


Distribution = Table | Draft | Deterministic | NoisyMax | Utilities | Combination
Factor = tuple[tuple[int, ...], Array]  # numbered variables, and the distribution of the last given the others


def factors(distribution: Distribution, parents: Sequence[int], node: int, spare: int) -> list[Factor]:
    """Return the factor of `node`, then those of any variables that it adds, which are numbered from `spare`.

    A noisy-MAX node adds the proposal of its leak and of each cause, in that order, and the strongest so far after each
    cause but the last. So its size grows with the number of parents, not exponentially (Heckerman, "Causal independence
    for knowledge acquisition and inference", 1993).
    """
    if not isinstance(distribution, NoisyMax):
        return [((*parents, node), distribution.cells)]
    if not parents:
        return [((node,), distribution.leak.cells)]
    proposals: list[Factor] = [((spare,), distribution.leak.cells)]
    for parent, cause in zip(parents, distribution.causes, strict=True):
        proposals.append(((parent, spare + len(proposals)), cause.cells))
    so_far = [spare, *range(spare + len(proposals), spare + 2 * len(parents)), node]
    contest = _contest(distribution.shape[-1])
    contests = [((so_far[i], spare + i + 1, so_far[i + 1]), contest) for i in range(len(parents))]
    return [contests[-1], *proposals, *contests[:-1]]


_CONTESTS = weakref.WeakValueDictionary[int, Array]()  # one can take 134 MB: shared by all nodes, but not kept for ever


def _contest(size: int) -> Array:
    """Return the table that picks the stronger of two proposals."""
    if (table := _CONTESTS.get(size)) is None:
        check_size(f"the strongest cause of a node with {size:,} states", (size, size, size))
        table = _CONTESTS[size] = _frozen(stronger(np.eye(size)[:, None], np.eye(size)))
    return table


def checked_table(name: str, numbers: ArrayLike) -> Table:
    """Return `numbers` as the table of the node `name`, or say which row is wrong."""
    try:
        cells = np.atleast_1d(np.asarray(numbers, dtype=np.float64))
    except (TypeError, ValueError, OverflowError):
        raise ModelError(f"The table of {name} must hold numbers, in rows of equal length.") from None
    check_size(name, cells.shape)
    if not (sound := sound_rows(cells)).all():
        row = int(np.argmin(sound))
        fault = row_fault(cells.reshape(sound.size, cells.shape[-1])[row])
        raise ModelError(f"Row {row + 1} of the table of {name} {fault}.")
    return Table(normalised(cells))


def row_fault(row: Array) -> str:
    """Say what keeps a row from being a distribution.

    >>> row_fault(np.array([0.9, 0.9]))
    'sums to 1.8, not 1'
    """
    if not np.isfinite(row).all():
        return "has a cell that is not a number"
    if (row < 0).any():
        return f"has the negative number {row.min():g}"
    return f"sums to {sum(row.tolist()):.9g}, not 1"


def table_or_draft(cells: Array) -> Distribution | None:
    """Return a table if every row is sound, nothing if every cell is blank, and else a draft."""
    if sound_rows(cells).all():
        return Table(normalised(cells))
    return None if np.isnan(cells).all() else Draft(cells)


def is_finished(distribution: Distribution | None) -> bool:
    if isinstance(distribution, Utilities):
        return not np.isnan(distribution.cells).any()
    return distribution is not None and not isinstance(distribution, Draft)


def checked_utilities(name: str, numbers: ArrayLike, parents: int) -> Utilities | None:
    """Return `numbers`, which need no axis for the node itself, as utilities. Nothing but blanks gives None."""
    try:
        cells = np.asarray(numbers, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        raise ModelError(f"The table of {name} must hold numbers, in rows of equal length.") from None
    return None if np.isnan(cells).all() else Utilities(cells[..., None] if cells.ndim == parents else cells)
