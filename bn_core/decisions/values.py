"""What options, outcomes and information are worth."""

from typing import NamedTuple

import numpy as np

from bn_core.decisions.problem import Problem, weighted_tables
from bn_core.decisions.solving import Plan, solved
from bn_core.distributions import Array, Table
from bn_core.errors import ModelError
from bn_core.independence import ancestral_set
from bn_core.inference import infer
from bn_core.node import Node

ROUNDING = 1e-12  # a sum this small beside its terms is zero


class Information(NamedTuple):
    """The gain in expected utility from learning a node's state just before the decision `before`."""

    value: float
    before: str


def committed(problem: Problem, decision: str, option: str) -> Problem:
    known = {name: seen for name, seen in problem.known.items() if name != decision}
    return problem._replace(fixed={**problem.fixed, decision: option}, known=known)


def option_utilities(plan: Plan, decision: str) -> Array:
    """Return the expected utility of taking each option whatever is seen, with the other decisions at their best.

    >>> import bn_core as bn
    >>> option_utilities(bn.solve(bn.example("oil_wildcatter")), "Test").round(6)
    array([22.5, 20. ])
    """
    if decision not in plan.rules:
        raise ModelError(f"{decision} is not an open decision.")
    options = plan.problem.net[decision].states
    return np.array([solved(committed(plan.problem, decision, option)).expected_utility for option in options])


def outlook(plan: Plan) -> tuple[dict[str, Array], dict[str, Array]]:
    """Return the beliefs under the policy, and the expected utilities of the options and of the utility nodes.

    Of a decision that is made, only the option taken has one. The others are NaN.
    """
    net, evidence, fixed, _ = plan.problem
    spans = {name: (net.cells(name).min(), np.ptp(net.cells(name))) for name in weighted_tables(net)}
    beliefs = infer(
        plan.network.with_nodes(*(_lottery(net[name], *span) for name, span in spans.items())), evidence, fixed
    )
    means = {name: low + width * beliefs.arrays[name][0] for name, (low, width) in spans.items()}
    utilities = {}
    for node in net.nodes:
        if node.kind == "utility":
            utilities[node.name] = np.array([sum(w * means[n] for n, w in weighted_tables(net, node.name).items())])
        elif node.name in plan.rules:
            utilities[node.name] = option_utilities(plan, node.name)
        elif node.kind == "decision":
            utilities[node.name] = np.where(beliefs.arrays[node.name] > 0, plan.expected_utility, np.nan)
    arrays = {name: beliefs.arrays[name] for name in plan.network}
    return arrays, {name: without_noise(plan, values) for name, values in utilities.items()}


def value_of_information(plan: Plan, name: str) -> Information:
    """Return the value of perfect information on a chance node, learnt before the first decision it does not follow.

    >>> import bn_core as bn
    >>> round(value_of_information(bn.solve(bn.example("oil_wildcatter")), "Oil").value, 6)
    32.5
    """
    net, _, fixed, known = plan.problem
    if net[name].kind != "chance":
        raise ModelError(f"{name} is a {net[name].kind}. Only a chance node can be found out.")
    above = ancestral_set(net, [name], cut=fixed)
    # Once a decision can know it, so can all that come after.
    informed = [decision for i, decision in enumerate(known) if above.isdisjoint(list(known)[i:])]
    if not informed:
        raise ModelError(f"No decision is left to make by the time that {name} can be known.")
    wiser = {decision: (*seen, name) if decision in informed else seen for decision, seen in known.items()}
    gain = solved(plan.problem._replace(known=wiser)).expected_utility - plan.expected_utility
    return Information(float(without_noise(plan, gain)), informed[0])


def without_noise(plan: Plan, values: Array | float) -> Array:
    """Make zero what differs from it by rounding alone."""
    net = plan.problem.net
    scale = sum(abs(weight) * np.abs(net.cells(name)).max() for name, weight in weighted_tables(net).items())
    return np.where(np.abs(values) <= ROUNDING * scale, 0.0, values)


def _lottery(utility: Node, low: float, width: float) -> Node:
    """Return a node whose chance of its first state is the utility, scaled to between 0 and 1 (Cooper, 1988)."""
    assert utility.table is not None
    share = (utility.table - low) / (width or 1)
    return Node(utility.name, ["won", "lost"], utility.parents, Table(np.concatenate([share, 1 - share], axis=-1)))
