"""The kind of a node's numbers, and the parameters of a noisy-OR or noisy-MAX."""

from bn_core.distributions import Array, Deterministic, NoisyMax
from bn_core.network import Network
from bn_core.node import Node
from bn_core.numbers import cell_text
from bn_ui.markup import Html, choice, field, join, tag
from bn_ui.panels.notation import editable_table


def kind_picker(node: Node) -> Html:
    kinds = {
        "table": "Table",
        "noisy": "Noisy-OR" if len(node.states) == 2 else "Noisy-MAX",
        "likeliest": "Deterministic",
        "and": "AND of the parents",
        "or": "OR of the parents",
    }
    kind = {NoisyMax: "noisy", Deterministic: "likeliest"}.get(type(node.distribution), "table")
    return choice("Kind of numbers", kinds.items(), kind, ("set_kind", node.name), ".kind")


def noisy_editor(net: Network, node: Node, noisy: NoisyMax) -> Html:
    rows = [
        _row(node, f"{parent} = {state}", parent, i, cells)
        for parent, cause in zip(node.parents, noisy.causes, strict=True)
        for i, (state, cells) in enumerate(zip(net[parent].states, cause.cells, strict=True))
    ]
    rows.append(_row(node, "the leak", None, 0, noisy.leak.cells))
    head = tag("th", "Acting alone", scope="col"), [tag("th.number", state, scope="col") for state in node.states]
    strongest = f"The strongest proposal wins, and {node.states[0]} is the strongest. " * (len(node.states) > 2)
    return join(
        editable_table(head, rows),
        tag("p.muted", f"Causes act independently. {strongest}The leak stands for the causes that are not drawn."),
    )


def _row(node: Node, label: str, parent: str | None, row: int, cells: Array) -> Html:
    *typed, rest = cells.tolist()
    fields = [
        tag(
            "td.number",
            field(
                f"P({node.name} = {state} | {label} alone)", cell_text(number), ("set_noisy", node.name, parent, row, i)
            ),
        )
        for i, (state, number) in enumerate(zip(node.states, typed, strict=False))
    ]
    return tag("tr", tag("th", label, scope="row"), fields, tag("td.number.rest", cell_text(rest)), data_key=label)
