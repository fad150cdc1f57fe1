"""The table editor: a page of `Network.cpt` as text fields. assets/grid.js adds the arrow keys and pasting."""

import math

import numpy as np

from bn_core.distributions import Array, Deterministic, NoisyMax, sound_rows
from bn_core.edit.rows import can_fill, can_normalise
from bn_core.errors import TooLarge
from bn_core.network import Network
from bn_core.node import Node
from bn_core.numbers import cell_text
from bn_core.wording import assignments, counted
from bn_ui.markup import Html, button, choice, field, icon, icon_button, join, tag
from bn_ui.panels.model.parameters import kind_picker, noisy_editor
from bn_ui.panels.notation import editable_table, p, some
from bn_ui.table_view import TableView, matching_rows

PAGE_ROWS = 32
PAGE_CELLS = 640
FILTER_FROM = 16  # rows


def table_editor(net: Network, view: TableView, wide: bool) -> Html:
    node = net[view.node]
    target = tag("p.math", p(node.name, [some(node.parents, most=4)] if node.parents else []))
    kind = (node.parents or isinstance(node.distribution, Deterministic | NoisyMax)) and kind_picker(node)
    if node.kind == "utility":
        target, kind = tag("p", "What each outcome is worth"), False
    if isinstance(node.distribution, NoisyMax):
        return join(tag("div.caption", target, kind), noisy_editor(net, node, node.distribution))
    try:
        frame, rows = net.cpt(view.node), matching_rows(net, view)
    except TooLarge as error:
        return join(tag("div.caption", target, kind), tag("p.muted", f"{error} A noisy-OR needs no table."))
    size = max(1, min(PAGE_ROWS, PAGE_CELLS // len(node.states)))
    pages = max(1, math.ceil(len(rows) / size))
    page = min(view.page, pages - 1)
    shown = rows[page * size : (page + 1) * size]
    part, large = frame.iloc[shown], len(frame) > FILTER_FROM or any(view.filters.values())
    head = [
        tag("th", tag("span", parent, title=parent), large and _filter(net, view, parent), scope="col")
        for parent in node.parents
    ]
    head += [tag("th.number", state, scope="col", style=_pinned(node, i)) for i, state in enumerate(node.states)]
    row_of = _row
    if isinstance(node.distribution, Deterministic):
        head[len(node.parents) :], row_of = [tag("th.number", node.name, scope="col")], _outcome_row
    body = [
        row_of(node, row, labels if node.parents else (), cells, view.just_typed(row))
        for row, labels, cells in zip(shown, part.index, part.to_numpy(), strict=True)
    ]
    pager = large and tag(
        "div.pager",
        tag("span.muted", f"{page * size + bool(shown):,}–{page * size + len(shown):,} of {counted(len(rows), 'row')}"),
        icon_button("chevron_left", "Previous rows", ("turn_page", node.name, page - 1), page > 0),
        icon_button("chevron_right", "Next rows", ("turn_page", node.name, page + 1), page + 1 < pages),
    )
    widen = len(node.parents) + len(node.states) > 4 and icon_button(
        "close_fullscreen" if wide else "open_in_full",
        "More room for the table",
        ("choose", "wide table", not wide),
        aria_pressed=wide,
        data_key="widen",
    )
    return join(
        tag("div.caption", target, kind, pager, widen),
        editable_table(head, body),
        _summary(node, frame.to_numpy(), view),
    )


def _filter(net: Network, view: TableView, parent: str) -> Html:
    options = [("", "all"), *((state, state) for state in net[parent].states)]
    return choice(f"Rows for {parent}", options, view.filters.get(parent, ""), ("filter_rows", view.node, parent))


def _pinned(node: Node, state: int) -> str | None:
    """Keep a few columns of numbers in sight while many parents scroll past."""
    return (
        f"position:sticky;right:{(len(node.states) - 1 - state) * 5}rem;width:5rem;min-width:5rem"
        if len(node.states) <= 3 < len(node.parents)
        else None
    )


def _row(node: Node, row: int, labels: tuple[str, ...], cells: Array, typed: int | None) -> Html:
    given = f" | {assignments(zip(node.parents, labels, strict=True))}" if labels else ""
    worth = node.kind == "utility"
    fields = [
        tag(
            "td.number",
            field(
                f"{node.name}{given}" if worth else f"P({node.name} = {state}{given})",
                cell_text(number),
                ("set_cell", node.name, row, i),
                placeholder="?",
                inputmode=None if worth else "decimal",  # that keypad has no minus
            ),
            style=_pinned(node, i),
        )
        for i, (state, number) in enumerate(zip(node.states, cells.tolist(), strict=True))
    ]
    faulty = not worth and not node.finished and not sound_rows(cells) and not np.isnan(cells).all()
    line = tag(
        "tr.faulty" if faulty else "tr", [tag("th", label, scope="row") for label in labels], fields, data_key=row
    )
    if not faulty:
        return line
    fault = tag(
        "div",
        icon("warning"),
        tag("span", f"Sums to {np.nansum(cells):.9g}" + (", with blanks" if np.isnan(cells).any() else ", not 1")),
        button("Normalise", ("normalise", node.name, row), ".small", bool(can_normalise(cells))),
        button("Fill the rest", ("fill_rest", node.name, row), ".small", can_fill(cells, typed)),
    )
    return join(line, tag("tr.fault", tag("td", fault, colspan=len(labels) + len(cells)), data_key=f"fault{row}"))


def _outcome_row(node: Node, row: int, labels: tuple[str, ...], cells: Array, typed: int | None) -> Html:
    label = f"{node.name} if {assignments(zip(node.parents, labels, strict=True))}"
    outcome = choice(
        label, zip(node.states, node.states, strict=True), node.states[cells.argmax()], ("set_outcome", node.name, row)
    )
    return tag("tr", [tag("th", label, scope="row") for label in labels], tag("td.number", outcome), data_key=row)


def _summary(node: Node, cells: Array, view: TableView) -> Html:
    how = tag("p.muted", "Type 0.25 or 25% or 1/4, or paste from a spreadsheet.")
    if isinstance(node.distribution, Deterministic):
        return tag("p.muted", "The parents decide the state. For AND and OR, the first state of each node is true.")
    if node.kind == "utility":
        return tag("p.muted", "Type any number, more for better and negative for a cost, or paste from a spreadsheet.")
    if node.finished:
        return how
    count = int((~sound_rows(cells)).sum())
    started = bool((can_normalise(cells) & ~sound_rows(cells)).any())
    return join(
        tag(
            "div.draft",
            tag("span", f"Not in use yet: {counted(count, 'row')} to finish."),
            len(cells) > FILTER_FROM
            and button(
                "Show only those", ("toggle_unfinished", node.name), ".small", aria_pressed=view.unfinished_only
            ),
            count > 1 and started and button("Normalise all", ("normalise", node.name, None), ".small"),
            np.isnan(cells).any() and button("Fill blanks evenly", ("fill_rest", node.name, None), ".small"),
        ),
        how,
    )
