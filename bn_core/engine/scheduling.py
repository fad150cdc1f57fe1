"""Programs: a plan sorted into operations on flat buffers, one for the tensors and one for their slopes.

The slope ∂t of a tensor t is the derivative of the whole product by it, so the marginal of a probe λ is λ·∂λ, up to a
constant. The derivative of a contraction z = x·y is two more contractions, ∂x = ∂z·y and ∂y = ∂z·x, so the same
operations in reverse give the slopes. ∂t has the place and the layout of t.

Darwiche, "A differential approach to inference in Bayesian networks", JACM 50(3), 2003.
"""

import functools
import itertools
import operator
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from bn_core.engine import layouts
from bn_core.engine.factors import Index, Scope, volumes
from bn_core.engine.layouts import Blocks, lay_out
from bn_core.engine.limits import MAX_COMPARISONS, reserved, too_large
from bn_core.engine.planning import Plan
from bn_core.engine.products import Product, as_product
from bn_core.engine.waves import Wave, as_waves, counting

SOURCE_BITS = 2048
ALWAYS = -1  # the sources of what any change reaches

# What a program is for: the slopes of the probes, those of the tables with the total, or the total alone.
Goal = Literal["probes", "tables", "total"]


class Operation(NamedTuple):
    """`sources` has the `source_bit` of each leaf that the result depends on.

    `slope_sources` has those of the slopes of a product's operands, each 0 if that slope is not needed.
    """

    work: Wave | Product
    maximising: bool
    sources: int
    slope_sources: tuple[int, int]


@dataclass(frozen=True, eq=False)
class Program:
    """What to run, in order. The buffers begin with the probes, and `answer` has the place of each cell of the goal."""

    blocks: Blocks
    operations: Sequence[Operation]
    answer: Index
    cells: int
    slopes: int  # the cells that have a slope, which come first
    summed: int  # of those, the first this many may be added to by a wave, so they start each run at zero
    scratch: int
    terms: int  # in all the waves
    largest: int  # the cells of the largest tensor
    nbytes: int


def source_bit(leaf: int) -> int:
    """Leaves share bits once there are thousands, which at worst repeats some work."""
    return 1 << leaf % SOURCE_BITS


def schedule(plan: Plan, sizes: tuple[int, ...], goal: Goal) -> Program:
    """Return the program that reaches `goal`. `sizes` may be smaller than those that were planned for."""
    steps, volume, probes = plan.steps, volumes(sizes), len(plan.structure.probes)
    leaves, scopes = _uncertain(plan, sizes)
    involved = {step: scopes[x] | scopes[y] for step, (x, y) in steps.items()}
    terms, cells = dict(zip(steps, map(volume, involved.values()), strict=True)), list(map(volume, scopes))
    if _sum(terms, plan.maximising) > MAX_COMPARISONS:
        raise too_large()
    large = {step: steps[step] for step, count in terms.items() if count > layouts.WAVE_TERMS}
    rounds = _rounds(plan, large)
    small = [members for members in rounds if members[0] not in large]
    wanted = {"probes": range(probes), "tables": range(probes, len(leaves)), "total": range(0)}[goal]

    axes, groupings = lay_out(leaves, scopes, large, volume)
    summed, sloped, others = _arranged(plan, small, wanted)
    starts, end = [0] * len(scopes), 0
    for tensor in itertools.chain(summed, sloped, others):
        starts[tensor] = end
        end += cells[tensor]
    blocks = Blocks(starts, axes, sizes)

    wave_terms = sum(terms.values()) - _sum(terms, large)
    nbytes = 24 * wave_terms + 8 * _sum(cells, wanted) + 120 * len(scopes) + 800 * len(rounds)
    with reserved(4 * nbytes):  # what building the lists of places takes
        waves = as_waves(small, steps, involved, blocks)
        answer = _places(wanted, leaves, blocks, cells)
    products = {step: as_product(*large[step], step, axes[step], groupings[step], volume) for step in large}
    staged = [cells[step] for step, product in products.items() if product.staged]
    works: dict[int, Wave | Product] = {members[0]: wave for members, wave in zip(small, waves, strict=True)}
    summed = summed if wanted else []
    return Program(
        blocks=blocks,
        operations=_operations(plan, rounds, works | products, set(summed), set(sloped)),
        answer=answer,
        cells=end,
        slopes=_sum(cells, summed + sloped),
        summed=_sum(cells, summed),
        scratch=max([*staged, *(len(wave.operands) for wave in waves)], default=0),
        terms=wave_terms,
        largest=max(cells),
        nbytes=nbytes + plan.nbytes,  # its key in a cache keeps the plan alive
    )


