"""How well a choice of parents explains a variable, in complete cases.

BIC and BDeu are both differences of one function of a set of variables: a family scores term(parents and child) minus
term(parents). So each set is counted once, whichever of its members is the child. Sets are bit masks.

Counting goes by bits too. Each state is a row of bits, one for each case, so a cell's count is the number of bits that
its states have in common.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from bn_core import projection
from bn_core.data.coding import Cases
from bn_core.distributions import Array
from bn_core.errors import ModelError, TooLarge

Bits = NDArray[np.uint64]

SCORES = "bic", "bdeu"
SAMPLE_SIZE = 1.0  # BDeu's equivalent sample size
MAX_CELLS = 2**16  # of a table that the search will consider
MAX_BITS = 2 * 10**9  # the cases times the states of all the variables
_BY_BITS = 64  # cells, past which one pass over the cases is quicker
_WORDS = 2**16  # at a time, so that they stay in the processor's cache


def members(variables: int) -> list[int]:
    """List the variables in a bit mask.

    >>> members(0b1010)
    [1, 3]
    """
    return [bit.bit_length() - 1 for bit in projection.members(variables)]


def check_scorable(cases: Cases) -> None:
    if len(cases) * sum(cases.sizes) > MAX_BITS:
        raise TooLarge(
            f"{len(cases):,} cases with {sum(cases.sizes):,} states in all are too many to search: the limit for their "
            f"product is {MAX_BITS:,}. Leave out some cases, or columns that have many states."
        )


class Scorer:
    """Remembers every term that it has worked out, so keep it for one search only. It calls `report` as it counts."""

    def __init__(self, cases: Cases, score: str) -> None:
        from scipy.special import gammaln  # only on demand, to keep start-up quick

        if score not in SCORES:
            raise ModelError(f"There is no score {score!r}. The scores are {' and '.join(SCORES)}.")
        self.report: Callable[[], object] = lambda: None
        self._cases, self._gammaln, self._bic = cases, gammaln, score == "bic"
        self._sizes = np.array(cases.sizes)
        self._starts = self._sizes.cumsum() - self._sizes
        self._states = np.concatenate([_bits(row, size) for row, size in zip(cases.codes, cases.sizes, strict=True)])
        self._later = np.delete(np.arange(len(self._states)), self._starts)
        self._others = self._states[self._later]
        self._own = np.split(self._states, self._starts[1:])
        self._terms = {0: float(self._cell_terms(np.array([len(cases)]), 1).sum() - self._penalty(1))}
        self._extended: dict[int, Array] = {}

    def family(self, child: int, parents: int) -> float:
        known, family = self._terms.get, parents | 1 << child
        both = known(family) or self.term(family)  # this is the search's innermost loop
        return both if both == -math.inf else both - (known(parents) or self.term(parents))

    def gains(self, child: int, parents: int) -> Array:
        """Return what each other variable would add to the score as one more parent."""
        family = parents | 1 << child
        with np.errstate(invalid="ignore"):
            gains = self._extensions(family) - self._extensions(parents) - self.family(child, parents)
        gains[members(family)] = -np.inf
        return np.fmax(gains, -np.inf)  # where the table is too large already, they are NaN

    def term(self, variables: int) -> float:
        if (term := self._terms.get(variables)) is None:
            term = self._terms[variables] = self._new_term(variables)
        return term

    def _new_term(self, variables: int) -> float:
        listed = members(variables)
        for v in listed:
            if (known := self._extended.get(variables ^ 1 << v)) is not None:
                return known.item(v)
        if (cells := self._volume(listed)) > MAX_CELLS:
            return -math.inf
        self.report()
        counts = _ones(self._cell_bits(listed)) if cells <= _BY_BITS else self._cases.counts(listed)
        return float(self._cell_terms(counts[counts > 0], cells).sum() - self._penalty(cells))

    def _extensions(self, variables: int) -> Array:
        """Return the term of `variables` together with each variable in turn."""
        if variables not in self._extended:
            listed = members(variables)
            cells = self._volume(listed) * self._sizes
            if cells.mean() > 6 * _BY_BITS:
                terms = np.array([self._new_term(variables | 1 << v) for v in range(len(cells))])
            else:
                by_state = self._cell_terms(self._crossed(listed), cells.repeat(self._sizes)).sum(axis=0)
                terms = np.add.reduceat(by_state, self._starts) - self._penalty(cells)
                terms[cells > MAX_CELLS] = -np.inf
            self._extended[variables] = terms
        return self._extended[variables]

    def _crossed(self, listed: Sequence[int]) -> NDArray[np.uint32]:
        """Count each cell of `listed` that occurs against every state of every variable."""
        if not listed:
            return _ones(self._states)[None]
        cells = self._cell_bits(listed)
        cells = cells[cells.any(axis=1)]
        counted = np.zeros((len(cells), len(self._others)), np.uint32)
        stride = max(64, _WORDS // max(1, len(self._others)))
        for start in range(0, cells.shape[1], stride):
            self.report()
            states = self._others[:, start : start + stride]
            for row, cell in zip(counted, cells[:, start : start + stride], strict=True):
                row += _ones(states & cell)
        # Each variable's first state has the cases that its other states leave.
        counts = np.zeros((len(cells), len(self._states)), np.uint32)
        counts[:, self._later] = counted
        counts[:, self._starts] = _ones(cells)[:, None] - np.add.reduceat(counts, self._starts, axis=1)
        return counts

    def _cell_bits(self, listed: Sequence[int]) -> Bits:
        cells = self._own[listed[0]]
        for v in listed[1:]:
            cells = (cells[:, None] & self._own[v]).reshape(-1, cells.shape[1])
        return cells

    def _volume(self, listed: Sequence[int]) -> int:
        return math.prod([self._cases.sizes[v] for v in listed])

    def _cell_terms(self, counts: NDArray, cells: int | NDArray) -> Array:
        """Return what each count adds to the term of a table with so many `cells`. An empty cell adds nothing."""
        if self._bic:
            return counts * np.log(np.maximum(counts, 1))
        return self._gammaln(counts + SAMPLE_SIZE / cells) - self._gammaln(SAMPLE_SIZE / cells)

    def _penalty(self, cells: int | NDArray) -> float | Array:
        return cells * math.log(len(self._cases)) / 2 if self._bic else 0.0


def _bits(codes: NDArray[np.signedinteger], size: int) -> Bits:
    packed = np.zeros((size, -(-len(codes) // 64) * 8), np.uint8)
    packed[:, : -(-len(codes) // 8)] = np.packbits(codes == np.arange(size, dtype=codes.dtype)[:, None], axis=1)
    return packed.view(np.uint64)


def _ones(bits: Bits) -> NDArray[np.uint32]:
    return np.bitwise_count(bits).sum(axis=-1, dtype=np.uint32)
