"""The Independence page: what is independent of what, and why."""

from dataclasses import replace

from bn_core.independence import is_complete
from bn_ui.markup import button, join, tag
from bn_ui.operations.marks import tool
from bn_ui.panels.controls import Tab, tabbed
from bn_ui.panels.empty import no_network
from bn_ui.panels.independence import blanket, equivalence, implied, separation
from bn_ui.panels.marking import tool_switch
from bn_ui.panels.plain import plain_only
from bn_ui.shown import Shown
from bn_ui.workspace import Workspace


@plain_only
def page(ws: Workspace) -> Shown:
    if not ws.net:
        return Shown(no_network("student", "asia", "collider"))
    tabs: dict[str, Tab] = {
        "Separation": _marked,
        "All independencies": implied.implied,
        "Equivalent graphs": equivalence.equivalence,
    }
    return tabbed(ws, tabs)


def _marked(ws: Workspace) -> Shown:
    do = ws.step.document.do
    net = ws.net.do(do)
    if tool(ws) == "Blanket":
        shown = blanket.blanket(net, ws.step.selected)
        hint = "Click a title for its blanket. Switch to X, Y and Z to test for independence."
    else:
        shown = separation.separation(ws, net)
        hint = "Click titles to mark X, Y and the given nodes Z. Click a trail to see its reasons."
    complete = is_complete(net) and tag(
        "div.aside",
        tag("p", "Every pair of nodes is joined here, so nothing is independent of anything."),
        button("Open the student network", ("open_example", "student")),
        data_key="complete",
    )
    return replace(
        shown,
        head=join(tool_switch(ws, ["Blanket", "X", "Y", "Z"]), shown.head),
        body=join(implied.surgery_note(do), complete, shown.body),
        hint=hint,
        title_click=("mark",),
    )
