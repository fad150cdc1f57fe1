"""The Table tab: the selected node with its posterior, states and parents, or the selected arc."""

from bn_core.network import Arc, Network
from bn_core.node import PREVIOUS, Node
from bn_core.numbers import six_digits
from bn_core.partial import unfinished
from bn_core.wording import listing
from bn_ui.answer import setting_texts
from bn_ui.focus import MANY_NODES
from bn_ui.markup import Html, button, choice, field, icon, icon_button, join, tag
from bn_ui.operations.drawing import past_parents
from bn_ui.panels.controls import checkbox
from bn_ui.panels.hints import DRAWING_AN_ARC, either
from bn_ui.panels.model import kinds
from bn_ui.panels.model.table import table_editor
from bn_ui.panels.notation import bar, glossary, p, some
from bn_ui.workspace import Workspace


def selection(ws: Workspace) -> Html:
    selected = ws.step.selected
    if selected is None:
        return _guide(ws.net)
    if isinstance(selected, tuple):
        return _arc(ws.net, selected)
    node, view = ws.net[selected], ws.table.of(selected)
    if ends := ws.net.bidirected.get(selected):
        return _bidirected(selected, ends)
    wide = len(ws.tables[selected].parents) + len(node.states) > 4 and ws.chosen("wide table", [False, True])
    editor = kinds.instead_of_table(node) or join(
        node.past and kinds.step_switch(ws),
        ws.memo("editor", (ws.tables.nodes, view, wide), lambda: table_editor(ws.tables, view, wide)),
    )
    if wide:
        return join(_heading(ws, node), editor)
    return join(
        _heading(ws, node),
        node.title and tag("p.muted", node.title),
        _posterior(ws, node) if node.kind == "chance" else kinds.worth(ws, node),
        node.kind != "utility" and _states(node),
        _parents(ws.net, node),
        editor,
    )


def _heading(ws: Workspace, node: Node) -> Html:
    return tag(
        "div.heading",
        field("Name", node.name, ("rename_node", node.name), ".name"),
        kinds.kind_picker(ws.net, node),
        node.kind == "chance"
        and checkbox(
            "Hidden", node.latent, ("toggle_hidden", node.name), title="A hidden (latent) node is never measured"
        ),
        len(ws.net) > MANY_NODES
        and icon_button(
            "push_pin",
            f"Pin {node.name}",
            ("toggle_listed", "watched", node.name),
            aria_pressed=node.name in ws.listed("watched"),
        ),
        icon_button("delete", f"Delete {node.name}", ("remove_node", node.name)),
    )


def _posterior(ws: Workspace, node: Node) -> Html:
    conditions = setting_texts(ws.step.document)
    key = ws.net.at_step(node.name, ws.at)
    heading = tag("p.math", p(key, [some(conditions, most=2 if ws.net.is_dynamic else 4)] if conditions else []))
    if (belief := ws.answer.arrays.get(key)) is None:
        return tag("section.posterior", heading, _why_unknown(ws, node))
    rows = [
        tag("div", tag("span", state), bar(chance), tag("b", six_digits(chance)))
        for state, chance in zip(node.states, belief.tolist(), strict=True)
    ]
    return tag("section.posterior", heading, tag("div.shares", rows), aria_label="Posterior")


def _why_unknown(ws: Workspace, node: Node) -> Html:
    reason: object
    if ws.answer.clash or ws.answer.refusal:
        reason = "No answer: the findings clash." if ws.answer.clash else "No answer: the network is too large."
    elif not node.finished:
        reason = "Finish the table below to see it."
    elif ws.answer.obstacle:
        reason = "No answer yet: the canvas says why."
    else:
        reason = (
            "It waits for the numbers of ",
            [button(name, ("select", name), ".plain.link") for name in unfinished(ws.net)[:4]],
        )
    # As tall as the bars would be, so that the table stays under the pointer.
    return tag("p.muted.shares", reason, style=f"--rows:{len(node.states)}")


