"""Estimands: causal effects as formulas in the distribution of the measured nodes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from types import MappingProxyType

import pandas as pd

from bn_core.causal.cancelling import cancelled
from bn_core.causal.evaluation import evaluated, first_cell
from bn_core.causal.expressions import Expression, Probability, Variable, terms
from bn_core.causal.hedges import Hedged
from bn_core.causal.proofs import Proof, Stalled, Term, prove
from bn_core.causal.query import Query, check_measured, checked_query
from bn_core.causal.sources import cases_source, network_source
from bn_core.causal.writing import outermost_scope, written
from bn_core.errors import ModelError, NotIdentifiable, TooLarge
from bn_core.independence import Names
from bn_core.indexes import product_index
from bn_core.network import Network
from bn_core.projection import Diagram, Mask, drawn_diagram, projection, thinned
from bn_core.wording import assignments

MAX_EXPOSURES = 100  # each can add a term that lists all the others


class PositivityFails(NotIdentifiable):
    """A formula that needs a `combination` of states that never occurs. `known` has the rows that do not need it."""

    def __init__(self, message: str, combination: Mapping[str, str], known: pd.Series) -> None:
        super().__init__(message)
        self.combination, self.known = MappingProxyType(dict(combination)), known

    def __reduce__(self) -> tuple[type, tuple]:
        return PositivityFails, (*self.args, dict(self.combination), self.known)


@dataclass(frozen=True)
class Estimand:
    """The `expression` that equals a `query` in every model with the graph of `network`."""

    query: Query
    expression: Expression
    network: Network = field(repr=False)

    @property
    def target(self) -> Probability:
        """The query as an expression: the left side of the equation."""
        x, y, given = (tuple(map(Variable, names)) for names in self.query)
        return Probability(y, given, x)

    @property
    def latex(self) -> str:
        return self.expression.latex

    def __str__(self) -> str:
        return f"{self.query} = {self.expression}"

    def evaluate(self, source: Network | pd.DataFrame) -> pd.Series:
        """Return the effect, from the measured nodes of a network or from cases, or raise `PositivityFails`."""
        levels = self.query.nodes
        if isinstance(source, Network):
            numbers = network_source(source)
        elif isinstance(source, pd.DataFrame):
            used = [variable.name for term in terms(self.expression) for variable in term.of + term.given]
            numbers = cases_source(source, [self.network[name] for name in dict.fromkeys([*levels, *used])])
        else:
            raise ModelError(f"An estimand needs a network or a DataFrame of cases, not a {type(source).__name__}.")
        axes, cells, gaps = evaluated(self.expression, numbers, tuple(map(Variable, levels)))
        index = product_index(levels, list(map(numbers.states, levels)))
        answer = pd.Series(cells.flatten(), index, name=str(self.query), copy=False)
        if gaps is None:
            return answer
        cause = gaps.cause(first_cell(axes, gaps.where))
        combination = {variable.name: numbers.states(variable.name)[state] for variable, state in cause.items()}
        raise PositivityFails(
            f"Positivity fails: the formula for {self.query} needs {assignments(combination.items())}, "
            "which never occurs.",
            combination,
            answer[~gaps.where.ravel()],
        )


def identify(net: Network, y: Names, do: Names, given: Names = ()) -> Estimand:
    """Return a formula for P(y | do(x), given), or raise `NotIdentifiable`, with its `hedge`, if there is none.

    >>> import bn_core as bn
    >>> print(identify(bn.example("front_door"), "Cancer", do="Smoking").expression)
    Σ_{Tar} P(Tar | Smoking) Σ_{Smoking′} P(Cancer | Smoking′, Tar) P(Smoking′)
    """
    query, diagram, proof = proved(net, y, do, given)
    expression = written(proof, outermost_scope(diagram, query))
    return Estimand(query, cancelled(expression) if proof.uses("conditioning") else expression, net)


def worth_measuring(net: Network, y: Names, do: Names, given: Names = ()) -> tuple[str, ...]:
    """Return each hidden node that would make the effect identifiable if it alone were measured.

    There are none if the effect is identifiable already.
    """
    query = _measured_query(net, y, do, given)
    drawn, hidden = drawn_diagram(net, _causes_first(query))
    if _is_identifiable(drawn.hiding(hidden), query):
        return ()

    def without(helpful: Mask, nodes: Mask) -> Mask | None:
        return None if _is_identifiable(drawn.hiding(hidden ^ nodes), query) else helpful ^ nodes

    return drawn.names(thinned(hidden, hidden, without))


def proved(net: Network, y: Names, do: Names, given: Names) -> tuple[Query, Diagram, Proof]:
    query = _measured_query(net, y, do, given)
    diagram = projection(net, _causes_first(query))
    try:
        return query, diagram, prove(diagram, _term(diagram, query))
    except Stalled as stalled:
        raise Hedged(net, query, diagram, stalled) from None


def _measured_query(net: Network, y: Names, do: Names, given: Names) -> Query:
    query = checked_query(net, do, y, given)
    check_measured(net, query.given, "a condition")
    if len(query.x) > MAX_EXPOSURES:
        raise TooLarge(f"An effect can have {MAX_EXPOSURES} exposures, and this one has {len(query.x):,}.")
    return query


def _causes_first(query: Query) -> tuple[str, ...]:
    return query.x + query.given + query.y


def _term(diagram: Diagram, query: Query) -> Term:
    return Term(diagram.mask(query.y), diagram.mask(query.x), diagram.mask(query.given))


def _is_identifiable(diagram: Diagram, query: Query) -> bool:
    try:
        prove(diagram, _term(diagram, query))
    except Stalled:
        return False
    return True
