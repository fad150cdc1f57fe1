"""What the arcs alone say about independence.

A trail between two nodes is open, given a set Z, when every collider on it (A → B ← C) is in Z or has a descendant
there, and no other node on it is in Z. X and Y are d-separated when no trail between them is open. They are then
independent given Z, whatever the tables hold (Pearl, Probabilistic Reasoning in Intelligent Systems, 1988).
"""

import itertools
from collections.abc import Callable, Collection, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from bn_core.errors import ModelError
from bn_core.network import Network, check_plain
from bn_core.relatives import relatives
from bn_core.wording import listing

Names = str | Iterable[str]
Visit = tuple[str, bool]  # a node, and whether the walk came down an arc into it


@dataclass(frozen=True)
class Blanket:
    """A node's Markov blanket by role. A node can have two roles: a parent may also be a child's other parent."""

    parents: tuple[str, ...]
    children: tuple[str, ...]
    co_parents: tuple[str, ...]


def blanket_roles(net: Network, node: str) -> Blanket:
    parents, family = net[node].parents, relatives(net)
    children = tuple(family.children[node])
    co_parents = dict.fromkeys(parent for child in children for parent in family.parents[child] if parent != node)
    return Blanket(parents, children, tuple(co_parents))


def markov_blanket(net: Network, node: str) -> frozenset[str]:
    """Return the nodes that shield `node` from all the rest.

    >>> import bn_core as bn
    >>> sorted(markov_blanket(bn.example("student"), "Difficulty"))
    ['Grade', 'Intelligence']
    """
    check_plain(net)
    members, family = {*net[node].parents}, relatives(net)
    for child in family.children[node]:
        members.add(child)
        members.update(family.parents[child])
    members.discard(node)
    return frozenset(members)


def screened_off(net: Network, node: str) -> tuple[str, ...]:
    """Return the non-descendants that `node` is independent of, given its parents: the local Markov property."""
    related = descendant_set(net, [node]).union(net[node].parents)
    return tuple(name for name in net if name not in related)


def is_complete(net: Network) -> bool:
    """Tell whether every pair of nodes is joined, so that the graph implies no independence at all."""
    return len(net) > 1 and len(net.arcs) == len(net) * (len(net) - 1) // 2


def d_separated(net: Network, x: Names, y: Names, given: Names = ()) -> bool:
    """Tell whether `given` blocks every trail between `x` and `y`.

    >>> import bn_core as bn
    >>> net = bn.example("burglary")
    >>> d_separated(net, "Burglary", "Earthquake"), d_separated(net, "Burglary", "Earthquake", given=["JohnCalls"])
    (True, False)
    """
    xs, ys, zs = separate_sets(net, x, y, given)
    return set(ys).isdisjoint(_linked(net, xs, _closure(relatives(net).parents, xs + ys + zs), set(zs)))


def requisite(net: Network, targets: Iterable[str], findings: Iterable[str], given: Container[str]) -> set[str]:
    """Return the nodes whose tables can matter to the belief in `targets`. The `given` nodes are observed or set.

    A node with no target or finding at or below it sums out to 1. Of the other tables, those that share no unknown
    node with the targets, even through other tables, multiply to a constant (Shachter, "Bayes-Ball: the rational
    pastime", 1998).
    """
    targets = list(targets)
    within = ancestral_set(net, [*targets, *findings])
    return set(_linked(net, [name for name in targets if name not in given], within, given))


def _linked(net: Network, starts: Iterable[str], within: set[str], given: Container[str]) -> Iterator[str]:
    """Yield the nodes that are joined to `starts` inside the ancestral set `within`, less the arcs out of `given`.

    With X, Y and Z among the nodes whose ancestors those are, being joined so is being d-connected (Darwiche, Modeling
    and Reasoning with Bayesian Networks, 2009). This uses `within` up.
    """
    family, queue = relatives(net), list(starts)
    parents, children = family.parents, family.children
    within.difference_update(queue)
    for name in queue:
        for other in parents[name]:
            if other in within and other not in given:
                within.remove(other)
                queue.append(other)
        if name not in given:
            for other in children[name]:
                if other in within:
                    within.remove(other)
                    queue.append(other)
        yield name


