"""Workspaces: the messages of the last run, kept so that the next one repeats only what its changes reach."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from bn_core.distributions import Array
from bn_core.engine.binding import Model
from bn_core.engine.pruning import restrict
from bn_core.engine.scheduling import ALWAYS, Program, source_bit
from bn_core.engine.semirings import Call, Semiring, maximising
from bn_core.engine.traceback import choices, trace_back
from bn_core.engine.waves import Wave

Weights = int | tuple[float, ...]  # on a probe of one variable: its observed state, or a likelihood for each state


def footprint(model: Model, program: Program, semiring: Semiring, maximise: bool) -> tuple[int, int]:
    """Return the bytes that a workspace keeps alive, and the most that it needs while it runs."""
    cells = program.cells + program.slopes + program.scratch + 2 * program.terms
    # The sizes of Python's objects are as tracemalloc finds them, rounded up.
    calls = 4000 * len(program.operations) + (900 * len(model.plan.maximising) if maximise else 0)
    kept = 8 * cells + calls + program.nbytes + model.nbytes - model.plan.nbytes  # both count the plan
    temporaries = (maximising(semiring) if maximise else semiring).temporaries
    return kept, kept + 8 * (temporaries * program.largest + 3 * len(program.answer))


class Workspace:
    """A program's buffers, for any model with the plan and sizes of the first. One call holds it at a time."""

    def __init__(self, model: Model, program: Program, semiring: Semiring, maximise: bool) -> None:
        self.nbytes, self.peak = footprint(model, program, semiring, maximise)
        self._program, self._semiring = program, semiring
        self._values, self._slopes = np.empty(program.cells), np.empty(program.slopes)
        self._probes = self._values[: len(model.owners)]
        self._probes.fill(semiring.times.identity)
        self._root = program.blocks.starts[model.plan.root]
        traceable = maximise and not model.plan.structure.relaxed
        self._choices = choices(model.plan, program.blocks, self._values) if traceable else []
        self._operations = self._bound_calls(maximising(semiring) if maximise else semiring)
        self._model: Model | None = None
        self._findings: Mapping[int, Weights] = {}

    def run(self, model: Model, findings: Mapping[int, Weights]) -> None:
        """Bring every message up to date."""
        if model is self._model:
            changed, stale = 0, {probe for probe, _ in findings.items() ^ self._findings.items()}
        else:
            changed, stale = self._load_tables(model), findings.keys() | self._findings.keys()
        for probe in stale:
            changed |= self._load_probe(model, probe, findings.get(probe))
        self._model, self._findings = model, findings
        for sources, calls in self._operations:
            if sources & changed:
                for call in calls:
                    call()

    def total(self) -> float:
        return self._values.item(self._root)

    def slopes(self) -> Array:
        """Return a new array with the slopes of the program's goal, side by side."""
        return self._slopes.take(self._program.answer)

    def marginals(self) -> Array:
        """Return the probes' unnormalised marginals, if the goal is their slopes."""
        return self._semiring.times(self.slopes(), self._probes.take(self._program.answer))

    def gradient(self) -> Array:
        """Return the slopes of the tables, if those are the goal, and then the total."""
        return np.append(self.slopes(), self.total())

    def maximum(self) -> tuple[float, list[int]]:
        """Return the total, and the place of each maximised variable's best state among its live ones."""
        return self.total(), trace_back(self._choices, len(self._program.blocks.sizes), self._semiring.times)

    def _bound_calls(self, outer: Semiring) -> list[tuple[int, list[Call]]]:
        """Return all the calls of a run in groups, each with its sources. `outer` serves the maximising steps."""
        program, buffers = self._program, (self._values, self._slopes, np.empty(self._program.scratch))
        forwards, backwards = [], []
        for operation in program.operations:
            work, (x_sources, y_sources) = operation.work, operation.slope_sources
            semiring = outer if operation.maximising else self._semiring
            if isinstance(work, Wave):
                ahead, back = work.calls(*buffers, semiring)
                backwards.append((ALWAYS, back))
            else:
                ahead, ready, by_x, by_y = work.calls(
                    *buffers, semiring, program.blocks, (x_sources != 0, y_sources != 0)
                )
                backwards += (y_sources, by_y), (x_sources, by_x), (x_sources | y_sources, ready)
            forwards.append((operation.sources, ahead))
        if not program.slopes:
            return forwards
        start: list[Call] = [
            partial(self._slopes[: program.summed].fill, self._semiring.zero),
            partial(self._slopes[self._root : self._root + 1].fill, self._semiring.times.identity),
        ]
        return [*forwards, (ALWAYS, start), *(group for group in reversed(backwards) if group[1])]

    def _load_tables(self, model: Model) -> int:
        """Write the tables that differ from the last model's, and return their source bits."""
        structure, last = model.plan.structure, self._model
        if last and last.live != model.live:
            last = None
        changed, blocks, pruned = 0 if last else ALWAYS, self._program.blocks, model.sizes != structure.sizes
        for number, (scope, table) in enumerate(zip(structure.tables, model.tables, strict=True)):
            if last is None or table is not last.tables[number]:
                leaf = len(structure.probes) + number
                cells = self._semiring.encode(restrict(table, scope, model.live) if pruned else table)
                blocks.write(self._values, leaf, scope, cells)
                changed |= source_bit(leaf)
        return changed

    def _load_probe(self, model: Model, probe: int, weights: Weights | None) -> int:
        """Write a finding, scaled to at most 1, or ones if it was retracted. Return its source bit."""
        semiring, structure = self._semiring, model.plan.structure
        if len(scope := structure.probes[probe]) > 1:  # weights for a joint, which needs a model that is not pruned
            joint = self._program.blocks.view(self._probes, probe, scope)
            scaled = np.array(weights) / max(weights) if isinstance(weights, tuple) else np.ones(joint.size)
            joint[...] = semiring.encode(scaled).reshape(joint.shape)
            return source_bit(probe)
        [variable] = scope
        start = self._program.blocks.starts[probe]
        cells = self._probes[start : start + model.sizes[variable]]
        if weights is None:
            cells.fill(semiring.times.identity)
        elif isinstance(weights, int):
            cells.fill(semiring.zero)
            if weights in (states := model.live[variable] or range(len(cells))):
                cells[states.index(weights)] = semiring.times.identity
        else:
            encoded = semiring.encode(np.array(weights))  # before scaling, so that the logs lose nothing
            if (top := max(weights)) not in (0, 1):
                encoded = semiring.divide(encoded, semiring.encode(np.array(top)))
            cells[:] = restrict(encoded, scope, model.live)
        return source_bit(probe)
