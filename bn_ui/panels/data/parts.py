"""What the tabs share: work that starts by itself, typed numbers, tables of cases, and downloads."""

from collections.abc import Callable, Iterable
from typing import Any

from bn_core import sheets
from bn_core.data.coding import Cases
from bn_core.network import Network
from bn_ui.markup import Html, field, join, tag
from bn_ui.operations.learning import number
from bn_ui.shown import Download, file_stem
from bn_ui.workspace import Workspace

_PREVIEW_ROWS, _PREVIEW_COLUMNS = 5, 30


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
