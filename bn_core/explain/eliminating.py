"""Variable elimination, with every factor kept for inspection (Zhang and Poole, 1994)."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bn_core.errors import TooLarge
from bn_core.explain.answers import check_possible
from bn_core.explain.digits import Chance, number
from bn_core.explain.factors import Factor, normalised, product, sum_out, tabulated, total
from bn_core.explain.formulas import EQUALS, TIMES, Block, Equation, Fraction, Heading, Working, joined, summed
from bn_core.explain.joints import answer_table
from bn_core.explain.orders import Order
from bn_core.explain.pruning import MOST_FACTORS, Pruned
from bn_core.node import MAX_PARENTS
from bn_core.numbers import large_count
from bn_core.states import cell_count
from bn_core.wording import counted, listing

MAX_CELLS = 2**22
_MOST_CELLS_WRITTEN = 256
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@dataclass(frozen=True, eq=False)
class Step:
    """Multiply the factors that mention a node and sum it out or, with no node, multiply the rest and normalise."""

    node: str | None
    used: tuple[Factor, ...]
    result: Factor

    @property
    def product(self) -> Factor:
        return product(self.used, (*self.result.names, self.node) if self.node else self.result.names)

    @property
    def title(self) -> str:
        return f"Sum out {self.node}" if self.node else "Multiply the rest and normalise"

    @property
    def equation(self) -> Equation:
        factors = joined((factor.label for factor in self.used), TIMES, MOST_FACTORS)
        right = (summed([self.node]), factors) if self.node else Fraction(factors, number(total(self.product.logs)))
        return Equation((self.result.label, EQUALS, right))


@dataclass(frozen=True, eq=False)
class Elimination:
    pruned: Pruned
    order: Order
    steps: tuple[Step, ...]

    @property
    def chance(self) -> Chance:
        return self.steps[-1].result.chance(self.pruned.query.cell)

    def factors_after(self, count: int) -> list[Factor]:
        """Return the factors that are left after `count` steps."""
        used = {factor for step in self.steps[:count] for factor in step.used}
        made = (*self.pruned.factors, *(step.result for step in self.steps[:count]))
        return [factor for factor in made if factor not in used]

    @property
    def working(self) -> Working:
        return self.working_of(range(len(self.steps)))

    def working_of(self, places: Sequence[int]) -> Working:
        """Write out some steps. Their tables go in too, unless they would fill many pages."""
        query, steps = self.pruned.query, [self.steps[i] for i in places]
        given = {factor for step in steps for factor in step.used}.intersection(self.pruned.factors)
        tables = sum(factor.logs.size for factor in (*given, *(step.result for step in steps))) <= _MOST_CELLS_WRITTEN
        details: list[Block] = [*query.legend, *self.pruned.reasons]
        if not tables:
            details.append("The factors have too many cells to write out as tables.")
        for place, step in zip(places, steps, strict=True):
            details += [Heading(f"Step {place + 1}: {step.title}"), step.equation]
            shown = [*(factor for factor in step.used if factor in given), *[step.result] * bool(step.node)]
            details += [tabulated(query.net, factor, range(factor.logs.size)) for factor in shown if tables]
            if not step.node:
                details += answer_table(query, step.result)
        order = f"The order {listing(self.order.names, 40)} forms products of {counted(self.order.cells, 'cell')}."
        return Working((query.formula, self.chance.stated), (order,) if self.order.names else (), tuple(details))


def elimination(pruned: Pruned, order: Order) -> Elimination:
    """Sum out the hidden nodes in `order`, which comes from `best_order` or `costed`."""
    query = pruned.query
    if (cells := order.cells + cell_count(query.net, query.targets)) > MAX_CELLS:
        raise TooLarge(f"This order needs {large_count(cells)} cells. Up to {MAX_CELLS:,} can be stepped through.")
    check_possible(pruned)
    factors, steps = dict.fromkeys(pruned.factors), []
    holders: defaultdict[str, list[Factor]] = defaultdict(list)
    fresh: Iterable[Factor] = pruned.factors
    for count, node in enumerate(order.names, 1):
        for factor in fresh:
            for name in factor.names:
                holders[name].append(factor)
        used = tuple(factor for factor in holders.pop(node) if factor in factors)
        rest = dict.fromkeys(name for factor in used for name in factor.names if name != node)
        if len(rest) > MAX_PARENTS:
            raise TooLarge(f"This order forms a factor over {len(rest):,} nodes. The limit is {MAX_PARENTS}.")
        result = sum_out(product(used, [*rest, node]), node, f"f{count}".translate(_SUBSCRIPTS))
        for factor in used:
            del factors[factor]
        factors[result], fresh = None, [result]
        steps.append(Step(node, used, result))
    answer = normalised(product(factors, query.targets), query.conditional(query.targets))
    return Elimination(pruned, order, (*steps, Step(None, tuple(factors), answer)))
