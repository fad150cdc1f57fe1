"""The question that the tabs share: X, Y and Z, the states to compare, and the findings used as conditions."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from bn_core.causal import checked_query
from bn_core.document import Finding
from bn_core.errors import Error
from bn_core.highlight import Highlight
from bn_core.network import Network
from bn_core.wording import assignments
from bn_ui.markup import Html, choice, join, tag
from bn_ui.operations.marks import marked_sets
from bn_ui.panels.controls import Tab, option
from bn_ui.panels.empty import examples
from bn_ui.panels.marking import lettered_sets, letters_of, tool_switch
from bn_ui.panels.notation import complaint
from bn_ui.shown import Shown
from bn_ui.workspace import Workspace

States = tuple[str, ...]

CLASSICS = "kidney_stones", "front_door", "m_bias", "napkin", "instrument", "firing_squad"


@dataclass(frozen=True)
class Question:
    net: Network
    x: tuple[str, ...]
    y: tuple[str, ...]
    z: tuple[str, ...]
    conditions: Mapping[str, Finding]
    outcome: States
    treated: States
    control: States
    choices: Mapping[str, object]

    @property
    def letters(self) -> dict[str, str]:
        return letters_of({"X": self.x, "Y": self.y})

    @property
    def event(self) -> str:
        return assignments(zip(self.y, self.outcome, strict=True))

    def exposure(self, states: States) -> str:
        return assignments(zip(self.x, states, strict=True))


def marked(answer: Callable[[Question], Shown], conditions: bool = False) -> Tab:
    """Make a tab of `answer`, with the marks above it. Findings are set aside unless it can take `conditions`."""

    def tab(ws: Workspace) -> Shown:
        findings = ws.step.document.evidence
        wanted, conditioning = option(ws, "conditioned", "Use the findings as conditions")
        conditioned = conditions and wanted
        question = _question(ws, findings if conditioned else {})
        sets = marked_sets(ws.net)
        if not question.z and ws.choices.get("causality tab") != "Back door":
            del sets["Z"]
        shown = ws.memo("causality", (answer, question), lambda: _answered(answer, question))
        head = join(
            tool_switch(ws, ["X", "Y", "Z", "Hidden"]),
            lettered_sets(ws, sets, ("toggle_mark",)),
            conditions and findings and tag("div", conditioning),
        )
        # An intervention on an exposure is the surgery in question. Any other is set aside.
        do = {name: state for name, state in ws.step.document.do.items() if name in question.x}
        arcs = {arc: tone for arc, tone in shown.highlight.arcs.items() if arc[1] not in do}
        legend = {tone: words for tone, words in shown.highlight.legend.items() if tone in arcs.values()}
        highlight = replace(shown.highlight, arcs=arcs, legend=legend, letters=letters_of(sets))
        document = replace(ws.step.document, evidence=question.conditions, do=do)
        return replace(shown, head=head, highlight=highlight, title_click=("mark",), document=document)

    return tab


def state_pickers(question: Question, role: str, names: Sequence[str], states: States) -> Html:
    """Write `names` with their `states`, each of which can be changed in place."""
    pickers = [
        tag(
            "span.pick",
            f"{name} = ",
            choice(
                f"{role.capitalize()} state of {name}",
                ((s, s) for s in question.net[name].states),
                state,
                ("choose", f"{role} {name}"),
            ),
        )
        for name, state in zip(names, states, strict=True)
    ]
    return join((" and " if i else "", picker) for i, picker in enumerate(pickers))


def _question(ws: Workspace, findings: Mapping[str, Finding]) -> Question:
    net = ws.net
    x, y, z = marked_sets(net).values()
    outcome = tuple(ws.chosen(f"outcome {name}", net[name].states) for name in y)
    treated = tuple(ws.chosen(f"treated {name}", net[name].states) for name in x)
    control = tuple(
        ws.chosen(f"control {name}", sorted(net[name].states, key=state.__eq__))
        for name, state in zip(x, treated, strict=True)
    )
    conditions = {name: finding for name, finding in findings.items() if name not in x + y}
    return Question(net, x, y, z, conditions, outcome, treated, control, ws.choices)


def _answered(answer: Callable[[Question], Shown], question: Question) -> Shown:
    if not question.x or not question.y:
        role = "the outcome Y" if question.x else "the exposure X, the thing that you could do"
        return Shown(
            join(
                tag("p.prompt", f"Click a node's title to mark it as {role}."),
                examples(*CLASSICS),
            )
        )
    try:
        checked_query(question.net, question.x, question.y)
        return answer(question)
    except Error as error:
        return Shown(complaint(error), Highlight())
