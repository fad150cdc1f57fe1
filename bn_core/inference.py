"""Exact beliefs: every posterior, any joint, and the probability of the evidence."""

import contextlib
import math
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd

from bn_core.distributions import Array, Deterministic, Factor, check_size, factors
from bn_core.document import Finding, likelihood
from bn_core.engine.binding import Model, bind
from bn_core.engine.caches import Cache, Value
from bn_core.engine.factors import Structure
from bn_core.engine.marginals import marginals
from bn_core.engine.pruning import live_states
from bn_core.engine.workspace import Weights
from bn_core.errors import ImpossibleEvidence, ModelError, TooLarge
from bn_core.independence import ancestral_set
from bn_core.network import Network, by_node, check_plain, state_index
from bn_core.node import MAX_PARENTS, Node
from bn_core.wording import assignments, counted, listing

MAX_JOINT_CELLS = 2**22

Answer = TypeVar("Answer")


@dataclass(frozen=True, eq=False, repr=False)
class Beliefs:
    """What `infer` found: the posterior of every node in `arrays`, and the natural log of P(evidence)."""

    arrays: dict[str, Array]
    log_evidence: float
    _net: Network
    _findings: Mapping[str, Weights]
    _do: Mapping[str, str]

    def __getitem__(self, name: str) -> pd.Series:
        states = pd.Index(self._net[name].states, name=name)
        return pd.Series(self.arrays[name], states, name=f"P({name})", copy=True)

    def __iter__(self) -> Iterator[str]:
        return iter(self.arrays)

    def __repr__(self) -> str:
        return f"<Beliefs: {counted(len(self.arrays), 'node')}, log P(evidence) = {self.log_evidence:.6g}>"

    def _repr_svg_(self) -> str | None:
        from bn_core.picture import notebook_svg  # which stands on this module

        evidence = {name: self._net[name].states[w] if isinstance(w, int) else w for name, w in self._findings.items()}
        return notebook_svg(self._net, evidence, self._do, self.arrays)

    def joint(self, names: str | Iterable[str]) -> pd.Series:
        """Return the joint posterior of `names`, with one index level for each, in that order."""
        names = [names] if isinstance(names, str) else list(names)
        _check_joint(self._net, names)
        nodes = ancestral_nodes(self._net.do(self._do), [*names, *self._findings])
        model = bind_nodes(nodes, self._do, [*([name] for name in self._findings), names])
        cells, _ = marginals(model, dict(enumerate(self._findings.values())))
        return pd.Series(cells[model.spans[-1]], state_index(self._net, names), name=f"P({', '.join(names)})")


def infer(net: Network, evidence: Mapping[str, Finding] | None = None, do: Mapping[str, str] | None = None) -> Beliefs:
    """Return the beliefs given `evidence`, in the network that the interventions `do` leave.

    A finding is a state, or a likelihood for each state.

    >>> rain = Node("Rain", ["T", "F"], table=[0.2, 0.8])
    >>> net = Network([rain, Node("Wet", ["T", "F"], ["Rain"], [[0.9, 0.1], [0.2, 0.8]])])
    >>> infer(net, {"Wet": "T"}).arrays["Rain"].round(3)
    array([0.529, 0.471])
    >>> infer(net, do={"Wet": "T"}).arrays["Rain"]
    array([0.2, 0.8])
    """
    return ask(_beliefs, net, evidence, do)


class Question(NamedTuple):
    """A network with findings and interventions that have been checked against it."""

    net: Network
    findings: Mapping[str, Weights]
    do: Mapping[str, str]


def ask(
    job: Callable[[Question], Answer],
    net: Network,
    evidence: Mapping[str, Finding] | None,
    do: Mapping[str, str] | None,
) -> Answer:
    """Check a question and give it to `job`. If the evidence turns out to be impossible, say so by name."""
    check_plain(net)
    evidence, do = by_node(evidence, "evidence"), by_node(do, "do")
    for name, state in do.items():
        net[name].index(state)
    findings = {name: weights_of(net[name], finding) for name, finding in evidence.items()}
    try:
        return job(Question(net, findings, do))
    except ImpossibleEvidence:
        raise ImpossibleEvidence(why_impossible(evidence, do)) from None
    except TooLarge:
        if any(net[name].parents for name in do):  # the plan kept the arcs that the surgery cuts
            return ask(job, net.do(do), evidence, do)
        raise


