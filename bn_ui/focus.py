"""The neighbourhood of the selected node, laid out afresh, for finding one's way in a large network."""

from bn_core.independence import blanket_roles
from bn_core.layout import tidy
from bn_core.network import Network
from bn_core.node import Node
from bn_ui.workspace import Workspace

MANY_NODES = 10  # past which the screen offers to find, pin and focus
MAX_NEIGHBOURS = 24


def focused(ws: Workspace, net: Network) -> Network | None:
    """Return the part of `net` to draw, without its numbers, or None if all of it is drawn."""
    centre = ws.step.selected
    if not ws.chosen("focus", [False, True]) or not isinstance(centre, str) or centre not in net:
        return None
    return ws.memo("focus", (net.nodes, centre), lambda: _neighbourhood(net, centre))


def _neighbourhood(net: Network, centre: str) -> Network:
    roles = blanket_roles(net, centre)
    near = [*roles.parents, *roles.children]
    near += roles.co_parents if len(near) + len(roles.co_parents) <= MAX_NEIGHBOURS / 2 else ()
    kept = {centre, *near[:MAX_NEIGHBOURS]}

    def cut_loose(node: Node) -> Node:
        parents, past = ([name for name in names if name in kept] for names in (node.parents, node.past))
        return node.replace(parents=parents, past=past, table=None, later=None)

    return tidy(Network(cut_loose(node) for node in net.nodes if node.name in kept))
