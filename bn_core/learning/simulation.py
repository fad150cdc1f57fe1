"""Cases drawn from a network, exactly, also under evidence."""

import math
import numbers
from collections.abc import Mapping

import networkx as nx
import numpy as np
import pandas as pd

from bn_core.analysis.forward import draw_cases
from bn_core.arguments import check_count
from bn_core.data import limits
from bn_core.data.coding import Cases, Codes, code_type
from bn_core.data.progress import Progress, stage, unwatched
from bn_core.distributions import Array
from bn_core.document import Document, Finding, likelihood
from bn_core.errors import ModelError
from bn_core.independence import ancestral_set
from bn_core.inference import infer
from bn_core.learning.imputation import drawn
from bn_core.learning.prediction import MAX_BELIEFS, posteriors
from bn_core.network import Network, check_plain
from bn_core.node import Node

_BATCH = 2**15
_RARE = 0.01  # evidence, below which rejecting the cases that break it is the slower way


def sample(
    net: Network,
    count: int,
    seed: int | None = None,
    evidence: Mapping[str, Finding] | None = None,
    do: Mapping[str, str] | None = None,
    missing: float = 0,
) -> pd.DataFrame:
    """Return independent cases, with a column for every node, and a share of the cells `missing` at random.

    >>> import bn_core as bn
    >>> sample(bn.example("sprinkler"), 3, seed=1, do={"Rain": "T"})["Rain"].tolist()
    ['T', 'T', 'T']
    """
    return simulated(Document(net, evidence or {}, do or {}), count, seed, missing).frame()


def simulated(
    document: Document, count: int, seed: int | None, missing: float = 0, progress: Progress = unwatched
) -> Cases:
    check_plain(document.network)
    check_count(count, "number of cases", 0)
    check_count(seed or 0, "seed", 0)
    if not isinstance(missing, numbers.Real) or not 0 <= float(missing) <= 1:
        raise ModelError(f"The share of missing cells must be between 0 and 1, not {missing!r}.")
    if not (net := document.network.do(document.do)):
        raise ModelError("The network has no nodes.")
    limits.check_shape(count, len(net))
    rng, states = np.random.default_rng(seed), tuple(node.states for node in net.nodes)
    weights = {name: likelihood(net[name], finding) for name, finding in document.evidence.items()}
    log_evidence = infer(net, document.evidence).log_evidence if weights else 0
    chance = math.exp(log_evidence - sum(math.log(each.max()) for each in weights.values()))
    weights = {name: each / each.max() for name, each in weights.items()}
    codes, done = np.empty((len(net), count), code_type(states)), 0
    most = min(_BATCH, MAX_BELIEFS // max(map(len, states)))
    while done < count:
        progress(done / count)
        size = min(most, count - done)
        if chance < _RARE:
            batch = _node_by_node(net, weights, size, rng, stage(progress, done // most, -(-count // most)))
        else:
            tried, log_weights = draw_cases(net, min(most, math.ceil(size / chance)), rng, weights)
            batch = np.array(list(tried.values()), codes.dtype)
            if weights:
                batch = batch[:, rng.random(len(log_weights)) < np.exp(log_weights)][:, :size]
        codes[:, done : done + batch.shape[1]] = batch
        done += batch.shape[1]
    if missing:
        for row in codes:
            row[rng.random(count) < missing] = -1
    return Cases(tuple(net), states, codes, pd.RangeIndex(count))


def _node_by_node(
    net: Network, weights: Mapping[str, Array], count: int, rng: np.random.Generator, progress: Progress
) -> Codes:
    """Draw each node from its posterior given the evidence and the nodes drawn so far.

    Each finding becomes an observed child, which serves for likelihoods as well as for states.
    """
    fresh = "?" * max(map(len, net))
    signs = [Node(fresh + name, ["seen", "not"], [name], np.stack([w, 1 - w], axis=1)) for name, w in weights.items()]
    signed, above = net.with_nodes(*signs), ancestral_set(net, weights)
    states = tuple(node.states for node in signed.nodes)
    codes = np.full((len(signed), count), -1, code_type(states))
    codes[len(net) :] = 0
    cases = Cases(tuple(signed), states, codes, pd.RangeIndex(count))
    for number, name in enumerate(sorted(nx.topological_sort(net.graph), key=lambda name: name not in above)):
        if name in above:
            rows = posteriors(signed, cases, name, stage(progress, number, len(above)))
        else:
            parents = tuple(codes[cases.place[parent]] for parent in net[name].parents)
            rows = np.broadcast_to(net.cells(name)[parents], (count, len(net[name].states)))
        codes[cases.place[name]] = drawn(rows, rng)
    return codes[: len(net)]
