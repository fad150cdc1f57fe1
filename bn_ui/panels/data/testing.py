"""The Test tab: does the model fit the cases, does it predict them, and what effect do they show?"""

import math
from dataclasses import replace
from functools import partial

from bn_core.data.coding import Cases
from bn_core.data.columns import rows_named
from bn_core.highlight import Highlight
from bn_core.learning.checks import LEVEL, Check, checks
from bn_core.learning.prediction import log_likelihoods
from bn_core.wording import counted
from bn_ui.markup import Html, join, tag
from bn_ui.panels.controls import toggle
from bn_ui.panels.data.effect import effect
from bn_ui.panels.data.parts import graph_of, notes
from bn_ui.panels.data.predict import predict
from bn_ui.panels.data.source import Data
from bn_ui.panels.notation import independent, numbers_table, verdict
from bn_ui.panels.waiting import worked_out
from bn_ui.shown import Shown
from bn_ui.workspace import Workspace

_LISTED = 30


def testing(ws: Workspace, data: Data) -> Shown:
    tests = {"Fit": _fit, "Predictions": predict, "Causal effect": effect}
    chosen, control = toggle(ws, "data test", "What to test", list(tests))
    return replace(tests[chosen](ws, data), head=tag("div", control), scroll=chosen)


def _fit(ws: Workspace, data: Data) -> Shown:
    net, cases = ws.net, data.for_model
    found, waiting = worked_out(
        ws, "data checks", (data.arrangement, graph_of(net)), "Testing", partial(checks, net, cases)
    )
    refuted = [check for check in found or () if check.refuted]
    rows = [
        (
            independent(check.claim.x, check.claim.y, check.claim.given),
            [tag("span.unsupported" if check.refuted else "span", _p_text(check))],
        )
        for check in (found or [])[:_LISTED]
    ]
    method = f"G-tests, worst first, with Holm's correction for their number. Below {LEVEL} counts as refuted."
    body = join(
        waiting if found is None else _verdict(len(found), len(refuted)),
        notes(cases.remarks),
        tag("h3", "Likelihood of the tables"),
        _likelihood(ws, data, cases),
        rows
        and [
            tag("h3", "What the graph implies"),
            numbers_table(["Independency", "Corrected p"], rows),
            notes([method]),
        ],
    )
    worst = {(check.claim.x, check.claim.y): "undirected" for check in refuted[:3]}
    return Shown(body, Highlight(arcs=worst, legend={"undirected": "unexplained dependence"} if worst else {}))


def _verdict(tested: int, refuted: int) -> Html:
    if not tested:
        return verdict("blocked", "Nothing to test", "The graph implies no independency that these cases could refute.")
    claims = "the one independency" if tested == 1 else f"the {tested:,} independencies"
    if refuted:
        share = "" if tested == 1 else f"{refuted:,} of "
        words = f"They refute {share}{claims} tested. An arc or a hidden cause may be missing."
        return verdict("fault", "The cases contradict the graph", words)
    return verdict(
        "open", "The cases agree with the graph", f"They do not refute {claims} tested. Other graphs may pass too."
    )


def _p_text(check: Check) -> str:
    return ("< 0.001" if check.adjusted < 0.001 else f"{check.adjusted:.3f}") + " refuted" * check.refuted


def _likelihood(ws: Workspace, data: Data, cases: Cases) -> Html:
    inputs, work = (data.arrangement, ws.net.nodes), partial(log_likelihoods, ws.net, cases)
    logs, waiting = worked_out(ws, "data likelihood", inputs, "Scoring", work)
    if logs is None:
        return waiting
    if (impossible := logs == -math.inf).any():
        count, where = counted(int(impossible.sum()), "case"), rows_named(cases.index, impossible)
        return tag("p", f"The tables hold {count} impossible, in {where}, so the log-likelihood is −∞.")
    total, mean = (text.replace("-", "−") for text in (f"{logs.sum():,.1f}", f"{logs.mean():.4f}"))
    return tag("p", "The log-likelihood is ", tag("b", total), f", or {mean} a case. Nearer 0 is better.")
