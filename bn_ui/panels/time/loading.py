"""Findings over time from pasted text or from a file."""

from bn_ui.markup import button, join, tag, text_area
from bn_ui.panels.notation import glossary
from bn_ui.panels.plain import unroll_button
from bn_ui.shown import Shown, Upload
from bn_ui.workspace import Workspace


def loading(ws: Workspace) -> Shown:
    node = next((node for node in reversed(ws.net.nodes) if not node.static), ws.net.nodes[0])
    sample = ", ".join([node.name, node.states[0], node.states[0], "?", node.states[-1]])
    syntax = {
        "?": "no finding at that step",
        f"do({node.states[0]})": "an intervention",
        "step": "an optional column that numbers the steps from 0",
    }
    body = join(
        tag(
            "p",
            "Paste a row for each node, or a column for each node with its name on top. This replaces all findings.",
        ),
        text_area("Findings over time", ws.held.get("pasted series", ""), ("paste_series",), 6, sample),
        tag("div.actions", button("Apply", None, ".primary", data_apply=True, title="Ctrl+Enter")),
        glossary(syntax, code=True),
        tag("h3", "For the other pages"),
        tag("div.actions", unroll_button(ws), tag("span.muted", "into a plain network.")),
    )
    return Shown(body, upload=Upload("series", "Open findings"))
