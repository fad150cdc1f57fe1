"""Models: tables bound to a plan."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bn_core.distributions import Array
from bn_core.engine.caches import Cache
from bn_core.engine.factors import Index, Structure
from bn_core.engine.limits import too_large
from bn_core.engine.planning import Plan, find_plan
from bn_core.engine.pruning import Live, restrict


@dataclass(frozen=True, eq=False)
class Model:
    """A plan with its tables. Only the `live` states of a variable take part, and `sizes` counts those.

    An answer is one flat array, in which the marginal of each probe has its slice in `spans`.
    """

    plan: Plan
    tables: Sequence[Array]
    live: Live
    sizes: tuple[int, ...]
    spans: Sequence[slice]
    starts: Index  # where each probe begins among the probes' live cells
    owners: Index  # the probe of each live cell
    places: Index | None  # where each live cell goes in an answer, unless all cells are live

    @property
    def nbytes(self) -> int:
        return self.plan.nbytes + sum(table.nbytes for table in self.tables) + 2 * self.owners.nbytes


class _Search(NamedTuple):
    """The outcome of planning. A failure is kept too, since it can take seconds to reach."""

    plan: Plan | None
    nbytes: int


PLANS: Cache[_Search] = Cache(32 * 2**20)


def bind(structure: Structure, tables: Sequence[Array], live: Live) -> Model:
    """Put numbers to a structure. Each table is a conditional distribution of a variable of its own."""
    if (plan := PLANS.get(structure, _search, structure).plan) is None:
        raise too_large()
    sizes = tuple(size if states is None else len(states) for size, states in zip(structure.sizes, live, strict=True))
    shapes = [[structure.sizes[v] for v in scope] for scope in structure.probes]
    spans = list(itertools.starmap(slice, itertools.pairwise(itertools.accumulate(map(math.prod, shapes), initial=0))))
    counts = np.array([math.prod([sizes[v] for v in scope]) for scope in structure.probes])
    places = None
    if counts.sum() < spans[-1].stop:
        every = np.arange(spans[-1].stop)
        probes = zip(spans, shapes, structure.probes, strict=True)
        kept = [restrict(every[span].reshape(shape), scope, live) for span, shape, scope in probes]
        places = np.concatenate(kept, axis=None)
    owners = np.arange(len(counts)).repeat(counts)
    return Model(plan, tables, live, sizes, spans, counts.cumsum() - counts, owners, places)


def _search(structure: Structure) -> _Search:
    plan = find_plan(structure)
    return _Search(plan, plan.nbytes if plan else 500 * len(structure.tables))
