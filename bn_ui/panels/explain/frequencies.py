"""The Frequencies tab: the answer as counts, in an icon array."""

from collections.abc import Iterator

from bn_core import explain
from bn_core.explain import Query
from bn_core.explain.counting import Frequencies
from bn_ui.markup import Html, join, tag
from bn_ui.panels.controls import picker
from bn_ui.panels.explain.question import remembered, restated
from bn_ui.panels.explain.typesetting import answered, blocks, copying
from bn_ui.shown import Shown
from bn_ui.workspace import Workspace

_NOUNS = "cases", "days", "people", "patients"
_USUAL_NOUNS = {"Sprinkler": "days", "Cloudy sprinkler": "days", "Medical test": "people", "Asia": "patients"}
_GROUPS = "both", "findings-only", "event-only", "neither"


def frequencies(ws: Workspace, query: Query) -> Shown:
    found = remembered(ws, "frequencies", query, lambda: explain.frequencies(query))
    usual = _USUAL_NOUNS.get(ws.net.name, _NOUNS[0])
    cases, nouns = picker(ws, "explain noun", "What is counted", sorted(_NOUNS, key=usual.__ne__))
    working = restated(ws, query, found.working(cases))
    return Shown(
        join(
            answered(working, _icon_array(found, cases)),
            blocks(working.details),
            tag("div.actions", tag("span.muted", "Count"), nouns, copying(working)),
        )
    )


def _icon_array(found: Frequencies, cases: str) -> Html:
    (icons, unit), event = found.icons, found.query.event_in_words
    columns = 50 if sum(icons) > 400 else 25
    seen, unseen = (", with the findings", ", without") if found.query.findings and found.everyone else ("", "")
    meanings = f"{event}{seen}", f"other{seen}", f"{event}{unseen}", f"other{unseen}"
    starts = [sum(icons[:i]) for i in range(len(icons))]
    areas = [
        tag("path", d="".join(_rows(start, start + count, columns)), fill=f"url(#icons-{group})")
        for group, start, count in zip(_GROUPS, starts, icons, strict=True)
    ]
    patterns = [
        tag("pattern", _icon(group), id=f"icons-{group}", width=1, height=1, patternUnits="userSpaceOnUse")
        for group in _GROUPS
    ]
    key = [
        tag("li", tag("svg", _icon(group), viewBox="0 0 1 1"), tag("b", f"{count:,}"), tag("span", meaning))
        for group, count, drawn, meaning in zip(_GROUPS, found.counts, icons, meanings, strict=True)
        if drawn
    ]
    only = icons.matching == sum(icons) and found.counts.matching < found.population
    return tag(
        "figure.icons",
        tag(
            "svg", tag("defs", patterns), areas, viewBox=f"0 0 {columns} {-(-sum(icons) // columns)}", aria_hidden=True
        ),
        tag("ul", key),
        only and tag("p.remark", f"Only the {cases} with the findings are drawn."),
        unit > 1 and tag("p.remark", f"An icon stands for up to {unit:,} {cases}."),
    )


def _icon(group: str) -> Html:
    """Draw a square for the event and a disc for the rest, solid with the findings and hollow without."""
    if group in ("both", "event-only"):
        return tag(f"rect.{group}", x=0.14, y=0.14, width=0.72, height=0.72)
    return tag(f"circle.{group}", cx=0.5, cy=0.5, r=0.33)


def _rows(start: int, end: int, columns: int) -> Iterator[str]:
    """Outline the icons from `start` to `end`, in reading order."""
    while start < end:
        row, column = divmod(start, columns)
        length = min(end - start, columns - column)
        yield f"M{column} {row}h{length}v1h-{length}z"
        start += length
