"""Elimination orders, and what they cost before any arithmetic is done."""

import heapq
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from bn_core.engine.ordering import elimination_order
from bn_core.explain.pruning import Pruned

_SEARCH = 2000  # the beam's width times the square of the hidden nodes: up to seven, no order is missed


@dataclass(frozen=True)
class Order:
    names: tuple[str, ...]
    cells: int  # in all the products that it forms
    largest: int  # cells in one product


class _Graph(NamedTuple):
    """Part of the way: for each node still to go, the scope of the product that would sum it out."""

    done: tuple[str, ...]
    cells: int
    scopes: dict[str, frozenset[str]]


def costed(pruned: Pruned, names: Iterable[str]) -> Order:
    """Cost the order that starts with `names` and goes on parents first. Nodes that need no summing are skipped."""
    scopes, size = _scopes(pruned), _sizes(pruned).__getitem__
    order = tuple(name for name in dict.fromkeys((*names, *pruned.hidden)) if name in scopes)
    costs = [math.prod(map(size, _sum_out(scopes, name))) for name in order]
    return Order(order, sum(costs), max(costs, default=0))


def best_order(pruned: Pruned) -> Order:
    """Return the cheaper of the engine's min-fill order and, unless the nodes are many, that of a beam search."""
    sizes = _sizes(pruned)
    orders = [_min_fill(pruned, sizes)]
    if width := _SEARCH // max(1, len(pruned.hidden)) ** 2:
        orders.insert(0, _beam_search(pruned, sizes, width))
    return min((costed(pruned, names) for names in orders), key=lambda order: order.cells)


def _beam_search(pruned: Pruned, sizes: Mapping[str, int], width: int) -> list[str]:
    beam, cost = [_Graph((), 0, _scopes(pruned))], cache(lambda scope: math.prod(map(sizes.__getitem__, scope)))
    for _ in pruned.hidden:
        moves = [
            (graph.cells + cost(scope), i, name) for i, graph in enumerate(beam) for name, scope in graph.scopes.items()
        ]
        heapq.heapify(moves)
        reached: dict[frozenset[str], _Graph] = {}  # what is left depends on which nodes went, not on their order
        while moves and len(reached) < width:
            cells, i, name = heapq.heappop(moves)
            if (gone := frozenset(done := (*beam[i].done, name))) not in reached:
                _sum_out(scopes := dict(beam[i].scopes), name)
                reached[gone] = _Graph(done, cells, scopes)
        beam = list(reached.values())
    return list(beam[0].done)


def _sum_out(scopes: dict[str, frozenset[str]], name: str) -> frozenset[str]:
    """Take `name` out of `scopes`, and return the scope that it had."""
    scope = scopes.pop(name)
    for other in scope:
        if other in scopes:
            scopes[other] = (scopes[other] | scope) - {name}
    return scope


def _sizes(pruned: Pruned) -> dict[str, int]:
    return {name: len(pruned.query.net[name].states) for name in (*pruned.hidden, *pruned.query.targets)}


def _scopes(pruned: Pruned) -> dict[str, frozenset[str]]:
    scopes: dict[str, set[str]] = {name: set() for name in pruned.hidden}
    for factor in pruned.factors:
        for name in factor.names:
            if name in scopes:
                scopes[name].update(factor.names)
    return {name: frozenset(scope) for name, scope in scopes.items()}


def _min_fill(pruned: Pruned, sizes: Mapping[str, int]) -> list[str]:
    names = [name for name, size in sizes.items() if size > 1]
    numbers = {name: i for i, name in enumerate(names)}

    def numbered(members: Iterable[str]) -> frozenset[int]:
        return frozenset(numbers[name] for name in members if name in numbers)

    scopes, last = [numbered(factor.names) for factor in pruned.factors], numbered(pruned.query.targets)
    order = elimination_order(scopes, [sizes[name] for name in names], weighted=True, rng=None, last=last)
    return [names[i] for i in order or ()]
