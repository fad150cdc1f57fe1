"""The numbers of a formula, with care for positivity.

P(a | b) has no value where b never occurs. Such a gap does no harm if it is multiplied by zero, and otherwise spreads
to the answer. So each part of a formula carries its gaps, and can trace one back to the combination that caused it.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bn_core.causal.contraction import Labelled, contract, marginal
from bn_core.causal.expressions import (
    Expression,
    ForAny,
    Fraction,
    Probability,
    Product,
    Sum,
    Variable,
    factors_of,
    terms,
)
from bn_core.causal.sources import Source
from bn_core.distributions import Array
from bn_core.inference import check_cells

Axes = tuple[Variable, ...]
Cell = Mapping[Variable, int]
Flags = NDArray[np.bool_]


class Gaps(NamedTuple):
    """Where a value is missing, and for any such cell, the combination that never occurs."""

    where: Flags
    cause: Callable[[Cell], Cell]


class Value(NamedTuple):
    """An array with a variable for each axis. It holds zeros at its gaps."""

    axes: Axes
    cells: Array
    gaps: Gaps | None = None


def evaluated(expression: Expression, source: Source, axes: Axes) -> Value:
    """Return the value of a formula with no do-terms along `axes`, which include its free variables."""
    value = _value(expression, _joints(expression, source), source)
    if len(value.axes) < len(axes):
        absent = tuple(variable for variable in axes if variable not in value.axes)
        value = _spread(value, absent, [len(source.states(variable.name)) for variable in absent])
    order = [value.axes.index(variable) for variable in axes]
    gaps = value.gaps and Gaps(value.gaps.where.transpose(order), value.gaps.cause)
    return Value(axes, value.cells.transpose(order), gaps)


def first_cell(axes: Axes, flags: Flags) -> dict[Variable, int]:
    return dict(zip(axes, np.argwhere(flags)[0].tolist(), strict=True))


def _spread(value: Value, axes: Axes, shape: list[int]) -> Value:
    """Put more axes in front, along which nothing changes."""
    check_cells(whole := (*shape, *value.cells.shape))
    cells, gaps = np.empty(whole), value.gaps
    cells[...] = value.cells
    return Value(axes + value.axes, cells, gaps and Gaps(np.broadcast_to(gaps.where, cells.shape), gaps.cause))


def _joints(expression: Expression, source: Source) -> dict[Axes, Array]:
    """Return the joint distribution behind each term. The larger come first, since others are often their marginals."""
    joints = {}
    fetched: list[tuple[list[str], Array]] = []
    for axes in sorted([term.of + term.given for term in terms(expression)], key=len, reverse=True):
        names = [variable.name for variable in axes]
        for larger, cells in fetched:
            if set(larger).issuperset(names):
                joints[axes] = marginal(larger, cells, names)
                break
        else:
            joints[axes] = source.joint(names)
            fetched.append((names, joints[axes]))
    return joints


def _value(expression: Expression, joints: Mapping[Axes, Array], source: Source) -> Value:
    if isinstance(expression, Probability):
        axes, given = expression.of + expression.given, expression.given
        both = Value(axes, joints[axes])
        return (
            _ratio(both, Value(given, np.add.reduce(both.cells, tuple(range(len(expression.of)))))) if given else both
        )
    match expression:
        case Sum(over, body):
            return _sum_of_products([_value(factor, joints, source) for factor in factors_of(body)], over)
        case Product(factors):
            return _sum_of_products([_value(factor, joints, source) for factor in factors], ())
        case Fraction(numerator, denominator):
            top, bottom = _value(numerator, joints, source), _value(denominator, joints, source)
            # Spread the numerator over the denominator's axes, and put those last.
            axes = (*(variable for variable in top.axes if variable not in bottom.axes), *bottom.axes)
            return _ratio(_contracted([top, Value(bottom.axes, np.ones(bottom.cells.shape))], axes), bottom)
        case ForAny(over, body):
            return _at_any(_value(body, joints, source), over, source.joint([variable.name for variable in over]))


def _ratio(top: Value, bottom: Value) -> Value:
    """Divide by a value whose axes are the last of the numerator's."""
    if np.count_nonzero(bottom.cells) == bottom.cells.size:
        return Value(top.axes, top.cells / bottom.cells, top.gaps)
    zero = bottom.cells == 0

    def cause(cell: Cell) -> Cell:
        for part in top, bottom:
            if part.gaps and part.gaps.where[tuple(cell[variable] for variable in part.axes)]:
                return part.gaps.cause(cell)
        return {variable: cell[variable] for variable in bottom.axes}

    where = np.broadcast_to(zero, top.cells.shape) | (top.gaps.where if top.gaps else False)
    return Value(top.axes, np.where(where, 0, top.cells / np.where(zero, 1, bottom.cells)), Gaps(where, cause))


def _sum_of_products(factors: Sequence[Value], over: Axes) -> Value:
    return _contracted(factors, tuple({v: None for factor in factors for v in factor.axes if v not in over}))


def _contracted(factors: Sequence[Value], axes: Axes) -> Value:
    cells = contract([factor[:2] for factor in factors], axes)
    gapped = [(factor.axes, factor.gaps) for factor in factors if factor.gaps]
    if not gapped:
        return Value(axes, cells)
    # A gap counts if it is in a term none of whose factors is known to be zero.
    maybe = [(f.axes, _ones_at((f.cells > 0) | (f.gaps.where if f.gaps else False))) for f in factors]
    harms = [[*maybe, (own, _ones_at(gaps.where))] for own, gaps in gapped]
    spread = [contract(harm, axes) > 0 for harm in harms]

    def cause(cell: Cell) -> Cell:
        at = {variable: cell[variable] for variable in axes}
        culprit = next(number for number, where in enumerate(spread) if where[tuple(at.values())])
        own, gaps = gapped[culprit]
        summed = tuple(variable for variable in own if variable not in at)
        return gaps.cause(at | first_cell(summed, contract(_sliced(harms[culprit], at), summed) > 0))

    where = np.logical_or.reduce(spread)
    return Value(axes, np.where(where, 0, cells), Gaps(where, cause) if where.any() else None)


def _ones_at(flags: Flags) -> Array:
    return np.asarray(flags, dtype=np.float64)


def _sliced(factors: Iterable[tuple[Axes, Array]], at: Cell) -> list[Labelled]:
    return [
        ([v for v in axes if v not in at], np.asarray(cells[tuple(at.get(v, slice(None)) for v in axes)]))
        for axes, cells in factors
    ]


def _at_any(body: Value, over: Axes, support: Array) -> Value:
    """In each cell, take the commonest values of `over` that leave no gap."""
    axes = tuple(variable for variable in body.axes if variable not in over)
    order = [body.axes.index(variable) for variable in over + axes]
    ranking = np.argsort(-support, axis=None, kind="stable")

    def ranked(array: NDArray) -> NDArray:
        array = array.transpose(order)
        return array.reshape(support.size, *array.shape[len(over) :])[ranking]

    if (gaps := body.gaps) is None:
        return Value(axes, ranked(body.cells)[0])
    missing = ranked(gaps.where)
    cells = np.take_along_axis(ranked(body.cells), missing.argmin(axis=0, keepdims=True), 0)[0]
    commonest, where = first_cell(over, support == support.max()), np.asarray(missing.all(axis=0))
    return Value(axes, cells, Gaps(where, lambda cell: gaps.cause({**cell, **commonest})) if where.any() else None)
