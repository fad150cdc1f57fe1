"""What a diagram asks: the order of its decisions, what is known at each, and how much each utility counts."""

import itertools
from collections.abc import Mapping
from typing import NamedTuple

from bn_core.distributions import Combination
from bn_core.document import Document, Finding
from bn_core.errors import ModelError
from bn_core.independence import ancestral_set
from bn_core.inference import check_finished
from bn_core.network import Network


class Problem(NamedTuple):
    """`fixed` holds the interventions and the decisions that are made, and `evidence` the findings on chance nodes.

    `known` has the open decisions in their order, each with all that is known by then.
    """

    net: Network
    evidence: Mapping[str, Finding]
    fixed: Mapping[str, str]
    known: Mapping[str, tuple[str, ...]]

    @property
    def settled(self) -> set[str]:
        """The nodes that are set or observed. A likelihood leaves a node open."""
        return {*self.fixed, *(name for name, finding in self.evidence.items() if isinstance(finding, str))}


def posed(document: Document) -> Problem:
    """Return the problem, or say why it has no answer."""
    net, evidence, fixed = document.network, dict(document.evidence), dict(document.do)
    _check_utilities(net)
    for name in [name for name in evidence if net[name].kind == "decision"]:
        if not isinstance(option := evidence.pop(name), str) or fixed.setdefault(name, option) != option:
            raise ModelError(f"{name} is a decision: choose one of its options, or leave it open.")
    check_finished(net.nodes, fixed)
    undecided = {node.name for node in net.nodes if node.kind == "decision" and node.name not in fixed}
    above = {name: ancestral_set(net, [name]) for name in net if name in undecided}
    order = sorted(above, key=lambda name: len(above[name]))
    for first, second in itertools.pairwise(order):
        if first not in above[second]:
            raise ModelError(
                f"The decisions {first} and {second} have no order. Draw an arc from the earlier to the later."
            )
    if not undecided.isdisjoint(ancestral_set(net, evidence, cut=fixed)):
        name, choice = next((n, d) for d in order for n in evidence if d in ancestral_set(net, [n], cut=fixed))
        raise ModelError(f"{name} follows the decision {choice}, so it cannot be known while {choice} is still open.")
    return Problem(net, evidence, fixed, {name: _known(net, name, above[name]) for name in order})


def weighted_tables(net: Network, name: str | None = None) -> dict[str, float]:
    """Return how much each table of utilities counts in the node `name`, or else in the whole diagram."""
    utilities = [node for node in net.nodes if node.kind == "utility"]
    combined = {parent for node in utilities for parent in node.parents}
    level = {name: 1.0} if name else {node.name: 1.0 for node in utilities if node.name not in combined}
    weights: dict[str, float] = {}
    while level:
        below: dict[str, float] = {}
        for member, weight in level.items():
            if isinstance(total := net[member].distribution, Combination):
                for parent, share in zip(net[member].parents, total.weights, strict=True):
                    below[parent] = below.get(parent, 0) + weight * share
            else:
                weights[member] = weights.get(member, 0) + weight
        level = below
    return weights


def _known(net: Network, decision: str, above: set[str]) -> tuple[str, ...]:
    """Nothing is forgotten: the earlier decisions are known, and all that they knew."""
    known = {name for earlier in above if net[earlier].kind == "decision" for name in (earlier, *net[earlier].parents)}
    return tuple(name for name in net if name in known and name != decision)


def _check_utilities(net: Network) -> None:
    utilities = {node.name for node in net.nodes if node.kind == "utility"}
    if not utilities:
        raise ModelError("There is no utility node, so nothing says which outcome is better. Add one.")
    for node in net.nodes:
        if isinstance(total := node.distribution, Combination):
            if total.expression:
                raise ModelError(
                    f"{node.name} combines utilities by {total.expression[:80]}, and only a weighted sum can be solved."
                )
        elif not utilities.isdisjoint(node.parents):
            parent = next(name for name in node.parents if name in utilities)
            raise ModelError(
                f"The utility {parent} feeds the {node.kind} node {node.name}. Remove that arc: a utility can feed "
                "only a node that does nothing but combine utilities."
            )
