"""Greedy elimination orders."""

import heapq
import itertools
import math
import random
from collections.abc import Iterable, Sequence

from bn_core.engine.limits import MAX_BYTES

BIT = 2**16  # sizes are added as logarithms, in whole fractions of a bit so that no rounding builds up
MAX_BITS = BIT * math.log2(MAX_BYTES // 8)  # a larger message is past the limit on its own
RELAXED_BITS = 6 * BIT


class _Graph:
    """The variables that share a factor. Each one's `fill` is the weight of the edges that its neighbours lack.

    That and the `bits` of its neighbours' joint states are updated edge by edge, and never counted afresh.
    """

    def __init__(self, scopes: Iterable[frozenset[int]], sizes: Sequence[int], weighted: bool) -> None:
        self.own_bits = [round(BIT * math.log2(size)) for size in sizes]
        self.neighbours: list[set[int]] = [set() for _ in sizes]
        self.fill, self.bits = [0] * len(sizes), [0] * len(sizes)
        self._weights = sizes if weighted else [1] * len(sizes)
        self._around = [0] * len(sizes)  # the weight of the neighbours
        for scope in scopes:
            if len(scope) > 1:
                self._join(scope, set())

    def eliminate(self, variable: int) -> set[int]:
        """Join the neighbours of `variable` and remove it. Return the variables whose figures changed."""
        neighbours, fill, weights, around = self.neighbours, self.fill, self._weights, self._around
        changed = neighbours[variable].copy()
        if fill[variable]:
            self._join(neighbours[variable], changed)
            changed.discard(variable)
        for u in neighbours[variable]:
            neighbours[u].remove(variable)
            around[u] -= weights[variable]
            fill[u] -= weights[variable] * (around[u] + weights[u] - around[variable])
            self.bits[u] -= self.own_bits[variable]
        return changed

    def _join(self, variables: Iterable[int], changed: set[int]) -> None:
        neighbours, fill, weights, around = self.neighbours, self.fill, self._weights, self._around
        for u, w in itertools.combinations(variables, 2):
            if w not in neighbours[u]:
                shared, edge = 0, weights[u] * weights[w]
                for common in neighbours[u] & neighbours[w]:
                    fill[common] -= edge
                    shared += weights[common]
                    changed.add(common)
                for end, other in (u, w), (w, u):
                    neighbours[end].add(other)
                    fill[end] += weights[other] * (around[end] - shared)
                    around[end] += weights[other]
                    self.bits[end] += self.own_bits[other]


def elimination_order(
    scopes: Sequence[frozenset[int]],
    sizes: Sequence[int],
    weighted: bool,
    rng: random.Random | None,
    last: frozenset[int] = frozenset(),
    relaxed: bool = False,
) -> list[int] | None:
    """Order the variables by min-fill, ending with `last`, or return None on reaching a message that is too large.

    If `relaxed`, the other variables go before those in `last` only while their messages are small.
    With `weighted`, a fill edge counts as the product of its ends' sizes. `rng` perturbs the choices.
    Every variable in `scopes` has at least two states.
    """
    graph = _Graph(scopes, sizes, weighted)
    fills, bits, own_bits = graph.fill, graph.bits, graph.own_bits

    def rank(variable: int, turn: int) -> tuple[int, float, float, int, int]:
        """Of equals, the one that has waited longest goes first. That eats a chain from both ends, for a low tree."""
        if bits[variable] > MAX_BITS:
            return 2 if relaxed else variable in last, math.inf, math.inf, turn, variable
        stage, fill = int(variable in last), fills[variable]
        tie = bits[variable] + own_bits[variable]
        if relaxed and variable in last:
            # The bound is tightest if effects go before their causes, which tend to have the lower numbers.
            tie = -(min(graph.neighbours[variable] - last, default=len(sizes)) * len(sizes) + variable)
        elif relaxed and bits[variable] > RELAXED_BITS:
            stage = 2
        return stage, fill * (1 + rng.random()) if rng else fill, tie, turn, variable

    ranks = {variable: rank(variable, 0) for variable in frozenset().union(*scopes)}
    queue = sorted(ranks.values())
    order = []
    while ranks:
        _, fill, _, _, variable = entry = heapq.heappop(queue)
        if ranks.get(variable) is not entry:
            continue
        if fill == math.inf:
            return None
        order.append(variable)
        del ranks[variable]
        for other in graph.eliminate(variable):
            ranks[other] = entry = rank(other, len(order))
            heapq.heappush(queue, entry)
    return order
