"""Operations that observe and intervene."""

from dataclasses import replace

from bn_core.boxes import boxed
from bn_core.document import Document, finding_text
from bn_core.errors import ModelError
from bn_core.highlight import Highlight
from bn_ui.answer import clash_text, settings
from bn_ui.operations.drawing import select
from bn_ui.operations.registry import operation
from bn_ui.workspace import Notice, Workspace


@operation
def set_mode(ws: Workspace, mode: str) -> None:
    ws.mode = mode


@operation
def click_state(ws: Workspace, name: str, state: str, shift: bool = False, alt: bool = False) -> None:
    """Observe a state or set it, or take that back. A node has a finding or an intervention, and the later one wins."""
    if name not in ws.net and name not in ws.renamed:
        raise ModelError(f"{name} is only on show, and is not in your model, so it cannot be observed or set.")
    name, before = ws.current_name(name), ws.step.document
    if ws.net[name].kind == "utility":
        return select(ws, name)
    name = ws.net.at_step(name, ws.at)
    if alt or (ws.mode == "not" and not shift):
        return _rule_out(ws, name, state)
    doing = shift or ws.mode == "do"
    if (before.do if doing else before.evidence).get(name) == state:
        return retract(ws, name)
    rest, text = before.without(name), finding_text(name, state)
    if doing:
        try_settings(ws, f"do({text})", name, replace(rest, do={**rest.do, name: state}))
    else:
        try_settings(ws, f"observe {text}", name, replace(rest, evidence={**rest.evidence, name: state}))


@operation
def retract(ws: Workspace, name: str) -> None:
    if name not in {**ws.step.document.evidence, **ws.step.document.do}:
        name = ws.current_name(name)
    # Ending an intervention can make findings impossible. But out of a clash, every way back must be open.
    try_settings(ws, f"retract {name}", name, ws.step.document.without(name), may_clash=bool(ws.answer.clash))


@operation
def clear_all(ws: Workspace) -> None:
    ws.commit("clear all", replace(ws.step, document=replace(ws.step.document, evidence={}, do={})))


def set_weights(ws: Workspace, name: str, weights: list[float]) -> None:
    """Enter a likelihood for each state. Equal ones say nothing, and a single 1 among zeros is an observation."""
    rest, states = ws.step.document.without(name), ws.net.locate(name)[0].states
    if not any(weights):
        raise ModelError(f"That would rule out every state of {name}. Nothing was changed.")
    finding = states[weights.index(1)] if sorted(weights) == [0] * (len(states) - 1) + [1] else tuple(weights)
    evidence = rest.evidence if set(weights) == {1} else {**rest.evidence, name: finding}
    try_settings(ws, f"change the finding on {name}", name, replace(rest, evidence=evidence))


def _rule_out(ws: Workspace, name: str, state: str) -> None:
    """Rule a state out, or allow it again."""
    node, _ = ws.net.locate(name)
    weights = ws.step.document.weights(name)
    weights[node.index(state)] = 0 if weights[node.index(state)] else max(weights)
    set_weights(ws, name, weights)


def open_nodes(document: Document) -> list[str]:
    """Return the boxes whose state is neither set nor observed. A likelihood leaves it open."""
    names = (node.name for node in boxed(document.network))
    return [name for name in names if name not in document.do and not isinstance(document.evidence.get(name), str)]


def lit_clash(clash: Document) -> Highlight:
    return Highlight(
        {clash.network.locate(name)[0].name: ("fault", f"clash: {text}") for name, _, text in settings(clash)}
    )


def try_settings(ws: Workspace, label: str, name: str, document: Document, may_clash: bool = False) -> None:
    solvable = ws.net.is_diagram and not ws.answer.obstacle
    if not may_clash and (clash := ws.answer_to(document).clash):
        ws.notice = Notice(f"{clash_text(clash)} Nothing was changed.", problem=True, highlight=lit_clash(clash))
        return
    if not may_clash and solvable and (obstacle := ws.answer_to(document).obstacle):
        raise ModelError(f"{obstacle} Nothing was changed.")
    ws.commit(label, replace(ws.step, document=document, left_out=ws.step.left_out - {name}))
