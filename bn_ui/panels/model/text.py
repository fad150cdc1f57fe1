"""The Text tab: the graph in DAGitty's syntax, to read and to edit."""

from bn_core.formats.dagitty import graph_text
from bn_ui.markup import Html, button, join, tag
from bn_ui.panels.notation import complaint, glossary
from bn_ui.workspace import Workspace

_SYNTAX = {
    'Rain -> "Wet grass"': "an arc",
    "A <-> B": "a hidden common cause",
    "U [latent]": "or exposure, outcome, adjusted",
}


def text(ws: Workspace) -> Html:
    current, typed = ws.memo("text", ws.net.nodes, lambda: graph_text(ws.net)), ws.typed_graph
    # What was typed stays, in its own order and with its comments, until the graph changes some other way.
    shown, fault = (typed.text, typed.fault) if typed and typed.graph == current else (current, "")
    return join(
        tag(
            "textarea.graph",
            "\n" + shown,  # HTML drops a first line break here
            aria_label="The graph as text",
            data_change=("set_graph_text",),
            spellcheck=False,
            placeholder="Rain -> Wet",
        ),
        not ws.net.is_plain
        and tag("p.muted", "Kinds of node and arcs from the previous step are not shown, and stay."),
        fault and complaint(f"{fault} Nothing was changed."),
        tag(
            "div.actions",
            button("Apply", None, data_apply=True, title="Ctrl+Enter"),
            fault and button("Discard", ("discard_graph_text",)),
            tag("span.muted", "Or paste model code from dagitty.net."),
        ),
        glossary(_SYNTAX, code=True),
    )
