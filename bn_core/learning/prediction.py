"""What a network says of each case: how likely it is, and what one of its nodes would be."""

import warnings

import numpy as np
import pandas as pd

from bn_core.data.coding import Cases, cases_for
from bn_core.data.columns import rows_named
from bn_core.data.progress import Progress, unwatched
from bn_core.distributions import Array
from bn_core.errors import TooLarge
from bn_core.learning.expectation import families, gaps, own_tables, shown_logs
from bn_core.network import Network

MAX_BELIEFS = 30_000_000  # the cases times the states of the node that is predicted


def predict(net: Network, data: pd.DataFrame, target: str) -> pd.DataFrame:
    """Return the posterior of `target` given the rest of each case: a row a case, a column a state.

    The target's own column is ignored. A case that the model holds impossible gets NaN, and a warning names it.

    >>> import bn_core as bn
    >>> predict(bn.example("sprinkler"), pd.DataFrame({"GrassWet": ["T", None]}), "Rain")["T"].round(3).tolist()
    [0.358, 0.2]
    """
    cases = cases_for(net, data, ignored=target)
    states = pd.Index(net[target].states, name=target)
    beliefs, remarks = posteriors(net, cases, target), list(cases.remarks)
    if (impossible := np.isnan(beliefs[:, 0])).any():
        remarks.append(f"There is no prediction for {rows_named(data.index, impossible)}: impossible in this model.")
    for remark in remarks:
        warnings.warn(remark, stacklevel=2)
    return pd.DataFrame(beliefs, data.index, states)


def check_predictable(cases: Cases, target: str) -> None:
    if len(cases) > (most := MAX_BELIEFS // (states := cases.sizes[cases.place[target]])):
        raise TooLarge(f"{target} has {states:,} states, so it can be predicted for at most {most:,} cases at once.")


def posteriors(net: Network, cases: Cases, target: str, progress: Progress = unwatched) -> Array:
    check_predictable(cases, net[target].name)
    codes = cases.codes.copy()
    codes[variable := cases.place[target]] = -1
    cases = cases.with_codes(codes)
    scopes = families(net, cases, [target])
    tables, missing = own_tables(net, scopes), gaps(cases, scopes)
    assert missing  # the target is
    probe = missing.variables.index(variable)
    beliefs = missing.run(tables, [probe], progress).marginals[probe]
    with np.errstate(invalid="ignore"):
        beliefs = (beliefs / beliefs.sum(axis=0)).T[missing.groups]
    beliefs[shown_logs(cases, scopes, tables) == -np.inf] = np.nan
    return beliefs


def log_likelihoods(net: Network, cases: Cases, progress: Progress = unwatched) -> Array:
    """Return the natural log of the probability of what each case shows."""
    scopes = families(net, cases)
    logs = shown_logs(cases, scopes, tables := own_tables(net, scopes))
    if missing := gaps(cases, scopes):
        logs += missing.run(tables, [], progress).logs[missing.groups]
    return logs