def _beliefs(question: Question) -> Beliefs:
    net, _, do = question
    if not net.nodes:
        return Beliefs({}, 0.0, *question)
    if (surgery := net.surgery) and _key(bind_network, surgery.before, {}) in _KEPT:
        with contextlib.suppress(TooLarge):  # the plan from before the surgery serves, unless its arcs are too many
            return _beliefs_from(kept(bind_network, surgery.before, {**surgery.do, **do}), question)
    return _beliefs_from(kept(bind_network, net, do), question)


def _beliefs_from(bound: "Bound", question: Question) -> Beliefs:
    findings = question.findings
    cells, log_evidence = marginals(bound.model, bound.by_probe(findings))
    arrays = {name: cells[span] for name, span in bound.spans.items()}
    return Beliefs(arrays, log_evidence if findings else 0.0, *question)


class Bound(NamedTuple):
    """A model with a probe on every node. A node's probe and its variable have the same number."""

    model: Model
    probes: dict[str, int]
    spans: dict[str, slice]

    @property
    def nbytes(self) -> int:
        return self.model.nbytes + 1000 * len(self.probes)

    def by_probe(self, findings: Mapping[str, Weights]) -> dict[int, Weights]:
        return {self.probes[name]: weights for name, weights in findings.items()}


class _Kept(NamedTuple):
    nodes: tuple[Node, ...]  # held so that no other tuple can get its id, which is in the key
    value: Any
    nbytes: int


_KEPT: Cache[_Kept] = Cache(96 * 2**20)

Preparation = Callable[[Sequence[Node], Mapping[str, str]], Value]


def kept(prepare: Preparation[Value], net: Network, do: Mapping[str, str]) -> Value:
    """Return `prepare(net.nodes, do)`, which is remembered while only the findings change."""
    return _KEPT.get(_key(prepare, net, do), _keep, prepare, net.nodes, do).value


def _key(prepare: Preparation[Value], net: Network, do: Mapping[str, str]) -> Hashable:
    return prepare, id(net.nodes), *do.items()


def _keep(prepare: Preparation[Value], nodes: tuple[Node, ...], do: Mapping[str, str]) -> _Kept:
    value = prepare(nodes, do)
    return _Kept(nodes, value, value.nbytes)


def bind_network(nodes: Sequence[Node], do: Mapping[str, str], **options: Any) -> Bound:
    """Bind `nodes` with a probe on each. The options are those of `bind_nodes`."""
    names = [node.name for node in nodes]
    model = bind_nodes(nodes, do, [[name] for name in names], **options)
    return Bound(model, {name: number for number, name in enumerate(names)}, dict(zip(names, model.spans, strict=True)))


def bind_nodes(
    nodes: Sequence[Node],
    do: Mapping[str, str],
    probes: Iterable[Iterable[str]],
    maximised: Collection[str] = (),
    known: Mapping[str, Weights] | None = None,
    prune: bool = True,
    relaxed: bool = False,
) -> Model:
    """Turn nodes into a model. An intervention keeps its node's scope, and so the plan, but ignores the parents.

    The observed states in `known` are sliced away, for a smaller plan that serves those findings only. Without `prune`,
    the states that zeros rule out take part too. For `maximised` and `relaxed`, see `Structure`.
    """
    numbers = {node.name: number for number, node in enumerate(nodes)}
    parts, added = factored(nodes, numbers, do)
    scopes, tables = [scope for scope, _ in parts], [table for _, table in parts]
    sizes = tuple(table.shape[-1] for table in tables)
    forced = {numbers[node.name]: node.index(do[node.name]) for node in nodes if node.name in do}
    live = list(live_states(scopes, tables, forced) if prune else [None for _ in sizes])
    for number, state in forced.items():
        tables[number] = np.broadcast_to((np.arange(sizes[number]) == state).astype(float), tables[number].shape)
    certain = {numbers[name]: state for name, state in (known or {}).items() if isinstance(state, int)}
    for number, state in list(certain.items()):
        if state == sizes[number] - 1 and number not in forced:  # a noisy node is off only if every proposal is
            certain.update(dict.fromkeys(added[number], state))
    for number, state in certain.items():
        live[number] = [state]
    probed = tuple(tuple(numbers[name] for name in probe) for probe in probes)
    last = frozenset(numbers[name] for name in maximised)
    return bind(Structure(sizes, tuple(scopes), probed, last, frozenset(certain), relaxed), tables, live)


