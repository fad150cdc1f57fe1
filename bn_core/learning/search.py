"""The search for a graph with a high score.

Single changes of arcs soon stick, because turning one arc the right way often needs several others to turn with it.
So this searches over orders of the variables, in which each takes its best parents from those before it (Teyssier and
Koller, "Ordering-based search", 2005), and only from a few candidates, which are renewed each round (Friedman, Nachman
and Pe'er, "The sparse candidate algorithm", 1999). To leave a local optimum it shuffles a neighbourhood, climbs again,
and keeps the result unless it is worse.
"""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import networkx as nx
import numpy as np

from bn_core.data.coding import Cases
from bn_core.data.progress import Progress, stage
from bn_core.learning.constraints import Allowed
from bn_core.learning.scores import Scorer, check_scorable, members

MAX_ROUNDS = 20
FEW = 8  # variables, up to which every set of parents is tried: that finds those that only matter together
SCOUTS = 30_000  # cases
_TIE = 1e-4
_BROKEN = -1e9  # the score of an order that puts a required parent after its child


@dataclass
class _Order:
    """Each variable's place on a line, and its score and parents there."""

    places: list[float]
    families: list[tuple[float, int]]

    def copy(self) -> "_Order":
        return _Order(self.places.copy(), self.families.copy())

    def lead(self, other: "_Order") -> float:
        return sum([new[0] - old[0] for new, old in zip(self.families, other.families, strict=True) if new is not old])


def best_parents(cases: Cases, score: str, allowed: Allowed, seed: int, progress: Progress) -> list[int]:
    """Return the parents of each variable, as a bit mask.

    Of very many cases, a sample is enough to leave the local optima. All of them then add the weaker arcs.
    """
    check_scorable(cases)
    rng, parents = random.Random(seed), allowed.required
    if len(cases) <= SCOUTS:
        return _Search(Scorer(cases, score), allowed, rng).run(parents, True, progress)
    scouts = cases.take(np.random.default_rng(seed).choice(len(cases), SCOUTS, replace=False))
    parents = best_parents(scouts, score, allowed, seed, stage(progress, 0, 2))
    return _Search(Scorer(cases, score), allowed, rng).run(parents, False, stage(progress, 1, 2))


def _evenly(line: Sequence[int]) -> list[float]:
    """Return places between 0 and 1 that put the variables in the order of `line`."""
    return ((np.argsort(line) + 1) / (len(line) + 1)).tolist()


def _rank(family: tuple[float, int]) -> float:
    """Of two sets of parents that tie, prefer the smaller."""
    return family[0] - _TIE * family[1].bit_count()


