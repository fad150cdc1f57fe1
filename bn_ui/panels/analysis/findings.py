"""Findings that are less than certain, and findings that do not fit together."""

from bn_core.analysis import Conflict, conflict
from bn_core.errors import Error
from bn_core.highlight import Highlight
from bn_core.numbers import cell_text
from bn_core.wording import listing
from bn_ui.answer import settings
from bn_ui.markup import Html, field, join, tag
from bn_ui.panels.controls import node_picker
from bn_ui.panels.empty import no_answer
from bn_ui.panels.notation import editable_table, numbers_table, verdict
from bn_ui.shown import Shown
from bn_ui.workspace import Workspace


def findings(ws: Workspace) -> Shown:
    document = ws.step.document
    try:
        found = conflict(ws.net, document.evidence, document.do) if len(document.evidence) > 1 else None
    except Error as error:
        return Shown(join(no_answer(ws, error), _likelihoods(ws)))
    flagged = dict.fromkeys(found.flagged if found else (), ("fault", "conflicts"))
    highlight = Highlight(dict.fromkeys(document.evidence, ("plain", "")) | flagged) if flagged else Highlight()
    return Shown(join(found and _conflict(ws, found), _likelihoods(ws)), highlight)


def _conflict(ws: Workspace, found: Conflict) -> Html:
    texts = {name: text for name, kind, text in settings(ws.step.document) if kind == "see"}
    if flagged := listing((texts[name] for name in found.flagged), 4):
        words = f"The others make {flagged} far less likely. One may be wrong, or the case rare."
        answer = verdict("fault", "These findings conflict", words, symbol="warning")
    else:
        answer = verdict(
            "causal",
            "No finding is contradicted",
            "None is made much less likely by the others.",
            symbol="check_circle",
        )
    rows = [(texts[name], [each.alone, each.given_others]) for name, each in found.findings.items()]
    return join(
        answer,
        numbers_table(["Chance of", "Alone", "Given the others"], rows),
        tag(
            "p.muted", f"Conflict measure: {found.bits:+.3g} bits. Above 0, they are rarer together than if unrelated."
        ),
    )


def _likelihoods(ws: Workspace) -> Html:
    node, nodes = node_picker(ws, "Node reported on")
    weights = ws.step.document.weights(node.name)
    rows = [
        tag(
            "tr",
            tag("th", state, scope="row"),
            tag(
                "td.number",
                field(f"Likelihood of {node.name} = {state}", cell_text(weight), ("set_likelihood", node.name, i)),
            ),
        )
        for i, (state, weight) in enumerate(zip(node.states, weights, strict=True))
    ]
    head = tag("th", "If the state is", scope="col"), tag("th.number", "the report's likelihood is", scope="col")
    return join(
        tag("p.sentence", "An uncertain report on ", nodes),
        editable_table(head, rows, data_key=node.name),
        tag("p.muted", "Only the ratios matter. A zero rules a state out."),
    )
