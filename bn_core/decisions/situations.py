"""What can be known at a decision when the best policy is followed, and what is then chosen."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from bn_core.decisions.solving import Plan
from bn_core.inference import infer


class Situations(NamedTuple):
    chances: pd.Series  # of each combination of what the choice hangs on, if it can come about
    chosen: list[str]  # in each of those
    varying: list[str]  # the known nodes that differ among them, or none if the choice never does


def situations(plan: Plan, decision: str) -> Situations:
    """Describe a decision whose rule hangs on something.

    >>> import bn_core as bn
    >>> found = situations(bn.solve(bn.example("oil_wildcatter")), "Drill")
    >>> found.chances.round(2).tolist(), found.chosen, found.varying
    ([0.24, 0.35, 0.41], ['yes', 'yes', 'no'], ['Result'])
    """
    (net, evidence, fixed, _), (given, options) = plan.problem, plan.rules[decision]
    chances = infer(plan.network, evidence, fixed).joint(given)
    possible = np.flatnonzero(chances.to_numpy())
    picks, places = options.ravel()[possible], np.unravel_index(possible, options.shape)
    varying = [name for name, place in zip(given, places, strict=True) if np.ptp(place) and np.ptp(picks)]
    return Situations(chances.iloc[possible], [net[decision].states[pick] for pick in picks.tolist()], varying)
