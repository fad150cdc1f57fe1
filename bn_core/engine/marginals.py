"""The marginals of a model given findings, without underflow."""

import math
from collections.abc import Callable

import numpy as np

from bn_core.distributions import Array
from bn_core.engine.binding import Model
from bn_core.engine.passes import Findings, is_safe, log_scale, possible, run
from bn_core.engine.semirings import LINEAR, LOG
from bn_core.engine.workspace import Workspace


@np.errstate(under="ignore", divide="ignore")
def marginals(model: Model, findings: Findings) -> tuple[Array, float]:
    """Return the probes' normalised marginals side by side in a new array, and the log of the product's total."""
    scale = possible(log_scale(findings))
    cells, log_total = _normalised(model, findings, Workspace.marginals)
    return cells, scale + log_total


@np.errstate(under="ignore", divide="ignore")
def retracted(model: Model, findings: Findings) -> Array:
    """Return each probe's marginal given all the findings but its own: its derivative. They must be possible."""
    return _normalised(model, findings, Workspace.slopes)[0]


@np.errstate(under="ignore", divide="ignore")
def log_marginals(model: Model, findings: Findings, may_underflow: bool = True) -> Array:
    """Return the logs of the probes' live cells, not normalised, so that even the least of them is exact."""
    scale = possible(log_scale(findings))
    cells = run(model, findings, "probes", LOG if may_underflow else LINEAR, Workspace.marginals)
    return scale + (cells if may_underflow else np.log(cells))


def _normalised(model: Model, findings: Findings, read: Callable[[Workspace], Array]) -> tuple[Array, float]:
    """Return what `read` gives with each probe's cells scaled to sum to 1, and the log of the first probe's sum."""
    cells, shift = run(model, findings, "probes", LINEAR, read), 0.0
    totals = np.add.reduceat(cells, model.starts)
    # The marginals all have the same sum. The derivatives do not.
    if not is_safe(totals.item(0) if read is Workspace.marginals else totals.min()):
        logs = run(model, findings, "probes", LOG, read)
        tops = np.maximum.reduceat(logs, model.starts)
        shift = possible(tops.item(0))
        cells = np.exp(logs - tops.take(model.owners))
        totals = np.add.reduceat(cells, model.starts)
    cells /= totals.take(model.owners)  # each by its own sum, so that a certain state gets exactly 1
    if model.places is not None:
        cells, live_cells = np.zeros(model.spans[-1].stop), cells
        cells[model.places] = live_cells
    return cells, shift + math.log(totals.item(0))
