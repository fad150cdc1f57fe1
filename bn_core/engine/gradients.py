"""The derivatives of a model's total by every cell of its tables, from the backward pass."""

from collections.abc import Sequence

import numpy as np

from bn_core.distributions import Array
from bn_core.engine.binding import Model
from bn_core.engine.passes import Findings, is_safe, log_scale, possible, run
from bn_core.engine.semirings import LINEAR, LOG
from bn_core.engine.workspace import Workspace

MAX_LOG = 500.0  # the derivative by a cell that is zero can exceed the total by more than a float holds


@np.errstate(under="ignore", divide="ignore")
def gradients(model: Model, cases: Sequence[Findings]) -> Array:
    """Return a row for each case: the derivatives by the tables' live cells side by side, then the total.

    All are divided by the sum of the totals, so only one of the cases needs to be possible.
    """
    scales = [log_scale(findings) for findings in cases]
    top = possible(max(scales))
    shifts = [scale - top for scale in scales]
    rows = np.array([run(model, findings, "tables", LINEAR, Workspace.gradient) for findings in cases])
    if any(shifts):
        rows *= np.exp(shifts)[:, None]
    if is_safe(total := sum(rows[:, -1].tolist())):
        rows *= 1 / total
        return rows
    logs = np.array([run(model, findings, "tables", LOG, Workspace.gradient) for findings in cases])
    logs += np.array(shifts)[:, None]
    return np.exp(np.minimum(logs - possible(np.logaddexp.reduce(logs[:, -1])), MAX_LOG))
