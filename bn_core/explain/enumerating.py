"""Inference by enumeration: a ratio of two sums, each term a product of table entries."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from bn_core.explain.answers import chance, check_possible
from bn_core.explain.digits import Chance, number
from bn_core.explain.factors import total
from bn_core.explain.formulas import (
    EQUALS,
    PLUS,
    TIMES,
    Block,
    Equation,
    Formula,
    Fraction,
    Heading,
    Labelled,
    Maths,
    Probability,
    Row,
    Working,
    joined,
    state_table,
    summed,
)
from bn_core.explain.pruning import MOST_FACTORS, Pruned, prune
from bn_core.explain.query import Query
from bn_core.node import MAX_PARENTS
from bn_core.numbers import large_count
from bn_core.states import cell_count, combinations, sizes
from bn_core.wording import listing

MAX_TERMS = 128
_MOST_IN_A_LINE = 8


@dataclass(frozen=True)
class Term:
    states: tuple[str, ...]
    logs: tuple[float, ...]  # of its entry in each factor
    in_numerator: bool

    @property
    def log(self) -> float:
        return sum(self.logs)


@dataclass(frozen=True, eq=False)
class Enumeration:
    pruned: Pruned
    names: tuple[str, ...]  # the nodes that a term's states belong to
    count: int
    terms: tuple[Term, ...]  # none if there are more than MAX_TERMS
    chance: Chance

    @property
    def working(self) -> Working:
        pruned, query = self.pruned, self.pruned.query
        answer = query.formula, self.chance.stated
        if pruned.kept == query.targets[:1] and pruned.normalised:
            entry = Equation(
                (Probability(query.outcome[0], query.factor(pruned.kept[0]).given), EQUALS, number(self.chance.yes))
            )
            gist = f"There is nothing to sum: it is an entry in the table of {pruned.kept[0]}."
            return Working(answer, (gist, entry), (*query.legend, *pruned.reasons))
        factorised = query.with_findings([*pruned.summed_over, *query.targets]), pruned.sign, pruned.truncated
        details: list[Block] = [
            *query.legend,
            *pruned.reasons,
            Heading("A sum over the joint" if not query.findings else "The ratio of sums"),
            Equation((query.formula, EQUALS, self._sums())),
            *pruned.legend,
            Heading("The factorisation"),
            Equation(factorised),
        ]
        if len(pruned.factors) > len(pruned.kept):
            details.append("λ is the likelihood that a finding gives to each state.")
        if not self.terms:
            gist = f"Enumeration would add {large_count(self.count)} terms here, too many to write out."
            return Working(answer, (gist,), tuple(details))
        details += [*self._products(), Heading("The result"), Equation((query.formula, EQUALS, self._totals()))]
        return Working(answer, self._arithmetic(), tuple(details))

    @property
    def _numerator(self) -> list[Term]:
        return [term for term in self.terms if term.in_numerator]

    @property
    def _needed(self) -> Sequence[Term]:
        return self._numerator if self.pruned.normalised else self.terms

    def _sums(self) -> Formula:
        query, hidden = self.pruned.query, self.pruned.summed_over
        above = summed(hidden), query.with_findings([*hidden, *query.outcome])
        below = summed([*hidden, *query.targets]), query.with_findings([*hidden, *query.targets])
        return Fraction(above, below) if query.findings else above

    def _arithmetic(self) -> tuple[Block, ...]:
        if len(self._needed) > _MOST_IN_A_LINE:
            return Equation(self._totals()), f"The sums run over {len(self._needed)} products."
        if self.pruned.normalised:
            line: Formula = _added(self._numerator)
        else:
            line = Fraction(_bracketed(self._numerator), _bracketed(self.terms))
        return Equation((line, self.chance.stated)), f"Under each term: its state of {listing(self.names)}."

    def _totals(self) -> Formula:
        above, below = (number(total([term.log for term in terms])) for terms in (self._numerator, self.terms))
        return above if self.pruned.normalised else Fraction(above, below), self.chance.stated

    def _products(self) -> list[Block]:
        entry = cache(number)  # the same few entries recur in every term

        def row(term: Term) -> Row:
            entries = TIMES.join(map(entry, term.logs[:MOST_FACTORS])) + " · …" * (len(term.logs) > MOST_FACTORS)
            marked = term.in_numerator and not self.pruned.normalised
            return Row(term.states, (Maths(entries), number(term.log)), marked)

        if self.pruned.normalised:
            remark = "No finding is left among the factors, so there is nothing to divide by."
        else:
            remark = "The marked terms make the numerator, and all of them the denominator."
        return [
            Heading("The products"),
            state_table(self.names, ["Product", "Term"], [*map(row, self._needed)]),
            remark,
        ]


def enumeration(query: Query) -> Enumeration:
    """Sum the joint term by term. With too many terms, only count them and take the result from the engine.

    >>> import bn_core as bn
    >>> from bn_core.document import Document
    >>> found = enumeration(Query(Document(bn.example("sprinkler"), {"GrassWet": "T"}), {"Rain": "T"}))
    >>> [number(term.log) for term in found.terms], found.chance.percent
    (['0.00198', '0.288', '0.1584', '0'], '35.77%')
    """
    pruned = prune(query)
    names = (*pruned.hidden, *query.targets)
    count = cell_count(query.net, names)
    if count > MAX_TERMS or len(names) > MAX_PARENTS:
        return Enumeration(pruned, names, count, (), chance(query.document, query.event))
    check_possible(pruned)
    logs = np.empty([*sizes(query.net, names), len(pruned.factors)])
    for i, factor in enumerate(pruned.factors):
        logs[..., i] = factor.along(names)
    event = tuple(query.event.values())
    rows = zip(combinations(query.net, names), logs.reshape(count, -1).tolist(), strict=True)
    terms = tuple(Term(states, tuple(entries), states[-len(event) :] == event) for states, entries in rows)
    yes, no = (total([term.log for term in terms if term.in_numerator == side]) for side in (True, False))
    whole = total([yes, no])
    return Enumeration(pruned, names, count, terms, Chance(yes - whole, no - whole))


def _added(terms: Sequence[Term]) -> Formula:
    return joined((Labelled(number(term.log), ", ".join(term.states)) for term in terms), PLUS)


def _bracketed(terms: Sequence[Term]) -> Formula:
    return (Maths("("), _added(terms), Maths(")")) if len(terms) > 1 else _added(terms)
