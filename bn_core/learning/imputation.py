"""Missing cells filled by chance, so that a score can be worked out: stochastic EM over graphs."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bn_core.data.coding import Cases
from bn_core.data.progress import Progress
from bn_core.distributions import Array
from bn_core.learning.scores import members
from bn_core.learning.tables import PRIOR, estimate

SWEEPS = 5
_CELLS = 2**20  # of the posteriors that are worked out at once


def drawn(weights: Array, rng: np.random.Generator) -> NDArray[np.intp]:
    """Draw one state from each row of `weights`."""
    bounds = weights.cumsum(axis=1)
    return (bounds[:, :-1] < (1 - rng.random((len(bounds), 1))) * bounds[:, -1:]).sum(axis=1)


def filled(cases: Cases, rng: np.random.Generator) -> Cases:
    """Fill each missing cell with the value of another case."""
    codes = cases.codes.copy()
    for v in sorted(cases.gappy):
        lacking = codes[v] < 0
        codes[v, lacking] = 0 if lacking.all() else rng.choice(codes[v, ~lacking], lacking.sum())
    return cases.with_codes(codes)


def refilled(cases: Cases, guess: Cases, parents: Sequence[int], rng: np.random.Generator, progress: Progress) -> Cases:
    """Draw each missing cell again given its Markov blanket (Gibbs sampling), with tables counted from the guess."""
    scopes = [(*members(mask), v) for v, mask in enumerate(parents)]
    guess = guess.with_codes(codes := guess.codes.copy())
    for sweep in range(SWEEPS):
        logs = [np.log(estimate(guess.counts(scope).astype(float), PRIOR)) for scope in scopes]
        for v in sorted(cases.gappy):
            lacking, states = np.flatnonzero(cases.codes[v] < 0), np.arange(cases.sizes[v])
            for rows in np.array_split(lacking, 1 + len(lacking) * len(states) // _CELLS):
                progress(sweep / SWEEPS)
                total = np.zeros((len(rows), len(states)))
                for scope, table in zip(scopes, logs, strict=True):
                    if v in scope:
                        total += table[tuple(states if member == v else codes[member, rows, None] for member in scope)]
                codes[v, rows] = drawn(np.exp(total - total.max(axis=1, keepdims=True)), rng)
    return guess
