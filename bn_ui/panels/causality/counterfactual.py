"""What would have happened: the actual world and the supposed one, side by side."""

from collections.abc import Mapping
from dataclasses import replace

from bn_core import causal
from bn_core.boxes import boxed
from bn_core.document import Document, finding_text, likelihood
from bn_core.highlight import Highlight
from bn_core.partial import unfinished
from bn_core.wording import assignments, listing
from bn_ui.answer import Answer
from bn_ui.markup import Html, button, choice, join, separated, tag
from bn_ui.panels.controls import picker, toggle
from bn_ui.panels.notation import numbers_table, verdict
from bn_ui.shown import Shown
from bn_ui.workspace import Workspace

_SUBJECT = "What might have been otherwise"
_HINT = "Click bars to say what happened. The starred copies show what would have."


def counterfactual(ws: Workspace) -> Shown:
    net, facts = ws.net, ws.step.document.evidence
    supposed, head = _supposition(ws)
    if not supposed:
        return Shown(tag("p.prompt", "Choose what might have been otherwise."), head=head, title_click=("mark_as", "X"))
    twin = ws.memo("twin", (net, supposed), lambda: causal.twin_network(net, supposed))
    document = Document(twin.network, facts, {twin.copies[name]: state for name, state in supposed.items()})
    answer, lit = None, {}
    if blank := unfinished(net):
        body = tag("p.muted", f"A counterfactual needs a finished table for {listing(blank)}.")
    elif open_nodes := causal.undetermined(net, supposed):
        body = _refusal(ws, open_nodes)
        lit = dict.fromkeys(twin.network, ("plain", "")) | {
            twin.copies[name]: ("fault", "has chance in it") for name in open_nodes
        }
    else:
        body = _answer(ws, twin, supposed, answer := ws.answer_to(document, "shown answer"))
    if answer is None:  # only the actual world has beliefs
        actual = ws.answer_to(Document(net, facts), "shown answer")
        sure = {twin.copies[name]: likelihood(net[name], state) for name, state in supposed.items()}
        answer = replace(actual, arrays={**actual.arrays, **sure})
    return Shown(
        body, Highlight(lit, dict.fromkeys(twin.network.arcs, "plain")), head, _HINT, ("dismiss",), document, answer
    )


def _supposition(ws: Workspace) -> tuple[dict[str, str], Html]:
    """Return the interventions of the supposed world: one on each exposure, and those among the chips."""
    net, done, nodes = ws.net, ws.step.document.do, [(node.name, node.name) for node in boxed(ws.net)]
    supposed, parts = dict(done), [join(f"{name} had been {state}") for name, state in done.items()]
    for name in net.marked("exposure"):
        if name not in done:
            supposed[name], control = picker(
                ws, f"supposed {name}", f"Supposed state of {name}", _unlikeliest(ws, name)
            )
            parts.append(join(choice(_SUBJECT, nodes, name, ("mark_as", "X")), " had been ", control))
    parts = parts or [choice(_SUBJECT, [("", "choose…"), *nodes], "", ("mark_as", "X"))]
    return supposed, tag("p.sentence", "What if ", separated(parts, " and "), "?")


def _unlikeliest(ws: Workspace, name: str) -> list[str]:
    """Put first the state that is least like what happened. Rounding errors must not break a tie."""
    states, belief = ws.net[name].states, ws.answer.arrays.get(name)
    chances = [0] * len(states) if belief is None else belief.round(9).tolist()
    return [states[i] for i in sorted(range(len(states)), key=lambda i: (chances[i], -i))]


def _answer(ws: Workspace, twin: causal.Twin, supposed: Mapping[str, str], answer: Answer) -> Html:
    net, facts = ws.net, ws.step.document.evidence
    if not answer.arrays:
        return tag("p.muted", answer.refusal or "The findings cannot all have happened.")
    reached = [name for name in twin.copies if name not in supposed]
    if not reached:
        return verdict("plain", "Nothing else would have changed", f"No arc leaves {listing(supposed)}.")
    y, control = picker(
        ws, "supposed outcome", "Outcome", sorted(reached, key=lambda name: net[name].mark != "outcome")
    )
    actual, otherwise = answer.arrays[y].tolist(), answer.arrays[twin.copies[y]].tolist()
    likeliest = otherwise.index(max(otherwise))
    known = (
        f"Given that {listing(finding_text(*pair) for pair in facts.items())}"
        if facts
        else "Knowing nothing of what happened"
    )
    return join(
        verdict(
            "causal",
            f"{y} would have been {net[y].states[likeliest]}: {ws.numbers.texts(otherwise)[likeliest]}",
            f"{known}, and had it been that {assignments(supposed.items())}.",
        ),
        numbers_table(
            [control, "Actually", "Would have been"],
            zip(net[y].states, zip(actual, otherwise, strict=True), strict=True),
        ),
        tag(
            "ol.conditions",
            tag("li", "The findings update the background causes, which both worlds share."),
            tag("li", "The supposition is set in the starred world alone."),
            tag("li", "The starred copies follow, since each is a function of its parents. The answer is exact."),
        ),
    )


def _refusal(ws: Workspace, nodes: tuple[str, ...]) -> Html:
    assumption, control = toggle(ws, "noise", "Assumption", list(causal.ASSUMPTIONS))
    return join(
        verdict(
            "fault",
            "The tables do not determine this",
            f"The parents of {listing(nodes)} leave room for chance, and a table does not say whether the same luck "
            "would have struck again.",
            symbol="cancel",
        ),
        tag(
            "p",
            "You can give that luck a hidden node of its own. All seeing and doing stay the same, so no experiment "
            "can test the assumption.",
        ),
        tag("div.actions", control, button("Add noise parents", ("add_noise", nodes, assumption))),
        tag("p.muted", causal.ASSUMPTIONS[assumption]),
    )
