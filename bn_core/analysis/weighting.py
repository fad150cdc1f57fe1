"""Approximate beliefs by likelihood weighting, for networks that are too large for exact ones.

Cases are drawn forwards with the findings imposed, and each counts by how probable its findings were (Shachter and
Peot, "Simulation approaches to general probabilistic inference on belief networks", 1989). If a few cases hold most of
the weight, the effective sample size (Σw)² / Σw² is small, and neither the estimates nor their errors can be trusted.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from types import MappingProxyType

import numpy as np

from bn_core.analysis.forward import draw_cases
from bn_core.analysis.questions import as_likelihood, chosen, read_only
from bn_core.arguments import check_count
from bn_core.distributions import Array
from bn_core.document import Finding
from bn_core.engine.passes import log_scale, possible
from bn_core.errors import ImpossibleEvidence
from bn_core.independence import Names
from bn_core.inference import Question, ancestral_nodes, ask, check_finished
from bn_core.network import Network
from bn_core.wording import counted

BATCH = 10_000  # the most cases in memory at once


@dataclass(frozen=True, eq=False)
class Estimate:
    """Approximate beliefs from the `samples` drawn so far. It has no `arrays`, so it cannot pass for exact beliefs."""

    samples: int
    seed: int
    _net: Network = field(repr=False)
    _likelihoods: Mapping[str, Array] = field(repr=False)
    _fixed: frozenset[str] = field(repr=False)
    # By watched node, Σw and Σw² for each state. Weights are kept divided by the largest, whose log is `_shift`.
    _sums: Mapping[str, Array] = field(repr=False)
    _shift: float = field(default=-math.inf, repr=False)

    def more(self, samples: int = BATCH) -> "Estimate":
        """Return the estimate after `samples` more cases. The same seed and batches give the same numbers."""
        check_count(samples, "number of samples")
        estimate = self
        for start in range(0, samples, BATCH):
            estimate = estimate._with_batch(min(BATCH, samples - start))
        return estimate

    def _with_batch(self, count: int) -> "Estimate":
        rng = np.random.default_rng([self.seed, self.samples])
        states, log_weights = draw_cases(self._net, count, rng, self._likelihoods)
        if (shift := max(self._shift, float(log_weights.max()))) == -math.inf:
            return replace(self, samples=self.samples + count)
        weights, rescale = np.exp(log_weights - shift), math.exp(self._shift - shift)
        powers, rescales = (weights, weights**2), np.array([[rescale], [rescale**2]])
        sums = {
            name: old * rescales + [np.bincount(states[name], power, old.shape[1]) for power in powers]
            for name, old in self._sums.items()
        }
        return replace(self, samples=self.samples + count, _sums=sums, _shift=shift)

    @property
    def effective_size(self) -> float:
        """How many unweighted cases the sample is worth. It is 0 until some case agrees with the evidence."""
        if self._shift == -math.inf:
            return 0.0
        total, squares = next(iter(self._sums.values())).sum(axis=1).tolist()
        return total**2 / squares

    @cached_property
    def means(self) -> Mapping[str, Array]:
        """The estimated posterior of each watched node."""
        if not self.effective_size:
            raise ImpossibleEvidence(
                f"Among {counted(self.samples, 'sample')}, none agrees with the evidence. "
                "It is impossible, or too rare to sample in this way."
            )
        return MappingProxyType({name: read_only(sums[0] / sums[0].sum()) for name, sums in self._sums.items()})

    @cached_property
    def standard_errors(self) -> Mapping[str, Array]:
        """The standard error of each of the `means`, by the delta method.

        That gives 0 for a state that was never drawn, so only a given state gets less than 1 / (effective size + 1).
        """
        errors, floor = {}, 1 / (self.effective_size + 1)
        for name, mean in self.means.items():
            weights, squares = self._sums[name]
            spread = np.sqrt(squares * (1 - mean) ** 2 + (squares.sum() - squares) * mean**2) / weights.sum()
            errors[name] = read_only(np.maximum(spread, 0 if name in self._fixed else floor))
        return MappingProxyType(errors)


def likelihood_weighting(
    net: Network,
    watched: Names | None = None,
    evidence: Mapping[str, Finding] | None = None,
    do: Mapping[str, str] | None = None,
    samples: int = BATCH,
    seed: int = 0,
) -> Estimate:
    """Estimate the beliefs of `watched`, by default of every node. `Estimate.more` carries on.

    >>> import bn_core as bn
    >>> estimate = likelihood_weighting(bn.example("sprinkler"), "Rain", {"GrassWet": "T"}).more(30_000)
    >>> estimate.samples, estimate.means["Rain"].round(1)
    (40000, array([0.4, 0.6]))
    """
    check_count(seed, "seed", least=0)
    return ask(partial(_start, chosen(net, net if watched is None else watched), seed), net, evidence, do).more(samples)


def _start(watched: list[str], seed: int, question: Question) -> Estimate:
    net, findings, do = question
    possible(log_scale(dict(enumerate(findings.values()))))
    nodes = ancestral_nodes(net.do(do), [*watched, *findings])
    check_finished(nodes, {})
    likelihoods = {name: as_likelihood(net[name], weights) for name, weights in findings.items()}
    scaled = {name: weights / weights.max() for name, weights in likelihoods.items()}
    fixed = frozenset(name for name, weights in scaled.items() if np.count_nonzero(weights) == 1).union(do)
    sums = {name: np.zeros((2, len(net[name].states))) for name in watched}
    return Estimate(0, seed, Network(nodes), scaled, fixed, sums)
