"""Mutilated graphs: a network without the arcs into some nodes, or out of others."""

from collections.abc import Collection, Iterable

from bn_core.network import Arc, Network


def cut_arcs(net: Network, into: Collection[str] = (), out_of: Collection[str] = ()) -> tuple[Arc, ...]:
    into, out_of = set(into), set(out_of)
    return tuple((parent, child) for parent, child in net.arcs if child in into or parent in out_of)


def mutilated(net: Network, arcs: Iterable[Arc]) -> Network:
    """Return the network without `arcs`. A node that loses a parent loses its table too."""
    cut = set(arcs)
    return net.with_nodes(
        *(
            net[child].replace(parents=[name for name in net[child].parents if (name, child) not in cut], table=None)
            for child in {child for _, child in cut}
        )
    )