def factored(
    nodes: Sequence[Node], numbers: Mapping[str, int], do: Mapping[str, str]
) -> tuple[list[Factor], list[range]]:
    """Return the factor of each variable, the nodes first, and the variables that each node adds."""
    check_finished(nodes, do)
    own: list[Factor] = []
    extra: list[Factor] = []
    added = []
    for number, node in enumerate(nodes):
        spare = len(nodes) + len(extra)
        if node.distribution is not None and node.finished:
            if isinstance(node.distribution, Deterministic):
                check_size(node.name, node.distribution.shape)
            first, *rest = factors(node.distribution, [numbers[parent] for parent in node.parents], number, spare)
        else:
            first, rest = ((number,), np.ones(len(node.states))), []
        own.append(first)
        extra += rest
        added.append(range(spare, spare + len(rest)))
    return own + extra, added


def check_finished(nodes: Iterable[Node], do: Mapping[str, str]) -> None:
    """Refuse nodes that have no numbers to compute with, unless an intervention replaces them."""
    if blank := [node.name for node in nodes if not node.finished and node.name not in do]:
        verb = "has no finished table" if len(blank) == 1 else "have no finished tables"
        raise ModelError(f"{listing(blank)} {verb} yet.")


def upstream(net: Network, names: Iterable[str]) -> Network:
    """Keep `names` and their ancestors. No other table matters, so none of those need be finished."""
    nodes = ancestral_nodes(net, names)
    return net if len(nodes) == len(net) else Network(nodes)


def ancestral_nodes(net: Network, names: Iterable[str]) -> list[Node]:
    """Return the nodes of `ancestral_set` in the network's order. Every other node sums out to 1."""
    needed = ancestral_set(net, names)
    return [node for node in net.nodes if node.name in needed]


def weights_of(node: Node, finding: Finding) -> Weights:
    return node.index(finding) if isinstance(finding, str) else tuple(likelihood(node, finding).tolist())


def why_impossible(evidence: Mapping[str, Finding], do: Mapping[str, str]) -> str:
    findings = listing(
        f"{name} = {finding}" if isinstance(finding, str) else f"the likelihoods on {name}"
        for name, finding in evidence.items()
    )
    setting = f" under do({assignments(do.items())})" if do else ""
    return f"The evidence is impossible{setting}: the probability of {findings} is zero."


def _check_joint(net: Network, names: Sequence[str]) -> None:
    if not names:
        raise ModelError("A joint distribution needs at least one node.")
    if len(set(names)) < len(names):
        raise ModelError(f"{Counter(names).most_common(1)[0][0]} is named twice in the joint distribution.")
    check_cells([len(net[name].states) for name in names])


def check_cells(shape: Sequence[int]) -> None:
    """Refuse a joint distribution that is past the limit, before anything allocates it."""
    if math.prod(shape) > MAX_JOINT_CELLS or len(shape) > MAX_PARENTS:
        raise TooLarge(
            f"The answer needs a table over {len(shape)} nodes at once. "
            f"The limits are {MAX_JOINT_CELLS:,} cells and {MAX_PARENTS} nodes."
        )
