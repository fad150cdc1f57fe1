"""The likeliest states of a model's maximised variables, with the others summed out."""

import math

import numpy as np

from bn_core.engine.binding import Model
from bn_core.engine.branching import branch_and_bound
from bn_core.engine.passes import Findings, is_safe, log_scale, possible, run
from bn_core.engine.semirings import LINEAR, LOG, Semiring
from bn_core.engine.workspace import Workspace


@np.errstate(under="ignore", divide="ignore")
def maximum(model: Model, findings: Findings) -> tuple[list[int], float]:
    """Return a list with the best state of each maximised variable, and the log of their share of the total."""
    possible(log_scale(findings))
    best, states = _best(model, findings, LINEAR)
    if is_safe(best):
        log_share = math.log(best / run(model, findings, "total", LINEAR, Workspace.total))
    else:
        best, states = _best(model, findings, LOG)
        log_share = possible(best) - run(model, findings, "total", LOG, Workspace.total)
    return states, min(log_share, 0.0)


def _best(model: Model, findings: Findings, semiring: Semiring) -> tuple[float, list[int]]:
    if model.plan.structure.relaxed:
        return branch_and_bound(model, findings, semiring)
    best, places = run(model, findings, "total", semiring, Workspace.maximum, maximise=True)
    return best, [place if live is None else live[place] for place, live in zip(places, model.live, strict=True)]
