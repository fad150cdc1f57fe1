"""The sensitivity of one belief to every entry at once.

The backward pass gives the derivative of P(e) by every cell of every table. One pass with the target in its state and
one with it in any other give the two lines of every entry's curve (Darwiche, "A differential approach to inference in
Bayesian networks", JACM 50(3), 2003).
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np

from bn_core.analysis.curves import Curve, moved
from bn_core.analysis.entries import Entries, Entry
from bn_core.analysis.questions import open_node, read_only
from bn_core.arguments import check_count, check_number
from bn_core.distributions import Array
from bn_core.document import Finding
from bn_core.engine.gradients import gradients
from bn_core.engine.workspace import Weights
from bn_core.errors import ModelError
from bn_core.inference import Question, ask, kept
from bn_core.network import Network

NO_EFFECT = 1e-10  # a swing this small, as a share of the belief, is rounding


@dataclass(frozen=True, eq=False)
class Sensitivity:
    """The `belief` P(target = state | evidence, do) in `net`, and its derivative by each of `entries`."""

    net: Network
    target: str
    state: str
    belief: float
    entries: Entries = field(repr=False)
    derivatives: Array = field(repr=False)
    _gradients: Array = field(repr=False)

    @cached_property
    def slopes(self) -> tuple[Array, Array]:
        """The `joint_slope` and the `evidence_slope` of each entry's curve."""
        joint, other = map(self.entries.slopes, self._gradients)
        return read_only(joint), read_only(joint + other)

    def curve(self, entry: Entry) -> Curve:
        return self.curve_at(self.entries.index(entry))

    def curve_at(self, place: int) -> Curve:
        joint, evidence = (slopes.item(place) for slopes in self.slopes)
        return Curve(self.entries[place], self.entries.values.item(place), self.belief, joint, evidence)

    def beliefs_at(self, values: Array) -> Array:
        """Return the belief for each entry, if it alone took its place in `values`."""
        return moved(self.belief, *self.slopes, values - self.entries.values)


def sensitivity(
    net: Network,
    target: str,
    state: str,
    evidence: Mapping[str, Finding] | None = None,
    do: Mapping[str, str] | None = None,
) -> Sensitivity:
    """Return how P(target = state | evidence, do) depends on every entry.

    >>> import bn_core as bn
    >>> found = sensitivity(bn.example("medical_test"), "Disease", "T", {"Positive": "T"})
    >>> str(tornado(found)[0].curve.entry)
    'P(Positive = T | Disease = F)'
    """
    return ask(partial(_sensitivity, net, target, state), net, evidence, do)


def _sensitivity(net: Network, target: str, state: str, question: Question) -> Sensitivity:
    node = open_node(question, target)
    index = node.index(state)
    entries = kept(Entries, question.net, question.do)
    findings, probe = entries.bound.by_probe(question.findings), entries.bound.probes[target]
    weights = findings.get(probe)
    cases: tuple[Weights, Weights]
    if isinstance(weights, tuple):
        cases = _only(weights, index, True), _only(weights, index, False)
    else:
        cases = index, 1 - index if len(node.states) == 2 else _only((1.0,) * len(node.states), index, False)
    rows = gradients(entries.bound.model, [findings | {probe: case} for case in cases])
    inside, outside = rows[:, -1].tolist()
    derivatives = entries.slopes(np.dot((outside, -inside), rows))
    return Sensitivity(net, target, state, inside / (inside + outside), entries, read_only(derivatives), rows)


def _only(weights: tuple[float, ...], index: int, inside: bool) -> tuple[float, ...]:
    """Keep the weight at `index` alone, or all but that one."""
    return tuple([weight if (i == index) == inside else 0.0 for i, weight in enumerate(weights)])


@dataclass(frozen=True)
class Bar:
    """One bar of a tornado: the lowest and the highest of the entry's `values`, and the `beliefs` at each."""

    curve: Curve
    values: tuple[float, float]
    beliefs: tuple[float, float]

    @property
    def swing(self) -> float:
        return abs(self.beliefs[1] - self.beliefs[0])


def tornado(found: Sensitivity, spread: float = 0.1, count: int = 10) -> tuple[Bar, ...]:
    """Return the entries that swing the belief most as each moves by `spread` either way, within 0 and 1."""
    check_number(spread, "spread")
    if not 0 < spread <= 1:
        raise ModelError(f"The spread must be above 0 and at most 1, not {spread:g}.")
    check_count(count, "number of entries")
    lows, highs = (np.clip(found.entries.values + step, 0, 1) for step in (-spread, spread))
    at_low, at_high = found.beliefs_at(lows), found.beliefs_at(highs)
    swings = np.abs(at_high - at_low)
    places = np.flatnonzero(found.entries.distinct & (swings > NO_EFFECT * found.belief))
    return tuple(
        Bar(found.curve_at(i), (lows.item(i), highs.item(i)), (at_low.item(i), at_high.item(i)))
        for i in places[np.argsort(-swings[places], kind="stable")[:count]].tolist()
    )
