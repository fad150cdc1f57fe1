"""Operations on a dynamic network and its findings over time."""

from dataclasses import replace

from bn_core import edit, time
from bn_core.document import Document
from bn_core.errors import ModelError, TooLarge
from bn_core.layout import MAX_NODES
from bn_core.node import PREVIOUS
from bn_core.time.series import read_series
from bn_core.wording import counted
from bn_ui.history import opened
from bn_ui.operations.evidence import try_settings
from bn_ui.operations.notices import undoable
from bn_ui.operations.registry import operation
from bn_ui.workspace import Workspace

MAX_STEPS = 10_000  # every step of undo holds all the findings


@operation
def remove_past_arc(ws: Workspace, parent: str, child: str) -> None:
    parent, child, had = ws.current_name(parent), ws.current_name(child), len(ws.step.document.evidence)
    ws.edit(f"delete {parent}{PREVIOUS} → {child}", edit.remove_past_arc(ws.net, parent, child))
    dropped = " The findings after the first step went with it." * (len(ws.step.document.evidence) < had)
    ws.notice = undoable(f"Deleted {parent}{PREVIOUS} → {child}.{dropped}")


@operation
def set_steps(ws: Workspace, text: str) -> None:
    digits = "".join(text.replace(",", " ").split())
    if not (digits.isdecimal() and len(digits) < 9 and 1 <= (steps := int(digits)) <= MAX_STEPS):
        raise ModelError(f"Type a number of steps from 1 to {MAX_STEPS:,}.")
    document = ws.step.document
    beyond = [key for key in (*document.evidence, *document.do) if ws.net.locate(key)[1] >= steps]
    shorter = replace(document.without(*beyond), network=ws.net.replace(steps=steps))
    ws.commit("change the number of steps", replace(ws.step, document=shorter))
    if beyond:
        ws.notice = undoable(f"Dropped {counted(len(beyond), 'setting')} after step {steps - 1}.")


@operation
def set_at(ws: Workspace, name: str, step: int, state: str) -> None:
    """Observe a state at a step, or set it if the switch is on Do. No state takes either back."""
    key = ws.net.at_step(ws.current_name(name), step)
    rest = ws.step.document.without(key)
    if state and ws.mode == "do":
        rest = replace(rest, do={**rest.do, key: state})
    elif state:
        rest = replace(rest, evidence={**rest.evidence, key: state})
    # On the way round its states, a cell may have to pass one that is impossible.
    try_settings(ws, f"change {key}", key, rest, may_clash=True)


@operation
def next_at(ws: Workspace, name: str, step: int) -> None:
    """Move a cell on from the state that it has now, so that two fast clicks make two moves."""
    node, document = ws.net[ws.current_name(name)], ws.step.document
    now = {**document.evidence, **document.do}.get(ws.net.at_step(node.name, step))
    cycle = [*node.states, ""]
    set_at(ws, name, step, cycle[cycle.index(now) + 1] if isinstance(now, str) else cycle[0])


@operation
def paste_series(ws: Workspace, text: str) -> None:
    ws.held["pasted series"] = text
    if text.strip():
        open_series(ws, text.encode(errors="replace"), "the pasted text")
    del ws.held["pasted series"]  # it stays in its field only if it was refused


@operation
def open_series(ws: Workspace, data: bytes, filename: str) -> None:
    """Replace all findings and interventions with those of a sheet."""
    series = read_series(ws.net, data, filename)
    if series.steps > MAX_STEPS:
        raise TooLarge(f"That is {series.steps:,} steps. The app follows {MAX_STEPS:,}, and the library more.")
    net = ws.net.replace(steps=max(ws.net.steps, series.steps))
    document = replace(ws.step.document, network=net, evidence=series.evidence, do=series.do)
    ws.commit(f"read {filename}", replace(ws.step, document=document))
    ws.choices = {**ws.choices, "time tab": "Beliefs"}
    done = f" and {counted(len(series.do), 'intervention')}" * bool(series.do)
    read = (
        f"Read {counted(len(series.evidence), 'finding')}{done} over {counted(series.steps, 'step')} from {filename}."
    )
    ws.notice = undoable(" ".join([read, *series.remarks]))


@operation
def unroll(ws: Workspace) -> None:
    document = ws.step.document
    if document.steps * len(ws.net) > MAX_NODES:
        raise TooLarge(f"The app draws up to {MAX_NODES:,} nodes. Choose fewer steps on the Time page first.")
    net = time.unroll(ws.net, document.steps)
    cases = {name: case for name, case in document.cases.items() if all(k in net for k in (*case.evidence, *case.do))}
    ws.commit("unroll", opened(Document(net, document.evidence, document.do, cases)))
    ws.notice = undoable(f"Unrolled {counted(document.steps, 'step')} into a plain network.")


@operation
def go_to_step(ws: Workspace, text: str) -> None:
    last = ws.step.document.steps - 1
    if not (text := text.strip()).isdecimal() or len(text) > 9 or int(text) > last:
        raise ModelError(f"Type a step from 0 to {last}.")
    ws.choices = {**ws.choices, "time step": int(text)}
