"""Shpitser and Pearl's ID and IDC, run as a rewriting of do-terms so that the formula comes with its proof.

Each move replaces one term by a rule of the do-calculus or a law of probability. Cheap moves that shorten the formula
come first: dropping what is irrelevant, then a back door. The moves that make the method complete follow the districts
(see `districts`; for conditions, "Identification of conditional interventional distributions", 2006).
"""

import itertools
from typing import Literal, NamedTuple

from bn_core.causal.districts import approach, hardest_approach
from bn_core.causal.frontdoor import minimal_front_door
from bn_core.projection import Diagram, Mask, members, thinned
from bn_core.separators import nearest_separator

Law = Literal["rule 1", "rule 2", "rule 3", "total probability", "marginalisation", "chain rule", "conditioning"]


class Term(NamedTuple):
    """P(y | do(x), z)."""

    y: Mask
    x: Mask
    z: Mask = 0


class Proof(NamedTuple):
    """`law` turns `term` into the terms of `parts`. With no law, the term has no do and is final.

    `moved` are the nodes that a rule acts on, or that a sum runs over.
    """

    term: Term
    law: Law | None = None
    moved: Mask = 0
    parts: tuple["Proof", ...] = ()

    def uses(self, law: Law) -> bool:
        return self.law == law or any(part.uses(law) for part in self.parts)


class Stalled(Exception):
    """There is a hedge for P(y | do(x)), on which the query depends."""

    def __init__(self, y: Mask, x: Mask, hedge: Mask) -> None:
        self.y, self.x, self.hedge = y, x, hedge


def prove(diagram: Diagram, term: Term, top: bool = True) -> Proof:
    """Rewrite `term` until no do is left, or raise `Stalled`. Only the `top` term can fail, so only it is tested."""
    y, x, z = term
    if not x:
        return _observed(diagram, term)
    surgery = diagram.cut(into=x)
    if idle := x & ~surgery.ancestors(y | z):
        return Proof(term, "rule 3", idle, (prove(diagram, Term(y, x ^ idle, z), top),))
    reached, by_back_door = surgery.walk(y, x | z, z) if z else (0, 0)
    if idle := z & ~reached:
        return Proof(term, "rule 1", idle, (prove(diagram, Term(y, x, z ^ idle), top),))
    if proof := _adjusted(diagram, term):
        return proof
    if settable := z & ~by_back_door:
        return Proof(term, "rule 2", settable, (prove(diagram, Term(y, x | settable, z ^ settable), top),))
    if top:
        diagram = _fewest_nodes(diagram, y | z, x)
    if z:
        parts = prove(diagram, Term(y | z, x), False), prove(diagram, Term(z, x), False)
        return Proof(term, "conditioning", 0, parts)
    return _factorised(diagram, term)


def _observed(diagram: Diagram, term: Term) -> Proof:
    y, _, z = term
    if idle := z and z & ~diagram.parents(y) and z & ~diagram.connected(y, z):
        return Proof(term, "rule 1", idle, (Proof(Term(y, 0, z ^ idle)),))
    return Proof(term)


def _adjusted(diagram: Diagram, term: Term) -> Proof | None:
    """Close every back door, if that can be done."""
    y, x, z = term
    back_doors, affected = diagram.cut(out_of=x), diagram.descendants(x)
    allowed = 0 if z & affected else ~affected
    # A set near Y says least about X, so it is the least likely to break positivity.
    if (extra := nearest_separator(back_doors, y, x, allowed, z)) is None:
        return None
    if extra.bit_count() > 1:
        extra = min(extra, nearest_separator(back_doors, x, y, allowed, z) or extra, key=int.bit_count)
    effect = Proof(Term(y, x, z | extra), "rule 2", x, (_observed(diagram, Term(y, 0, x | z | extra)),))
    if not extra:
        return effect
    weight = Proof(Term(extra, x, z), "rule 3", x, (_observed(diagram, Term(extra, 0, z)),))
    return Proof(term, "total probability", extra, (effect, weight))


