"""A chain of models, each of which hands a message to the next: the forward-backward algorithm.

The models have the same probes. The last two are on the variables that a model hands on, and on those that it is
handed. The others have one variable each.

Over many steps a message's cells can drift further apart than floats reach, and later findings can still bring the
smallest back. So messages are logarithms.
"""

import contextlib
import itertools
import math
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from bn_core.distributions import Array
from bn_core.engine.binding import Model, bind
from bn_core.engine.factors import Index
from bn_core.engine.limits import reserved
from bn_core.engine.marginals import log_marginals, marginals
from bn_core.engine.passes import Findings, possible
from bn_core.engine.semirings import LINEAR, LOG, Semiring
from bn_core.errors import ImpossibleEvidence

BAND = 150.0  # in nats: two messages this wide leave a float room for the tables
FLOOR = -700.0  # in nats: a product above this has not underflowed
SURE_SHARE = 1e-80  # of a safe total: no underflow has touched a cell this large
MAX_MATRIX = 32  # rows
MATRIX_CELLS = 2**22  # kept for all kinds of link
MATRIX_COST = 10**8  # of the run that gives one matrix, in the units of a plan's cost
RUN_COST = 50_000  # the calls of any run
LOG_COST = 5  # times as much as a run on probabilities
STRETCH = 32  # links between one scaling of the messages and the next
MIXED_CELLS = 2**14  # of the matrices that are mixed at a time

Link = tuple[Model, Findings]


class Sweep(NamedTuple):
    """The marginals of the other probes, a row a link: given the findings so far, and given them all."""

    filtered: Array
    smoothed: Array
    log_total: float


@np.errstate(divide="ignore", under="ignore")
def sweep(links: Sequence[Link]) -> Sweep:
    """Run forwards and backwards. Most series repeat a few findings, and then each kind of link is run only once."""
    keys = [(model, *findings.items()) for model, findings in links]
    distinct: dict[Hashable, Link] = dict(zip(keys, links, strict=True))
    places, first = {key: place for place, key in enumerate(distinct)}, links[0][0]
    with reserved(24 * len(links) * (_size(first) + 2 * first.spans[-2].start)):
        if _matrices_pay(first, len(distinct), len(links)):
            return _by_matrices(list(distinct.values()), [places[key] for key in keys])
        return _by_messages(links)


def _matrices_pay(model: Model, kinds: int, count: int) -> bool:
    size, cost = _size(model), model.plan.cost
    return (
        size <= MAX_MATRIX
        and size**2 * cost <= MATRIX_COST
        and kinds * size**2 * model.spans[-2].start <= MATRIX_CELLS
        and kinds * (2 * RUN_COST + LOG_COST * _paired(model).plan.cost) <= 2 * count * (RUN_COST + cost)
    )


def _size(model: Model) -> int:
    return model.spans[-1].stop - model.spans[-1].start


def _by_messages(links: Sequence[Link]) -> Sweep:
    spans, size = links[0][0].spans, _size(links[0][0])
    after, before, own = len(spans) - 2, len(spans) - 1, slice(spans[-2].start)
    filtered, forward, total = np.empty((len(links), own.stop)), np.zeros((len(links) + 1, size)), 0.0
    floors = {model: _floor(model) for model in {model for model, _ in links}}
    for t, link in enumerate(links):
        logs, log_total = _run(link, {before: forward[t]}, floors)
        filtered[t], forward[t + 1], total = logs[own], logs[spans[after]], total + log_total
    last = max((t for t, (_, findings) in enumerate(links) if findings), default=-1)
    smoothed, revised, divisors = filtered.copy(), forward[last + 1], np.where(forward > -np.inf, forward, 0)
    for t in range(last, -1, -1):
        logs, _ = _run(links[t], {after: revised - divisors[t + 1], before: forward[t]}, floors)
        smoothed[t], revised = logs[own], logs[spans[before]]
    return Sweep(np.exp(filtered), np.exp(smoothed), total)


