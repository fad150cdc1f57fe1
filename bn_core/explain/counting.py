"""A probability as counts in an imagined population (Gigerenzer and Hoffrage, 1995)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from bn_core.document import finding_text
from bn_core.errors import TooLarge
from bn_core.explain.answers import chance, chance_if_known
from bn_core.explain.digits import Chance
from bn_core.explain.factors import log
from bn_core.explain.formulas import Block, Heading, Maths, Row, Table, Working
from bn_core.explain.query import Query, spelled_out
from bn_core.partial import known_beliefs
from bn_core.wording import assignments, counted, listing

POPULATIONS = [10**power for power in range(3, 13)]
TOLERANCE = 0.01  # of the counted share, relative to the smaller of the probability and its complement
MAX_ICONS = 1500


class Counts(NamedTuple):
    """The population, split by whether a case shows the findings and whether it has the event."""

    both: int
    findings_only: int
    event_only: int
    neither: int

    @property
    def matching(self) -> int:
        return self.both + self.findings_only


@dataclass(frozen=True, eq=False)
class Frequencies:
    query: Query
    counts: Counts
    chance: Chance
    everyone: bool  # or only the cases with the findings, if those are too rare or their share is unknown

    @property
    def population(self) -> int:
        return sum(self.counts)

    @property
    def icons(self) -> tuple[Counts, int]:
        """The icons to draw, and the cases that each stands for. In a large population, only the matching cases."""
        if self.population <= MAX_ICONS:
            return self.counts, 1
        unit = next(10**power for power in range(13) if self.counts.matching <= MAX_ICONS * 10**power)
        both, findings_only = (count and max(1, round(count / unit)) for count in self.counts[:2])
        return Counts(both, findings_only, 0, 0), unit

    @property
    def findings(self) -> str:
        evidence = self.query.document.evidence
        if not spelled_out(evidence):
            return f"the {counted(len(evidence), 'finding')}"
        return listing(
            finding_text(name, finding) if isinstance(finding, str) else f"the report on {name}"
            for name, finding in evidence.items()
        )

    def working(self, cases: str = "cases") -> Working:
        """Tell it in words, with `cases` as the plural noun for what is counted."""
        query, counts, event = self.query, self.counts, self.query.event_in_words
        do = query.document.do
        setting = f" under do({assignments(do.items())})" if spelled_out(do) else " under the interventions"
        among, share = f"Of {self.population:,} {cases}{setting * bool(do)}", counts.both / counts.matching
        having = f"{counts.both:,} {'has' if counts.both == 1 else 'have'} {event}"
        details: list[Block] = [*query.legend]
        if not query.findings:
            story = f"{among}, {having}."
        elif self.everyone:
            story = f"{among}, {counts.matching:,} show {self.findings}. Of those, {having}."
            details += [Heading("The whole population"), self._table()]
        else:
            story = f"{among} that show {self.findings}, {having}."
            details.append(f"The {cases} without the findings are left out: they are too many to count, or unknown.")
        if query.document.evidence.keys() - query.fixed:
            details.append(
                "A likelihood finding counts as a report, made in each state as often as its likelihood says."
            )
        if self.population > POPULATIONS[0]:
            details.append(f"With fewer than {self.population:,} {cases}, rounding to whole ones would mislead.")
        counted_share = Chance(*log([share, 1 - share]).tolist()).stated
        gist = story, f"{counts.both:,} / {counts.matching:,}{counted_share}, counting whole {cases}."
        return Working((query.formula, self.chance.stated), gist, tuple(details))

    def _table(self) -> Table:
        both, findings_only, event_only, neither = self.counts
        rows = [
            ("With the findings", both, findings_only),
            ("Without", event_only, neither),
            ("All", both + event_only, findings_only + neither),
        ]
        listed = [
            Row((label,), tuple(Maths(f"{n:,}") for n in (a, b, a + b)), not i) for i, (label, a, b) in enumerate(rows)
        ]
        return Table(("",), (self.query.event_in_words, "Other", "All"), tuple(listed))


def frequencies(query: Query) -> Frequencies:
    """Count in the smallest population, from 1,000 up, in which rounding does not mislead.

    >>> import bn_core as bn
    >>> from bn_core.document import Document
    >>> frequencies(Query(Document(bn.example("sprinkler"), {"GrassWet": "T"}), {"Rain": "T"})).counts
    Counts(both=160, findings_only=288, event_only=40, neither=512)
    """
    after = chance(query.document, query.event)
    for everyone, shares in (True, _shares(query, after)), (False, [*map(math.exp, after), 0, 0]):
        for population in POPULATIONS if shares else ():
            if _faithful(counts := _rounded(shares, population), shares, after):
                return Frequencies(query, counts, after, everyone)
    raise TooLarge(
        f"The answer is {after.percent}, which is too near to {'none' if after.yes < after.no else 'all'} "
        f"to count in a population of {POPULATIONS[-1]:,}."
    )


def _shares(query: Query, after: Chance) -> list[float]:
    """Return the probability of each group in `Counts`, or nothing if that needs an unfinished table."""
    # A likelihood is read as the chance of a report, so none may exceed 1.
    findings = query.document.evidence.values()
    excess = sum(math.log(max(1, *finding)) for finding in findings if not isinstance(finding, str))
    log_evidence = known_beliefs(query.document).log_evidence
    before = chance_if_known(replace(query.document, evidence={}), query.event)
    if log_evidence is None or before is None:
        return []
    inside = [math.exp(log_evidence - excess + side) for side in after]
    return [*inside, *(max(0, math.exp(side) - share) for side, share in zip(before, inside, strict=True))]


def _rounded(shares: Sequence[float], population: int) -> Counts:
    """Round by largest remainders, so that the counts add up to the population."""
    counts = [int(share * population) for share in shares]
    for i in sorted(range(4), key=lambda i: counts[i] - shares[i] * population)[: population - sum(counts)]:
        counts[i] += 1
    return Counts(*counts)


def _faithful(counts: Counts, shares: Sequence[float], exact: Chance) -> bool:
    """Tell whether the counted share is close, and no group that can occur looks as if it could not."""
    possible = [*(side > -math.inf for side in exact), *(share > 1e-10 for share in shares[2:])]
    if counts.matching < 2 or any(can_occur and not count for can_occur, count in zip(possible, counts, strict=True)):
        return False
    smaller = math.exp(min(exact))
    return abs(counts[exact.yes > exact.no] / counts.matching - smaller) <= TOLERANCE * smaller
