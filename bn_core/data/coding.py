"""Cases as small whole numbers, the form in which they are counted."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bn_core.data.columns import Column, column_names, columns, fitted_column
from bn_core.errors import ModelError
from bn_core.network import Network, check_plain
from bn_core.wording import listing

Codes = NDArray[np.signedinteger]


@dataclass(frozen=True, eq=False)
class Cases:
    """`codes` has a row for each variable and a column for each case. It holds a state's place, or -1 if missing."""

    names: tuple[str, ...]
    states: tuple[tuple[str, ...], ...]
    codes: Codes
    index: pd.Index
    remarks: tuple[str, ...] = ()

    def __len__(self) -> int:
        return self.codes.shape[1]

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        return tuple(map(len, self.states))

    @cached_property
    def place(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.names)}

    @cached_property
    def gappy(self) -> frozenset[int]:
        """The variables that are missing in some case."""
        return frozenset(np.flatnonzero(self.codes.min(axis=1, initial=0) < 0).tolist())

    @cached_property
    def measured(self) -> tuple[str, ...]:
        """The variables that are known in some case."""
        known = (self.codes.max(axis=1, initial=-1) >= 0).tolist()
        return tuple(name for name, some in zip(self.names, known, strict=True) if some)

    def take(self, rows: NDArray[np.intp]) -> "Cases":
        return Cases(self.names, self.states, self.codes.take(rows, axis=1), self.index[rows])

    def with_codes(self, codes: Codes) -> "Cases":
        return Cases(self.names, self.states, codes, self.index)

    def only(self, names: Iterable[str]) -> "Cases":
        places = [self.place[name] for name in names]
        return Cases(
            tuple(self.names[v] for v in places), tuple(self.states[v] for v in places), self.codes[places], self.index
        )

    def frame(self) -> pd.DataFrame:
        kinds = {states: pd.CategoricalDtype(states) for states in set(self.states)}
        cells = {
            name: pd.Categorical.from_codes(codes, dtype=kinds[states], validate=False)
            for name, states, codes in zip(self.names, self.states, self.codes, strict=True)
        }
        return pd.DataFrame(cells, self.index, copy=False)

    def cells(self, members: Sequence[int]) -> Codes:
        """Return where each case falls in a flat table over `members`, none of which it may lack."""
        cells = self.codes[members[0]].astype(np.min_scalar_type(-1 - math.prod([self.sizes[v] for v in members])))
        for v in members[1:]:
            cells *= self.sizes[v]
            cells += self.codes[v]
        return cells

    def counts(self, members: Sequence[int]) -> NDArray[np.intp]:
        """Count the cases that have a value for each of `members`, with an axis for each."""
        shape, cells = [self.sizes[v] for v in members], self.cells(members)
        if gaps := list(self.gappy.intersection(members)):
            cells = cells[self.codes[gaps].min(axis=0) >= 0]
        return np.bincount(cells, minlength=math.prod(shape)).reshape(shape)

    def groups(self, members: Iterable[int]) -> tuple[NDArray[np.intp], int]:
        """Number the distinct combinations of `members` that occur, however many could. Missing counts as a value."""
        keys, span = np.zeros(len(self), np.intp), 1
        for v in members:
            if span * (self.sizes[v] + 1) >= 2**62:
                keys, span = pd.factorize(keys)[0], len(self)
            keys, span = keys * (self.sizes[v] + 1) + self.codes[v], span * (self.sizes[v] + 1)
        keys, distinct = pd.factorize(keys)
        return keys, len(distinct)


def code_type(states: Iterable[Sequence[str]]) -> np.dtype:
    return np.min_scalar_type(-1 - max(map(len, states)))


def cases_of(frame: pd.DataFrame) -> Cases:
    """Code cases that have no model. The remarks say which columns were binned or set aside."""
    return own_cases(columns(frame), frame.index)


def own_cases(found: Sequence[Column], index: pd.Index) -> Cases:
    remarks = [f"Set {column.name} aside: {column.aside}." for column in found if column.aside]
    used = {column.name: column.values for column in found if column.values is not None}
    if not used:
        raise ModelError(f"No column holds states or measurements. {' '.join(remarks)}".strip())
    if numeric := [column.name for column in found if column.cuts]:
        remarks.append(f"Cut the numbers in {listing(numeric)} into ranges.")
    states = tuple(tuple(values.categories.tolist()) for values in used.values())
    return Cases(tuple(used), states, np.stack([values.codes for values in used.values()]), index, tuple(remarks))


def cases_for(net: Network, frame: pd.DataFrame, ignored: str = "") -> Cases:
    """Code cases with a variable for each node of `net`, in its order. A node with no column is always missing."""
    check_plain(net)
    named = zip(column_names(frame, net), frame.items(), strict=True)
    found = [
        fitted_column(values, net[name]) if name in net else Column(name)
        for name, (_, values) in named
        if name != ignored
    ]
    return model_cases(net, found, frame.index, ignored)


def model_cases(net: Network, found: Sequence[Column], index: pd.Index, ignored: str = "") -> Cases:
    check_plain(net)
    if misfits := [column.misfit for column in found if column.misfit]:
        raise ModelError(" ".join(misfits[:3]))
    used = {column.name: column.values for column in found if column.name in net and column.values is not None}
    strangers = [column.name for column in found if column.name not in net and not column.aside]
    if not used and (strangers or not ignored):
        raise ModelError(
            f"No column is named after a node. The columns are {listing(column.name for column in found)}, "
            f"and the nodes are {listing(net) or 'none'}."
        )
    states = tuple(tuple(used[name].categories.tolist()) if name in used else net[name].states for name in net)
    codes = np.full((len(net), len(index)), -1, code_type(states))
    for row, name in zip(codes, net, strict=True):
        if name in used:
            row[:] = used[name].codes
    remarks = [f"The model has no node for {listing(strangers)}."] if strangers else []
    absent = [node.name for node in net.nodes if node.name not in used and not node.latent and node.name != ignored]
    if absent and (strangers or not ignored):
        remarks.append(f"The cases have no column for {listing(absent)}.")
    return Cases(tuple(net), states, codes, index, tuple(remarks))
