"""What would have happened, by the twin network (Balke and Pearl, "Probabilistic evaluation of counterfactual
queries", 1994).

The nodes that an intervention can reach get a copy, for the world in which it is made. All others are shared, and carry
what the evidence says about the background from the actual world to that one. This is exact if the copies are functions
of their parents. A table with chance in it does not say whether the same luck would have struck again.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from types import MappingProxyType

import numpy as np

from bn_core.boxes import box_size, boxed
from bn_core.distributions import Deterministic
from bn_core.document import Document, Finding
from bn_core.errors import ImpossibleEvidence, ModelError, NotIdentifiable
from bn_core.independence import Names, descendant_set, known_names
from bn_core.inference import Beliefs, infer
from bn_core.layout import GAP, placed, shrinkage, tidy
from bn_core.network import Network, by_node, check_network, check_plain
from bn_core.node import Node
from bn_core.partial import unfinished
from bn_core.wording import listing, unused_name

_MOST_TIDIED = 100  # nodes


class Undetermined(NotIdentifiable):
    """A counterfactual that the tables leave open, because `nodes` are not functions of their parents."""

    def __init__(self, message: str, nodes: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.nodes = nodes


@dataclass(frozen=True)
class Twin:
    """Both worlds in one `network`, with the surgery done. `copies` maps each node that has a copy to its name."""

    network: Network
    copies: Mapping[str, str]


def counterfactual(
    net: Network, evidence: Mapping[str, Finding] | None = None, do: Mapping[str, str] | None = None
) -> Beliefs:
    """Return the beliefs about the world in which `do` is done, given `evidence` about the actual one.

    >>> import bn_core as bn
    >>> counterfactual(bn.example("firing_squad"), {"Dead": "T"}, do={"AShoots": "F"}).arrays["Dead"].round(4)
    array([0.9375, 0.0625])
    """
    check_network(net)
    question = Document(net, by_node(evidence, "evidence"), by_node(do, "do"))
    evidence, do = question.evidence, question.do
    if blank := unfinished(net):
        raise ModelError(f"A counterfactual needs a finished table for {listing(blank)}.")
    if nodes := undetermined(net, do):
        raise Undetermined(
            f"The tables do not determine this counterfactual: the intervention reaches {listing(nodes)}, which "
            f"{'is not a function of its' if len(nodes) == 1 else 'are not functions of their'} parents. "
            "Add explicit noise parents to say what would have stayed the same.",
            nodes,
        )
    # Here it is the actual world that takes the new names, so that the answer has the old ones.
    actual = _copy_names(net, do)
    both = net.do(do).with_nodes(*_renamed(net, actual))
    try:
        beliefs = infer(both, {actual.get(name, name): finding for name, finding in evidence.items()})
    except ImpossibleEvidence:
        infer(net, evidence)  # which says the same with the nodes' own names
        raise
    return replace(beliefs, arrays={name: beliefs.arrays[name] for name in net})


def twin_network(net: Network, do: Mapping[str, str]) -> Twin:
    """Return the twin network, with the copies to the right. Its beliefs hold only if nothing is `undetermined`."""
    check_plain(net)
    net = placed(net)
    copies, positions = _copy_names(net, do), dict(net.positions)
    nodes = _renamed(net.do(do), copies)
    if drawn := [name for name in copies if name in positions]:
        right = max(positions[node.name][0] + box_size(node)[0] / 2 for node in boxed(net))
        left = min(positions[name][0] - box_size(net[name])[0] / 2 for name in drawn)
        shift = right - left + 4 * GAP
        positions |= {copies[name]: (positions[name][0] + shift, positions[name][1]) for name in drawn}
    beside = placed(net.replace(nodes=[*net.nodes, *nodes], positions=positions))  # a two-headed arc may now need a box
    # A wide drawing would become too wide to read. A large one is so in any layout, and a fresh one takes long.
    if (
        len(beside) <= _MOST_TIDIED
        and shrinkage(beside) > 1.4
        and shrinkage(fresh := tidy(beside)) * 1.3 < shrinkage(beside)
    ):
        beside = fresh
    return Twin(beside, MappingProxyType(copies))


def undetermined(net: Network, do: Names) -> tuple[str, ...]:
    """Return the descendants of the nodes in `do` that are not known to be functions of their parents."""
    check_plain(net)
    forced = known_names(net, do)
    return tuple(name for name in _reached(net, forced) if name not in forced and not _is_function(net[name]))


def _is_function(node: Node) -> bool:
    if isinstance(node.distribution, Deterministic):
        return True
    return (table := node.table) is not None and bool((np.count_nonzero(table, axis=-1) == 1).all())


def _reached(net: Network, do: Iterable[str]) -> list[str]:
    below = descendant_set(net, do)
    return [name for name in net if name in below]


def _copy_names(net: Network, do: Iterable[str]) -> dict[str, str]:
    taken = set(net)
    return {name: unused_name(name, taken) for name in _reached(net, do)}


def _renamed(net: Network, names: Mapping[str, str]) -> list[Node]:
    return [
        net[old].replace(
            name=new,
            parents=[names.get(parent, parent) for parent in net[old].parents],
            title=net[old].title and f"{net[old].title}*",
            mark="",
        )
        for old, new in names.items()
    ]