def shortest_open_path(net: Network, x: Names, y: Names, given: Names = ()) -> tuple[str, ...] | None:
    """Return the nodes along a shortest open trail, in linear time however many blocked ones are shorter."""
    xs, ys, zs = separate_sets(net, x, y, given)
    ends = set(ys)
    came_from: dict[Visit, Visit | None] = {}
    for visit, previous in open_walk(net, [(name, False) for name in xs], zs, ancestral_set(net, xs + ys + zs)):
        came_from[visit] = previous
        if visit[0] in ends:
            path = [visit]
            while previous := came_from[path[-1]]:
                path.append(previous)
            return tuple(name for name, _ in reversed(path))
    return None


def open_walk(
    net: Network, starts: Iterable[Visit], given: Iterable[str], within: Container[str] | None = None
) -> Iterator[tuple[Visit, Visit | None]]:
    """Yield, nearest first, each visit that an open trail from `starts` can make, with the visit before it."""
    onward = open_steps(net, given, within)
    queue: list[tuple[Visit, Visit | None]] = [(start, None) for start in starts]
    seen = {start for start, _ in queue}
    for visit, previous in queue:
        yield visit, previous
        for step in onward(visit):
            if step not in seen:
                seen.add(step)
                queue.append((step, visit))


def open_steps(net: Network, given: Iterable[str], within: Container[str] | None) -> Callable[[Visit], list[Visit]]:
    """Return the function that tells where an open trail can go next. It stays `within` an ancestral set, if any."""
    known, family = set(given), relatives(net)
    opened, allowed = ancestral_set(net, known), family.parents if within is None else within

    def onward(visit: Visit) -> list[Visit]:
        name, from_above = visit
        steps = [] if name in known else [(child, True) for child in family.children[name] if child in allowed]
        if name in opened if from_above else name not in known:
            steps += [(parent, False) for parent in family.parents[name]]
        return steps

    return onward


def ancestral_set(net: Network, names: Iterable[str], cut: Collection[str] = ()) -> set[str]:
    """Return `names` with all their ancestors, but for the arcs into `cut`."""
    parents = relatives(net).parents
    return _closure({**parents, **dict.fromkeys(cut, ())} if cut else parents, known_names(net, names))


def descendant_set(net: Network, names: Iterable[str]) -> set[str]:
    """Return `names` with all their descendants."""
    return _closure(relatives(net).children, known_names(net, names))


def _closure(steps: Mapping[str, Iterable[str]], names: Sequence[str]) -> set[str]:
    found, queue = set(names), list(names)
    for name in queue:
        for other in steps[name]:
            if other not in found:
                found.add(other)
                queue.append(other)
    return found


def separate_sets(net: Network, x: Names, y: Names, given: Names) -> tuple[tuple[str, ...], ...]:
    """Return X, Y and Z as tuples of known names, or say why the question makes no sense."""
    check_plain(net)
    xs, ys, zs = known_names(net, x), known_names(net, y), () if given is None else known_names(net, given)
    if not xs or not ys:
        raise ModelError("X and Y each need at least one node.")
    if len({*xs, *ys, *zs}) < len(xs) + len(ys) + len(zs):
        check_disjoint({"X": xs, "Y": ys, "the given nodes": zs})
    return xs, ys, zs


def check_disjoint(sets: Mapping[str, Iterable[str]]) -> None:
    for first, second in itertools.combinations(sets, 2):
        if both := sorted(set(sets[first]).intersection(sets[second])):
            raise ModelError(f"{listing(both)} cannot be in both {first} and {second}.")


def known_names(net: Network, names: Names) -> tuple[str, ...]:
    """Return one name or several as a tuple of known names, each once."""
    if isinstance(names, str) or not isinstance(names, (list, tuple, Iterable)):
        return (net[names].name,)
    return tuple({net[name].name: None for name in names})
