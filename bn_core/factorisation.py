"""The joint distribution as a product of tables, and how many numbers that saves."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from bn_core.network import Network, check_plain
from bn_core.relatives import relatives


@dataclass(frozen=True)
class Factor:
    """The term P(node | parents)."""

    node: str
    parents: tuple[str, ...]
    removed: bool  # by an intervention on the node
    free_parameters: int


def factorisation(net: Network, do: Mapping[str, str]) -> list[Factor]:
    """Return one factor a node, parents before children. Leaving out the removed ones gives the truncated product."""
    check_plain(net)
    factors = []
    for name in relatives(net).order:
        rows = math.prod(len(net[parent].states) for parent in net[name].parents if parent not in do)
        free = 0 if name in do else rows * (len(net[name].states) - 1)
        factors.append(Factor(name, net[name].parents, name in do, free))
    return factors


def free_parameters(net: Network, do: Mapping[str, str]) -> tuple[int, int]:
    """Count the numbers that the factorisation needs, and those that one table over the same nodes would.

    >>> import bn_core as bn
    >>> free_parameters(bn.example("burglary"), {})
    (10, 31)
    """
    joint = math.prod(len(node.states) for node in net.nodes if node.name not in do) - 1
    return sum(factor.free_parameters for factor in factorisation(net, do)), joint
