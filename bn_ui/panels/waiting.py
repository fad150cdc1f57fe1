"""Work that a tab starts by itself, and what it shows meanwhile."""

from collections.abc import Callable
from typing import Any, TypeVar

from bn_core.data.progress import Progress
from bn_ui import jobs
from bn_ui.markup import Html, button, tag
from bn_ui.panels.notation import bar, complaint
from bn_ui.workspace import Workspace

T = TypeVar("T")

PATIENCE = 0.3  # seconds, within which an answer is better than a flash of the progress bar


def worked_out(
    ws: Workspace, key: str, inputs: Any, label: str, work: Callable[[Progress], T], patience: float = PATIENCE
) -> tuple[T | None, Html]:
    """Return the result of `work` on `inputs`, or None and what to show in its place."""
    if not (job := jobs.job_for(ws, key, inputs)):
        job = jobs.start(ws, key, inputs, lambda job: work(job.report))
        job.ended.wait(patience)
    if job.running:
        return None, progress(job, key, label)
    if job.result is not None:
        return job.result, Html()
    again = tag("div.actions", tag("span.muted", "Stopped."), button("Start again", ("start_again", key), ".small"))
    return None, complaint(job.fault) if job.fault else again


def progress(job: jobs.Job, key: str, label: str) -> Html:
    """Show a running job. While this is on the page, the page is refreshed."""
    meter = tag("span", bar(job.share), role="progressbar", aria_label=label, aria_valuenow=round(100 * job.share))
    return tag("div.progress", tag("span", label), meter, button("Stop", ("stop_job", key), ".small"), data_poll=True)
