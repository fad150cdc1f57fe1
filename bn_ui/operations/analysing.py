"""Operations of the Analysis page: richer findings, cases, tuning, the watch list and sampling."""

from dataclasses import replace
from typing import Any

from bn_core import analysis
from bn_core.document import Case
from bn_core.edit.typed import probability
from bn_core.errors import ModelError
from bn_ui import jobs
from bn_ui.operations.choices import choose
from bn_ui.operations.drawing import select
from bn_ui.operations.evidence import set_weights, try_settings
from bn_ui.operations.notices import undoable
from bn_ui.operations.registry import operation
from bn_ui.workspace import Workspace

SAMPLES = 200_000  # for each press of the button
_BATCHES = 50


@operation
def set_likelihood(ws: Workspace, name: str, index: int, text: str) -> None:
    node = ws.net[ws.current_name(name)]
    weights = ws.step.document.weights(node.name)
    weights[index] = probability(text or "1")
    set_weights(ws, node.name, weights)


@operation
def save_case(ws: Workspace, name: str) -> None:
    document = ws.step.document
    if name := name.strip():
        cases = {**document.cases, name: Case(document.evidence, document.do)}
        ws.commit(f"save the case {name}", replace(ws.step, document=replace(document, cases=cases)))
        if name in document.cases:
            ws.notice = undoable(f"Replaced the case {name}.")


@operation
def load_case(ws: Workspace, name: str) -> None:
    if case := ws.step.document.cases.get(name):
        try_settings(ws, f"load the case {name}", "", replace(ws.step.document, evidence=case.evidence, do=case.do))


@operation
def remove_case(ws: Workspace, name: str) -> None:
    document = ws.step.document
    cases = {other: case for other, case in document.cases.items() if other != name}
    ws.commit(f"delete the case {name}", replace(ws.step, document=replace(document, cases=cases)))
    ws.notice = undoable(f"Deleted the case {name}.")


@operation
def set_entry(ws: Workspace, described: dict[str, Any], value: float) -> None:
    entry = replace(analysis.Entry(**described), given=tuple(map(tuple, described["given"])))
    ws.edit(f"change {entry}", analysis.with_entry(ws.net, entry, value))
    ws.notice = undoable(f"Set {entry} to {value:.6g}.")


@operation
def toggle_listed(ws: Workspace, key: str, name: str) -> None:
    """Put a node on the list of names under `key`, or take it off."""
    listed, name = ws.listed(key), ws.current_name(name)
    choose(ws, key, [other for other in listed if other != name] if name in listed else [*listed, name])


@operation
def find_node(ws: Workspace, name: str) -> None:
    select(ws, name)
    if len(ws.net) > 60:  # so large that its neighbours may be anywhere
        choose(ws, "focus", True)


@operation
def offer_sampling(ws: Workspace) -> None:
    choose(ws, "analysis tab", "Watch")
    ws.go_to = "analysis"


@operation
def sample_beliefs(ws: Workspace) -> None:
    """Start sampling, or go on from the samples so far."""
    document, earlier = ws.step.document, jobs.job_for(ws, "sampling", sampling_inputs(ws))
    so_far = earlier and earlier.partial
    if not document.network:
        raise ModelError("There is nothing to sample.")

    def work(job: jobs.Job) -> None:
        estimate = so_far
        for batch in range(_BATCHES):
            job.report(batch / _BATCHES, estimate)
            if estimate:
                estimate = estimate.more(SAMPLES // _BATCHES)
            else:
                estimate = analysis.likelihood_weighting(
                    document.network, None, document.evidence, document.do, SAMPLES // _BATCHES
                )
        job.report(1, estimate)

    jobs.start(ws, "sampling", sampling_inputs(ws), work)


def sampling_inputs(ws: Workspace) -> object:
    return ws.net.nodes, ws.step.document.evidence, ws.step.document.do
