"""Derivations: from a query to its estimand, one rule or law of probability a line."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Literal

from bn_core.causal.cancelling import cancelled
from bn_core.causal.expressions import Expression
from bn_core.causal.identification import proved
from bn_core.causal.proofs import Law, Proof
from bn_core.causal.rules import RULES, Separation, separation
from bn_core.causal.writing import Scope, introduced, outermost_scope, written
from bn_core.independence import Names
from bn_core.network import Network
from bn_core.projection import Diagram

_RULE_NUMBERS = {f"rule {number}": number for number in RULES}


@dataclass(frozen=True)
class Line:
    """The whole `expression` after `law` has put `replacement` in the place of `term`.

    A rule of the do-calculus has its number in `rule`, and is licensed by `separation`.
    """

    law: Law | Literal["cancelling"]
    term: Expression
    replacement: Expression
    rule: int | None
    separation: Separation | None
    _whole: Callable[[], Expression] = field(repr=False, compare=False)

    @cached_property
    def expression(self) -> Expression:
        """Written on demand, since a long derivation has thousands of lines, each as long as the estimand."""
        return self._whole()


def derivation(net: Network, y: Names, do: Names, given: Names = ()) -> tuple[Line, ...]:
    """Return the lines that follow P(y | do(x), given). The last is what `identify` returns.

    >>> import bn_core as bn
    >>> for line in derivation(bn.example("sprinkler"), "GrassWet", do="Sprinkler"):
    ...     print(f"= {line.expression}  ({line.law})")
    = Σ_{Rain} P(GrassWet | do(Sprinkler), Rain) P(Rain | do(Sprinkler))  (total probability)
    = Σ_{Rain} P(GrassWet | Sprinkler, Rain) P(Rain | do(Sprinkler))  (rule 2)
    = Σ_{Rain} P(GrassWet | Sprinkler, Rain) P(Rain)  (rule 3)
    """
    query, diagram, whole = proved(net, y, do, given)
    outermost = outermost_scope(diagram, query)
    moves, lines = list(_moves(whole, outermost)), []
    places = {id(move): place for place, (_, move, _) in enumerate(moves)}

    def after(place: int, proof: Proof, scope: Scope) -> Expression:
        return written(proof, scope, lambda move: places[id(move)] <= place)

    for place, (law, move, scope) in enumerate(moves):
        rule = _RULE_NUMBERS.get(law)
        licence = _licence(net, diagram, rule, move) if rule else None
        term, replacement = scope.probability(move.term), after(place, move, scope)
        lines.append(Line(law, term, replacement, rule, licence, partial(after, place, whole, outermost)))
    if (shorter := cancelled(last := lines[-1].expression)) != last:
        lines.append(Line("cancelling", last, shorter, None, None, lambda: shorter))
    return tuple(lines)


def _moves(proof: Proof, scope: Scope) -> Iterator[tuple[Law, Proof, Scope]]:
    if proof.law:
        yield proof.law, proof, scope
        for part in proof.parts:
            yield from _moves(part, scope.binding(introduced(proof)))


def _licence(net: Network, diagram: Diagram, rule: int, move: Proof) -> Separation:
    (y, x, w), z = move.term, move.moved
    return separation(net, rule, *map(diagram.names, (y, z, x & ~z, w & ~z)))
