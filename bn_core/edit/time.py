"""Add and remove arcs that come from the previous step."""

from bn_core.edit.arcs import with_parent, without_parents
from bn_core.edit.cells import joined
from bn_core.errors import ModelError
from bn_core.network import Network
from bn_core.node import PREVIOUS, Node
from bn_core.slices import first_node, later_node, later_step


def add_past_arc(net: Network, parent: str, child: str) -> Network:
    """Let `child` depend on `parent` one step back. As with any new arc, it starts with no effect."""
    if parent in net[child].past:
        raise ModelError(f"There is already an arc from {parent}{PREVIOUS} to {child}.")
    later = with_parent(later_node(net[child]), Node(parent + PREVIOUS, net[parent].states))
    return net.with_nodes(joined(first_node(net[child]), later))


def remove_past_arc(net: Network, parent: str, child: str) -> Network:
    """Average the later rows of `child` over `parent`. With its last such arc, a node keeps only its first table."""
    if parent not in net[child].past:
        raise ModelError(f"There is no arc from {parent}{PREVIOUS} to {child}.")
    return net.with_nodes(joined(first_node(net[child]), *without_parents(later_step(net), {child: parent + PREVIOUS})))


def without_next_step(net: Network, name: str) -> Network:
    """Remove every arc from `name` to the next step."""
    for child in [child for parent, child in net.past_arcs if parent == name]:
        net = remove_past_arc(net, name, child)
    return net


def with_table(net: Network, edited: Node) -> Network:
    """Take over the numbers of a node that was edited in `first_step` or in `later_step`."""
    node = net[edited.name]
    part = "table" if edited.parents == node.parents else "later"
    return net.with_nodes(node.replace(**{part: edited.distribution}))
