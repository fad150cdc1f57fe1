"""The engine's answers to a query, for the explanations that do no summing of their own."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from bn_core.document import Document
from bn_core.errors import ImpossibleEvidence, ModelError
from bn_core.explain.digits import Chance
from bn_core.explain.factors import Factor, log, total
from bn_core.explain.pruning import Pruned, lacking_numbers
from bn_core.inference import infer
from bn_core.partial import known_beliefs, unfinished
from bn_core.states import sizes


def chance(document: Document, event: Mapping[str, str]) -> Chance:
    """Return the probability of `event`. One target at a time, by the chain rule, reuses the engine's plan."""
    yes, ways_to_miss = 0.0, []
    for name, state in event.items():
        belief = _belief(document, name).chance((document.network[name].index(state),))
        ways_to_miss.append(yes + belief.no)
        if (yes := yes + belief.yes) == -math.inf:
            break
        document = replace(document, evidence={**document.evidence, name: state})
    return Chance(yes, total(ways_to_miss))


def chance_if_known(document: Document, event: Mapping[str, str]) -> Chance | None:
    """Return None if the findings are impossible, or the answer needs an unfinished table."""
    try:
        return chance(document, event)
    except (ImpossibleEvidence, ModelError):
        return None


def posterior(pruned: Pruned) -> Factor:
    """Return the joint posterior of the targets."""
    query, net = pruned.query, pruned.query.net
    label, evidence, do = query.conditional(query.targets), query.document.evidence, query.document.do
    if len(query.targets) == 1:
        return replace(_belief(query.document, query.targets[0]), label=label)
    check_possible(pruned)
    if blank := [name for name in unfinished(net) if name not in do]:
        # Setting a pruned node changes nothing, and spares it the need for a table.
        known = {name: state for name, state in query.fixed.items() if name not in pruned.kept}
        do = {name: net[name].states[0] for name in blank} | known
        evidence = {name: evidence[name] for name in pruned.kept if name in evidence}
    cells = infer(net, evidence, do).joint(query.targets).to_numpy()
    return Factor(label, query.targets, log(np.reshape(cells, sizes(net, query.targets))))


def check_possible(pruned: Pruned) -> None:
    """Raise ImpossibleEvidence if the findings clash, even among the pruned nodes: a zero does not cancel."""
    if pruned.query.document.evidence:
        known_beliefs(pruned.query.document)


def _belief(document: Document, name: str) -> Factor:
    if (belief := known_beliefs(document).arrays.get(name)) is None:
        raise lacking_numbers(other for other in unfinished(document.network) if other not in document.do)
    return Factor(name, (name,), log(belief))
