"""The PC algorithm: drop each link that some set of neighbours explains away, then orient the colliders.

Each level tests against the neighbours as they were at its start, so the skeleton does not depend on the order of the
columns (Colombo and Maathuis, "Order-independent constraint-based causal structure learning", 2014).
"""

import itertools
from collections.abc import Callable, Iterator, Sequence

import networkx as nx

from bn_core.data.progress import Progress
from bn_core.learning.constraints import Allowed
from bn_core.learning.scores import members

ALPHA = 0.01
MAX_GIVEN = 4

Given = tuple[int, ...]
Test = Callable[[int, int, Sequence[int]], float]  # the p-value of "x is independent of y, given these"


def pc_parents(test: Test, allowed: Allowed, alpha: float, progress: Progress) -> list[int]:
    """Return the parents of each variable, as a bit mask, in one graph of the class that the tests point to."""
    links, separator = _skeleton(test, allowed, alpha, progress)
    arcs = nx.DiGraph()
    arcs.add_nodes_from(links)
    arcs.add_edges_from((u, v) for v, parents in enumerate(allowed.required) for u in members(parents))

    def can_point(u: int, v: int) -> bool:
        progress(1)
        return bool(allowed.possible[v] >> u & 1) and not nx.has_path(arcs, v, u)

    for u, v in list(links.edges):
        if not (can_point(u, v) or can_point(v, u)):
            links.remove_edge(u, v)
        elif not (can_point(u, v) and can_point(v, u)):
            arcs.add_edge(*((u, v) if can_point(u, v) else (v, u)))
    # Tests can contradict one another. A collider goes first if its ends are clearly dependent given its middle.
    colliders = []
    for middle in links:
        for x, y in itertools.combinations(sorted(links[middle]), 2):
            progress(1)
            if (given := separator(x, y)) is not None and middle not in given:
                colliders.append((test(x, y, [*given, middle]), x, middle, y))
    for _, x, middle, y in sorted(colliders):
        if can_point(x, middle) and can_point(y, middle):
            arcs.add_edges_from([(x, middle), (y, middle)])
    return _extended(links, arcs, progress)


def _skeleton(
    test: Test, allowed: Allowed, alpha: float, progress: Progress
) -> tuple[nx.Graph, Callable[[int, int], Given | None]]:
    """Return the links, and what gives the set that separated a pair, if a test did."""

    def either(parents: Sequence[int], x: int, y: int) -> bool:
        return bool(parents[x] >> y & 1 or parents[y] >> x & 1)

    count = len(allowed.possible)
    # Bit masks, and no entry for a pair that is independent outright: there may be millions of pairs.
    joined = [sum(1 << y for y in range(count) if either(allowed.possible, x, y)) for x in range(count)]
    tested, separators = joined.copy(), {}
    for level in range(MAX_GIVEN + 1):
        around = joined.copy()
        for x, y in ((a, b) for a in range(count) for b in members(around[a] >> a << a)):
            for given in () if either(allowed.required, x, y) else _sets(around[x] ^ 1 << y, around[y] ^ 1 << x, level):
                progress((level + 1 - (1 - x / count) ** 2) / (MAX_GIVEN + 1))
                if test(x, y, given) > alpha:
                    joined[x] ^= 1 << y
                    joined[y] ^= 1 << x
                    if given:
                        separators[x, y] = given
                    break
    links = nx.from_dict_of_lists(dict(enumerate(map(members, joined))))
    return links, lambda x, y: separators.get((x, y), ()) if (tested[x] ^ joined[x]) >> y & 1 else None


def _sets(first: int, second: int, size: int) -> Iterator[Given]:
    """Yield each set of `size` variables that lies within one of two bit masks."""
    if not size:
        yield ()
        return
    yield from itertools.combinations(members(first), size)
    yield from (given for given in itertools.combinations(members(second), size) if any(~first >> v & 1 for v in given))


def _extended(links: nx.Graph, arcs: nx.DiGraph, progress: Progress) -> list[int]:
    """Orient the other links by peeling off, one at a time, the sink that makes fewest new colliders.

    That is none wherever it can be (Dor and Tarsi, "A simple algorithm to construct a consistent extension of a
    partially oriented graph", 1992).
    """

    def new_colliders(v: int) -> int:
        loose = (u for u in links[v] if not arcs.has_edge(u, v))
        return sum(w != u and not links.has_edge(u, w) for u in loose for w in links[v])

    parents = [0] * len(links)
    while links:
        progress(1)
        sink = min((v for v in links if not arcs.out_degree(v)), key=lambda v: (new_colliders(v), -v))
        parents[sink] = sum(1 << u for u in links[sink])
        links.remove_node(sink)
        arcs.remove_node(sink)
    return parents
