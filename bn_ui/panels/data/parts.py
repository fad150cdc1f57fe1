"""What the tabs share: work that starts by itself, typed numbers, tables of cases, and downloads."""

import time
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from bn_core import sheets
from bn_core.data.coding import Cases
from bn_core.data.progress import Progress
from bn_core.network import Network
from bn_ui import jobs
from bn_ui.markup import Html, button, field, join, tag
from bn_ui.operations.learning import number
from bn_ui.panels.notation import complaint
from bn_ui.shown import Download, file_stem
from bn_ui.workspace import Workspace

T = TypeVar("T")

_PATIENCE = 0.4  # seconds, within which an answer is better than a flash of the progress bar
_PREVIEW_ROWS, _PREVIEW_COLUMNS = 5, 30


def worked_out(
    ws: Workspace, key: str, inputs: Any, label: str, work: Callable[[Progress], T], brief: bool = False
) -> tuple[T | None, Html]:
    """Return the result of `work` on `inputs`, or None and what to show in its place. `brief` work is waited for."""
    if not (job := jobs.job_for(ws, key, inputs)):
        jobs.start(ws, key, inputs, lambda job: work(job.report))
        wait_briefly(job := ws.held[key], 10 * _PATIENCE if brief else _PATIENCE)
    if job.running:
        return None, jobs.progress(job, key, label)
    if job.result is not None:
        return job.result, Html()
    again = tag("div.actions", tag("span.muted", "Stopped."), button("Start again", ("start_again", key), ".small"))
    return None, complaint(job.fault) if job.fault else again


def wait_briefly(job: jobs.Job, seconds: float = _PATIENCE) -> None:
    deadline = time.monotonic() + seconds
    while job.running and time.monotonic() < deadline:
        time.sleep(0.005)


def graph_of(net: Network) -> list[tuple[Any, ...]]:
    """Return what learning depends on, so that moving a box or applying the tables starts nothing again."""
    return [(node.name, node.title, node.states, node.parents, node.latent) for node in net.nodes]


def number_field(ws: Workspace, key: str, label: str, size: int = 4) -> Html:
    text = f"{value:,}" if isinstance(value := number(ws, key), int) else f"{value:g}"
    return field(label, text, ("set_data_number", key), ".amount", size=size, inputmode="decimal")


def notes(remarks: Iterable[Any]) -> Html:
    return join(tag("p.muted", remark) for remark in remarks if remark)


def preview(cases: Cases) -> Html:
    columns = list(zip(cases.names, cases.states, cases.codes[:, :_PREVIEW_ROWS].tolist(), strict=True))
    shown = columns[:_PREVIEW_COLUMNS]
    rows = zip(*([states[code] if code >= 0 else "?" for code in codes] for _, states, codes in shown), strict=True)
    more = len(columns) > len(shown) and tag("th", f"… {len(columns) - len(shown):,} more")
    head = tag("thead", tag("tr", [tag("th", name, scope="col") for name, *_ in shown], more))
    body = tag("tbody", [tag("tr", [tag("td", cell) for cell in row]) for row in rows])
    return tag("div.scrolls", tag("table.cases", head, body), tabindex=0, role="region", aria_label="The first cases")


def download(label: str, name: str, rows: Callable[[], Iterable[sheets.Row]]) -> Download:
    return Download(label, f"{file_stem(name, 'cases')}.csv", lambda: sheets.csv_file(rows()))
