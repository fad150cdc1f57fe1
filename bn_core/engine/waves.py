"""Small contractions, which would cost more in calls than in arithmetic. All of one level run together, as a wave.

A wave lists its terms: two cells to multiply, and a cell to add the product to. Its derivative reads the same list the
other way round.
"""

import itertools
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from bn_core.distributions import Array
from bn_core.engine.factors import Index, Scope
from bn_core.engine.layouts import Blocks
from bn_core.engine.semirings import Call, Semiring


class Wave(NamedTuple):
    """The place of each term's first operand and then of each one's second, and the place of each one's result.

    The results of all the terms fill `span`.
    """

    operands: Index
    results: Index
    span: slice

    def calls(self, values: Array, slopes: Array, scratch: Array, semiring: Semiring) -> tuple[list[Call], list[Call]]:
        """Return the calls forwards, and those backwards, which add to the `slopes` of the operands."""
        count = len(self.results)
        gathered, terms = np.empty(2 * count), scratch[: 2 * count]
        x, y, by_x, by_y = gathered[:count], gathered[count:], terms[:count], terms[count:]
        forwards: list[Call] = [
            partial(values.take, self.operands, None, gathered, "wrap"),  # the default mode would copy its output
            partial(semiring.times, x, y, by_x),
            partial(values[self.span].fill, semiring.zero),
            partial(semiring.plus.at, values, self.results, by_x),
        ]
        return forwards, [
            partial(slopes.take, self.results, None, by_y, "wrap"),
            partial(semiring.times, by_y, y, by_x),
            partial(semiring.times, by_y, x, by_y),
            partial(semiring.plus.at, slopes, self.operands, terms),
        ]


def as_waves(
    groups: Sequence[Sequence[int]],
    operands: dict[int, tuple[int, int]],
    involved: dict[int, frozenset[int]],
    blocks: Blocks,
) -> list[Wave]:
    """Return a wave for each group of steps, whose results lie side by side. A step's terms range over `involved`."""
    if not (steps := list(itertools.chain.from_iterable(groups))):
        return []
    xs, ys = zip(*map(operands.__getitem__, steps), strict=True)
    tensors = [*xs, *ys, *steps]
    variables = _padded([*map(blocks.layouts.__getitem__, tensors), *map(involved.__getitem__, steps)])
    variables = variables.reshape(len(variables), 4, len(steps))
    lengths = np.array([*blocks.sizes, 1]).take(variables)
    axes, strides = variables[:, :3], lengths[::-1, :3].cumprod(axis=0)[::-1] // lengths[:, :3]
    places = np.array([blocks.starts[tensor] for tensor in tensors]).reshape(3, -1)
    counts = np.ones(len(steps), np.intp)  # of each step's terms so far
    for variable, length in zip(variables[:, 3], lengths[:, 3], strict=True):  # unroll one loop of every step at a time
        stride, repeats = ((axes == variable) * strides).sum(axis=0), length.repeat(counts)
        counts *= length
        places = places.repeat(repeats, axis=1) + stride.repeat(counts, axis=1) * counting(repeats)
    ends = counts.cumsum().take([end - 1 for end in itertools.accumulate(map(len, groups))]).tolist()
    # A group's first term is added to its first cell, and its last term to its last.
    return [
        Wave(places[:2, a:b].flatten(), places[2, a:b].copy(), slice(places.item(2, a), places.item(2, b - 1) + 1))
        for a, b in itertools.pairwise([0, *ends])
    ]


def counting(counts: Index) -> Index:
    """Count from 0 up to each of `counts` in turn.

    >>> counting(np.array([2, 3])).tolist()
    [0, 1, 0, 1, 2]
    """
    starts = (counts.cumsum() - counts).repeat(counts)
    return np.arange(len(starts)) - starts


def _padded(scopes: Sequence[Scope | frozenset[int]]) -> Index:
    """Return a column for each scope, filled from the top with -1, which stands for a variable with one state."""
    widths = np.fromiter(map(len, scopes), np.intp, len(scopes))
    rows = np.full((len(scopes), depth := widths.max()), -1)
    rows[np.arange(depth, 0, -1) <= widths[:, None]] = np.fromiter(itertools.chain.from_iterable(scopes), np.intp)
    return rows.T.copy()
