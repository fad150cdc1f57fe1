"""Sums of products of arrays with labelled axes, planned and run by the engine unless they are tiny."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np

from bn_core.distributions import Array
from bn_core.engine.binding import bind
from bn_core.engine.factors import Structure
from bn_core.engine.marginals import marginals
from bn_core.errors import ImpossibleEvidence
from bn_core.inference import check_cells

Axes = Sequence[Hashable]
Labelled = tuple[Axes, Array]

# Planning takes a millisecond or two. A job that stays within these limits is over long before that.
TINY_TERMS = 2**8
TINY_CELLS = 2**11
TINY_LABELS = 24

_einsum: Callable[..., Array] = np.einsum  # numpy's annotations lack the form with numbered axes


def contract(factors: Sequence[Labelled], keep: Axes) -> Array:
    """Multiply `factors`, whose cells are not negative, and sum over every axis but those in `keep`."""
    numbers: dict[Hashable, int] = {}
    sizes: list[int] = []
    operands: list[Any] = []  # each table, then its scope
    for axes, cells in factors:
        scope = []
        for axis, label in enumerate(axes):
            if label not in numbers:
                numbers[label] = len(sizes)
                sizes.append(cells.shape[axis])
            scope.append(numbers[label])
        operands += cells, scope
    kept = [numbers[label] for label in keep]
    tiny = max(len(sizes), len(factors)) <= TINY_LABELS
    if tiny and math.prod(sizes) <= TINY_TERMS:
        return _einsum(*operands, kept)
    scopes, tables = operands[1::2], operands[::2]
    if tiny and (result := _in_order(scopes, tables, kept)) is not None:
        return result
    return _planned(scopes, tables, kept, sizes)


def marginal(axes: Axes, cells: Array, keep: Axes) -> Array:
    return _einsum(cells, range(len(axes)), [axes.index(label) for label in keep])


def _in_order(scopes: list[list[int]], tables: list[Array], kept: list[int]) -> Array | None:
    """Take in one factor at a time, summing out what no later one has. Give up if the product grows."""
    last = {variable: step for step, scope in enumerate(scopes) for variable in scope}
    last.update(dict.fromkeys(kept, len(scopes)))
    axes, cells = scopes[0], tables[0]
    for step in range(1, len(scopes)):
        if cells.size > TINY_CELLS or tables[step].size > TINY_CELLS:
            return None
        onward = [variable for variable in {*axes, *scopes[step]} if last[variable] > step]
        axes, cells = onward, _einsum(cells, axes, tables[step], scopes[step], onward)
    return _einsum(cells, axes, kept)


def _planned(scopes: list[list[int]], tables: list[Array], kept: list[int], sizes: list[int]) -> Array:
    check_cells(shape := [sizes[variable] for variable in kept])
    # The engine sums a variable out where its factors meet, so one with a single factor gets a second, of ones.
    holders = Counter(variable for scope in (*scopes, kept) for variable in scope)
    lone = [variable for variable, count in holders.items() if count == 1]
    structure = Structure(tuple(sizes), (*map(tuple, scopes), *((v,) for v in lone)), (tuple(kept),))
    model = bind(structure, tables + [np.ones(sizes[variable]) for variable in lone], [None] * len(sizes))
    try:
        shares, log_total = marginals(model, {})
    except ImpossibleEvidence:
        return np.zeros(shape)
    return shares.reshape(shape) * math.exp(log_total)
