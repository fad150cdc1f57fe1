"""Tables from cases: by counting, and by expectation-maximisation (EM) where cells or whole columns are missing.

EM counts each case in every cell that it could have fallen in, by its posterior under the present tables, and then
makes new tables of those counts (Lauritzen, "The EM algorithm for graphical association models with missing data",
1995). It assumes that why a cell is missing does not depend on its value, given the rest of the case.
"""

import math
import numbers
import warnings
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bn_core.arguments import check_count
from bn_core.data.coding import Cases, cases_for
from bn_core.data.progress import Progress, stage, unwatched
from bn_core.distributions import MAX_CELLS, Array, Distribution, Table, check_size
from bn_core.errors import ModelError, TooLarge
from bn_core.learning.expectation import Gaps, Tables, families, gaps
from bn_core.network import Network
from bn_core.node import Node
from bn_core.wording import listing

PRIOR = 1.0
MAX_ITER = 100
TOL = 1e-6


@dataclass(frozen=True, eq=False)
class Fit:
    """A network with learned tables.

    `support` gives, for each table that was learned, the cases behind each row: expected numbers after EM. `curve` has
    the log-likelihood at the start of EM and after each iteration, and is empty if counting was enough.
    """

    net: Network
    support: Mapping[str, Array]
    curve: tuple[float, ...] = ()
    converged: bool = True

    def applied_to(self, net: Network) -> Network:
        """Put the learned tables into a network with the same arcs, which may have been edited in other ways."""
        return _with_tables(net, {name: (self.net[name].states, self.net[name].distribution) for name in self.support})

    @property
    def empty_rows(self) -> dict[str, int]:
        """How many rows of each table no case stands behind, for the tables that have such rows."""
        return {name: count for name, cases in self.support.items() if (count := int(unsupported(cases).sum()))}


def unsupported(cases: Array) -> NDArray[np.bool_]:
    return cases < 0.05  # EM leaves a sliver of a case in rows that none really falls in


def fit(
    net: Network, data: pd.DataFrame, max_iter: int = MAX_ITER, tol: float = TOL, prior: float = PRIOR, seed: int = 0
) -> Network:
    """Return `net` with tables learned from `data`. Each row starts with `prior` imaginary cases, spread evenly.

    EM stops after `max_iter` iterations, or once one gains less than `tol` a case; `tol=0` never stops early.

    >>> coin = Network([Node("Coin", ["heads", "tails"])])
    >>> fit(coin, pd.DataFrame({"Coin": ["heads", "Heads", "tails", "heads"]}))["Coin"].table
    array([0.7, 0.3])
    """
    cases = cases_for(net, data)
    found = fitted(net, cases, prior, max_iter, tol, seed)
    remarks = list(cases.remarks)
    if untouched := [name for name in net if name not in found.support]:
        remarks.append(f"The cases say nothing about {listing(untouched)}, so nothing was learned there.")
    if not prior and found.empty_rows:
        remarks.append(f"Some rows of {listing(found.empty_rows)} have no cases, and were made uniform.")
    for remark in remarks:
        warnings.warn(remark, stacklevel=2)
    return found.net


