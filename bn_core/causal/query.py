"""The nodes of a causal question, and the index of its answer."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from bn_core.errors import ModelError
from bn_core.independence import Names, check_disjoint, known_names, separate_sets
from bn_core.network import Network, check_plain
from bn_core.wording import listing


class Query(NamedTuple):
    """The question P(y | do(x), given)."""

    x: tuple[str, ...]
    y: tuple[str, ...]
    given: tuple[str, ...]

    @property
    def nodes(self) -> tuple[str, ...]:
        """The levels of an answer's index."""
        return self.y + self.x + self.given

    def __str__(self) -> str:
        conditions = [f"do({', '.join(self.x)})", *self.given]
        return f"P({', '.join(self.y)} | {', '.join(conditions)})"


def checked_query(net: Network, x: Names, y: Names, given: Names = ()) -> Query:
    """Return the query, or say why it makes no sense. The given nodes may be hidden."""
    query = Query(*separate_sets(net, x, y, given))
    check_measured(net, query.x, "an exposure")
    check_measured(net, query.y, "an outcome")
    return query


def check_measured(net: Network, names: Iterable[str], role: str) -> None:
    if hidden := [name for name in names if net[name].latent]:
        verb = "is" if len(hidden) == 1 else "are"
        raise ModelError(f"{listing(hidden)} {verb} hidden, and {role} must be measured.")


def answer_index(names: Sequence[str], states: Sequence[tuple[str, ...]]) -> pd.MultiIndex:
    """Return what `state_index` would, from remembered parts: making them takes longer than a small estimand does."""
    shape = tuple(map(len, states))
    codes = _codes(shape) if math.prod(shape) <= 1024 else _codes.__wrapped__(shape)
    return pd.MultiIndex(list(map(_level, states)), codes, names=names, verify_integrity=False)


@lru_cache(maxsize=256)
def _level(states: tuple[str, ...]) -> pd.Index:
    return pd.Index(states)


@lru_cache(maxsize=256)
def _codes(shape: tuple[int, ...]) -> list[np.ndarray]:
    return list(np.indices(shape, dtype=np.min_scalar_type(-max(shape))).reshape(len(shape), -1))


def disjoint_sets(net: Network, **sets: Names) -> list[tuple[str, ...]]:
    """Return each set as a tuple of known names, or say which two overlap."""
    check_plain(net)
    known = {label: known_names(net, names) for label, names in sets.items()}
    check_disjoint(known)
    return list(known.values())
