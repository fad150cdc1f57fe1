"""The best policy of an influence diagram."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType
from typing import NamedTuple

import numpy as np
import pandas as pd

from bn_core.decisions.problem import Problem, posed, weighted_tables
from bn_core.distributions import Deterministic, Factor, factors
from bn_core.document import Document, Finding, likelihood
from bn_core.engine.choices import Stage, optimum
from bn_core.engine.factors import Index
from bn_core.errors import ImpossibleEvidence
from bn_core.independence import ancestral_set
from bn_core.inference import why_impossible
from bn_core.network import Network, by_node, check_network, state_index


class Rule(NamedTuple):
    """The place of the option to take, with an axis for each of the known nodes that make a difference."""

    given: tuple[str, ...]
    options: Index


@dataclass(frozen=True, eq=False, repr=False)
class Plan:
    """What `solve` found. `rules` has the open decisions, in their order."""

    expected_utility: float
    log_evidence: float
    rules: Mapping[str, Rule]
    problem: Problem

    def __repr__(self) -> str:
        return f"<Plan: expected utility {self.expected_utility:.6g}>"

    @property
    def policy(self) -> dict[str, pd.Series]:
        """For each decision, the option to take, indexed by the states of what it hangs on."""
        net = self.network
        return {
            name: pd.Series(
                np.array(net[name].states)[net.cells(name).argmax(axis=-1).ravel()],
                state_index(net, net[name].parents) if net[name].parents else None,
                name=name,
            )
            for name in net
            if self.problem.net[name].kind == "decision"
        }

    @cached_property
    def network(self) -> Network:
        """The plain network in which every decision follows the policy. The utilities are left out."""
        net, followed = self.problem.net, []
        for name, (given, options) in self.rules.items():
            table = Deterministic((*options.shape, len(net[name].states)), tuple(options.ravel().tolist()))
            followed.append(net[name].replace(kind="chance", parents=given, table=table))
        made = {name: option for name, option in self.problem.fixed.items() if net[name].kind == "decision"}
        net = net.do(made).with_nodes(*followed)
        return net.replace(nodes=[node for node in net.nodes if node.kind != "utility"])


def solve(net: Network, evidence: Mapping[str, Finding] | None = None, do: Mapping[str, str] | None = None) -> Plan:
    """Return the policy with the greatest expected utility. A finding or an intervention on a decision makes it.

    >>> import bn_core as bn
    >>> plan = solve(bn.example("oil_wildcatter"))
    >>> round(plan.expected_utility, 6), plan.policy["Drill"]["yes", "diffuse"]
    (22.5, 'no')
    """
    check_network(net)
    return solved(posed(Document(net, by_node(evidence, "evidence"), by_node(do, "do"))))


def solved(problem: Problem) -> Plan:
    net, evidence, fixed, known = problem
    names = list(net)
    numbers = {name: number for number, name in enumerate(names)}
    sizes, weights = [len(node.states) for node in net.nodes], weighted_tables(net)
    needed = ancestral_set(net, [*weights, *evidence], cut={*fixed, *known})
    # What a decision knows may tell it about the rest, and matters for that alone.
    needed |= ancestral_set(net, [name for seen in known.values() for name in seen], cut={*fixed, *known})
    chances: list[Factor] = [((numbers[name],), likelihood(net[name], finding)) for name, finding in evidence.items()]
    for node in net.nodes:
        if node.name in needed and node.kind == "chance" and node.name not in fixed:
            assert node.distribution
            own, *added = factors(node.distribution, [numbers[p] for p in node.parents], numbers[node.name], len(sizes))
            sizes += [len(node.states)] * len(added)
            chances += [own, *added]
    utilities = [
        (tuple(numbers[parent] for parent in net[name].parents), weight * net.cells(name)[..., 0])
        for name, weight in weights.items()
    ]
    certain = {numbers[name]: net[name].index(s) for name, s in {**evidence, **fixed}.items() if isinstance(s, str)}
    chances, utilities = ([_sliced(factor, certain) for factor in group] for group in (chances, utilities))
    stages = _stages({v for scope, _ in chances for v in scope}, known, numbers)
    try:
        best = optimum(sizes, chances, utilities, stages)
    except ImpossibleEvidence:
        raise ImpossibleEvidence(why_impossible(evidence, fixed)) from None
    rules = {name: _rule(names, *best.rules[numbers[name]]) for name in known}
    return Plan(best.utility, best.log_total if evidence else 0.0, MappingProxyType(rules), problem)


def _sliced(factor: Factor, certain: Mapping[int, int]) -> Factor:
    scope, cells = factor
    if certain.keys().isdisjoint(scope):
        return factor
    return tuple(v for v in scope if v not in certain), cells[tuple(certain.get(v, slice(None)) for v in scope)]


def _stages(variables: set[int], known: Mapping[str, tuple[str, ...]], numbers: Mapping[str, int]) -> list[Stage]:
    stages, last, hidden = [], None, variables - {numbers[name] for name in known}
    for decision, seen in known.items():
        revealed = hidden.intersection(numbers[name] for name in seen)
        stages.append(Stage(last, sorted(revealed)))
        last, hidden = numbers[decision], hidden - revealed
    return [*stages, Stage(last, sorted(hidden))]


def _rule(names: list[str], scope: tuple[int, ...], options: Index) -> Rule:
    """Put what the choice hangs on in the network's order, and leave out what never changes it."""
    given: list[str] = []
    options = np.transpose(options, np.argsort(scope).tolist())
    for variable in sorted(scope):
        first = options.take([0], axis=len(given))
        if (options == first).all():
            options = first.squeeze(axis=len(given))
        else:
            given.append(names[variable])
    return Rule(tuple(given), options)
