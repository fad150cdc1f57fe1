"""A small problem written out as a decision tree."""

import contextlib
import math
from collections.abc import Sequence
from typing import NamedTuple

from bn_core.decisions.solving import Plan, solved
from bn_core.decisions.values import committed, without_noise
from bn_core.errors import ImpossibleEvidence, TooLarge

MAX_LEAVES = 100


class Branch(NamedTuple):
    """A state of a node, with the expected utility of getting there and then acting at one's best.

    A chance node's branch has a `probability`, and of a decision's branches one is `best`.
    """

    node: str
    state: str
    utility: float
    probability: float | None
    best: bool
    branches: tuple["Branch", ...]


def decision_tree(plan: Plan) -> tuple[Branch, ...]:
    """Branch on the open decisions and on what is seen before each. What is never seen is averaged in the leaves."""
    net, known, settled = plan.problem.net, plan.problem.known, plan.problem.settled
    met = dict.fromkeys(name for decision, seen in known.items() for name in (*seen, decision))
    order = [name for name in met if name not in settled]
    if math.prod(len(net[name].states) for name in order) > MAX_LEAVES:
        raise TooLarge(f"The tree would have more than {MAX_LEAVES} leaves. Make a decision or enter a finding first.")
    return _branches(plan, order)


def _branches(plan: Plan, order: Sequence[str]) -> tuple[Branch, ...]:
    if not order:
        return ()
    problem, node = plan.problem, plan.problem.net[order[0]]
    plans = {}
    for state in node.states:
        if node.kind == "decision":
            plans[state] = solved(committed(problem, node.name, state))
        else:
            with contextlib.suppress(ImpossibleEvidence):
                plans[state] = solved(problem._replace(evidence={**problem.evidence, node.name: state}))
    if node.kind == "decision":
        best, shares = node.states[int(plan.rules[node.name].options)], {}
    else:
        # A state takes the place of any likelihoods on the node, so they are counted here.
        soft = problem.evidence.get(node.name, [1.0] * len(node.states))
        weights = {state: float(soft[node.index(state)]) for state in plans}
        plans = {state: after for state, after in plans.items() if weights[state]}
        logs = {state: math.log(weights[state]) + after.log_evidence for state, after in plans.items()}
        best, shares = "", {state: math.exp(log - plan.log_evidence) for state, log in logs.items()}
    return tuple(
        Branch(
            node.name,
            state,
            float(without_noise(after, after.expected_utility)),
            shares.get(state),
            state == best,
            _branches(after, order[1:]),
        )
        for state, after in plans.items()
    )
