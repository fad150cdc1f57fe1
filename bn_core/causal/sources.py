"""Where an estimand gets its probabilities: from a network's tables, or by counting cases."""

import math
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from bn_core.causal.contraction import TINY_LABELS, contract
from bn_core.distributions import Array, Table
from bn_core.errors import ModelError
from bn_core.inference import check_cells
from bn_core.joints import joints
from bn_core.network import Network, check_plain
from bn_core.node import Node
from bn_core.projection import ordered_ancestors
from bn_core.wording import counted, listing


class Source(NamedTuple):
    """Functions that give the states of a node, and the joint distribution of a few."""

    states: Callable[[str], tuple[str, ...]]
    joint: Callable[[Sequence[str]], Array]


def network_source(net: Network) -> Source:
    check_plain(net)
    return Source(lambda name: net[name].states, partial(network_joint, net))


def network_joint(net: Network, names: Sequence[str]) -> Array:
    nodes = ordered_ancestors(net, names)
    tables = [((*n.parents, n.name), n.distribution.cells) for n in nodes if isinstance(n.distribution, Table)]
    return contract(tables, names) if len(tables) == len(nodes) <= TINY_LABELS else joints(net, [names])[0]


def cases_source(cases: pd.DataFrame, nodes: Sequence[Node]) -> Source:
    """Count the cases that have a value for each of `nodes`."""
    names, headings = [node.name for node in nodes], list(cases.columns)
    if faulty := [name for name in names if headings.count(name) != 1]:
        raise ModelError(f"The cases need exactly one column for {listing(faulty)}.")
    complete = cases[names].dropna()
    if complete.empty:
        raise ModelError(f"No case has a value for {'each of ' * (len(names) > 1)}{listing(names)}.")
    if left_out := len(cases) - len(complete):
        warnings.warn(f"Left out {counted(left_out, 'case')} with missing values.", stacklevel=3)
    states, codes = {}, {}
    for node in nodes:
        states[node.name], codes[node.name] = _coded(node, complete[node.name])

    def joint(names: Sequence[str]) -> Array:
        check_cells(shape := [len(states[name]) for name in names])
        places = np.ravel_multi_index([codes[name] for name in names], shape)
        return np.bincount(places, minlength=math.prod(shape)).reshape(shape) / len(complete)

    return Source(states.__getitem__, joint)


def _coded(node: Node, column: pd.Series) -> tuple[tuple[str, ...], np.ndarray]:
    """Return the states, and the place of each case's value among them."""
    codes, distinct = pd.factorize(column, sort=True)
    values, states = [str(value) for value in distinct], node.states
    if strays := [value for value in values if value not in states]:
        if node.finished or len(strays) < len(values):
            node.index(strays[0])  # which raises, and lists the states
        states = tuple(dict.fromkeys(values))  # a bare graph's states are placeholders
    return states, np.array([states.index(value) for value in values])[codes]
