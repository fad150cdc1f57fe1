"""Plans: binary trees of pairwise contractions, found from scopes and sizes alone."""

import math
import random
from collections.abc import Sequence, Set
from dataclasses import dataclass
from functools import cached_property

from bn_core.engine.factors import Structure, volumes
from bn_core.engine.ordering import elimination_order
from bn_core.engine.trees import Tree

SEARCH_COST = 10_000  # of one more attempt, for each variable: in a tree's units, spread over the runs that will follow
MAX_ATTEMPTS = 24
MAX_FAILURES = 3
MAX_SEARCH = 20_000  # attempts times variables


@dataclass(frozen=True, eq=False)
class Plan:
    """A contraction tree. Its tensors are numbered: the probes, the tables, then the result of each step.

    `steps` maps a result to its two operands, children first. `scopes` leave out the variables with one state.
    The `maximising` steps eliminate the structure's maximised variables, and no others. `cost` is the tree's.
    """

    structure: Structure
    scopes: Sequence[frozenset[int]]
    steps: dict[int, tuple[int, int]]
    maximising: Set[int]
    cost: float

    @property
    def leaves(self) -> range:
        return range(len(self.scopes) - len(self.steps))

    @property
    def root(self) -> int:
        return len(self.scopes) - 1

    @cached_property
    def nbytes(self) -> int:
        return 220 * len(self.scopes) + sum(map(frozenset.__sizeof__, self.scopes))


def find_plan(structure: Structure) -> Plan | None:
    """Plan greedily, and try other orders while the best plan's cost warrants it. None if all are too large."""
    sizes = [1 if variable in structure.known else size for variable, size in enumerate(structure.sizes)]
    leaves = [*map(frozenset, structure.probes), *map(frozenset, structure.tables)]
    if certain := {variable for variable, size in enumerate(sizes) if size == 1}:
        leaves = [scope - certain for scope in leaves]
    maximised = {v: probe for probe, scope in enumerate(structure.probes) for v in scope if v in structure.maximised}
    best, least, volume = None, math.inf, volumes(sizes)
    for attempt in range(min(MAX_ATTEMPTS, 1 + MAX_SEARCH // len(sizes))):
        if attempt * len(sizes) * SEARCH_COST > least or (best is None and attempt == MAX_FAILURES):
            break
        rng = random.Random(attempt) if attempt > 1 else None
        order = elimination_order(leaves, sizes, attempt % 2 == 0, rng, structure.maximised, structure.relaxed)
        if order is not None:
            tree = Tree(leaves, volume, order, maximised)
            tree.improve()
            if (cost := tree.cost()) < least:
                best, least = Plan(structure, tree.scopes, tree.steps(), tree.maximising, cost), cost
    return best