def _states(node: Node) -> Html:
    name, last = node.name, len(node.states) - 1
    states = [
        tag(
            "span.item",
            field(f"State {i + 1}", state, ("rename_state", name, i), size=max(len(state), 1)),
            i > 0 and icon_button("chevron_left", f"Move {state} earlier", ("move_state", name, i, -1)),
            last > 1 and icon_button("close", f"Remove state {state}", ("remove_state", name, i)),
        )
        for i, state in enumerate(node.states)
    ]
    noun = "option" if node.kind == "decision" else "state"
    adding = field(
        "Add a state", "", ("add_state", name), ".adding", placeholder=f"+ Add {noun}", size=9, data_key="adding"
    )
    return tag("div.items", tag("h3", f"{noun.capitalize()}s"), tag("div", states, adding))


def _parents(net: Network, node: Node) -> Html:
    parents = [
        tag(
            "span.item",
            button(
                parent,
                ("select", parent if parent in net.bidirected else [parent, node.name]),
                ".plain.label",
                title=f"Select the arc from {parent}",
            ),
            i > 0 and icon_button("chevron_left", f"Move {parent} earlier", ("move_parent", node.name, parent, -1)),
            icon_button("close", f"Remove parent {parent}", ("remove_arc", parent, node.name)),
        )
        for i, parent in enumerate(node.parents)
    ]
    parents += [
        tag(
            "span.item",
            tag("span.past", parent + PREVIOUS),
            icon_button("close", f"Remove parent {parent}{PREVIOUS}", ("remove_past_arc", parent, node.name)),
        )
        for parent in node.past
    ]
    others = [(name, name) for name in net if name != node.name and name not in node.parents]
    others += [(name + PREVIOUS, f"{name}, in the previous step") for name in past_parents(net, node.name)]
    adding = others and choice(
        "Add a parent", [("", "+ Add parent"), *others], "", ("add_parent", node.name), ".adding"
    )
    return tag(
        "div.items",
        tag("h3", "Knows" if node.kind == "decision" else "Parents"),
        tag("div", parents, adding or tag("span.muted", "" if parents else "none")),
    )


def _arc(net: Network, arc: Arc) -> Html:
    delayable = arc[0] in past_parents(net, arc[1])
    return join(
        tag("h2", " → ".join(arc)),
        tag(
            "div.actions",
            button([icon("swap_horiz"), "Reverse"], ("reverse_arc", *arc)),
            delayable and button([icon("history"), "Delay"], ("delay_arc", *arc)),
            button([icon("delete"), "Delete"], ("remove_arc", *arc)),
        ),
        tag("p.muted", "Reversing recomputes both tables by Bayes' rule, so that no belief changes."),
        delayable
        and tag(
            "p.muted", f"Delaying makes {arc[1]} depend on {arc[0]} in the previous time step, by the same numbers."
        ),
        tag("p.muted", f"Deleting averages the rows of {arc[1]} over {arc[0]}."),
    )


def _bidirected(name: str, ends: tuple[str, str]) -> Html:
    return join(
        tag("h2", " ↔ ".join(ends)),
        tag("p", f"{listing(ends)} have a hidden common cause, named {name}. Show it as a box to edit its table."),
        tag(
            "div.actions",
            button("Show as a box", ("show_as_box", name)),
            button([icon("delete"), "Delete"], ("remove_node", name)),
        ),
    )


def _guide(net: Network) -> Html:
    gestures = {
        "Add a node": join(either("Double-click", "Double-tap"), " the canvas."),
        "Draw an arc": join(DRAWING_AN_ARC, "."),
        "Edit a table": "Click a box's title.",
        "Rename": either("Double-click the title, or press F2.", "Double-tap the title."),
        "Observe": "Click a bar, and again to retract. The tick on a bar is its prior.",
        "Intervene": either("Shift-click a bar, or switch to Do.", "Switch to Do, and tap a bar."),
        "Add time": "Draw an arc out of a box and back onto it.",
        "Add a decision": "Change a node's kind, beside its name.",
        "Reverse an arc": "Click the arc.",
        "Delete": join("Select a node or an arc, and ", either("press Delete.", "tap the bin.")),
    }
    return join(
        tag("h2", "Select a node to see its table" if net else "Draw your network"),
        glossary(gestures),
    )
