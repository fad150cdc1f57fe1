"""A plan run for many cases at once.

The cases are one more variable, which every probe has and which is summed only on the way back to a table. With the
derivative by the root set to weight ÷ P(case), a table times its derivative is then its expected counts, and a probe
times its derivative holds each case's posterior.

Most of a large message is zero for any one case, which has observed some of its variables. So cases that observe the
same costly variables run together, each with its own slice of the tables, and those variables drop out.
"""

import functools
import math
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bn_core.distributions import Array
from bn_core.engine.factors import Index, Scope, volumes
from bn_core.engine.limits import reserved
from bn_core.engine.passes import SAFE_TOTAL
from bn_core.engine.planning import Plan
from bn_core.engine.semirings import LINEAR, LOG, Semiring

Findings = NDArray[np.signedinteger]  # a row for each variable, with every case's state, or -1 for no finding

CASES = -1  # the number of the variable
CHUNK_CELLS = 2**20  # in all the messages of the cases that run together
CHUNK_CASES = 2048
STEP_TERMS = 15_000  # what the numpy calls of one step cost, however few the cases
SMALL_MATRICES = 256  # terms, up to which the cases are the innermost axis and BLAS is not used


class Batch(NamedTuple):
    """The natural log of each case's probability, and the marginals that were asked for, by leaf.

    A table's is summed over the cases, and a probe's has them as its last axis. Impossible cases add nothing.
    """

    logs: Array
    marginals: dict[int, Array]


class _Tensor(NamedTuple):
    scope: Scope
    cells: Array


def run_batch(
    plan: Plan,
    tables: Sequence[Array],
    findings: Findings,
    weights: Array,
    wanted: Collection[int],
    progress: Callable[[float], object],
) -> Batch:
    """Probe v is on variable v. A probe that is `wanted` has no findings."""
    sizes, count, done = plan.structure.sizes, len(weights), 0
    logs = np.empty(count)
    found = {
        leaf: np.zeros((sizes[leaf], count) if leaf < len(sizes) else tables[leaf - len(sizes)].shape)
        for leaf in wanted
    }
    for cases, known, nbytes in _chunks(plan, findings):
        progress(done / count)
        done += len(cases)
        for semiring in LINEAR, LOG:
            with reserved(nbytes):
                leaves, places = _leaves(plan, tables, findings.take(cases, axis=1), known, semiring)
                logs[cases], marginals = _run(plan, leaves, weights[cases], wanted, semiring)
            for leaf, marginal in marginals.items():
                if leaf < len(sizes):
                    found[leaf][:, cases] = marginal
                elif leaf in places:
                    found[leaf].ravel()[:] += np.bincount(places[leaf].ravel(), marginal.ravel(), found[leaf].size)
                else:
                    found[leaf] += marginal.reshape(found[leaf].shape)
            if not len(cases := cases[logs[cases] == -np.inf]):
                break
    return Batch(logs, found)


