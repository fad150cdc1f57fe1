"""The states that undo and redo move between."""

import math
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, replace

from bn_core.boxes import boxed
from bn_core.distributions import NoisyMax
from bn_core.document import Case, Document
from bn_core.layout import check_drawable, placed
from bn_core.network import Arc, Network

MAX_STEPS = 200
MAX_BYTES = 32 * 2**20  # that only the history keeps alive
_CELL_BYTES, _NODE_BYTES = 8, 700  # the second is a node's share of each network that it is in


@dataclass(frozen=True)
class Step:
    document: Document
    label: str = ""  # what the user did to get here
    selected: str | Arc | None = None
    left_out: frozenset[str] = frozenset()  # observed nodes that were clicked out of Z
    frame: str = ""  # the canvas fits the network to the view when this changes

    @property
    def net(self) -> Network:
        return self.document.network

    @property
    def x(self) -> str | None:
        return next(iter(self.net.marked("exposure")), None)

    @property
    def y(self) -> str | None:
        return next(iter(self.net.marked("outcome")), None)

    @property
    def given(self) -> tuple[str, ...]:
        """The set Z: the nodes that were clicked into it, and those with a finding or an intervention."""
        known = {*self.document.evidence, *self.document.do} - self.left_out
        inside = known.union(self.net.marked("adjusted")) - {self.x, self.y}
        return tuple(name for name in self.net if name in inside)


def opened(document: Document, label: str = "") -> Step:
    """Start on a model: placed, fitted to the view, and with its first node selected."""
    check_drawable(document.network)
    net = placed(document.network)
    return Step(
        replace(document, network=net), label, next((node.name for node in boxed(net)), None), frame=new_frame()
    )


def new_frame() -> str:
    return secrets.token_hex(4)


def on_network(step: Step, net: Network, renamed: Mapping[str, str] | None = None) -> Step:
    """Carry findings and the selection over to an edited network, as far as they still apply."""

    def kept(name: str | None) -> str | None:
        name = (renamed or {}).get(name or "", name)
        return name if name in net else None

    def fitted(settings: Mapping) -> dict:
        moved = {}
        for key, value in settings.items():
            node, at = step.net.locate(key)
            new = kept(node.name)
            # A node that ceases to change over time keeps the setting of its first step.
            if new and net[new].kind != "utility" and (not at or net.at_step(new, at) != new):
                moved[net.at_step(new, at)] = _refitted(value, node.states, net[new].states)
        return {name: value for name, value in moved.items() if value is not None}

    selected, old = step.selected, step.document
    cases = {name: Case(fitted(case.evidence), fitted(case.do)) for name, case in old.cases.items()}
    return replace(
        step,
        document=Document(net, fitted(old.evidence), fitted(old.do), cases),
        selected=(selected if selected in net.arcs else None) if isinstance(selected, tuple) else kept(selected),
        left_out=frozenset(filter(None, map(kept, step.left_out))),
    )


def _refitted(
    finding: str | tuple[float, ...], old: tuple[str, ...], new: tuple[str, ...]
) -> str | tuple[float, ...] | None:
    """Follow a state that was renamed or moved. Drop a finding whose state is gone, or that lacks a weight."""
    if len(old) == len(new) and set(old) != set(new):
        return new[old.index(finding)] if isinstance(finding, str) else finding
    if isinstance(finding, str):
        return finding if finding in new else None
    return tuple(finding[old.index(state)] for state in new) if set(new) <= set(old) else None


@dataclass(frozen=True)
class History:
    steps: tuple[Step, ...]
    at: int = 0

    @property
    def present(self) -> Step:
        return self.steps[self.at]

    def amended(self, step: Step) -> "History":
        """Change the present without making a step, as selecting does."""
        return History((*self.steps[: self.at], step, *self.steps[self.at + 1 :]), self.at)

    def extended(self, step: Step) -> "History":
        steps = (*self.steps[: self.at + 1], step)[-MAX_STEPS:]
        if step.net is not self.present.net:
            steps = _affordable(steps)
        return History(steps, len(steps) - 1)

    def moved(self, by: int) -> "History":
        return History(self.steps, min(max(self.at + by, 0), len(self.steps) - 1))


def _affordable(steps: tuple[Step, ...]) -> tuple[Step, ...]:
    """Drop the oldest steps once their networks grow too heavy. The last change can always be undone."""
    seen, weight = {id(node) for node in steps[-1].net.nodes}, 0
    for i in range(len(steps) - 2, -1, -1):
        if steps[i].net is not steps[i + 1].net:
            fresh = [node for node in steps[i].net.nodes if id(node) not in seen]
            seen.update(map(id, fresh))
            weight += _NODE_BYTES * len(steps[i].net) + _CELL_BYTES * sum(
                math.prod(kind.shape)
                for node in fresh
                for kind in (node.distribution, node.later)
                if kind and not isinstance(kind, NoisyMax)
            )
        if weight > MAX_BYTES and i < len(steps) - 2:
            return steps[i + 1 :]
    return steps
