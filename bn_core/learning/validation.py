"""How well a graph predicts one of its nodes, in cases that its tables were not learned from."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bn_core.data.coding import Cases
from bn_core.data.progress import Progress, stage, unwatched
from bn_core.distributions import Array
from bn_core.errors import ModelError
from bn_core.learning.prediction import check_predictable, posteriors
from bn_core.learning.tables import PRIOR, fitted
from bn_core.network import Network

FOLDS = 5
BANDS = 10
_TOL = 1e-4  # predictions settle long before the tables do


class Band(NamedTuple):
    """Predictions of about the same chance: their mean, how often the state then occurred, and how many there were."""

    predicted: float
    observed: float
    cases: int


@dataclass(frozen=True, eq=False)
class Validation:
    """For each case that shows the target, its true state and the beliefs from the other folds.

    `impossible` counts the cases left out because, with a prior of 0, the other folds' tables gave them no chance.
    """

    states: tuple[str, ...]
    truth: NDArray[np.intp]
    beliefs: Array
    impossible: int = 0

    @property
    def confusion(self) -> NDArray[np.intp]:
        """The counts, with a row for each true state and a column for each most probable one."""
        size = len(self.states)
        return np.bincount(self.truth * size + self.beliefs.argmax(axis=1), minlength=size**2).reshape(size, size)

    @property
    def accuracy(self) -> float:
        return float(self.confusion.trace() / len(self.truth))

    @property
    def baseline(self) -> float:
        """The accuracy of always naming the commonest state."""
        return float(np.bincount(self.truth).max() / len(self.truth))

    def calibration(self, state: str) -> list[Band]:
        chances = self.beliefs[:, place := self.states.index(state)]
        bands = np.minimum((chances * BANDS).astype(int), BANDS - 1)
        sums = (np.bincount(bands, weights, BANDS).tolist() for weights in (chances, self.truth == place, None))
        return [Band(predicted / n, observed / n, n) for predicted, observed, n in zip(*sums, strict=True) if n]


def cross_validated(
    net: Network, cases: Cases, target: str, prior: float = PRIOR, seed: int = 0, progress: Progress = unwatched
) -> Validation:
    """Keep the graph, learn the tables without each fold in turn, and predict that fold."""
    truth = cases.codes[variable := cases.place[net[target].name]].astype(np.intp)
    if len(known := np.flatnonzero(truth >= 0)) < FOLDS:
        raise ModelError(f"Cross-validation needs at least {FOLDS} cases that show {target}, and has {len(known)}.")
    check_predictable(cases, target)
    folds = np.full(len(cases), -1)
    folds[np.random.default_rng(seed).permutation(known)] = np.arange(len(known)) % FOLDS
    beliefs = np.full((len(cases), cases.sizes[variable]), np.nan)
    for fold in range(FOLDS):
        part, held = stage(progress, fold, FOLDS), np.flatnonzero(folds == fold)
        rest = cases.take(np.flatnonzero(folds != fold))
        model = fitted(net, rest, prior, tol=_TOL, seed=seed, progress=stage(part, 0, 2)).net
        beliefs[held] = posteriors(model, cases.take(held), target, stage(part, 1, 2))
    if not (scored := ~np.isnan(beliefs[:, 0])).any():
        raise ModelError("Every case is impossible under the tables of the others. Use a prior above 0.")
    return Validation(cases.states[variable], truth[scored], beliefs[scored], len(known) - int(scored.sum()))
