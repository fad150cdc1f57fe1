"""Factors with named axes, and the textbook's operations on them. They hold logs, so nothing underflows."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from bn_core.distributions import Array
from bn_core.document import likelihood
from bn_core.explain.digits import Chance, number
from bn_core.explain.formulas import Formula, Row, Table, applied, state_table
from bn_core.explain.query import Query
from bn_core.network import Network


@dataclass(frozen=True, eq=False)
class Factor:
    label: Formula
    names: tuple[str, ...]
    logs: Array

    def __post_init__(self) -> None:
        vars(self)["logs"] = logs = np.asarray(self.logs)
        logs.setflags(write=False)

    @property
    def cells(self) -> Array:
        return np.exp(self.logs)

    def along(self, names: Sequence[str]) -> Array:
        """Return the logs with one axis for each of `names`, of length 1 where the factor does not depend on it."""
        sizes = dict(zip(self.names, self.logs.shape, strict=True))
        axes = [self.names.index(name) for name in names if name in sizes]
        return self.logs.transpose(axes).reshape([sizes.get(name, 1) for name in names])

    def chance(self, cell: tuple[int, ...]) -> Chance:
        """Return one cell's share of the whole."""
        others, whole = self.logs.copy(), total(self.logs)
        others[cell] = -np.inf
        return Chance(float(self.logs[cell]) - whole, total(others) - whole)


def log(cells: ArrayLike) -> Array:
    with np.errstate(divide="ignore"):
        return np.log(cells)


def total(logs: ArrayLike) -> float:
    return float(np.logaddexp.reduce(logs, axis=None))


def table_factor(query: Query, name: str, fixed: Container[str]) -> Factor:
    """Return the table of `name`, cut down to the known states of the `fixed` nodes."""
    net, family = query.net, (*query.net[name].parents, name)
    at = tuple([net[member].index(query.fixed[member]) if member in fixed else slice(None) for member in family])
    return Factor(
        query.factor(name), tuple([member for member in family if member not in fixed]), log(net.cells(name)[at])
    )


def finding_factor(query: Query, name: str) -> Factor:
    return Factor(applied("λ", [name]), (name,), log(likelihood(query.net[name], query.document.evidence[name])))


def product(factors: Iterable[Factor], names: Sequence[str], label: Formula = "Product") -> Factor:
    """Multiply `factors`, which between them mention exactly `names`."""
    return Factor(label, tuple(names), sum((factor.along(names) for factor in factors), np.zeros([1] * len(names))))


def sum_out(factor: Factor, name: str, function: str) -> Factor:
    rest = tuple(other for other in factor.names if other != name)
    return Factor(applied(function, rest), rest, np.logaddexp.reduce(factor.logs, axis=factor.names.index(name)))


def normalised(factor: Factor, label: Formula) -> Factor:
    return Factor(label, factor.names, factor.logs - total(factor.logs))


def tabulated(net: Network, factor: Factor, rows: Sequence[int], marked: tuple[int, ...] | None = None) -> Table:
    """Set out some `rows` of a factor, counted with the last node changing fastest."""
    states, at = [net[name].states for name in factor.names], np.unravel_index(rows, factor.logs.shape)
    cells = zip(zip(*(axis.tolist() for axis in at), strict=True), factor.logs[at].tolist(), strict=True)
    listed = [Row(tuple(map(tuple.__getitem__, states, cell)), (number(x),), cell == marked) for cell, x in cells]
    return state_table(factor.names, [factor.label], listed)
