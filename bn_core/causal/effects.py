"""Seeing against doing: what is true in a model whose arcs are causes, whether or not data could tell."""

import contextlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from types import MappingProxyType

import numpy as np

from bn_core.causal.query import checked_query
from bn_core.document import Finding
from bn_core.errors import ImpossibleEvidence, ModelError, TooLarge
from bn_core.independence import Names
from bn_core.inference import upstream, weights_of
from bn_core.joints import joints_given
from bn_core.network import Network, by_node
from bn_core.states import States, cell_count, combinations, sizes
from bn_core.wording import listing

MAX_ROWS = 2**14

Chances = Mapping[States, float]  # a distribution of the outcomes


@dataclass(frozen=True)
class Contrast:
    """How much likelier an outcome is at one exposure than at another. What rests on an impossible case is None."""

    association: float | None
    average_effect: float | None

    @property
    def confounding_bias(self) -> float | None:
        if self.association is None or self.average_effect is None:
            return None
        return self.association - self.average_effect


@dataclass(frozen=True)
class Comparison:
    """P(y | x) and P(y | do(x)) as `seeing[x][y]` and `doing[x][y]`. Where the case cannot occur, `[x]` is None."""

    seeing: Mapping[States, Chances | None]
    doing: Mapping[States, Chances | None]

    def contrast(self, outcome: str | States, treated: str | States, control: str | States) -> Contrast:
        y, first, second = map(as_states, (outcome, treated, control))

        def difference(rows: Mapping[States, Chances | None]) -> float | None:
            try:
                one, other = rows[first], rows[second]
                return None if one is None or other is None else one[y] - other[y]
            except KeyError as error:
                raise unknown_states(error) from None

        return Contrast(difference(self.seeing), difference(self.doing))


def seeing_and_doing(net: Network, x: Names, y: Names, evidence: Mapping[str, Finding] | None = None) -> Comparison:
    """Compare observing each state of `x` with setting it, given `evidence`.

    >>> import bn_core as bn
    >>> comparison = seeing_and_doing(bn.example("kidney_stones"), "Treatment", "Success")
    >>> contrast = comparison.contrast("T", "open", "keyhole")
    >>> round(contrast.association, 3), round(contrast.average_effect, 3)
    (-0.046, 0.054)
    """
    evidence = by_node(evidence, "evidence")
    query = checked_query(net, x, y, evidence)
    check_rows(net, query.x + query.y)
    net, outcomes = upstream(net, query.nodes), combinations(net, query.y)
    findings = [weights_of(net[name], finding) for name, finding in evidence.items()]

    def rows(model: Network) -> Mapping[States, Chances | None]:
        given = joints_given(model, [query.y], [*query.x, *evidence])
        found: dict[States, Chances | None] = dict.fromkeys(combinations(net, query.x))
        for states, places in zip(found, np.ndindex(*sizes(net, query.x)), strict=True):
            with contextlib.suppress(ImpossibleEvidence):
                found[states] = by_outcome(outcomes, given(*places, *findings)[0].ravel().tolist())
        return MappingProxyType(found)

    # To set an exposure is to see it after a lottery has chosen it.
    lotteries = (
        net[x].replace(parents=(), table=np.full(n, 1 / n)) for x, n in zip(query.x, sizes(net, query.x), strict=True)
    )
    return Comparison(rows(net), rows(net.with_nodes(*lotteries)))


def check_rows(net: Network, names: tuple[str, ...]) -> None:
    if cell_count(net, names) > MAX_ROWS:
        raise TooLarge(f"The states of {listing(names)} have more than {MAX_ROWS:,} combinations, too many to list.")


def by_outcome(outcomes: Iterable[States], numbers: Iterable[float]) -> Chances:
    return MappingProxyType(dict(zip(outcomes, numbers, strict=True)))


def as_states(states: str | Iterable[str]) -> States:
    return tuple(states) if isinstance(states, Iterable) and not isinstance(states, str) else (states,)


def unknown_states(error: KeyError) -> ModelError:
    return ModelError(f"The answer has no row for the states {error.args[0]!r}.")