class _Search:
    def __init__(self, scorer: Scorer, allowed: Allowed, rng: random.Random) -> None:
        self.scorer, self.allowed, self.rng = scorer, allowed, rng
        self.variables = range(len(allowed.required))
        self.few = len(self.variables) <= FEW
        self.neighbours: list[list[int]] = []  # the candidates, which go both ways
        self.chosen: list[dict[int, tuple[float, int]]] = [{} for _ in self.variables]

    def run(self, start: Sequence[int], thorough: bool, progress: Progress) -> list[int]:
        """Climb from the parents in `start`. Unless `thorough`, keep to the orders that fit the arcs so far."""
        best = _Order([], [(self.scorer.family(v, parents), parents) for v, parents in enumerate(start)])
        for number in range(MAX_ROUNDS):
            self.scorer.report = partial(progress, 1 - 0.7**number)  # how many rounds it takes is not known
            order = self.renewed(best)
            if thorough or self.few:
                self.climb(order, self.variables)
                for v in self.variables:
                    if len(self.neighbours[v]) > 1 and (trial := self.shuffled(order, v)).lead(order) > -_TIE:
                        order = trial
            if order.lead(best) <= _TIE:
                break
            best = order
        return [parents for _, parents in best.families]

    def renewed(self, best: _Order) -> _Order:
        """Take as candidates the arcs, each variable's best new parent, and its best that closes no cycle."""
        arcs = [(parent, v) for v, (_, parents) in enumerate(best.families) for parent in members(parents)]
        graph = nx.DiGraph(arcs)
        graph.add_nodes_from(self.variables)
        places = _evenly(list(nx.lexicographical_topological_sort(graph, lambda _: self.rng.random())))
        around = [{*self.variables} - {v} if self.few else {*graph.pred[v], *graph.succ[v]} for v in self.variables]
        for v, (_, parents) in enumerate(best.families):
            self.scorer.report()
            gains = self.scorer.gains(v, parents)
            hopeful = np.flatnonzero(gains > _TIE)
            ranked = hopeful[np.argsort(-gains[hopeful], kind="stable")].tolist()
            ranked = [u for u in ranked if self.allowed.possible[v] >> u & 1 and not graph.has_edge(v, u)]
            below = nx.descendants(graph, v) if len(ranked) > 1 else set()
            for u in ranked[:1] + [u for u in ranked if u not in below][:1]:
                around[v].add(u)
                around[u].add(v)
        self.neighbours = [sorted(each) for each in around]
        return _Order(places, [self.family_at(places, v) for v in self.variables])

    def shuffled(self, order: _Order, centre: int) -> _Order:
        trial, moved = order.copy(), [centre, *self.neighbours[centre]]
        for v in moved:
            trial.places[v] = self.rng.random()
        touched = sorted({u for v in moved for u in self.neighbours[v]})
        for v in touched:
            trial.families[v] = self.family_at(trial.places, v)
        self.climb(trial, [v for v in touched if trial.families[v] is not order.families[v]])
        return trial

    def climb(self, order: _Order, start: Iterable[int]) -> None:
        """Move variables to their best places until none has a better one."""
        waiting = list(start)
        self.rng.shuffle(waiting)
        while waiting:
            if self.move(order, v := waiting.pop(0)):
                waiting += [u for u in self.neighbours[v] if u not in waiting]

    def move(self, order: _Order, v: int) -> bool:
        """Put `v` in the best gap between its neighbours, any of them if several tie. Tell whether that gained."""
        places, family, bit = order.places, self.family, 1 << v
        line = sorted(self.neighbours[v], key=places.__getitem__)
        totals, before, passed, options = [family(v, 0)[0]], 0, 0.0, []
        for u in line:
            others = self.earlier(places, u) & ~bit
            options.append((family(u, others), family(u, others | bit)))
            before |= 1 << u
            passed += options[-1][0][0] - options[-1][1][0]
            totals.append(family(v, before)[0] + passed)
        top, now = max(totals), totals[sum([places[u] < places[v] for u in line])]
        gap = self.rng.choice([gap for gap, total in enumerate(totals) if total >= top - _TIE])
        low, high = places[line[gap - 1]] if gap else 0, places[line[gap]] if gap < len(line) else 1
        if high - low < 1e-9:  # the gap is too narrow to split
            places[:] = _evenly(sorted(self.variables, key=places.__getitem__))
            return self.move(order, v)
        places[v] = low + (high - low) * (0.1 + 0.8 * self.rng.random())
        for number, u in enumerate(line):
            order.families[u] = options[number][number >= gap]
        order.families[v] = self.family_at(places, v)
        return top > now + 2 * _TIE

    def earlier(self, places: Sequence[float], v: int) -> int:
        place, before = places[v], 0
        for u in self.neighbours[v]:
            if places[u] < place:
                before |= 1 << u
        return before

    def family_at(self, places: Sequence[float], v: int) -> tuple[float, int]:
        return self.family(v, self.earlier(places, v))

    def family(self, v: int, offered: int) -> tuple[float, int]:
        if (found := self.chosen[v].get(offered)) is None:
            self.scorer.report()
            found = self.chosen[v][offered] = self.best_family(v, offered & self.allowed.possible[v])
        return found

    def best_family(self, v: int, offered: int) -> tuple[float, int]:
        """Unless the variables are few, add or drop one parent at a time, whichever gains most."""
        parents, family = self.allowed.required[v], self.scorer.family
        if parents & ~offered:
            return _BROKEN, parents
        score, optional = family(v, parents), [1 << u for u in members(offered & ~parents)]
        if self.few:
            return max([(family(v, offered), offered), *(self.family(v, offered ^ u) for u in optional)], key=_rank)
        while optional:
            top, changed = max([(family(v, parents ^ u), parents ^ u) for u in optional])
            if top <= score + _TIE:
                break
            score, parents = top, changed
        return score, parents
