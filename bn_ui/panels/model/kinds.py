"""The parts of the Table tab that belong to decisions, utilities and time."""

import math

from bn_core.distributions import Combination
from bn_core.network import Network
from bn_core.node import Node
from bn_core.numbers import cell_text, utility_text
from bn_ui.markup import Html, button, choice, field, join, tag
from bn_ui.panels.controls import toggle
from bn_ui.panels.notation import editable_table
from bn_ui.workspace import TABLES, Workspace


def kind_picker(net: Network, node: Node) -> Html:
    kinds = {"chance": "Chance"} | (
        {"static": "Static"} if net.is_dynamic else {"decision": "Decision", "utility": "Utility"}
    )
    kind = "static" if node.static else node.kind
    return choice("Kind of node", kinds.items(), kind, ("set_node_kind", node.name), ".node-kind")


def step_switch(ws: Workspace) -> Html:
    return tag("div", toggle(ws, "table step", "Which table", TABLES)[1])


def worth(ws: Workspace, node: Node) -> Html:
    """Show the expected utility of a utility node, or of each option."""
    values = (
        ws.answer.utilities[node.name].tolist() if node.name in ws.answer.utilities else [math.nan] * len(node.states)
    )
    labels = [node.name] if node.kind == "utility" else node.states
    rows = [
        tag("div", tag("span", label), tag("span"), tag("b", "–" if math.isnan(value) else utility_text(value)))
        for label, value in zip(labels, values, strict=True)
    ]
    return tag(
        "section.posterior", tag("h3", "Expected utility"), tag("div.shares", rows), aria_label="Expected utility"
    )


def instead_of_table(node: Node) -> Html | None:
    if node.kind == "decision":
        return tag(
            "p.muted",
            "A decision has no table. The arcs into it say what is known by then, and nothing once known is forgotten.",
        )
    if not isinstance(total := node.distribution, Combination):
        return None
    if total.expression:
        return join(
            tag("p.math", f"{node.name} = {total.expression}"),
            tag("p.muted", "This expression is kept and saved, but only a weighted sum can be solved."),
            node.parents
            and tag("div.actions", button("Replace it with the sum", ("set_weight", node.name, node.parents[0], "1"))),
        )
    rows = [
        tag(
            "tr",
            tag("th", parent, scope="row"),
            tag("td.number", field(f"Weight of {parent}", cell_text(weight), ("set_weight", node.name, parent))),
        )
        for parent, weight in zip(node.parents, total.weights, strict=True)
    ]
    head = tag("th", "The sum of", scope="col"), tag("th.number", "weight", scope="col")
    return editable_table(head, rows)
