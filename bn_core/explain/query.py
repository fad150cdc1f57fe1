"""The question that is being explained, and how it is written."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType

from bn_core.document import Document, Finding, finding_text, ratio
from bn_core.errors import ModelError, TooLarge
from bn_core.explain.formulas import EQUALS, PROPORTIONAL, Formula, Maths, Probability, is_brief, joined
from bn_core.network import Network, by_node, check_plain
from bn_core.wording import assignments, counted, listing

MAX_TARGETS = 8


@dataclass(frozen=True)
class Query:
    """P(event | the document's findings and interventions). The event gives each target a state."""

    document: Document
    event: Mapping[str, str]

    def __post_init__(self) -> None:
        check_plain(self.net)
        vars(self)["event"] = MappingProxyType(by_node(self.event, "The event"))
        if not self.event:
            raise ModelError("A query needs at least one target.")
        if len(self.event) > MAX_TARGETS:
            raise TooLarge(f"A query can have {MAX_TARGETS} targets, and this one has {len(self.event):,}.")
        for name, state in self.event.items():
            self.net[name].index(state)
            if name in self.fixed:
                how = "set to" if name in self.document.do else "observed to be"
                raise ModelError(f"{name} is {how} {self.fixed[name]}, so there is nothing to work out.")

    @property
    def net(self) -> Network:
        return self.document.network

    @property
    def targets(self) -> tuple[str, ...]:
        return tuple(self.event)

    @property
    def cell(self) -> tuple[int, ...]:
        """Where the event lies in a table over the targets."""
        return tuple(self.net[name].index(state) for name, state in self.event.items())

    @cached_property
    def cut(self) -> Network:
        """The network after surgery."""
        return self.net.do(self.document.do)

    @cached_property
    def fixed(self) -> Mapping[str, str]:
        """The nodes whose state is known, because it was observed or set."""
        seen = {name: finding for name, finding in self.document.evidence.items() if isinstance(finding, str)}
        return MappingProxyType(seen | dict(self.document.do))

    @cached_property
    def findings(self) -> list[Formula]:
        evidence = self.document.evidence
        if not spelled_out(evidence):
            return [counted(len(evidence), "finding")]
        return [setting(*pair) for pair in evidence.items()]

    @cached_property
    def interventions(self) -> list[Formula]:
        do = self.document.do
        inside = joined(map(self.term, do)) if spelled_out(do) else counted(len(do), "node")
        return [("do", Maths("("), inside, Maths(")"))] if do else []

    @property
    def legend(self) -> list[str]:
        """Sentences that spell out what the formulas only count."""
        kinds = {"findings": self.document.evidence, "interventions": self.document.do}
        return [
            f"The {kind} are {listing((finding_text(*pair) for pair in settings.items()), 40)}."
            for kind, settings in kinds.items()
            if not spelled_out(settings)
        ]

    @property
    def outcome(self) -> list[Formula]:
        return [setting(*pair) for pair in self.event.items()]

    @property
    def formula(self) -> Probability:
        return self.conditional(self.outcome)

    @property
    def event_in_words(self) -> str:
        return assignments(self.event.items())

    def conditional(self, of: Iterable[Formula]) -> Probability:
        """Write P(of | findings, do(...))."""
        return Probability(joined(of), joined([*self.findings, *self.interventions]))

    def with_findings(self, of: Sequence[Formula]) -> Probability:
        """Write P(of, findings | do(...))."""
        evidence = self.document.evidence
        named = len(evidence) < 2 and evidence.keys() <= self.fixed.keys()
        findings: list[Formula] = self.findings if named else ["findings"]
        return Probability(joined([*of, *findings]), joined(self.interventions))

    def term(self, name: str) -> Formula:
        """Write a node, with its state if that is known."""
        return setting(name, self.fixed[name]) if name in self.fixed else name

    def factor(self, name: str) -> Probability:
        return Probability(self.term(name), joined(map(self.term, self.net[name].parents)))


def spelled_out(settings: Mapping[str, Finding]) -> bool:
    """Tell whether findings, or interventions, are few enough to name. If not, they are counted."""
    return is_brief([finding_text(*pair) for pair in settings.items()], 36)


def setting(name: str, finding: Finding) -> Formula:
    return (name, EQUALS, finding) if isinstance(finding, str) else (name, PROPORTIONAL, Maths(ratio(finding)))
