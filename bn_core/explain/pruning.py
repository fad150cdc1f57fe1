"""The nodes that cannot matter to a query, each with the reason. `requisite` finds the others."""

from collections.abc import Iterable
from dataclasses import dataclass

from bn_core.errors import ModelError
from bn_core.explain.factors import Factor, finding_factor, table_factor
from bn_core.explain.formulas import (
    EQUALS,
    PROPORTIONAL,
    TIMES,
    Block,
    Formula,
    Heading,
    Maths,
    Probability,
    Struck,
    is_brief,
    joined,
)
from bn_core.explain.query import Query
from bn_core.independence import ancestral_set, requisite
from bn_core.relatives import relatives
from bn_core.wording import listing

MOST_FACTORS = 40  # that a product spells out


@dataclass(frozen=True, eq=False)
class Pruned:
    """What is left of a query. Every list of nodes has parents before children."""

    query: Query
    kept: tuple[str, ...]  # the nodes whose tables matter
    hidden: tuple[str, ...]  # those of them that are summed out
    barren: tuple[str, ...]
    separated: tuple[str, ...]  # d-separated from the targets
    cancelled: tuple[str, ...]  # observed, with a factor that is the same in every term
    factors: tuple[Factor, ...]
    truncated: Formula  # their product, with the factors that interventions remove struck out

    @property
    def normalised(self) -> bool:
        """Whether the factors sum to 1 as they are, since no finding is left among them."""
        return self.query.document.evidence.keys().isdisjoint(self.kept)

    @property
    def sign(self) -> Maths:
        """How P(nodes, findings) relates to the product of the factors."""
        whole = all(name in self.kept and name in self.query.fixed for name in self.query.document.evidence)
        return EQUALS if whole else PROPORTIONAL

    @property
    def summed_over(self) -> tuple[str, ...]:
        """The hidden nodes as a formula lists them."""
        return self.hidden if is_brief(self.hidden, 12) else ("others",)

    @property
    def legend(self) -> list[str]:
        return [f"The others are {listing(self.hidden, 40)}."] if self.summed_over != self.hidden else []

    @property
    def reasons(self) -> list[Block]:
        targets, do = listing(self.query.targets), self.query.document.do
        reasons = [
            (do, "Set from outside, which removes the factor"),
            (self.barren, f"Summed out to 1, with no target or finding below{' after the surgery' * bool(do)}"),
            (self.separated, f"Cancelled, being d-separated from {targets} by what is known"),
            (self.cancelled, "Observed, with a factor that is the same in every term and cancels"),
        ]
        found = [f"{reason}: {listing(names)}." for names, reason in reasons if names]
        return [Heading("Pruned first"), *found] if found else []


def prune(query: Query) -> Pruned:
    """Keep only the factors that the answer depends on. Any other table may be unfinished."""
    evidence, do = query.document.evidence, query.document.do
    order = relatives(query.net).order
    ancestors = ancestral_set(query.cut, [*query.targets, *evidence])
    tied = requisite(query.cut, query.targets, evidence, query.fixed)
    kept = tuple(name for name in order if name in tied)
    if blank := [name for name in kept if not query.net[name].finished]:
        raise lacking_numbers(blank)
    tables = {name: table_factor(query, name, query.fixed) for name in kept}
    weights = [finding_factor(query, name) for name in kept if name in evidence and name not in query.fixed]
    written = [
        Struck(Probability(name, joined(query.net[name].parents))) if name in do else tables[name].label
        for name in order
        if name in do or name in tied
    ]
    loose = [name for name in order if name not in tied and name not in do]
    return Pruned(
        query,
        kept,
        hidden=tuple(name for name in kept if name not in query.fixed and name not in query.event),
        barren=tuple(name for name in loose if name not in ancestors),
        separated=tuple(name for name in loose if name in ancestors and name not in query.fixed),
        cancelled=tuple(name for name in loose if name in query.fixed),
        factors=(*tables.values(), *weights),
        truncated=joined([*written, *(factor.label for factor in weights)], TIMES, MOST_FACTORS),
    )


def lacking_numbers(names: Iterable[str]) -> ModelError:
    return ModelError(f"The numbers of {listing(names)} are not finished yet, and the answer needs them.")
