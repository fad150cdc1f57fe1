"""Front doors: mediators that reveal an effect although its confounders are hidden.

M is a front door if it meets every directed path from X to Y, no back-door path from X to M is open, and X blocks every
back-door path from M to Y (Pearl, Causality, 2009). Nodes that break the last two conditions can be struck out until
none is left, so one pass decides whether a set exists (Jeong, Tian and Bareinboim, "Finding and listing front-door
adjustment sets", 2022).
"""

from collections import deque
from collections.abc import Iterator, Sequence

from bn_core.causal.expressions import Expression, Probability, Product, Sum, Variable
from bn_core.causal.query import checked_query
from bn_core.independence import Names
from bn_core.network import Network
from bn_core.projection import Diagram, Mask, members, projection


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
    if not diagram.descendants(x) & y:
        return 0
    mediators = _largest(diagram, x, y, allowed & ~(y | diagram.cut(out_of=x).connected(x)))
    for node in members(mediators):
        if node & mediators:
            mediators = _largest(diagram, x, y, mediators ^ node) or mediators
    return mediators


def _largest(diagram: Diagram, x: Mask, y: Mask, candidates: Mask) -> Mask:
    while not diagram.descendants(x, ~candidates) & y:
        if not (confounded := candidates & diagram.cut(out_of=candidates).connected(y, x)):
            return candidates
        candidates ^= confounded
    return 0


def _minimal_front_doors(diagram: Diagram, x: Mask, y: Mask) -> Iterator[Mask]:
    found: list[Mask] = []
    pending, tried = deque([diagram.nodes]), set()
    while pending:
        allowed = pending.popleft()
        mediators = next((known for known in found if not known & ~allowed), 0)
        if not mediators and (mediators := minimal_front_door(diagram, x, y, allowed)):
            found.append(mediators)
            yield mediators
        fewer = [allowed ^ node for node in members(mediators) if allowed ^ node not in tried]  # any other lacks one
        pending += fewer
        tried.update(fewer)