def fitted(
    net: Network,
    cases: Cases,
    prior: float = PRIOR,
    max_iter: int = MAX_ITER,
    tol: float = TOL,
    seed: int = 0,
    progress: Progress = unwatched,
) -> Fit:
    """Like `fit`, for cases that are coded for `net`, and with what stands behind the tables."""
    for name, value in ("prior", prior), ("tol", tol):
        if not isinstance(value, numbers.Real) or not 0 <= float(value) < math.inf:
            raise ModelError(f"The {name} must be a number that is not negative, not {value!r}.")
    check_count(max_iter, "max_iter")
    check_count(seed, "seed", 0)
    scopes = families(net, cases)
    shapes = {v: [cases.sizes[member] for member in scope] for v, scope in scopes.items()}
    if sum(map(math.prod, shapes.values())) > MAX_CELLS:
        largest = max(shapes, key=lambda v: math.prod(shapes[v]))
        check_size(cases.names[largest], shapes[largest])
        raise TooLarge(
            f"The tables would have more than {MAX_CELLS:,} cells in all, which is the limit. "
            f"The largest is that of {cases.names[largest]}."
        )
    counts = {}
    for v, scope in scopes.items():
        progress(0)
        counts[v] = cases.counts(scope).astype(float)
    tables = {v: estimate(cells, prior) for v, cells in counts.items()}
    curve: tuple[float, ...] = ()
    converged = True
    if missing := gaps(cases, scopes):
        rng = np.random.default_rng(seed)
        start = {v: _start(net.nodes[v], counts[v], prior, rng) for v in missing.nodes}
        counted = sum(_log_product(counts[v], tables[v]) for v in scopes if v not in start)
        expected, logs, converged = _maximised(missing, start, prior, max_iter, tol * len(cases), progress)
        counts |= expected
        tables |= {v: estimate(cells, prior) for v, cells in expected.items()}
        curve = tuple(counted + log for log in logs)
    support = {cases.names[v]: cells.sum(axis=-1) for v, cells in counts.items()}
    learned = {cases.names[v]: (cases.states[v], Table(table)) for v, table in tables.items()}
    return Fit(_with_tables(net, learned), support, curve, converged)


def estimate(counts: Array, prior: float) -> Array:
    """Turn counts into rows that sum to 1. A row with neither cases nor a prior is uniform."""
    cells = counts + prior / counts.shape[-1]
    if not prior:
        cells += cells.sum(axis=-1, keepdims=True) == 0
    return cells / cells.sum(axis=-1, keepdims=True)


def _start(node: Node, counts: Array, prior: float, rng: np.random.Generator) -> Array:
    """Start from the cases that show the whole family. No cell is zero, since EM could never raise it."""
    if counts.any():
        return estimate(counts, max(prior, 1))
    # A hidden node's states keep their meaning if the present tables give them one. Chance breaks any symmetry.
    chance, table = rng.dirichlet(np.full(counts.shape[-1], 2.0), counts.shape[:-1]), node.table
    return chance if table is None or table.shape != counts.shape or not np.ptp(table) else 0.95 * table + 0.05 * chance


def _maximised(
    missing: Gaps, tables: Tables, prior: float, max_iter: int, least_gain: float, progress: Progress
) -> tuple[dict[int, Array], list[float], bool]:
    """Return the counts that give the last tables, the log-likelihoods on the way, and whether they settled."""
    following, log = missing.expected_counts(tables, stage(progress, 0, max_iter + 1))
    logs, before = [log], -math.inf
    for iteration in range(1, max_iter + 1):
        counts = following
        tables = {v: estimate(cells, prior) for v, cells in counts.items()}
        part = stage(progress, iteration, max_iter + 1)
        following, log = missing.expected_counts(tables, part, counting=iteration < max_iter)
        logs.append(log)
        # What EM never lowers is the likelihood of the real and the imaginary cases together.
        now = log + sum(_log_product(np.full(t.shape, prior / t.shape[-1]), t) for t in tables.values())
        if least_gain and now - before < least_gain:
            return counts, logs, True
        before = now
    return counts, logs, False


def _log_product(counts: Array, table: Array) -> float:
    return float(np.vdot(counts, np.log(np.where(counts > 0, table, 1))))


def _with_tables(net: Network, learned: Mapping[str, tuple[tuple[str, ...], Distribution | None]]) -> Network:
    """Give some nodes new states and tables. Another table goes if its parents' numbers of states have changed."""
    resized = {name for name, (states, _) in learned.items() if len(states) != len(net[name].states)}

    def changed(node: Node) -> Node:
        if node.name in learned:
            return node.replace(states=learned[node.name][0], table=learned[node.name][1])
        return node if resized.isdisjoint(node.parents) else node.replace(table=None)

    return net.replace(nodes=map(changed, net.nodes))
