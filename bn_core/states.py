"""The combinations of the states of several nodes."""

import itertools
import math
from collections.abc import Iterable

from bn_core.network import Network

States = tuple[str, ...]  # one state for each of some nodes, in their order


def sizes(net: Network, names: Iterable[str]) -> list[int]:
    return [len(net[name].states) for name in names]


def cell_count(net: Network, names: Iterable[str]) -> int:
    return math.prod(sizes(net, names))


def combinations(net: Network, names: Iterable[str]) -> list[States]:
    """Return every combination of the states of `names`, the last changing fastest."""
    return list(itertools.product(*(net[name].states for name in names)))
