"""Operations on decisions and utilities."""

from bn_core import edit
from bn_core.decisions import solve
from bn_core.document import Document
from bn_core.edit.typed import utility
from bn_ui.history import opened
from bn_ui.operations.notices import undoable
from bn_ui.operations.registry import operation
from bn_ui.workspace import Workspace


@operation
def set_node_kind(ws: Workspace, name: str, kind: str) -> None:
    """Make a node one of the kinds of `Node`, or a chance node that is "static"."""
    before = ws.net[name := ws.current_name(name)]
    net = edit.with_kind(ws.net, name, "chance" if kind == "static" else kind)
    net = net.with_nodes(net[name].replace(static=kind == "static"))
    arcs_lost = len(net.arcs) < len(ws.net.arcs)
    ws.edit(f"change the kind of {name}", net)
    lost = ["its numbers"] * bool(before.distribution and before.kind != net[name].kind) + ["its arcs out"] * arcs_lost
    if lost:
        ws.notice = undoable(f"As a {kind} node, {name} has lost {' and '.join(lost)}.")


@operation
def set_weight(ws: Workspace, name: str, parent: str, text: str) -> None:
    name, parent = ws.current_name(name), ws.current_name(parent)
    ws.edit(f"change a weight of {name}", edit.set_weight(ws.net, name, parent, utility(text)))


@operation
def follow_policy(ws: Workspace) -> None:
    """Replace the diagram with the plain network of its best policy."""
    document = ws.step.document
    plan = solve(ws.net, document.evidence, document.do)
    ws.commit("follow the best policy", opened(Document(plan.network, document.evidence, document.do)))
    ws.notice = undoable("Each decision now follows the best policy, and the utilities are gone.")
