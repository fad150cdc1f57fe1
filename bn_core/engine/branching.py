"""An exact maximum by search, for when putting every sum before every maximum needs too large a table.

A sum of maxima is at least the maximum of the sums, so a plan that takes them in any order gives an upper bound, which
is exact once every maximised variable is fixed. The search fixes them one by one, the most promising state first, and
drops each branch whose bound cannot beat the best so far (Park and Darwiche, "Solving MAP exactly using systematic
search", 2003).
"""

import numpy as np

from bn_core.engine.binding import Model
from bn_core.engine.limits import too_large
from bn_core.engine.passes import Findings, run
from bn_core.engine.semirings import Semiring
from bn_core.engine.workspace import Workspace

BUDGET = 3e9  # in the units of a plan's cost: a few seconds
STEP_COST = 1000  # the calls of one run, for each step of the plan
TIE = 1e-12  # a bound this near the best is taken as equal to it, so that rounding opens no branches


def branch_and_bound(model: Model, findings: Findings, semiring: Semiring) -> tuple[float, list[int]]:
    """Return the maximum, as `semiring` stores it, and a list with the best state of each maximised variable."""
    plan, structure = model.plan, model.plan.structure
    probes = {probe: scope[0] for probe, scope in enumerate(structure.probes) if scope[0] in structure.maximised}
    assert not any(isinstance(findings.get(probe), int) for probe in probes), "an observed variable is not searched"
    order = [leaf for operands in reversed(plan.steps.values()) for leaf in operands if leaf in probes]
    # Effects of summed variables come first: until one is fixed, the bound lets it match whatever they turn out to be.
    effects = {scope[-1] for scope in structure.tables if not structure.maximised.issuperset(scope)}
    order.sort(key=lambda probe: probes[probe] not in effects)
    runs = BUDGET / (plan.cost + STEP_COST * len(plan.steps))
    best, margin = semiring.zero, semiring.encode(np.array(1 + TIE)).item()
    states = [0] * len(structure.sizes)
    branches: list[tuple[float, dict[int, int]]] = [(np.inf, {})]
    while branches:
        bound, fixed = branches.pop()
        if bound <= semiring.times(best, margin):
            continue
        if len(fixed) == len(order):
            best = bound
            for probe, state in fixed.items():
                states[probes[probe]] = state
            continue
        variable = probes[probe := order[len(fixed)]]
        choices = [fixed | {probe: state} for state in model.live[variable] or range(structure.sizes[variable])]
        if (runs := runs - len(choices)) < 0:
            raise too_large()
        bounds = [_bound(model, findings, choice, semiring) for choice in choices]
        branches += sorted(zip(bounds, choices, strict=True), key=lambda branch: branch[0])
    return best, states


def _bound(model: Model, findings: Findings, fixed: dict[int, int], semiring: Semiring) -> float:
    bound = run(model, {**findings, **fixed}, "total", semiring, Workspace.total, maximise=True)
    for probe in fixed.keys() & findings.keys():  # a fixed state took the place of likelihoods, but keeps its weight
        weights = semiring.encode(np.array(findings[probe]))
        bound = semiring.times(bound, semiring.divide(weights[fixed[probe]], weights.max()))
    return bound
