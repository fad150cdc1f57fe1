"""Paths that meet no node twice, shortest first, with polynomial delay however many there are.

The paths that are still to come are divided by where they first leave one that was found, and by which step (Lawler,
"A procedure for computing the K best solutions to discrete optimization problems and its application to the shortest
path problem", 1972). A part waits with a lower bound on its length, and is searched only when no other has a lower one.
"""

import heapq
import itertools
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

Place = TypeVar("Place", bound=Hashable)

_START, _END = object(), object()


def shortest_first(
    starts: Iterable[Place],
    ends: Collection[Place],
    onward: Callable[[Place], Iterable[Place]],
    node: Callable[[Place], Hashable] = lambda place: place,
) -> Iterator[tuple[Place, ...]]:
    """Yield the paths from one of `starts` to one of `ends`. A path may pass an end on its way to another.

    Several places may lie at one `node`, provided that a shortest way between places never meets a node twice.

    >>> ["".join(path) for path in shortest_first("A", "C", {"A": "BC", "B": "AC", "C": ""}.get)]
    ['AC', 'ABC']
    """
    steps, left = _charted(starts, ends, onward)
    nodes = {place: place if place is _START or place is _END else node(place) for place in left}
    count = itertools.count()
    # Each part is the first `kept` places of a path that was found, then `rest`: one step, or the whole best way on.
    parts: list[tuple[int, int, Sequence[Any], Mapping[Hashable, int], int, Sequence[Any]]] = []
    if _START in left:
        parts.append((0, 0, (), {}, 0, [_START]))
    while parts:
        bound, turn, path, met, kept, rest = heapq.heappop(parts)
        if rest[-1] is not _END:
            if not (rest := _way_on(rest[0], steps, left, nodes, met, kept)):
                continue
            if kept + len(rest) > bound:
                heapq.heappush(parts, (kept + len(rest), turn, path, met, kept, rest))
                continue
        path = (*path[:kept], *rest)
        yield path[1:-1]
        met = {nodes[place]: number for number, place in enumerate(path[:-1])}
        for number in range(kept + 1, len(path)):
            for step in steps[path[number - 1]]:
                if step != path[number] and step in left and met.get(nodes[step], number) >= number:
                    heapq.heappush(parts, (number + 1 + left[step], next(count), path, met, number, [step]))


def _charted(
    starts: Iterable[Place], ends: Collection[Place], onward: Callable[[Place], Iterable[Place]]
) -> tuple[dict[Any, list[Any]], dict[Any, int]]:
    """Return the steps from each place that can be reached, and how many are left from those that lead to an end."""
    steps: dict[Any, list[Any]] = {_START: list(starts)}
    back: dict[Any, list[Any]] = {_START: [], _END: []}
    for place in (queue := [_START]):
        for step in steps[place]:
            if step in back:
                back[step].append(place)
            else:
                back[step], steps[step] = [place], [_END, *onward(step)] if step in ends else [*onward(step)]
                queue.append(step)
    left = {_END: 0}
    for place in (queue := [_END]):
        for step in back[place]:
            if step not in left:
                left[step] = left[place] + 1
                queue.append(step)
    return steps, left


def _way_on(
    first: Any,
    steps: Mapping[Any, list[Any]],
    left: Mapping[Any, int],
    nodes: Mapping[Any, Hashable],
    met: Mapping[Hashable, int],
    kept: int,
) -> list[Any]:
    """Return a shortest way from `first` to the end that avoids the first `kept` nodes `met`, if any, by A*."""
    came_from: dict[Any, Any] = {}
    queue, count = [(left[first], left[first], 0, first, first)], itertools.count(1)
    while queue:
        whole, remaining, _, place, previous = heapq.heappop(queue)
        if place in came_from:
            continue
        came_from[place] = previous
        if place is _END:
            way = [place]
            while way[-1] != first:
                way.append(came_from[way[-1]])
            return way[::-1]
        for step in steps[place]:
            if step in left and step not in came_from and met.get(nodes[step], kept) >= kept:
                heapq.heappush(queue, (whole - remaining + 1 + left[step], left[step], next(count), step, place))
    return []
