"""What a format can hold, and so what saving a document in it converts, leaves out or cannot do."""

import enum
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from bn_core.distributions import Combination, Deterministic, Draft, NoisyMax, Utilities
from bn_core.document import Document
from bn_core.errors import FormatError
from bn_core.formats.spelling import Legal, Spelling
from bn_core.node import Node
from bn_core.slices import later_node
from bn_core.wording import listing

MAX_EXPANDED = 2**20  # cells in all, of nodes that have to be written as full tables: each row takes a line
_COMPACT = Deterministic, NoisyMax
_MOST_NAMES = 3  # in one remark


class Holds(enum.Flag):
    NOTHING = 0
    NAMES = enum.auto()
    STATES = enum.auto()
    TABLES = enum.auto()
    BLANKS = enum.auto()  # nodes with no table
    TITLES = enum.auto()
    NOTES = enum.auto()  # and the network's name
    POSITIONS = enum.auto()
    MARKS = enum.auto()
    FINDINGS = enum.auto()
    DECISIONS = enum.auto()  # and utilities
    COMBINATIONS = enum.auto()  # of utilities
    TIME = enum.auto()
    PROPERTIES = enum.auto()  # free text, which other programs pass over and in which we keep marks and spellings
    ANNOTATED = NAMES | STATES | TABLES | TITLES | NOTES | POSITIONS | PROPERTIES


@dataclass(frozen=True)
class Capacity:
    """A format's name, what it holds, the names that it can spell, and the nodes that it writes as parameters."""

    name: str
    holds: Holds
    legal_name: Legal = bool
    legal_state: Legal = bool
    keeps_parameters: Callable[[Node], bool] = lambda _: False

    def refusal(self, document: Document) -> str:
        """Say why the format cannot hold `document` at all, or return "" if it can."""
        nodes = document.network.nodes
        for holder, what, names in (
            (Holds.TIME, "time, which {} needs. GeNIe's format can", [n.name for n in nodes if n.past or n.static]),
            (Holds.DECISIONS, "decisions and utilities, such as {}", [n.name for n in nodes if n.kind != "chance"]),
            (
                Holds.COMBINATIONS,
                "a node that combines utilities, such as {}. GeNIe's format can",
                [n.name for n in nodes if isinstance(n.distribution, Combination)],
            ),
        ):
            if names and holder not in self.holds:
                return f"{self.name} cannot hold {what.format(names[0])}."
        if Holds.TABLES not in self.holds:
            return ""
        if not nodes:
            return f"{self.name} needs at least one node."
        if Holds.BLANKS not in self.holds and (blank := [node.name for node in nodes if not node.finished]):
            return f"{self.name} needs every table, and there is none for {_some(blank)}."
        expanded = [node for node in nodes if self._expands(node)]
        cells = sum(math.prod(each.shape) for node in expanded for each in (node.distribution, node.later) if each)
        if cells > MAX_EXPANDED:
            some = _some([node.name for node in expanded])
            return f"{self.name} needs {some} as a table, which would have more than {MAX_EXPANDED:,} cells."
        return ""

    def check(self, document: Document) -> None:
        if refusal := self.refusal(document):
            raise FormatError(f"{refusal} Save the model as .json to keep it as it is.")

    def spelling(self, document: Document) -> Spelling:
        """Return how the file is to spell the document's names, or raise the refusal."""
        self.check(document)
        return Spelling.of(document.network, self.legal_name, self.legal_state)

    def remarks(self, document: Document) -> Iterator[str]:
        """Give a short sentence for each thing that is converted or left out, or else just the refusal."""
        if refusal := self.refusal(document):
            yield refusal
            return
        for sentence, names in (*self._conversions(document), *self._losses(document)):
            if names:
                yield sentence.format(_some(names))

    def _expands(self, node: Node) -> bool:
        return (isinstance(node.distribution, _COMPACT) and not self.keeps_parameters(node)) or (
            isinstance(node.later, _COMPACT) and not self.keeps_parameters(later_node(node))
        )

    def _conversions(self, document: Document) -> Iterator[tuple[str, list[str]]]:
        nodes, spelling = document.network.nodes, self.spelling(document)
        respelt = [f"{name} as {spelt}" for name, spelt in spelling.names.items() if spelt != name]
        yield "Other programs will see {}.", respelt
        yield "Other programs will see the states of {} respelt.", [n.name for n in nodes if spelling.respells(n)]
        if Holds.PROPERTIES in self.holds:
            yield "Only Beliefboard will see the latent mark on {}.", [n.name for n in nodes if n.latent]
            yield "Only Beliefboard will see the causal mark on {}.", [n.name for n in nodes if n.mark]
        if Holds.TABLES in self.holds:
            yield "The parameters of {} become a full table.", [n.name for n in nodes if self._expands(n)]
            yield (
                "Other programs may refuse or fill in the missing table of {}.",
                [n.name for n in nodes if not n.finished],
            )
            yield (
                "Other programs may refuse the single state of {}.",
                [n.name for n in nodes if len(n.states) == 1 and n.kind != "utility"],
            )

    def _losses(self, document: Document) -> Iterator[tuple[str, list[str]]]:
        net, evidence = document.network, document.evidence
        nodes, whole = net.nodes, ["the network"]
        renamed = [n.name for i, n in enumerate(nodes) if n.name != str(i)]
        if Holds.NAMES not in self.holds:
            numbered = all(n.states == tuple(map(str, range(len(n.states)))) for n in nodes)
            yield (
                "Nodes and states are numbered from 0 in place of their names.",
                renamed or ([] if numbered else whole),
            )
        elif Holds.STATES not in self.holds:
            yield "The states of {} are left out.", [n.name for n in nodes if n.states != ("T", "F")]
        for holder, what, names in (
            (Holds.TABLES, "numbers of", [n.name for n in nodes if n.finished]),
            (
                Holds.NOTHING,
                "unfinished numbers of",
                [n.name for n in nodes if isinstance(n.distribution, Draft | Utilities) and not n.finished],
            ),
            (Holds.TITLES, "titles of", [n.name for n in nodes if n.title]),
            (Holds.NOTES, "notes on", [n.name for n in nodes if n.notes]),
            (Holds.NOTES, "name and notes of", whole if net.name or net.notes else []),
            (Holds.POSITIONS, "positions of", list(net.positions)),
            (
                Holds.MARKS | Holds.PROPERTIES,
                "latent and causal marks on",
                [n.name for n in nodes if n.latent or n.mark],
            ),
            (Holds.FINDINGS, "findings on", [name for name in evidence if isinstance(evidence[name], str)]),
            (Holds.NOTHING, "likelihoods on", [name for name in evidence if not isinstance(evidence[name], str)]),
            (Holds.NOTHING, "interventions on", list(document.do)),
            (Holds.NOTHING, "cases", list(document.cases)),
        ):
            if not holder & self.holds:
                yield f"The {what} {{}} are left out.", names


def _some(names: list[str]) -> str:
    return listing(names, _MOST_NAMES)
