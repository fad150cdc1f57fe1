"""A graph from cases, and how far to trust each of its arcs."""

import warnings
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from bn_core.arguments import check_count
from bn_core.data.coding import Cases, cases_of
from bn_core.data.progress import Progress, stage, unwatched
from bn_core.errors import ModelError, TooLarge
from bn_core.learning.constraints import Constraints
from bn_core.learning.gtest import g_test
from bn_core.learning.imputation import filled, refilled
from bn_core.learning.pc import ALPHA, pc_parents
from bn_core.learning.scores import MAX_CELLS, SCORES, members
from bn_core.learning.search import best_parents
from bn_core.learning.tables import PRIOR, fitted
from bn_core.network import Arc, Network
from bn_core.node import Node
from bn_core.wording import listing

METHODS = (*SCORES, "pc")
FILLINGS = 6  # searches, where cells are missing
RESAMPLES = 50
_NOTHING_KNOWN = Constraints()


def learn_structure(
    data: pd.DataFrame,
    method: str = "bic",
    required: Sequence[Arc] = (),
    forbidden: Sequence[Arc] = (),
    tiers: Sequence[Sequence[str]] = (),
    prior: float = PRIOR,
    seed: int = 0,
) -> Network:
    """Return a network with a node for each column, and with arcs and tables learned from `data`.

    The `method` is a search by the score "bic" or "bdeu", or else "pc". Learned arcs are not thereby causal.

    >>> import bn_core as bn
    >>> sorted(learn_structure(bn.sample(bn.example("collider"), 2000, seed=1)).arcs)
    [('A', 'B'), ('C', 'B')]
    """
    cases = cases_of(data)
    graph = learned_graph(cases, method, Constraints(required or (), forbidden or (), tiers or ()), seed)
    for remark in cases.remarks:
        warnings.warn(remark, stacklevel=2)
    return fitted(graph, cases, prior, seed=seed).net


def learned_graph(
    cases: Cases,
    method: str = "bic",
    constraints: Constraints = _NOTHING_KNOWN,
    seed: int = 0,
    progress: Progress = unwatched,
) -> Network:
    """Return the arcs alone, on nodes that have no tables."""
    if not isinstance(method, str) or (method := method.lower()) not in METHODS:
        raise ModelError(f"There is no method {method!r}. The methods are {listing(METHODS)}.")
    check_count(seed, "seed", 0)
    allowed = constraints.allowed(cases.names)
    for v, mask in enumerate(allowed.required):
        if np.prod([cases.sizes[u] for u in (*members(mask), v)], dtype=float) > MAX_CELLS:
            raise TooLarge(f"The required parents of {cases.names[v]} give it more than {MAX_CELLS:,} cells.")
    if method == "pc":
        parents = pc_parents(lambda x, y, given: g_test(cases, x, y, given).p, allowed, ALPHA, progress)
    elif not cases.gappy:
        parents = best_parents(cases, method, allowed, seed, progress)
    else:
        guess, stages = filled(cases, rng := np.random.default_rng(seed)), 2 * FILLINGS - 1
        parents = best_parents(guess, method, allowed, seed, stage(progress, 0, stages))
        for number in range(1, stages, 2):
            guess = refilled(cases, guess, parents, rng, stage(progress, number, stages))
            parents = best_parents(guess, method, allowed, seed, stage(progress, number + 1, stages))
    return Network(
        Node(name, states, [cases.names[u] for u in members(mask)])
        for name, states, mask in zip(cases.names, cases.states, parents, strict=True)
    )


def resamples(cases: Cases, count: int, seed: int) -> Iterator[Cases]:
    """Draw as many cases as there are, with replacement, `count` times."""
    rng = np.random.default_rng(seed)
    return (cases.take(rng.integers(len(cases), size=len(cases))) for _ in range(count))


def confidence(
    cases: Cases,
    method: str = "bic",
    constraints: Constraints = _NOTHING_KNOWN,
    count: int = RESAMPLES,
    seed: int = 0,
    progress: Progress = unwatched,
) -> dict[frozenset[str], float]:
    """Return the share of bootstrap resamples whose graph joins each pair, either way. Other pairs never were."""
    joined: Counter[frozenset[str]] = Counter()
    for number, resample in enumerate(resamples(cases, count, seed)):
        graph = learned_graph(resample, method, constraints, seed + number, stage(progress, number, count))
        joined.update(map(frozenset, graph.arcs))
    return {pair: times / count for pair, times in joined.items()}
