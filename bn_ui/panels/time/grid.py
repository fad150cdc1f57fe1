"""What the tabs of the Time page share: the node that is followed, and the grid of nodes by steps."""

from collections.abc import Mapping

from bn_core.boxes import boxed
from bn_core.document import ratio
from bn_core.node import Node
from bn_ui.markup import Html, button, choice, field, icon_button, join, tag
from bn_ui.panels.controls import node_picker, picker
from bn_ui.workspace import Workspace

WINDOW = 10  # steps on view
_CYCLED = 3  # with more states, a cell is a list to choose from


def followed(ws: Workspace) -> tuple[Node, str, Html]:
    """Return the selected node, one of its states, and the sentence that chooses them and the number of steps."""
    node, nodes = node_picker(ws, "Node to follow")
    state, states = picker(ws, "followed state", "State to follow", node.states)
    steps = field("Number of steps", str(ws.step.document.steps), ("set_steps",), ".steps", inputmode="numeric")
    return node, state, tag("p.sentence", "Follow ", nodes, " = ", states, " for ", steps, " steps")


def grid(ws: Workspace, inferred: Mapping[str, str]) -> Html:
    """Show the findings round the step on view. A cell that has none shows its state in `inferred`, if any."""
    total, start = ws.step.document.steps, ws.at - ws.at % WINDOW
    steps = range(start, min(start + WINDOW, total))
    head = [
        tag(
            "th",
            button(
                str(step), ("choose", "time step", step), aria_label=f"Show step {step}", aria_pressed=step == ws.at
            ),
            scope="col",
        )
        for step in steps
    ]
    rows = [
        tag(
            "tr",
            tag("th", node.name, scope="row", title=node.name),
            tag("td", _cell(ws, node, 0, inferred), colspan=len(steps))
            if node.static
            else [tag("td", _cell(ws, node, step, inferred)) for step in steps],
            data_key=node.name,
        )
        for node in boxed(ws.net)
    ]
    pager = total > WINDOW and tag(
        "div.pager",
        icon_button("chevron_left", "Earlier steps", ("step", "time step", -WINDOW, total - 1), start > 0),
        field("Step on view", str(ws.at), ("go_to_step",), ".steps", inputmode="numeric"),
        icon_button("chevron_right", "Later steps", ("step", "time step", WINDOW, total - 1), steps.stop < total),
    )
    action = "intervene" if ws.mode == "do" else "observe"
    return join(
        tag("div.caption", tag("h3", f"Click a cell to {action}"), pager),
        tag("div.timeline", tag("table", tag("thead", tag("tr", tag("th", "Step"), head)), tag("tbody", rows))),
    )


def _cell(ws: Workspace, node: Node, step: int, inferred: Mapping[str, str]) -> Html:
    document, key = ws.step.document, ws.net.at_step(node.name, step)
    setting = document.do.get(key) or document.evidence.get(key, "")
    state = setting if isinstance(setting, str) else ratio(setting)
    style = ".do" if key in document.do else ".see" if state else ".open"
    text = state or inferred.get(key, "")
    if len(node.states) <= _CYCLED:
        title = f"do({key} = {text})" if key in document.do else f"{key} = {text or '?'}"
        return button(tag("span", text), ("next_at", node.name, step), style, aria_label=key, title=title)
    options = [("", "" if isinstance(setting, str) and state else text), *zip(node.states, node.states, strict=True)]
    return choice(key, options, state, ("set_at", node.name, step), style)
