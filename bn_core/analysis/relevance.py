"""Exact beliefs for a few watched nodes, in a network that may be too large as a whole.

The barren nodes are dropped, which have nothing watched or observed below them, and so are those that the findings
d-separate from the watched ones.
"""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from types import MappingProxyType

from bn_core.analysis.questions import chosen, read_only
from bn_core.distributions import Array
from bn_core.document import Finding, likelihood
from bn_core.engine.marginals import marginals
from bn_core.errors import ModelError, TooLarge
from bn_core.independence import Names, requisite
from bn_core.inference import Question, ancestral_nodes, ask, bind_network
from bn_core.network import Network
from bn_core.node import Node


@dataclass(frozen=True, eq=False)
class WatchedBeliefs:
    """The exact posterior of each watched node, and the nodes that were `used` to find them."""

    arrays: Mapping[str, Array]
    used: tuple[str, ...]


def watched_beliefs(
    net: Network, watched: Names, evidence: Mapping[str, Finding] | None = None, do: Mapping[str, str] | None = None
) -> WatchedBeliefs:
    """Infer the beliefs of `watched` from the nodes that can matter to them.

    Impossible evidence among the dropped nodes is refused too, unless that part is too large or unfinished.

    >>> import bn_core as bn
    >>> watched_beliefs(bn.example("burglary"), "JohnCalls", {"Alarm": "T"}).used
    ('Alarm', 'JohnCalls')
    """
    return ask(partial(_watched, chosen(net, watched)), net, evidence, do)


def _watched(watched: list[str], question: Question) -> WatchedBeliefs:
    net, findings, do = question
    cut = net.do(do)
    states = {name: net[name].states[weights] for name, weights in findings.items() if isinstance(weights, int)}
    states.update(do)
    needed = requisite(cut, watched, findings, states)
    # Of a given node whose table is not needed only the state matters, as if an intervention had set it.
    border = {*watched, *(parent for name in needed for parent in cut[name].parents)} - needed
    roots = {name: cut[name].replace(parents=(), table=likelihood(cut[name], states[name])) for name in border}
    nodes = [roots.get(node.name, node) for node in cut.nodes if node.name in needed or node.name in roots]
    arrays = _posteriors(nodes, question)
    if not needed.issuperset(findings):
        with contextlib.suppress(TooLarge, ModelError):
            _posteriors(ancestral_nodes(cut, findings), question)
    found = {name: arrays[name] for name in watched}
    return WatchedBeliefs(MappingProxyType(found), tuple(node.name for node in nodes))


def _posteriors(nodes: Sequence[Node], question: Question) -> dict[str, Array]:
    findings = {node.name: question.findings[node.name] for node in nodes if node.name in question.findings}
    known = {node.name: node.index(question.do[node.name]) for node in nodes if node.name in question.do}
    bound = bind_network(nodes, {}, known={**findings, **known})
    cells = read_only(marginals(bound.model, bound.by_probe(findings))[0])
    return {name: cells[span] for name, span in bound.spans.items()}
