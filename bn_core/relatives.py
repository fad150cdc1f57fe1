"""Each node's parents and children as plain dicts, which a search reads several times faster than a networkx graph."""

import heapq
import weakref
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from bn_core.network import Network


@dataclass(frozen=True)
class Relatives:
    parents: Mapping[str, Sequence[str]]
    children: Mapping[str, Sequence[str]]

    @cached_property
    def order(self) -> tuple[str, ...]:
        """The nodes with parents before children, and otherwise in the network's order."""
        ready = [(place, name) for place, (name, parents) in enumerate(self.parents.items()) if not parents]
        places = {name: place for place, name in enumerate(self.parents)}
        waiting, order = {name: len(parents) for name, parents in self.parents.items()}, []
        while ready:
            order.append(name := heapq.heappop(ready)[1])
            for child in self.children[name]:
                waiting[child] -= 1
                if not waiting[child]:
                    heapq.heappush(ready, (places[child], child))
        return tuple(order)


_KNOWN: dict[int, Relatives] = {}  # by identity, since hashing a network reads its tables


def relatives(net: Network) -> Relatives:
    """Return the relatives in `net`, which are remembered for as long as it lives."""
    if (known := _KNOWN.get(id(net))) is None:
        children: dict[str, list[str]] = {name: [] for name in net}
        for parent, child in net.arcs:
            children[parent].append(child)
        _KNOWN[id(net)] = known = Relatives({node.name: node.parents for node in net.nodes}, children)
        weakref.finalize(net, _KNOWN.pop, id(net), None)
    return known
