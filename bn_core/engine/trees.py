"""Contraction trees under construction: grown from an elimination order, then improved by rotations."""

import heapq
import itertools
from collections import Counter
from collections.abc import Mapping, Sequence

from bn_core.engine.factors import Volume

# Costs are in nanoseconds of one run, roughly.
TERM_COST = 0.15  # a multiplication and an addition inside a matrix product
MAX_TERM_COST = 1.0  # a multiplication and a maximum, for which there is no BLAS
CELL_COST = 5.0  # writing, rearranging and reading one cell of a message and of its derivative
LEVEL_CELLS = 40  # one more level in the tree may mean one more wave, which costs as much as this many cells

RIVALS = 5  # how many partners to weigh for each contraction
SETTLED_TERMS = 256  # steps this small cost less to run than to improve
MAX_SWEEPS = 8


class Tree:
    """Tensors are numbered: the leaves, then each step as it is made. The last is the root, a scalar.

    `maximised` has the probe of each variable that a maximum eliminates, in one of the `maximising` steps. Sums and
    maxima do not commute, so no step and no rotation mixes the two.
    """

    def __init__(
        self, leaves: Sequence[frozenset[int]], volume: Volume, order: Sequence[int], maximised: Mapping[int, int]
    ) -> None:
        self.scopes = scopes = list(leaves)
        self.maximising: set[int] = set()
        self._volume = volume
        self._operands: dict[int, tuple[int, int]] = {}
        self._terms: dict[int, int] = {}
        self._holders = dict(Counter(itertools.chain.from_iterable(leaves)))  # how many unused tensors have a variable
        self._heights = [0] * len(leaves)
        # A tensor waits in the bucket of its first variable. The last bucket has the disconnected parts.
        turn = {variable: place for place, variable in enumerate(order)}.__getitem__
        buckets: list[list[int]] = [[] for _ in range(len(order) + 1)]
        for leaf, scope in enumerate(leaves):
            buckets[min(map(turn, scope)) if scope else -1].append(leaf)
        sums = max((place + 1 for place, variable in enumerate(order) if variable not in maximised), default=0)
        for place, (variable, bucket) in enumerate(zip(order, buckets, strict=False)):
            if not bucket:
                continue
            if variable in maximised and place < sums:  # the probe comes last, so the sums here leave its variable
                probe = maximised[variable]
                bucket[:] = probe, self._merge([tensor for tensor in bucket if tensor != probe])
            first, message = len(scopes), self._merge(bucket)
            if variable in maximised:
                self.maximising.update(range(first, len(scopes)))
            buckets[min(map(turn, scopes[message])) if scopes[message] else -1].append(message)
        root = self._merge(buckets[-1])
        if not maximised:
            self._centre(root)

    def steps(self) -> dict[int, tuple[int, int]]:
        """Return the operands of each step, children first."""
        steps = [len(self.scopes) - 1]
        for step in steps:
            steps += filter(self._operands.__contains__, self._operands[step])
        return {step: self._operands[step] for step in reversed(steps)}

    def cost(self) -> float:
        """Estimate the arithmetic and the copying in one run."""
        cells = sum(map(self._volume, self.scopes[-len(self._terms) :]))
        comparisons = sum(map(self._terms.__getitem__, self.maximising))
        return TERM_COST * (sum(self._terms.values()) - comparisons) + MAX_TERM_COST * comparisons + CELL_COST * cells

    def improve(self) -> None:
        """Sweep upwards, rotating steps, until that no longer helps. Later sweeps look only near the last changes."""
        parents = {tensor: step for step, operands in self._operands.items() for tensor in operands}
        unsettled = {step for step, terms in self._terms.items() if terms > SETTLED_TERMS}
        for _ in range(MAX_SWEEPS):
            sweep, unsettled = sorted({*unsettled, *filter(None, map(parents.get, unsettled))}), set()
            for step in sweep:
                if self._rotate(step):
                    inner, moved = self._operands[step]
                    parents[moved], parents[self._operands[inner][1]] = step, inner
                    unsettled.update((step, inner))

    def _merge(self, tensors: Sequence[int]) -> int:
        """Contract `tensors` into one: again and again, the smallest with the best of the next few."""
        if len(tensors) == 2:
            return self._contract(*tensors)
        scopes, heights, volume = self.scopes, self._heights, self._volume
        queue = sorted([(volume(scopes[t]) + LEVEL_CELLS * heights[t], t) for t in tensors])
        while len(queue) > 1:
            (_, x), best = heapq.heappop(queue), heapq.heappop(queue)
            if queue and not scopes[x] <= scopes[best[1]]:
                rivals = [best, *[heapq.heappop(queue) for _ in range(min(len(queue), RIVALS - 1))]]
                terms = [volume(scopes[x] | scopes[y]) for _, y in rivals]
                best = rivals.pop(terms.index(min(terms)))
                for rival in rivals:
                    heapq.heappush(queue, rival)
            step = self._contract(x, best[1])
            heapq.heappush(queue, (volume(scopes[step]) + LEVEL_CELLS * heights[step], step))
        return queue[0][1]

    def _contract(self, x: int, y: int) -> int:
        """Add the step that multiplies two tensors and sums out the variables that no other tensor has."""
        scopes, holders, heights = self.scopes, self._holders, self._heights
        step, scope = len(scopes), scopes[x] | scopes[y]
        self._operands[step], self._terms[step] = (x, y), self._volume(scope)
        for variable in scopes[x] & scopes[y]:
            holders[variable] -= 1
            if holders[variable] == 1:
                scope -= {variable}
        scopes.append(scope)
        heights.append(1 + max(heights[x], heights[y]))
        return step

    def _centre(self, root: int) -> None:
        """Move the root towards the middle of the tree, which takes fewer levels for the same arithmetic."""
        scopes, heights, operands, terms = self.scopes, self._heights, self._operands, self._terms
        low, high = sorted(operands[root], key=heights.__getitem__)
        while heights[high] > heights[low] + 1:
            sibling, child = sorted(operands[high], key=heights.__getitem__)
            if (cells := self._volume(scopes[child])) > SETTLED_TERMS:
                break
            operands[high], scopes[high] = (sibling, low), scopes[child]
            heights[high] = 1 + max(heights[sibling], heights[low])
            low, high = high, child
            operands[root], terms[root] = (low, high), cells

    def _rotate(self, step: int) -> bool:
        """Turn (a·b)·c into (a·c)·b at `step`, in the way that saves most, if any does."""
        scopes, terms, volume = self.scopes, self._terms, self._volume
        x, y = self._operands[step]
        best, most, term_cost = None, CELL_COST * LEVEL_CELLS, MAX_TERM_COST if step in self.maximising else TERM_COST
        for inner, c in (x, y), (y, x):
            if inner not in terms or (inner in self.maximising) != (step in self.maximising):
                continue
            p, q = self._operands[inner]
            before = term_cost * (terms[inner] + terms[step]) + CELL_COST * volume(scopes[inner])
            for a, b in (p, q), (q, p):
                both = scopes[a] | scopes[c]
                scope = both & (scopes[b] | scopes[step])
                if (saving := before - CELL_COST * volume(scope)) > most:
                    first, second = volume(both), volume(scope | scopes[b])
                    if (saving := saving - term_cost * (first + second)) > most:
                        best, most = (inner, a, b, c, scope, first, second), saving
        if best is None:
            return False
        inner, a, b, c, scope, first, second = best
        self._operands[inner], self._operands[step] = (a, c), (inner, b)
        scopes[inner], terms[inner], terms[step] = scope, first, second
        return True