def _by_matrices(distinct: Sequence[Link], kinds: list[int]) -> Sweep:
    """Pass the messages through each link's matrix, and mix its answers for each pair of states that it connects."""
    spans, size = distinct[0][0].spans, _size(distinct[0][0])
    matrices, given = _matrices(distinct)
    forward, total = _carried(matrices, kinds)
    backward = _carried(matrices.mT, kinds[::-1])[0][::-1]
    mixed, order = np.empty((2, len(kinds), spans[-2].start)), np.argsort(kinds)
    for matrix, cells, alike in zip(matrices, given, np.split(order, np.bincount(kinds).cumsum()[:-1]), strict=True):
        for start in range(0, len(alike), stretch := MIXED_CELLS // size**2):
            rows = alike[start : start + stretch]
            pairs = forward[rows, :, None] + matrix
            logs = np.stack([pairs, pairs + backward[rows + 1, None]]).reshape(2, len(rows), -1)
            mixed[:, rows] = np.exp(logs - logs.max(axis=-1, keepdims=True)) @ cells
    for span in spans[:-2]:  # each by its own sum, so that a certain state gets exactly 1
        mixed[..., span] /= mixed[..., span].sum(axis=-1, keepdims=True)
    return Sweep(mixed[0], mixed[1], total)


def _matrices(distinct: Sequence[Link]) -> tuple[Array, Array]:
    """Return each link's log total for each pair of states, handed in and on, and its marginals given that pair."""
    spans, size = distinct[0][0].spans, _size(distinct[0][0])
    paired = {model: _paired(model) for model in {model for model, _ in distinct}}
    places, floors = _places(distinct[0][0]), {model: _floor(model) for model in paired}
    width = spans[-2].start
    logs = np.full((len(distinct), size * size, width), -np.inf)
    for cells, (model, findings) in zip(logs, distinct, strict=True):
        cells.put(places, log_marginals(paired[model], findings, floors[model] - _width(findings) < FLOOR)[width:])
    totals = np.logaddexp.reduce(logs[..., spans[0]], axis=-1, keepdims=True)
    return totals.reshape(-1, size, size), np.exp(logs - np.where(totals > -np.inf, totals, 0))


def _paired(model: Model) -> Model:
    """In place of the messages' probes, probe each other variable together with both messages."""
    structure = model.plan.structure
    own = structure.probes[:-2]
    joints = [tuple(dict.fromkeys([*_pair(model), variable])) for (variable,) in own]
    return bind(structure._replace(probes=(*own, *joints)), model.tables, model.live)


def _places(model: Model) -> Index:
    """Return where the cells of the joint probes go, in a table with a row for each pair of states."""
    sizes, pair, places = model.sizes, _pair(model), []
    for (variable,), span in zip(model.plan.structure.probes[:-2], model.spans, strict=False):
        joint = dict.fromkeys([*pair, variable])
        states = dict(zip(joint, np.indices([sizes[v] for v in joint]).reshape(len(joint), -1), strict=True))
        columns, shape = span.start + states[variable], [*(sizes[v] for v in pair), model.spans[-2].start]
        places.append(np.ravel_multi_index([*(states[v] for v in pair), columns], shape))
    return np.concatenate(places)


def _pair(model: Model) -> list[int]:
    """Return the variables handed in, then those handed on. A static one is in both."""
    *_, after, before = model.plan.structure.probes
    return [v for v in (*before, *after) if model.sizes[v] > 1]


def _carried(matrices: Array, kinds: Sequence[int]) -> tuple[Array, float]:
    """Return the messages before and after each link, each on a scale of its own, and the log of the total."""
    tops = matrices.max(axis=(1, 2))
    logs = matrices - np.where(tops > -np.inf, tops, 0)[:, None, None]
    numbers, narrow = np.exp(logs), _is_narrow(logs)
    messages, total = np.zeros((len(kinds) + 1, matrices.shape[1])), float(tops[list(kinds)].sum())
    for start in range(0, len(kinds), STRETCH):
        links, stretch = kinds[start : start + STRETCH], messages[start : start + STRETCH + 1]
        if narrow:
            stretch[1:] = np.log(_passed(np.exp(stretch[0]), numbers, links, LINEAR))
        if not (narrow and _is_narrow(stretch)):
            stretch[1:] = _passed(stretch[0], logs, links, LOG)
        stretch[-1] -= (scale := possible(float(np.logaddexp.reduce(stretch[-1]))))
        total += scale
    return messages, total


def _passed(message: Array, matrices: Array, kinds: Sequence[int], semiring: Semiring) -> Array:
    messages = np.empty((len(kinds), len(message)))
    for kind, out in zip(kinds, messages, strict=True):
        message = semiring.plus.reduce(semiring.times(message[:, None], matrices[kind]), 0, out=out)
    return messages


def _is_narrow(logs: Array) -> bool:
    """Tell whether these numbers can be multiplied in pairs with no underflow."""
    return bool(logs.min(where=logs > -np.inf, initial=0) > FLOOR / 2)


def _run(link: Link, messages: Mapping[int, Array], floors: Mapping[Model, float]) -> tuple[Array, float]:
    """Like `marginals`, but all in logs, with `messages` as the weights of their probes.

    The total is linear in each message, so one that is too wide is cut into bands, whose runs are added up.
    """
    (model, findings), runs = link, []
    for bands in itertools.product(*map(_bands, messages.values())):
        with contextlib.suppress(ImpossibleEvidence):
            weights = {probe: band for probe, (band, _) in zip(messages, bands, strict=True)}
            cells, log_total = marginals(model, weighed := {**findings, **weights})
            if floors[model] - _width(findings) - 2 * BAND > FLOOR or cells[model.spans[-2].start :].min() > SURE_SHARE:
                logs = np.log(cells)
            else:  # a zero may be a state that this link alone has all but ruled out
                logs = log_marginals(model, weighed) - log_total
            runs.append((logs, log_total + sum([top for _, top in bands])))
    if len(runs) == 1:
        return runs[0]
    total = possible(float(np.logaddexp.reduce([log_total for _, log_total in runs])))
    return np.logaddexp.reduce([logs + (log_total - total) for logs, log_total in runs]), total


def _floor(model: Model) -> float:
    """Return a log that no product of the tables' cells is below, unless it is zero."""
    return sum(math.log(table.min(where=table > 0, initial=1)) for table in model.tables)


def _width(findings: Findings) -> float:
    """Return how many nats the likelihoods can take from such a product, once they are scaled."""
    soft = [weights for weights in findings.values() if isinstance(weights, tuple) and any(weights)]
    return sum([math.log(max(weights)) - math.log(min(filter(None, weights))) for weights in soft])


def _bands(message: Array) -> list[tuple[tuple[float, ...], float]]:
    """Return weights, each with the log of its scale, that add up to the message."""
    logs, bands = message.tolist(), []
    while (top := max(logs)) > -math.inf:
        floor = top - BAND
        bands.append((tuple([math.exp(log - top) if log >= floor else 0.0 for log in logs]), top))
        logs = [log if log < floor else -math.inf for log in logs]
    return bands