def _uncertain(plan: Plan, sizes: Sequence[int]) -> tuple[Sequence[Scope], Sequence[frozenset[int]]]:
    """Return the axes of the leaves and the scopes of all the tensors, without the variables that have one state."""
    leaves = [*plan.structure.probes, *plan.structure.tables]
    if not (certain := {variable for variable, size in enumerate(sizes) if size == 1}):
        return leaves, plan.scopes
    return (
        [leaf if certain.isdisjoint(leaf) else tuple(v for v in leaf if v not in certain) for leaf in leaves],
        [scope if certain.isdisjoint(scope) else scope - certain for scope in plan.scopes],
    )


def _sum(amounts: Sequence[int] | dict[int, int], tensors: Iterable[int]) -> int:
    return sum(map(amounts.__getitem__, tensors))


def _rounds(plan: Plan, large: Container[int]) -> list[list[int]]:
    """Group the steps so that each runs as early as it can, the small ones together."""
    # What depends on tables alone has the first levels to itself, so that a change of findings skips it.
    probes = len(plan.structure.probes)
    levels = [len(plan.steps)] * probes + [0] * (len(plan.scopes) - probes)
    groups: dict[tuple[int, int, bool], list[int]] = {}
    for step, (x, y) in plan.steps.items():
        levels[step] = level = 1 + (levels[x] if levels[x] > levels[y] else levels[y])
        groups.setdefault((level, step if step in large else -1, step in plan.maximising), []).append(step)
    return [groups[key] for key in sorted(groups)]


def _arranged(plan: Plan, small: Sequence[Sequence[int]], wanted: range) -> tuple[list[int], list[int], list[int]]:
    """Put the tensors in order: the probes and all that waves touch, the others that need a slope, and the rest."""
    results = list(itertools.chain.from_iterable(small))
    operands = itertools.chain.from_iterable(map(plan.steps.__getitem__, results))
    first = dict.fromkeys([*range(len(plan.structure.probes)), *results, *operands])
    rest = [tensor for tensor in range(len(plan.scopes)) if tensor not in first]
    sloped = [tensor for tensor in rest if tensor in wanted or tensor in plan.steps] if wanted else []
    return list(first), sloped, sorted(set(rest).difference(sloped))


def _operations(
    plan: Plan,
    rounds: Sequence[Sequence[int]],
    works: dict[int, Wave | Product],
    summed: Container[int],
    sloped: Container[int],
) -> list[Operation]:
    """A tensor depends on the leaves inside its subtree, and its slope on those outside."""
    inside = [*map(source_bit, plan.leaves), *[0] * len(plan.steps)]
    for step, (x, y) in plan.steps.items():
        inside[step] = inside[x] | inside[y]
    outside = [0] * len(inside)
    for step, (x, y) in reversed(plan.steps.items()):
        outside[x], outside[y] = outside[step] | inside[y], outside[step] | inside[x]
    operations = []
    for members in rounds:
        work, sources = works[members[0]], functools.reduce(operator.or_, map(inside.__getitem__, members))
        by_x, by_y = [ALWAYS if t in summed else outside[t] if t in sloped else 0 for t in plan.steps[members[0]]]
        operations.append(Operation(work, members[0] in plan.maximising, sources, (by_x, by_y)))
    return operations


def _places(tensors: Sequence[int], scopes: Sequence[Scope], blocks: Blocks, cells: Sequence[int]) -> Index:
    """Return the places of the cells of `tensors`, each in the order of its scope."""
    counts = np.array([cells[tensor] for tensor in tensors], np.intp)
    places = np.array([blocks.starts[tensor] for tensor in tensors], np.intp).repeat(counts) + counting(counts)
    for tensor, end in zip(tensors, counts.cumsum().tolist(), strict=True):
        if blocks.layouts[tensor] != (scope := scopes[tensor]):
            own = places[end - cells[tensor] : end]
            own[:] = Blocks([0], [blocks.layouts[tensor]], blocks.sizes).view(own, 0, scope).flatten()
    return places
