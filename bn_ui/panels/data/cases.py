"""The Cases tab: what was found in each column, and the cuts of those that hold numbers."""

from collections.abc import Sequence

from bn_core.data.bins import even_cuts
from bn_core.data.columns import Column
from bn_core.data.numerals import number_text
from bn_core.data.views import histogram, tally
from bn_core.distributions import Array
from bn_core.wording import counted, listing
from bn_ui.markup import Html, button, field, join, tag
from bn_ui.operations.learning import ASIDE
from bn_ui.panels.controls import checkbox, paged
from bn_ui.panels.data.parts import notes, preview
from bn_ui.panels.data.source import LEFT_OUT, Data
from bn_ui.panels.notation import complaint, verdict
from bn_ui.shown import Shown
from bn_ui.workspace import Workspace

_PAGE = 40  # columns
_STATES = 12
_WIDTH, _HEIGHT = 440, 44


def cases(ws: Workspace, data: Data) -> Shown:
    shown, pages = paged(ws, "data columns page", data.columns, _PAGE, "columns")
    return Shown(ws.memo("data cases tab", (data, pages), lambda: _body(data, shown, pages)))


def _body(data: Data, shown: Sequence[Column], pages: Html) -> Html:
    used = [column.name for column in data.columns if not column.aside]
    aside = [column.name for column in data.columns if column.aside]
    known = [column for column in data.columns if column.name in data.net and not column.aside]
    misfits = [column.name for column in known if column.misfit]
    strangers = [name for name in used if name not in data.net]
    return join(
        verdict(
            "open" if used else "fault",
            f"{counted(len(data.source.sheet.frame), 'case')} of {counted(len(used), 'variable')}",
            f"From {data.source.name}." + (f" Set aside: {listing(aside, 4)}." if aside else ""),
        ),
        misfits and complaint(f"The values of {listing(misfits, 4)} do not fit the model, as shown below."),
        used
        and tag(
            "div.actions",
            button("Learn a network", ("choose", "data tab", "Structure"), ".primary"),
            known and not misfits and button("Learn this model's tables", ("choose", "data tab", "Tables")),
        ),
        notes([*data.source.sheet.remarks, known and strangers and f"The model has no node for {listing(strangers)}."]),
        used and [tag("h3", "The first cases"), preview(data.own)],
        tag("h3", "The columns, and the cases in each state"),
        pages,
        tag("ul.columns", map(_column, shown)),
    )


def _column(column: Column) -> Html:
    name, op = column.name, ("toggle_data_item", ASIDE, column.name)
    if column.values is None:
        undo = op if column.aside == LEFT_OUT else None
        if column.numbers is not None:
            undo = "set_cuts", name, _cuts_text(even_cuts(column.numbers))
        heading = checkbox(name, False, undo) if undo else tag("b", name)
        return tag("li", heading, tag("p.muted", f"Set aside: {column.aside}."), data_key=name)
    counts, missing = tally(column.values)
    states = [tag("span.state", state, " ", tag("span.muted", f"{n:,}")) for state, n in list(counts.items())[:_STATES]]
    if len(counts) > _STATES:
        states.append(tag("span.muted", f"{len(counts) - _STATES} more"))
    return tag(
        "li",
        tag("div.tools", checkbox(name, True, op), missing and tag("span.muted", f"{missing:,} missing")),
        column.misfit and complaint(column.misfit),
        tag("div.options", states),
        column.numbers is not None
        and [
            _histogram(name, column.numbers, column.cuts),
            tag("label.cuts", "Cut at", field(f"Cuts of {name}", _cuts_text(column.cuts), ("set_cuts", name))),
        ],
        data_key=name,
    )


def _cuts_text(cuts: tuple[float, ...]) -> str:
    return "; ".join(map(number_text, cuts))


def _histogram(name: str, numbers: Array, cuts: tuple[float, ...]) -> Html:
    counts, low, high = histogram(numbers)
    width, tallest = _WIDTH / max(len(counts), 1), max([1, *counts])
    heights = [max(1.5, round(_HEIGHT * count / tallest, 1)) if count else 0 for count in counts]
    places = [round(_WIDTH * (cut - low) / (high - low), 1) for cut in cuts if low <= cut <= high]
    shapes = [
        [
            tag("rect", x=round(i * width, 1), y=_HEIGHT - h, width=round(width - 1, 1), height=h)
            for i, h in enumerate(heights)
        ],
        [tag("line", x1=x, x2=x, y1=0, y2=_HEIGHT + 4) for x in places],
    ]
    picture = tag("svg", shapes, viewBox=f"0 0 {_WIDTH} {_HEIGHT + 4}", role="img", aria_label=f"Histogram of {name}")
    return tag("figure.histogram", picture, tag("figcaption", [tag("span", f"{end:,.6g}") for end in (low, high)]))
