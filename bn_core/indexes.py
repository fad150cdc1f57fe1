"""The index of a table over several nodes, from remembered parts: making them takes longer than a small answer does."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pandas as pd

_MOST_REMEMBERED = 1024  # rows


def product_index(names: Sequence[str], states: Sequence[tuple[str, ...]]) -> pd.MultiIndex:
    """Return every combination of `states`, the last changing fastest, with one level for each of `names`."""
    shape = tuple(map(len, states))
    level, codes = (
        (_level, _codes) if math.prod(shape) <= _MOST_REMEMBERED else (_level.__wrapped__, _codes.__wrapped__)
    )
    # Given levels and codes, pandas keeps the states in the user's order and does not sort them.
    return pd.MultiIndex(list(map(level, states)), codes(shape), names=names, verify_integrity=False)


@lru_cache(maxsize=256)
def _level(states: tuple[str, ...]) -> pd.Index:
    return pd.Index(states)


@lru_cache(maxsize=256)
def _codes(shape: tuple[int, ...]) -> list[np.ndarray]:
    return list(np.indices(shape, dtype=np.min_scalar_type(-max(shape))).reshape(len(shape), -1))
