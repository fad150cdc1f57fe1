"""Explicit noise: a table as a function of the node's parents and of one more, hidden, parent.

Each state of the noise is a response: a state of the node for every row of its table. Many distributions of responses
give the same table, and so agree on all seeing and doing. They differ on counterfactuals, so choosing one is an
assumption that no experiment can test (Pearl, Causality, 2009).
"""

import itertools
import math

import numpy as np
from numpy.typing import NDArray

from bn_core.distributions import Array, Deterministic, check_size
from bn_core.errors import ModelError, TooLarge
from bn_core.independence import Names, known_names
from bn_core.layout import placed_near
from bn_core.network import Network, check_plain
from bn_core.node import Node
from bn_core.wording import listing, unused_name

ASSUMPTIONS = {
    "monotone": "One draw of luck serves whatever the parents are. A change that makes the earlier states likelier "
    "never moves the node to a later one.",
    "independent": "Each combination of the parents has its own draw of luck. What happened under one says nothing "
    "about what would have happened under another.",
}
MAX_RESPONSES = 4096

Responses = tuple[NDArray[np.intp], Array]  # the state for each row and response, and each response's chance


def with_noise(net: Network, nodes: Names, assumption: str = "monotone") -> Network:
    """Make each of `nodes` a function of its parents and of a new hidden one, under one of the `ASSUMPTIONS`.

    >>> import bn_core as bn
    >>> with_noise(bn.example("medical_test"), ["Positive"])["Positive noise"].table
    array([0.096, 0.704, 0.2  ])
    """
    check_plain(net)
    if assumption not in ASSUMPTIONS:
        raise ModelError(f"There is no assumption named {assumption!r}. There are {listing(ASSUMPTIONS)}.")
    taken, wishes = set(net), {}
    changed: list[Node] = []
    for name in known_names(net, nodes):
        node = net[name]
        if (table := node.table) is None:
            raise ModelError(f"{name} has no finished table yet.")
        rows = table.reshape(-1, len(node.states))
        states, chances = (_monotone if assumption == "monotone" else _independent)(name, rows)
        labels = [f"u{number + 1}" for number in range(len(chances))]
        notes = f"The luck behind {name}. {ASSUMPTIONS[assumption]}"
        noise = Node(unused_name(f"{name} noise", taken), labels, table=chances, latent=True, notes=notes)
        function = Deterministic((*table.shape[:-1], len(chances), len(node.states)), tuple(states.ravel().tolist()))
        changed += noise, node.replace(parents=(*node.parents, noise.name), table=function)
        if name in net.positions:
            wishes[noise.name] = net.positions[name]
    return placed_near(net.with_nodes(*changed), wishes)


def _monotone(name: str, rows: Array) -> Responses:
    """Draw a number between 0 and 1, and take the state in whose stretch of the row it falls."""
    ends = rows.cumsum(axis=1)
    ends = (ends / ends[:, -1:]).round(15)  # so that 0.1 + 0.2 and 0.3 are one cut
    cuts = np.unique(np.append(ends, 0))
    _check_responses(name, rows, len(cuts) - 1)
    return np.array([np.searchsorted(row, cuts[1:]) for row in ends]), np.diff(cuts)


def _independent(name: str, rows: Array) -> Responses:
    possible = [np.flatnonzero(row).tolist() for row in rows]
    _check_responses(name, rows, math.prod(map(len, possible)))
    states = np.array(list(itertools.product(*possible))).T
    return states, np.take_along_axis(rows, states, axis=1).prod(axis=0)


def _check_responses(name: str, rows: Array, count: int) -> None:
    if count > MAX_RESPONSES:
        raise TooLarge(f"The noise behind {name} would need more than {MAX_RESPONSES:,} states.")
    check_size(name, (*rows.shape, count))
