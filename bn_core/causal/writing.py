"""Proofs written out as formulas, in full or part of the way."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from bn_core.causal.expressions import Expression, Fraction, Probability, Sum, Variable, for_any, product
from bn_core.causal.proofs import Proof, Term
from bn_core.causal.query import Query
from bn_core.projection import Diagram, Mask, members


class Scope(NamedTuple):
    """The variable that stands for each node at some place in a formula. The query's come first, exposures leading."""

    labels: Mapping[Mask, str]
    variables: Mapping[Mask, Variable]

    def listed(self, nodes: Mask) -> tuple[Variable, ...]:
        return tuple([variable for node, variable in self.variables.items() if node & nodes]) if nodes else ()

    def probability(self, term: Term) -> Probability:
        return Probability(self.listed(term.y), self.listed(term.z), self.listed(term.x))

    def binding(self, nodes: Mask) -> "Scope":
        """Give `nodes` new variables, with one more prime than any that they had."""
        if not nodes:
            return self
        variables = dict(self.variables)
        for node in members(nodes):
            variables[node] = Variable(self.labels[node], variables[node].primes + 1 if node in variables else 0)
        return Scope(self.labels, variables)


def outermost_scope(diagram: Diagram, query: Query) -> Scope:
    return Scope(diagram.labels, {diagram.bits[name]: Variable(name) for name in query.x + query.y + query.given})


def introduced(proof: Proof) -> Mask:
    """Return the nodes that the first move brings in: those of a sum, or inserted actions."""
    y, x, z = proof.term
    return proof.moved & ~(y | x | z)


def written(proof: Proof, scope: Scope, made: Callable[[Proof], bool] | None = None) -> Expression:
    """Return the formula after all moves, or after those that are `made`."""
    if not proof.law or (made and not made(proof)):
        return scope.probability(proof.term)
    scope = scope.binding(fresh := introduced(proof))
    parts = [written(part, scope, made) for part in proof.parts]
    if proof.law == "conditioning":
        return Fraction(*parts)
    body = product(parts)
    if not fresh:
        return body
    if proof.law == "rule 3":
        return for_any(scope.listed(fresh), body)
    if isinstance(body, Sum):
        return Sum(scope.listed(fresh) + body.over, body.body)
    return Sum(scope.listed(fresh), body)
