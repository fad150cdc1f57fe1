"""The joint distribution: of the targets as a table, by the chain rule, and in full for a small network."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bn_core.explain.answers import posterior
from bn_core.explain.digits import number
from bn_core.explain.factors import (
    Factor,
    finding_factor,
    normalised,
    product,
    table_factor,
    tabulated,
    total,
)
from bn_core.explain.formulas import (
    EQUALS,
    PROPORTIONAL,
    TIMES,
    Block,
    Equation,
    Formula,
    Heading,
    Probability,
    Row,
    Struck,
    Working,
    is_brief,
    joined,
    state_table,
    summed,
)
from bn_core.explain.pruning import MOST_FACTORS, Pruned, prune
from bn_core.explain.query import Query
from bn_core.independence import ancestral_set
from bn_core.network import Network
from bn_core.node import MAX_PARENTS
from bn_core.numbers import large_count
from bn_core.relatives import relatives
from bn_core.states import cell_count, combinations

MAX_ROWS = 256  # of the full joint table
_MOST_ANSWERS = 32
_MOST_IN_A_WHOLE_CHAIN = 20
_MOST_IN_THE_GIST = 8  # rows, or factors


@dataclass(frozen=True, eq=False)
class FullJoint:
    """Tables over every node that is not set from outside."""

    prior: Factor
    weighted: Factor  # times the findings, which leaves zero in the rows that they rule out


@dataclass(frozen=True, eq=False)
class Joint:
    pruned: Pruned
    posterior: Factor
    full: FullJoint | None  # for a small network with finished tables

    @property
    def working(self) -> Working:
        pruned, query = self.pruned, self.pruned.query
        sign = EQUALS if pruned.normalised else PROPORTIONAL
        formula = Equation((self.posterior.label, sign, summed(pruned.summed_over), pruned.truncated))
        gist: list[Block] = []
        details: list[Block] = []
        small = self.posterior.logs.size <= _MOST_IN_THE_GIST
        (gist if small and len(pruned.factors) <= _MOST_IN_THE_GIST else details).append(formula)
        (gist if small else details).extend(answer_table(query, self.posterior))
        details += [*pruned.legend, *query.legend, *pruned.reasons, *_chain_rule(query)]
        details += [Heading("The full joint table"), *self._rows()]
        return Working((query.formula, self.posterior.chance(query.cell).stated), tuple(gist), tuple(details))

    def _rows(self) -> list[Block]:
        query = self.pruned.query
        if not self.full:
            count = cell_count(query.net, _not_set(query))
            if count <= MAX_ROWS:
                return ["It needs every table to be finished."]
            return [f"It would have {large_count(count)} rows. Tables of up to {MAX_ROWS} rows are written out."]
        prior, weighted = self.full.prior, self.full.weighted
        columns = [prior, normalised(weighted, "Given the findings")] if query.findings else [prior]
        cells = zip(*(factor.logs.ravel().tolist() for factor in columns), strict=True)
        findings = [finding_factor(query, name) for name in query.document.evidence if name in prior.names]
        allowed = np.broadcast_to(product(findings, prior.names).logs > -math.inf, prior.logs.shape)
        rows = [
            Row(states, tuple(map(number, logs)), kept and bool(query.findings))
            for states, logs, kept in zip(
                combinations(query.net, prior.names), cells, allowed.ravel().tolist(), strict=True
            )
        ]
        table = state_table(prior.names, [factor.label for factor in columns], rows)
        if not query.findings:
            return [table]
        weighed = "Weighted by the likelihoods, they" if query.document.evidence.keys() - query.fixed else "They"
        remark = f"The findings keep the marked rows. {weighed} add up to {number(total(weighted.logs))}"
        return [f"{remark}, and dividing by that gives the last column.", table]


def joint(query: Query) -> Joint:
    pruned = prune(query)
    return Joint(pruned, posterior(pruned), _full_joint(query))


def answer_table(query: Query, answer: Factor) -> list[Block]:
    """Set out a posterior with the query's own row marked: all of it, or the most probable rows."""
    size = answer.logs.size
    if size <= _MOST_ANSWERS:
        return [tabulated(query.net, answer, range(size), query.cell)]
    rows = np.argsort(-answer.logs, axis=None, kind="stable")[:_MOST_ANSWERS].tolist()
    return [f"The {_MOST_ANSWERS} most probable of {size:,} rows:", tabulated(query.net, answer, rows, query.cell)]


def _not_set(query: Query) -> list[str]:
    return [name for name in query.net if name not in query.document.do]


def _full_joint(query: Query) -> FullJoint | None:
    net, names, document = query.net, _not_set(query), query.document
    if len(names) > MAX_PARENTS or cell_count(net, names) > MAX_ROWS or not all(net[name].finished for name in names):
        return None
    prior = product((table_factor(query, name, document.do) for name in names), names, "Joint")
    findings = [finding_factor(query, name) for name in document.evidence if name in names]
    return FullJoint(prior, product([prior, *findings], names))


def _chain_rule(query: Query) -> list[Block]:
    net, remarks = query.net, []
    order = list(relatives(net).order)
    if len(order) > _MOST_IN_A_WHOLE_CHAIN:
        above = ancestral_set(net, [*query.targets, *query.document.evidence, *query.document.do])
        order = [name for name in order if name in above]
        remarks.append("This leaves out the nodes that lead to nothing in the query.")
    shown, rest = order[:MOST_FACTORS], [f"… {len(order) - MOST_FACTORS:,} more"] * (len(order) > MOST_FACTORS)
    links = [_link(net, name, order[:i]) for i, name in enumerate(shown)]
    factors = [Probability(name, joined(net[name].parents)) for name in shown]
    if any(len(net[name].parents) < i for i, name in enumerate(shown)):
        remarks.append("Given its parents, a node is independent of the other nodes before it, which are struck out.")
    else:
        remarks.append("Every node has all those before it as parents, so no condition drops out.")
    whole = Probability(joined(order, most=8))
    return [
        Heading("The chain rule"),
        Equation((whole, EQUALS, joined([*links, *rest], TIMES))),
        " ".join(remarks),
        Heading("The factorisation"),
        Equation((whole, EQUALS, joined([*factors, *rest], TIMES))),
    ]


def _link(net: Network, name: str, earlier: Sequence[str]) -> Formula:
    """Write P(name | every earlier node), with those that are not parents struck out."""
    parents = net[name].parents
    if (dropped := len(earlier) - len(parents)) > 1 and not is_brief(earlier, 60):
        return Probability(name, joined([*parents, Struck(f"{dropped} others")]))
    return Probability(name, joined(other if other in parents else Struck(other) for other in earlier))