def _fewest_nodes(diagram: Diagram, y: Mask, x: Mask) -> Diagram:
    """Check that P(y | do(x)) is identifiable, and hide every node that its formula can do without."""
    hardest = hardest_approach(diagram, y, x)
    if not hardest.arrives:
        raise Stalled(y, x, hardest.sets[-1])
    others = diagram.nodes & ~(x | y)
    if not others:
        return diagram
    if mediators := minimal_front_door(diagram, x, y, others):
        return diagram.hiding(others & ~mediators)

    def without(more: Diagram, nodes: Mask) -> Diagram | None:
        found = hardest_approach(fewer := more.hiding(nodes), y, x)
        # A longer approach would nest one more fraction.
        return fewer if found.arrives and len(found.sets) <= len(hardest.sets) else None

    return thinned(diagram, others, without)


def _factorised(diagram: Diagram, term: Term) -> Proof:
    """Split P(y | do(x)) into pieces that each lie in one district, and approach that district."""
    y, x, _ = term
    causes = diagram.ancestors(y, ~x)
    districts = list(diagram.districts(causes))
    if len(districts) > 1 or causes != y:
        parts = [prove(diagram, Term(run, x, causes & _before(run)), False) for run in _runs(causes, districts)]
        return _summed(term, causes ^ y, parts)
    *_, outer, inner = approach(diagram, y).sets
    if inner != y:
        return _marginal_of(diagram, term, inner)
    ancestors = diagram.ancestors(y, outer)
    runs = [run for run in _runs(ancestors, [y, ancestors ^ y]) if run & y]
    return _summed(term, 0, [_within(diagram, Term(run, x, y & _before(run)), ancestors, outer) for run in runs])


def _within(diagram: Diagram, term: Term, ancestors: Mask, outer: Mask) -> Proof:
    """Get a piece of a district of `ancestors` from Q[`outer`], of which their distribution is a marginal."""
    y, x, z = term
    if idle := x & ~diagram.parents(y | z):
        return Proof(term, "rule 3", idle, (_within(diagram, Term(y, x ^ idle, z), ancestors, outer),))
    if not x:
        return _observed(diagram, term)
    if proof := _adjusted(diagram, term):
        return proof
    seen = x & ancestors
    actions = diagram.parents(diagram.ancestors(y | z, ancestors))
    if seen | z:
        halves = [Term(y | z | seen, actions), Term(z | seen, actions)]
        parts = tuple(_from_outer(diagram, half, outer) for half in halves)
        proof = Proof(Term(y, actions, z | seen), "conditioning", 0, parts)
    else:
        proof = _from_outer(diagram, Term(y, actions), outer)
    if seen:
        proof = Proof(Term(y, x | actions, z), "rule 2", seen, (proof,))
    return _inserting(term, proof)


def _from_outer(diagram: Diagram, term: Term, outer: Mask) -> Proof:
    y, x, _ = term
    if idle := x & ~diagram.cut(into=x).ancestors(y):
        return Proof(term, "rule 3", idle, (_from_outer(diagram, Term(y, x ^ idle), outer),))
    if not x:
        return Proof(term)
    return _adjusted(diagram, term) or _marginal_of(diagram, term, outer & diagram.ancestors(y))


def _marginal_of(diagram: Diagram, term: Term, whole: Mask) -> Proof:
    """Get P(y | do(x)) from Q[`whole`]."""
    actions = term.x | diagram.parents(whole)
    joint = prove(diagram, Term(whole, actions), False)
    return _inserting(term, _summed(Term(term.y, actions), whole ^ term.y, [joint]))


def _inserting(term: Term, proof: Proof) -> Proof:
    """Lead from `term` to `proof`, whose own term may have more actions, which make no difference."""
    return proof if proof.term == term else Proof(term, "rule 3", proof.term.x ^ term.x, (proof,))


def _summed(term: Term, over: Mask, parts: list[Proof]) -> Proof:
    if len(parts) == 1:
        return Proof(term, "marginalisation", over, tuple(parts)) if over else parts[0]
    return Proof(term, "total probability" if over else "chain rule", over, tuple(parts))


def _runs(nodes: Mask, groups: list[Mask]) -> list[Mask]:
    """Split `nodes`, parents first, wherever the group changes."""
    group_of = {node: group for group in groups for node in members(group)}
    return [sum(run) for _, run in itertools.groupby(members(nodes), group_of.get)]


def _before(run: Mask) -> Mask:
    return (run & -run) - 1
