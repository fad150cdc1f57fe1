"""A graph's implied independencies, tested against cases."""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import networkx as nx
import numpy as np

from bn_core.data.coding import Cases
from bn_core.data.progress import Progress, unwatched
from bn_core.equivalence import Independence, smallest_separator
from bn_core.learning.gtest import GTest, g_test
from bn_core.network import Network

LEVEL = 0.05
MAX_CLAIMS = 5000


class Check(NamedTuple):
    """`adjusted` is the p-value after Holm's correction for the number of checks."""

    claim: Independence
    test: GTest
    adjusted: float

    @property
    def refuted(self) -> bool:
        return self.adjusted < LEVEL


def checks(net: Network, cases: Cases, progress: Progress = unwatched) -> list[Check]:
    """Test one independency for each pair of columns that has any, and return the testable ones, worst first."""
    tested = []
    for claim in itertools.islice(_claims(net, set(cases.measured), progress), MAX_CLAIMS):
        x, y, *given = (cases.place[name] for name in (claim.x, claim.y, *claim.given))
        if (test := g_test(cases, x, y, given)).freedom:
            tested.append((claim, test))
    tested.sort(key=lambda pair: (pair[1].p, -pair[1].statistic))
    adjusted = np.maximum.accumulate([min(1, test.p * (len(tested) - rank)) for rank, (_, test) in enumerate(tested)])
    return [Check(claim, test, p) for (claim, test), p in zip(tested, adjusted.tolist(), strict=True)]


def _claims(net: Network, measured: set[str], progress: Progress) -> Iterator[Independence]:
    """A node's parents separate it from every earlier node. Where one has no column, another set may."""
    seen = net.replace(nodes=[node.replace(latent=node.name not in measured) for node in net.nodes])
    pairs = itertools.combinations([name for name in nx.topological_sort(net.graph) if name in measured], 2)
    found = 0
    for number, (x, y) in enumerate(pairs):
        progress(max(number / math.comb(len(measured), 2), found / MAX_CLAIMS))
        if x not in (parents := net[y].parents):
            given = parents if measured.issuperset(parents) else smallest_separator(seen, x, y)
            if given is not None:
                found += 1
                yield Independence(x, y, tuple(sorted(given)))
