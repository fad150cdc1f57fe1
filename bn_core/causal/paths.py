"""The paths from an exposure to an outcome. With several exposures, a path meets one only where it starts."""

from collections.abc import Callable, Iterable, Iterator

from bn_core.causal.query import Query, checked_query
from bn_core.independence import Names
from bn_core.network import Network
from bn_core.relatives import relatives
from bn_core.searching import shortest_first
from bn_core.trail import Trail, all_explained


def causal_paths(net: Network, x: Names, y: Names, given: Names = ()) -> Iterator[Trail]:
    """Yield the directed paths from `x` to `y`, shortest first. One that is not open is blocked by `given`."""
    return _shortest_first(net, checked_query(net, x, y, given), relatives(net).children.__getitem__)


def back_door_paths(net: Network, x: Names, y: Names, given: Names = ()) -> Iterator[Trail]:
    """Yield the paths from `x` to `y` that start against an arc, shortest first, open or not.

    >>> import bn_core as bn
    >>> [(str(path), path.open) for path in back_door_paths(bn.example("m_bias"), "X", "Y")]
    [('X ← A → M ← B → Y', False)]
    """
    query, family = checked_query(net, x, y, given), relatives(net)

    def onward(name: str) -> Iterable[str]:
        return family.parents[name] if name in query.x else (*family.parents[name], *family.children[name])

    return _shortest_first(net, query, onward)


def _shortest_first(net: Network, query: Query, onward: Callable[[str], Iterable[str]]) -> Iterator[Trail]:
    paths = shortest_first(query.x, query.y, lambda name: [other for other in onward(name) if other not in query.x])
    return all_explained(net, paths, query.given)
