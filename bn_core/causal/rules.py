"""The three rules of the do-calculus (Pearl, "Causal diagrams for empirical research", 1995).

Each holds if Y and Z are d-separated, given X and W, once the arcs into X are cut, and:

1. P(y | do(x), z, w) = P(y | do(x), w): no others.
2. P(y | do(x, z), w) = P(y | do(x), z, w): those out of Z.
3. P(y | do(x, z), w) = P(y | do(x), w): those into the nodes of Z that then lead to no node of W.
"""

from dataclasses import dataclass

from bn_core.causal.expressions import Probability, Variable
from bn_core.causal.query import disjoint_sets
from bn_core.causal.surgery import cut_arcs, mutilated
from bn_core.errors import ModelError
from bn_core.independence import Names, shortest_open_path
from bn_core.network import Arc, Network
from bn_core.projection import drawn_diagram
from bn_core.trail import Trail, explained
from bn_core.wording import listing

RULES = {
    1: "insert or delete an observation",
    2: "exchange an action and an observation",
    3: "insert or delete an action",
}


@dataclass(frozen=True)
class Separation:
    """The claim that `given` d-separates `y` from `z` without the arcs `cut`: those `into` and `out_of` some nodes."""

    y: tuple[str, ...]
    z: tuple[str, ...]
    given: tuple[str, ...]
    into: tuple[str, ...]
    out_of: tuple[str, ...]
    cut: tuple[Arc, ...]

    def __str__(self) -> str:
        claim = f"{', '.join(self.y)} ⊥ {', '.join(self.z)}{' | ' * bool(self.given)}{', '.join(self.given)}"
        sides = [f"{side} {listing(names)}" for side, names in (("into", self.into), ("out of", self.out_of)) if names]
        return f"{claim} without the arcs {', and '.join(sides)}" if sides else claim


@dataclass(frozen=True)
class RuleCheck:
    """Whether a rule licenses `left` = `right`. If not, `open_trail` is a shortest one in the mutilated graph."""

    rule: int
    left: Probability
    right: Probability
    separation: Separation
    open_trail: Trail | None

    @property
    def holds(self) -> bool:
        return self.open_trail is None


def check_rule(net: Network, rule: int, y: Names, z: Names, x: Names = (), w: Names = ()) -> RuleCheck:
    """Tell whether `rule` may move `z`, in a probability of `y` with the other actions `x` and observations `w`.

    >>> import bn_core as bn
    >>> check = check_rule(bn.example("sprinkler"), 2, y="GrassWet", z="Sprinkler")
    >>> print(check.separation, check.open_trail, sep=": ")
    GrassWet ⊥ Sprinkler without the arcs out of Sprinkler: GrassWet ← Rain → Sprinkler
    """
    if rule not in RULES:
        raise ModelError(f"The do-calculus has the rules 1, 2 and 3, and no rule {rule!r}.")
    y, z, x, w = disjoint_sets(net, Y=y, Z=z, X=x, W=w)
    if not y or not z:
        raise ModelError("Y and Z each need at least one node.")
    claim = separation(net, rule, y, z, x, w)
    graph = mutilated(net, claim.cut)
    path = shortest_open_path(graph, y, z, claim.given)
    ys, zs, xs, ws = (tuple(map(Variable, names)) for names in (y, z, x, w))
    observed, acted, absent = Probability(ys, zs + ws, xs), Probability(ys, ws, xs + zs), Probability(ys, ws, xs)
    left, right = {1: (observed, absent), 2: (acted, observed), 3: (acted, absent)}[rule]
    return RuleCheck(rule, left, right, claim, explained(graph, path, claim.given) if path else None)


def separation(
    net: Network, rule: int, y: tuple[str, ...], z: tuple[str, ...], x: tuple[str, ...], w: tuple[str, ...]
) -> Separation:
    """Return the d-separation that `rule` asks for."""
    into, out_of = x, z if rule == 2 else ()
    if rule == 3:
        drawn, _ = drawn_diagram(net, w)
        cut = drawn.cut(into=drawn.mask(name for name in x if name in drawn.bits))
        observed_below = set(drawn.names(cut.ancestors(drawn.mask(w))))
        into += tuple(name for name in z if name not in observed_below)
    return Separation(y, z, x + w, into, out_of, cut_arcs(net, into, out_of))
