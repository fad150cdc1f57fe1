"""The Tables tab: the model's own graph with tables learned from the cases, and how many stand behind each row."""

import itertools
from functools import partial

from bn_core.learning.tables import Fit, fitted, unsupported
from bn_core.node import Node
from bn_core.wording import counted, listing
from bn_ui.markup import Html, button, choice, join, tag
from bn_ui.operations.learning import TABLES, carried, number
from bn_ui.panels.charts import line_chart
from bn_ui.panels.controls import paged
from bn_ui.panels.data.parts import graph_of, notes, number_field
from bn_ui.panels.data.source import Data
from bn_ui.panels.notation import numbers_table, verdict
from bn_ui.panels.waiting import worked_out
from bn_ui.shown import Shown
from bn_ui.workspace import Workspace

_PAGE = 32  # rows
_VISIBLE_GAIN = 0.1  # in log-likelihood


def tables(ws: Workspace, data: Data) -> Shown:
    cases, prior = data.for_model, number(ws, "data prior")
    inputs, learn = (data.arrangement, graph_of(ws.net), prior), partial(fitted, ws.net, cases, prior)
    fit, waiting = worked_out(ws, TABLES, inputs, "Learning", lambda progress: learn(progress=progress))
    setting = tag(
        "p.sentence",
        "Start each row with ",
        number_field(ws, "data prior", "Prior"),
        f" imaginary case{'s' * (prior != 1)}, spread evenly.",
    )
    if not fit:
        return Shown(join(waiting, setting))
    net = ws.memo("data fitted", (fit, ws.net), lambda: fit.applied_to(ws.net))
    in_use, empty = net.nodes == ws.net.nodes, fit.empty_rows
    untouched = [name for name in net if name not in fit.support]
    body = join(
        verdict(
            "blocked" if empty else "open",
            f"{counted(len(fit.support), 'table')} from {counted(len(cases), 'case')}",
            f"No case stands behind {counted(sum(empty.values()), 'row')} of {listing(empty, 3)}. Those stay uniform."
            if empty
            else "Every row has cases behind it.",
        ),
        tag(
            "div.actions",
            tag("span.muted", "The model has these tables.")
            if in_use
            else [button("Use these tables", ("use_tables",), ".primary"), tag("span.muted", "The bars preview them.")],
        ),
        setting,
        notes([*cases.remarks, untouched and f"The cases say nothing about {listing(untouched)}."]),
        _table(ws, fit),
        fit.curve and _curve(fit),
    )
    preview = None if in_use else carried(ws, net)
    return Shown(body, document=preview, hint="Click a title to see its learned table.")


def _table(ws: Workspace, fit: Fit) -> Html:
    if not fit.support:
        return Html()
    name = ws.step.selected if ws.step.selected in fit.support else next(iter(fit.support))
    node: Node = fit.net[str(name)]
    support, cells = fit.support[node.name].ravel(), fit.net.cells(node.name).reshape(-1, len(node.states))
    shown, pages = paged(ws, "data rows page", range(len(support)), _PAGE, "rows")
    labels = itertools.product(*(fit.net[parent].states for parent in node.parents))
    rows = [
        (
            ", ".join(label) or "All",
            [
                *ws.numbers.texts(cells[row].tolist()),
                tag("span.unsupported", "none") if unsupported(support[row]) else _count(support.item(row)),
            ],
        )
        for row, label in itertools.islice(enumerate(labels), shown[0], shown[-1] + 1)
    ]
    options = [(other, f"{other} (rows with no cases)" if other in fit.empty_rows else other) for other in fit.support]
    return join(
        tag("label.cuts", "Table of", choice("Table of", options, node.name, ("select",))),
        pages,
        numbers_table([", ".join(node.parents), *node.states, "Cases"], rows, ".learned"),
    )


def _count(cases: float) -> str:
    return f"{cases:,.0f}" if cases >= 10 else f"{cases:.1f}".removesuffix(".0")


def _curve(fit: Fit) -> Html:
    gains = [log - fit.curve[0] for log in fit.curve]
    label = f"Gain in log-likelihood, from {fit.curve[0]:,.1f}".replace(" -", " −")
    ending = "settled after" if fit.converged else "was still creeping up at its limit of"
    return join(
        tag("h3", "Missing values"),
        tag(
            "p",
            "Incomplete cases are shared among the rows that they could belong to. That is the EM algorithm, which "
            f"{ending} {counted(len(fit.curve) - 1, 'iteration')}.",
        ),
        max(gains) >= _VISIBLE_GAIN
        and line_chart({"EM": list(enumerate(gains))}, "Iteration", label, y_span=(min(gains), max(gains)), whole=True),
    )
