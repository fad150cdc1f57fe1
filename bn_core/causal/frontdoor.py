"""Front doors: mediators that reveal an effect although its confounders are hidden.

M is a front door if it meets every directed path from X to Y, no back-door path from X to M is open, and X blocks every
back-door path from M to Y (Pearl, Causality, 2009). Nodes that break the last two conditions can be struck out until
none is left, so one pass decides whether a set exists (Jeong, Tian and Bareinboim, "Finding and listing front-door
adjustment sets", 2022).
"""

from collections.abc import Iterator, Sequence

from bn_core.causal.expressions import Expression, Probability, Product, Sum, Variable
from bn_core.causal.query import checked_query
from bn_core.errors import TooLarge
from bn_core.independence import Names
from bn_core.network import Network
from bn_core.projection import Diagram, Mask, members, projection, thinned

MAX_TRIES = 1000  # between one set and the next


def front_door_sets(net: Network, x: Names, y: Names) -> Iterator[frozenset[str]]:
    """Yield the minimal front-door sets, the first in polynomial time. There are none if X cannot affect Y.

    >>> import bn_core as bn
    >>> list(front_door_sets(bn.example("front_door"), "Smoking", "Cancer"))
    [frozenset({'Tar'})]
    """
    query = checked_query(net, x, y)
    diagram = projection(net, query.nodes)
    found = _minimal_front_doors(diagram, diagram.mask(query.x), diagram.mask(query.y))
    return (frozenset(diagram.names(mediators)) for mediators in found)


def front_door_formula(x: Sequence[str], y: Sequence[str], mediators: Sequence[str]) -> tuple[Expression, Expression]:
    """Return both sides of the equation that a front door licenses.

    >>> print(*front_door_formula(["X"], ["Y"], ["M"]), sep=" = ")
    P(Y | do(X)) = Σ_{M} P(M | X) Σ_{X′} P(Y | X′, M) P(X′)
    """
    xs, ys, ms = (tuple(map(Variable, names)) for names in (x, y, mediators))
    other = tuple(Variable(name, primes=1) for name in x)
    second_step = Sum(other, Product((Probability(ys, other + ms), Probability(other))))
    return Probability(ys, do=xs), Sum(ms, Product((Probability(ms, xs), second_step)))


def minimal_front_door(diagram: Diagram, x: Mask, y: Mask, allowed: Mask) -> Mask:
    """Return a minimal front-door set of `allowed` nodes, or 0."""
    if not diagram.descendants(x) & y or not (
        largest := _largest(diagram, x, y, allowed & _unconfounded(diagram, x, y))
    ):
        return 0
    mediators = _wall(diagram, y, largest)

    def without(door: Mask, nodes: Mask) -> Mask | None:
        return _largest(diagram, x, y, door & ~nodes) or None if door & nodes else door

    return thinned(mediators, mediators, without)


def _unconfounded(diagram: Diagram, x: Mask, y: Mask) -> Mask:
    return diagram.nodes & ~(y | diagram.cut(out_of=x).connected(x))


def _largest(diagram: Diagram, x: Mask, y: Mask, candidates: Mask) -> Mask:
    while not diagram.descendants(x, ~candidates) & y:
        if not (confounded := candidates & diagram.cut(out_of=candidates).connected(y, x)):
            return candidates
        candidates ^= confounded
    return 0


def _minimal_front_doors(diagram: Diagram, x: Mask, y: Mask) -> Iterator[Mask]:
    """Any other set lacks a node of one that was found. Tell them apart by the first that they lack."""
    found, pending, tries = set(), [(_unconfounded(diagram, x, y), 0)], 0
    while pending:
        if (tries := tries + 1) > MAX_TRIES:
            raise TooLarge(f"The search for another front-door set gave up after {MAX_TRIES:,} tries.")
        allowed, kept = pending.pop()
        allowed = _of_use(diagram, x, y, _largest(diagram, x, y, allowed))
        if kept & ~allowed or not (mediators := minimal_front_door(diagram, x, y, allowed)):
            continue
        if mediators not in found:
            found.add(mediators)
            tries = 0
            yield mediators
        for node in members(mediators & ~kept):
            pending.append((allowed ^ node, kept))
            kept |= node


def _of_use(diagram: Diagram, x: Mask, y: Mask, door: Mask) -> Mask:
    """Drop the nodes of a front door that the rest wall off from X, since no minimal set inside it has them."""
    walled, surgery = diagram.cut(out_of=_wall(diagram, y, door)), diagram.cut(into=x)
    reached, before = x, 0
    while reached != before:
        reached, before = surgery.district(surgery.ancestors(walled.descendants(reached)), diagram.nodes), reached
    return door & reached


def _wall(diagram: Diagram, y: Mask, door: Mask) -> Mask:
    """Return the nodes of a front door that lead to Y through no other. They are a front door too."""
    return diagram.parents(diagram.ancestors(y, ~door))
