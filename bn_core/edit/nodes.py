"""Add, rename and remove nodes."""

from collections.abc import Mapping, Sequence

from bn_core.distributions import Combination
from bn_core.edit.arcs import without_parents
from bn_core.edit.time import without_next_step
from bn_core.errors import ModelError
from bn_core.network import Network, Point
from bn_core.node import Node


def add_node(net: Network, name: str, states: Sequence[str] = ("T", "F"), at: Point | None = None) -> Network:
    """Add a node that has no arcs and no numbers."""
    return net.replace(
        nodes=[*net.nodes, Node(name, states)], positions={**net.positions, **({name: at} if at else {})}
    )


def rename_node(net: Network, old: str, new: str) -> Network:
    return rename_nodes(net, {net[old].name: net[old].replace(name=new).name})


def rename_nodes(net: Network, names: Mapping[str, str]) -> Network:
    """Give the nodes in `names` the names that they map to, all at once."""

    def new(name: str) -> str:
        return names.get(name, name)

    def renamed(node: Node) -> Node:
        if names.keys().isdisjoint((node.name, *node.parents, *node.past)):
            return node
        table = node.distribution.renamed(names) if isinstance(node.distribution, Combination) else node.distribution
        return node.replace(name=new(node.name), parents=map(new, node.parents), past=map(new, node.past), table=table)

    if taken := [name for name in names.values() if name in net and name not in names]:
        raise ModelError(f"There is already a node named {taken[0]}.")
    return net.replace(nodes=map(renamed, net.nodes), positions={new(name): at for name, at in net.positions.items()})


def remove_node(net: Network, name: str) -> Network:
    """Remove a node. Its children lose it as a parent in the way of `remove_arc`, and its two-headed arcs go too."""
    for hidden in set(net[name].parents).intersection(net.bidirected):
        net = remove_node(net, hidden)
    net = without_next_step(net, name)
    children = {node.name: node for node in without_parents(net, dict.fromkeys(net.graph.successors(name), name))}
    return net.replace(nodes=[children.get(node.name, node) for node in net.nodes if node.name != name])
