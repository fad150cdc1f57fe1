"""The trails between two nodes, each with the reason why it is open or blocked."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from bn_core.independence import Names, separate_sets, shortest_open_path
from bn_core.network import Arc, Network
from bn_core.relatives import relatives
from bn_core.searching import shortest_first


@dataclass(frozen=True)
class Junction:
    """How a trail passes one of its inner nodes."""

    node: str
    kind: Literal["chain", "fork", "collider"]
    given: bool
    opened_by: str | None = None  # for a collider that is not given: its nearest descendant that is

    @property
    def open(self) -> bool:
        return self.given or self.opened_by is not None if self.kind == "collider" else not self.given

    @property
    def summary(self) -> str:
        if self.opened_by:
            return f"collider, opened by {self.opened_by}"
        return f"{self.kind}{', given' * self.given}: {'open' if self.open else 'blocks'}"

    @property
    def reason(self) -> str:
        if self.opened_by:
            return f"a collider, opened by its given descendant {self.opened_by}"
        if self.kind == "collider" and not self.given:
            return "a collider, which blocks: neither it nor a descendant is given"
        effect = "open" if self.open else "which blocks"
        return f"a {self.kind}, {effect} because it is {'' if self.given else 'not '}given"


@dataclass(frozen=True)
class Trail:
    """A path that may run along or against the arcs. `arcs` point as they do in the network."""

    nodes: tuple[str, ...]
    arcs: tuple[Arc, ...]
    junctions: tuple[Junction, ...]
    bidirected: frozenset[str] = frozenset()  # the nodes on it that are drawn as two-headed arcs

    @property
    def open(self) -> bool:
        return all(junction.open for junction in self.junctions)

    def __str__(self) -> str:
        hops = zip(self.nodes[1:], self.arcs, strict=True)
        return self.nodes[0] + "".join(
            f" {'↔' if tail in self.bidirected else '→' if name == head else '←'} {name}"
            for name, (tail, head) in hops
            if name not in self.bidirected
        )


def trails(net: Network, x: Names, y: Names, given: Names = ()) -> Iterator[Trail]:
    """Yield the trails from `x` to `y`, shortest first. Lazily: a dense graph has millions.

    >>> import bn_core as bn
    >>> for trail in trails(bn.example("sprinkler"), "Rain", "Sprinkler"):
    ...     print(trail, trail.open, [junction.kind for junction in trail.junctions])
    Rain → Sprinkler True []
    Rain → GrassWet ← Sprinkler False ['collider']
    """
    xs, ys, zs = separate_sets(net, x, y, given)
    family = relatives(net)
    paths = shortest_first(xs, set(ys), lambda name: (*family.parents[name], *family.children[name]))
    return all_explained(net, paths, zs)


def first_trails(net: Network, x: Names, y: Names, given: Names, count: int) -> tuple[list[Trail], bool]:
    """Return the `count` shortest trails, and whether there are more.

    If they are all blocked and a longer one is open, that one is added: the list must bear out the verdict.
    """
    found = list(itertools.islice(trails(net, x, y, given), count + 2))
    shown = found[:count]
    if not any(trail.open for trail in shown) and (path := shortest_open_path(net, x, y, given)):
        shown.append(explained(net, path, separate_sets(net, x, y, given)[2]))
    return shown, len(found) > len(shown)


def explained(net: Network, path: Sequence[str], given: Sequence[str]) -> Trail:
    """Return the trail along the nodes of `path`."""
    return _explained(net, path, _nearest_given(net, given))


def all_explained(net: Network, paths: Iterable[Sequence[str]], given: Sequence[str]) -> Iterator[Trail]:
    nearest = _nearest_given(net, given)
    return (_explained(net, path, nearest) for path in paths)


def _nearest_given(net: Network, given: Sequence[str]) -> dict[str, str]:
    """Map each given node to itself, and each of their ancestors to its nearest given descendant."""
    nearest, queue = {name: name for name in given}, list(given)
    parents = relatives(net).parents
    for name in queue:
        for parent in parents[name]:
            if parent not in nearest:
                nearest[parent] = nearest[name]
                queue.append(parent)
    return nearest


def _explained(net: Network, path: Sequence[str], nearest: Mapping[str, str]) -> Trail:
    arcs = tuple((a, b) if a in net[b].parents else (b, a) for a, b in itertools.pairwise(path))
    junctions = []
    for name, (before, after) in zip(path[1:-1], itertools.pairwise(arcs), strict=True):
        given = nearest.get(name) == name
        if before[1] == after[1]:
            junctions.append(Junction(name, "collider", given, None if given else nearest.get(name)))
        else:
            junctions.append(Junction(name, "fork" if before[0] == after[0] else "chain", given))
    return Trail(tuple(path), arcs, tuple(junctions), frozenset(name for name in path[1:-1] if name in net.bidirected))