def _chunks(plan: Plan, findings: Findings) -> Iterator[tuple[Index, frozenset[int], int]]:
    """Yield cases to run together, the variables that they all observe, and their bytes. Split while that pays."""
    sizes, seen = np.array(plan.structure.sizes), findings >= 0
    involved = np.zeros((len(plan.steps), len(sizes)), np.float32)
    for row, (x, y) in zip(involved, plan.steps.values(), strict=True):
        row[list(plan.scopes[x] | plan.scopes[y])] = 1
    waiting = [np.arange(findings.shape[1])]
    while waiting:
        observers = seen.take(cases := waiting.pop(), axis=1).sum(axis=1)
        left = np.where(observers == len(cases), 1, sizes)
        terms = np.exp(involved @ np.log(left, dtype=np.float32))
        savings = (terms @ involved) * (1 - 1 / left) * observers
        if savings.max() > STEP_TERMS * len(plan.steps):
            observed = seen[savings.argmax(), cases]
            waiting += cases[observed], cases[~observed]
            continue
        cells = list(map(volumes(left.tolist()), plan.scopes))
        nbytes = 8 * (2 * sum(cells) + (3 + LOG.temporaries) * max(cells))  # for one case
        known = frozenset(np.flatnonzero(left < sizes).tolist())
        for chunk in np.array_split(cases, -(-len(cases) // max(1, min(CHUNK_CASES, CHUNK_CELLS // sum(cells))))):
            yield chunk, known, nbytes * len(chunk)


@np.errstate(divide="ignore")
def _leaves(
    plan: Plan, tables: Sequence[Array], findings: Findings, known: frozenset[int], semiring: Semiring
) -> tuple[list[_Tensor], dict[int, Index]]:
    """Return the probes and the tables, and for each table that was sliced, where in it each cell came from."""
    sizes, leaves, places = plan.structure.sizes, [], {}
    for v, states in enumerate(findings):
        if v in known or sizes[v] == 1:
            leaves.append(_Tensor((CASES,), np.ones(len(states))))
        else:
            leaves.append(_Tensor((v, CASES), ((states == np.arange(sizes[v])[:, None]) | (states < 0)).astype(float)))
    for scope, table in zip(plan.structure.tables, tables, strict=True):
        free = tuple(v for v in scope if sizes[v] > 1 and v not in known)
        if known.isdisjoint(scope):
            leaves.append(_Tensor(free, table.reshape([sizes[v] for v in free])))
        else:
            firsts = np.arange(table.size).reshape(table.shape)[tuple(slice(None) if v in free else 0 for v in scope)]
            offsets = np.ravel_multi_index([findings[v] if v in known else 0 for v in scope], table.shape)
            places[len(leaves)] = cells = np.add.outer(firsts, offsets)
            leaves.append(_Tensor((*free, CASES), table.take(cells)))
    return [_Tensor(scope, semiring.encode(cells)) for scope, cells in leaves], places


@np.errstate(under="ignore", divide="ignore")
def _run(
    plan: Plan, leaves: Sequence[_Tensor], weights: Array, wanted: Collection[int], semiring: Semiring
) -> tuple[Array, dict[int, Array]]:
    """Run forwards and backwards. A case that is too unlikely for the semiring counts as impossible."""
    tensors = dict(enumerate(leaves))
    leading = set(wanted)  # the tensors on the way from a wanted leaf to the root
    for step, (x, y) in plan.steps.items():
        tensors[step] = _contract(tensors[x], tensors[y], plan.scopes[step] | {CASES}, semiring)
        if x in leading or y in leading:
            leading.add(step)
    totals = tensors[plan.root].cells
    logs = totals if semiring is LOG else np.log(np.where(totals < SAFE_TOTAL, 0, totals))
    seed = np.where(logs > -np.inf, np.log(weights) - logs, -np.inf)
    derivatives = {plan.root: _Tensor((CASES,), seed if semiring is LOG else np.exp(seed))}
    for step, (x, y) in reversed(plan.steps.items()):
        above = derivatives.pop(step, None)
        for this, other in (x, y), (y, x):
            if above and this in leading:
                derivatives[this] = _contract(above, tensors[other], tensors[this].scope, semiring)
    marginals = {}
    for leaf in wanted:
        product = semiring.times(tensors[leaf].cells, _arranged(derivatives[leaf], tensors[leaf].scope))
        marginals[leaf] = np.exp(product) if semiring is LOG else product
    return logs, marginals


def _contract(x: _Tensor, y: _Tensor, kept: frozenset[int] | Scope, semiring: Semiring) -> _Tensor:
    """Multiply two tensors, and sum out the variables that both have and that are not `kept`."""
    if CASES in x.scope and CASES not in y.scope:
        x, y = y, x
    sizes = dict(zip(x.scope + y.scope, x.cells.shape + y.cells.shape, strict=True))
    batch, rows, summed, columns = groups = _groups(x.scope, y.scope, kept)
    b, r, s, c = [math.prod([sizes[v] for v in group]) for group in groups]
    if CASES in batch and (s == 1 or r * s * c <= SMALL_MATRICES):
        scope, out = rows + columns + batch, np.empty((r, c, b))
        left, right = _arranged(x, rows + summed + batch), _arranged(y, summed + columns + batch)
        stacks = [stack.transpose(2, 0, 1) for stack in (left.reshape(r, s, b), right.reshape(s, c, b), out)]
    else:
        scope, out = batch + rows + columns, np.empty((b, r, c))
        left, right = _arranged(x, batch + rows + summed), _arranged(y, batch + summed + columns)
        stacks = [np.ascontiguousarray(left).reshape(b, r, s), np.ascontiguousarray(right).reshape(b, s, c), out]
    semiring.product(*stacks)()
    return _Tensor(scope, out.reshape([sizes[v] for v in scope]))


@functools.lru_cache(2**14)
def _groups(x: Scope, y: Scope, kept: frozenset[int] | Scope) -> tuple[Scope, ...]:
    """Sort the variables into the axes of (batch, rows, summed) @ (batch, summed, columns), with the cases last."""
    both = set(x) & set(y)
    groups = both.intersection(kept), set(x) - both, both.difference(kept), set(y) - both
    return tuple(tuple(sorted(group, reverse=True)) for group in groups)


def _arranged(tensor: _Tensor, scope: Scope) -> Array:
    return tensor.cells.transpose([tensor.scope.index(v) for v in scope])
