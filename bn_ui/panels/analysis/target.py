"""The node that a question is about."""

from bn_core.errors import ModelError
from bn_core.node import Node
from bn_ui.markup import Html
from bn_ui.operations.evidence import open_nodes
from bn_ui.panels.controls import node_picker
from bn_ui.workspace import Workspace


def target(ws: Workspace) -> tuple[Node, Html]:
    """Return the selected node if its state is open, or else the first such node, and a list to choose another."""
    if not (names := open_nodes(ws.step.document)):
        raise ModelError("Every node is observed or set, so there is nothing left to ask about.")
    return node_picker(ws, "Target", names)
