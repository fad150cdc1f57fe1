"""Operations of the Data page. Its long work is in jobs, under these keys."""

import math
import re
import zlib
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any

import pandas as pd

from bn_core.data.bins import typed_cuts
from bn_core.data.coding import Cases
from bn_core.data.sheet import ROW, Sheet, load_sheet
from bn_core.document import Document
from bn_core.errors import ModelError
from bn_core.layout import check_drawable, placed
from bn_core.learning.comparison import in_place_of
from bn_core.network import Network
from bn_core.wording import counted
from bn_ui import jobs
from bn_ui.history import opened
from bn_ui.operations.choices import choose
from bn_ui.operations.notices import undoable
from bn_ui.operations.registry import operation
from bn_ui.table_view import TableView
from bn_ui.workspace import Workspace

FILE, READING, TABLES, STRUCTURE, SIMULATION = (
    f"data {job}" for job in ("file", "reading", "fitting", "search", "simulation")
)
CUTS, ASIDE, TIERS = "data cuts", "data aside", "data tiers"
MAX_SIMULATED = 1_000_000
# For each number that can be typed: what it is, its default and its range. A whole default asks for a whole number.
NUMBERS = {
    "data prior": ("prior", 1.0, 0, 10**6),
    "data cases": ("number of cases", 1000, 1, MAX_SIMULATED),
    "data seed": ("seed", 1, 0, 10**9),
    "data missing": ("percentage of missing cells", 0.0, 0, 90),
}


@dataclass(frozen=True, eq=False)
class Source:
    """The cases of one tab. It equals only itself, so it is cheap to compare among a job's inputs."""

    name: str
    sheet: Sheet


def number(ws: Workspace, key: str) -> Any:
    _, default, low, high = NUMBERS[key]
    value = ws.choices.get(key)
    return type(default)(value) if isinstance(value, int | float) and low <= value <= high else default


def kept(ws: Workspace, key: str) -> list[Any]:
    return value if isinstance(value := ws.choices.get(key), list) else []


@operation
def set_data_number(ws: Workspace, key: str, text: str) -> None:
    what, default, low, high = NUMBERS[key]
    whole, text = isinstance(default, int), text.strip(" %")
    try:
        value = int(re.sub(r"[ ,.](?=\d{3}\b)", "", text)) if whole else float(text.replace(",", "."))
    except ValueError:
        value = math.nan
    if not low <= value <= high:
        raise ModelError(f"The {what} must be a {'whole ' * whole}number from {low:,} to {high:,}, not {text!r}.")
    choose(ws, key, value)


@operation
def open_cases(ws: Workspace, data: bytes, filename: str) -> None:
    jobs.start(ws, READING, filename, lambda job: Source(filename, load_sheet(data, filename, job.report)))
    choose(ws, "data tab", "Cases")
    ws.go_to = "data" if ws.page != "data" else None


def take_source(ws: Workspace, source: Source) -> None:
    """Put other cases in place of the present ones. What was chosen for those stays if the columns are the same."""
    heading = zlib.crc32(repr(list(source.sheet.frame)).encode())  # a number, since choices go into share links
    again = ws.choices.get("data heading") == heading
    ws.held[FILE] = source
    forgotten = CUTS, ASIDE, TIERS, "data required", "data forbidden", "data confidence"
    ws.choices = {key: value for key, value in ws.choices.items() if again or key not in forgotten}
    choose(ws, "data heading", heading)


@operation
def use_simulated(ws: Workspace, names: list[str]) -> None:
    cases: Cases = _result(ws, SIMULATION)
    frame = cases.only(names).frame().set_axis(pd.RangeIndex(2, len(cases) + 2, name=ROW))  # as in the download
    take_source(ws, Source(f"{ws.net.name or 'Model'}, simulated", Sheet(frame)))
    choose(ws, "data tab", "Cases")


@operation
def start_again(ws: Workspace, key: str) -> None:
    """Forget a job, which the page then starts afresh."""
    jobs.stop(ws, key)
    ws.held.pop(key, None)


@operation
def set_cuts(ws: Workspace, name: str, text: str) -> None:
    """With no text, go back to the automatic cuts."""
    others = [pair for pair in kept(ws, CUTS) if pair[0] != name]
    choose(ws, CUTS, [*others, [name, list(typed_cuts(text))]] if text.strip() else others)


@operation
def toggle_data_item(ws: Workspace, key: str, item: Any) -> None:
    items = kept(ws, key)
    choose(ws, key, [other for other in items if other != item] if item in items else [*items, item])


@operation
def add_arc_rule(ws: Workspace, kind: str, names: list[str]) -> None:
    """Require or forbid the arc that the two lists show now: the click may have left before the page caught up."""
    start = ws.chosen("data arc start", names)
    arc = [start, ws.chosen("data arc end", [name for name in names if name != start])]
    if arc not in kept(ws, f"data {kind}"):
        toggle_data_item(ws, f"data {kind}", arc)


@operation
def toggle_tier(ws: Workspace, tier: int, name: str) -> None:
    tiers: list[list[str]] = [*kept(ws, TIERS), []]
    moved = [[other for other in names if other != name] for names in tiers]
    if name not in tiers[tier]:
        moved[tier].append(name)
    choose(ws, TIERS, [names for names in moved if names])


@operation
def use_tables(ws: Workspace) -> None:
    net = (fit := _result(ws, TABLES)).applied_to(ws.net)
    ws.commit("learn the tables", replace(ws.step, document=carried(ws, net)))
    ws.notice = undoable(f"Learned {counted(len(fit.support), 'table')} from the cases.")


@operation
def use_structure(ws: Workspace) -> None:
    net = proposed(ws, _result(ws, STRUCTURE).net)
    ws.commit("use the learned network", opened(carried(ws, net)))
    ws.table = TableView()
    ws.notice = undoable("This is now your model. Click a bar to question it.")


def proposed(ws: Workspace, learned: Network) -> Network:
    """Return what the model would become. Its boxes stay where they are if it has all the learned nodes."""
    check_drawable(learned)
    return placed(in_place_of(ws.net, learned.replace(name=PurePath(ws.held[FILE].name).stem)))


def carried(ws: Workspace, net: Network) -> Document:
    """Keep the findings and interventions on the nodes that `net` has with the same states."""
    same = {name for name in net if name in ws.net and net[name].states == ws.net[name].states}
    settings = ws.step.document.evidence, ws.step.document.do
    evidence, do = ({name: value for name, value in each.items() if name in same} for each in settings)
    return Document(net, evidence, do)  # type: ignore[arg-type]


def _result(ws: Workspace, key: str) -> Any:
    if not (job := ws.held.get(key)) or job.result is None:
        raise ModelError("That result is not ready. Wait for it, or open the cases again.")
    return job.result
