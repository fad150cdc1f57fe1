"""One node predicted from the rest of each case: cross-validated, and as a download."""

from functools import partial

from bn_core.data.views import prediction_rows
from bn_core.learning.prediction import posteriors
from bn_core.learning.validation import FOLDS, Validation, cross_validated
from bn_core.wording import counted
from bn_ui.markup import Html, join, tag
from bn_ui.operations.learning import number
from bn_ui.panels.charts import line_chart
from bn_ui.panels.controls import node_picker, picker
from bn_ui.panels.data.parts import download, graph_of, notes
from bn_ui.panels.data.source import Data
from bn_ui.panels.notation import numbers_table, verdict
from bn_ui.panels.waiting import worked_out
from bn_ui.shown import Shown
from bn_ui.workspace import Workspace


def predict(ws: Workspace, data: Data) -> Shown:
    net, cases, prior = ws.net, data.for_model, number(ws, "data prior")
    node, control = node_picker(ws, "Node to predict", list(net))
    target = node.name
    scores = tag("p", f"No case shows {target}, so its predictions cannot be scored.")
    if target in cases.measured:
        inputs, work = (
            (data.arrangement, graph_of(net), target, prior),
            partial(cross_validated, net, cases, target, prior, 0),
        )
        found, waiting = worked_out(ws, "data validation", inputs, "Cross-validating", work)
        scores = _scores(ws, target, found) if found else waiting
    beliefs, pending = worked_out(
        ws,
        "data predictions",
        (data.arrangement, net.nodes, target),
        "Predicting",
        partial(posteriors, net, cases, target),
    )
    body = join(tag("p.sentence", "Predict ", control, " from the rest of each case."), scores, pending)
    if beliefs is None:
        return Shown(body)
    rows = partial(prediction_rows, cases, target, beliefs)
    offer = download("Download a prediction for every row", f"{target} predictions", rows)
    return Shown(body, hint="Click a title to predict that node.", download=offer)


def _scores(ws: Workspace, target: str, found: Validation) -> Html:
    state, states = picker(ws, "data calibrated", "State to calibrate", found.states)
    bands = [(band.predicted, band.observed) for band in found.calibration(state)]
    confusion = [
        (true, [tag("span" if i == j else "span.muted", f"{count:,}") for j, count in enumerate(counts)])
        for i, (true, counts) in enumerate(zip(found.states, found.confusion.tolist(), strict=True))
    ]
    return join(
        verdict(
            "open" if found.accuracy > found.baseline else "blocked",
            f"Right in {found.accuracy:.1%} of {counted(len(found.truth), 'case')}",
            f"Always naming the commonest state gets {found.baseline:.1%}. Each of {FOLDS} folds was predicted with "
            "this graph and tables learned from the others.",
        ),
        notes(
            [found.impossible and f"Left out {counted(found.impossible, 'case')} that those tables held impossible."]
        ),
        numbers_table([f"True {target} ↓  Predicted →", *found.states], confusion),
        tag("p.sentence", "Calibration of ", target, " = ", states),
        line_chart(
            {"this graph": bands, "perfect": [(0, 0), (1, 1)]},
            "Predicted chance",
            "How often it occurred",
            (0, 1),
            (0, 1),
            bands,
        ),
        notes(["If the graph was learned from these same cases, the accuracy is a little flattering."]),
    )
