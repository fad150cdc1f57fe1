"""Passes: a model's program, run in a workspace that is borrowed for the call.

Every question is first put on probabilities. If the total comes out below `SAFE_TOTAL`, it is put again on logarithms.
"""

import math
from collections.abc import Callable, Mapping
from typing import TypeVar

from bn_core.engine.binding import Model
from bn_core.engine.caches import Cache
from bn_core.engine.limits import reserved
from bn_core.engine.scheduling import Goal, Program, schedule
from bn_core.engine.semirings import Semiring
from bn_core.engine.workspace import Weights, Workspace, footprint
from bn_core.errors import ImpossibleEvidence

Findings = Mapping[int, Weights]  # by probe. The engine keeps them, so the caller must not change them afterwards
Result = TypeVar("Result")

# The tables are conditional distributions and the findings are scaled, so no message or derivative exceeds 1. Then each
# underflow moves a result by less than 1e-307, which is nothing beside a total this large.
SAFE_TOTAL = 1e-200

PROGRAMS: Cache[Program] = Cache(48 * 2**20)
WORKSPACES: Cache[Workspace] = Cache(128 * 2**20, largest=256 * 2**20)


def run(
    model: Model,
    findings: Findings,
    goal: Goal,
    semiring: Semiring,
    read: Callable[[Workspace], Result],
    maximise: bool = False,
) -> Result:
    """Run the program for `goal`, and return what `read` takes from the workspace."""
    key = model.plan, model.sizes, goal, semiring, maximise
    if workspace := WORKSPACES.take(key):
        peak = workspace.peak
    else:
        program = PROGRAMS.get(key[:3], schedule, *key[:3])
        _, peak = footprint(model, program, semiring, maximise)
    with reserved(peak):
        workspace = workspace or Workspace(model, program, semiring, maximise)
        workspace.run(model, findings)
        result = read(workspace)
        WORKSPACES.put(key, workspace)  # not after an error or an interrupt, which may leave it half done
        del workspace  # if the cache had no room, its memory is free before another job's turn
    return result


def is_safe(total: float) -> bool:
    return total >= SAFE_TOTAL


def log_scale(findings: Findings) -> float:
    """Return the log of the factor by which a workspace divides the total when it scales the findings.

    It is minus infinity if a finding rules out every state.
    """
    scale = 0.0
    for weights in findings.values():
        if isinstance(weights, tuple):
            scale += math.log(max(weights)) if any(weights) else -math.inf
    return scale


def possible(log_total: float) -> float:
    """Return `log_total`, unless it says that the findings cannot occur."""
    if log_total == -math.inf:
        raise ImpossibleEvidence("The findings have probability zero.")
    return log_total
