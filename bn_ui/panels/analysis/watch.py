"""The watch list and, where exact answers are out of reach, sampling."""

from dataclasses import replace

from bn_core.analysis import Estimate
from bn_core.wording import counted
from bn_ui import jobs
from bn_ui.answer import Answer
from bn_ui.markup import Html, button, join, tag
from bn_ui.operations.analysing import SAMPLES, sampling_inputs
from bn_ui.panels.controls import node_set
from bn_ui.panels.hints import either
from bn_ui.panels.notation import complaint, numbers_table, verdict
from bn_ui.panels.waiting import progress
from bn_ui.shown import Shown
from bn_ui.workspace import Workspace

_TRUSTED = 100  # effective samples
_HINT = join("Click titles to pin them.", either(" Press / to find a node."))


def watch(ws: Workspace) -> Shown:
    watched, answer = ws.listed("watched"), ws.answer
    pins = ws.memo(
        "pins",
        (watched, ws.net.nodes),
        lambda: node_set("the watch list", watched, ws.net, ("toggle_listed", "watched")),
    )
    sampling, answer = _sampling(ws, answer) if answer.refusal else (Html(), answer)
    tables = [_beliefs(ws, name, answer) for name in watched if name in answer.arrays]
    about = not watched and tag("p.muted", "Pinned nodes stay in sight on every page, wherever the view is.")
    if watched and not tables and not sampling:
        about = tag("p.muted", "The pinned nodes have no beliefs yet.")
    head = tag("div.question", tag("div", "Watching", pins))
    return Shown(
        join(sampling, about, tables), head=head, hint=_HINT, title_click=("toggle_listed", "watched"), answer=answer
    )


def _beliefs(ws: Workspace, name: str, answer: Answer) -> Html:
    beliefs = answer.arrays[name].tolist()
    if name not in answer.errors:
        return numbers_table(
            [name, "Exact"], [(state, [p]) for state, p in zip(ws.net[name].states, beliefs, strict=True)]
        )
    rows = zip(ws.net[name].states, beliefs, answer.errors[name].tolist(), strict=True)
    return numbers_table(
        [name, "Approximate", "Standard error"], [(state, [f"≈ {p:.4f}", f"{error:.4f}"]) for state, p, error in rows]
    )


def _sampling(ws: Workspace, exact: Answer) -> tuple[Html, Answer]:
    """Return the offer or the state of sampling, and the beliefs with estimates wherever there is no exact one."""
    job = jobs.job_for(ws, "sampling", sampling_inputs(ws))
    estimate: Estimate | None = job.partial if job else None
    if job and job.running:
        control = progress(job, "sampling", "Sampling")
    else:
        label = f"Draw {SAMPLES:,} more" if estimate else "Estimate by sampling"
        control = join(
            job and job.fault and complaint(job.fault),
            tag("div.actions", button(label, ("sample_beliefs",), ".primary")),
        )
    if not estimate:
        words = "Pin the nodes that you need: what cannot matter to them is dropped, and the rest may fit. Or sample."
        heading = "Only the pinned nodes are exact" if exact.arrays else "Too large for exact answers"
        return join(verdict("blocked", heading, words, symbol="warning"), control), exact
    drawn, worth = counted(estimate.samples, "sample"), estimate.effective_size
    if not worth:
        words = f"None of {drawn} agrees with the findings. They are impossible, or too rare to sample."
        return join(verdict("fault", "No estimate yet", words, symbol="warning"), control), exact
    doubt = worth < _TRUSTED and "That is too few to trust either the estimates or their errors."
    words = f"{drawn}, with an effective sample size of {worth:,.0f}. Whiskers reach two standard errors each way."
    errors = {name: error for name, error in estimate.standard_errors.items() if name not in exact.arrays}
    answer = replace(exact, arrays={**estimate.means, **exact.arrays}, errors=errors, refusal="")
    return join(
        verdict("fault" if doubt else "blocked", "≈ marks an approximate belief", words, doubt), control
    ), answer
