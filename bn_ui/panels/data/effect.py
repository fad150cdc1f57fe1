"""A causal effect estimated from the cases, by the formula that the graph gives."""

import math
from functools import partial

from bn_core.highlight import Highlight
from bn_core.learning.effects import COVERAGE, RESAMPLES, Effect, Interval, estimated_effect
from bn_core.numbers import NumberStyle
from bn_core.wording import counted
from bn_ui.markup import Html, join, tag
from bn_ui.panels.causality.expressions import equation
from bn_ui.panels.controls import picker
from bn_ui.panels.data.parts import graph_of, notes
from bn_ui.panels.data.source import Data
from bn_ui.panels.notation import complaint, numbers_table, p, verdict
from bn_ui.panels.waiting import worked_out
from bn_ui.shown import Shown
from bn_ui.workspace import Workspace


def effect(ws: Workspace, data: Data) -> Shown:
    net, cases = ws.net, data.for_model
    if len(cases.measured) < 2:
        return Shown(complaint("An effect needs columns for two of the model's nodes."))
    # The marks of the Causality page come first, and else an arc of the graph.
    arc = next((arc for arc in net.arcs if set(arc) <= set(cases.measured)), ("", ""))
    causes = sorted(cases.measured, key=lambda name: (net[name].mark != "exposure", name != arc[0]))
    x, exposures = picker(ws, "data exposure", "Exposure", causes)
    others = sorted(set(causes) - {x}, key=lambda name: (net[name].mark != "outcome", x not in net[name].parents, name))
    y, outcomes = picker(ws, "data outcome", "Outcome", others)
    inputs, work = (data.arrangement, graph_of(net), x, y), partial(estimated_effect, net, cases, x, y, RESAMPLES, 0)
    found, waiting = worked_out(ws, "data effect", inputs, "Resampling", work)
    body = join(
        tag("p.sentence", "The effect of ", exposures, " on ", outcomes),
        _answer(ws, found, x, y, len(cases)) if found else waiting,
    )
    return Shown(body, Highlight(letters={x: "X", y: "Y"}))


def _answer(ws: Workspace, found: Effect, x: str, y: str, cases: int) -> Html:
    outcome, outcomes = picker(ws, "data outcome state", f"State of {y}", found.y_states)
    treated, treatments = picker(ws, "data treated", f"Treated state of {x}", found.x_states)
    rest = [state for state in found.x_states if state != treated] or [treated]
    control, controls = picker(ws, "data control", f"Control state of {x}", rest)
    change = found.contrast(outcome, treated, control)
    rows = [(state, _cells(found.chance(outcome, state), ws.numbers)) for state in found.x_states]
    remarks = [
        found.gap,
        found.cases < cases
        and f"It leaves out {counted(cases - found.cases, 'case')} with a gap in one of these nodes.",
        0 < change.resamples < RESAMPLES
        and f"Only {change.resamples} of {RESAMPLES} resamples had the cases needed: the interval is too narrow.",
    ]
    return join(
        tag("p.sentence", "Compare setting it to ", treatments, " and to ", controls, f", for {y} = ", outcomes),
        verdict("blocked", "The effect is unknown", "The cases lack a combination that the formula needs.")
        if math.isnan(change.estimate + change.low)
        else verdict(
            "blocked" if change.low <= 0 <= change.high else "open",
            f"An effect of {_points(change.estimate)} points",
            f"{COVERAGE:.0%} bootstrap interval: {_points(change.low)} to {_points(change.high)}. "
            "This holds only if the graph's arrows are causes and no common cause is missing.",
        ),
        numbers_table([f"Setting {x} to", p(f"{y} = {outcome}"), "Interval"], rows),
        tag("h3", f"The formula, counted in {counted(found.cases, 'case')}"),
        equation(found.estimand.target, found.estimand.expression),
        notes(remarks),
    )


def _cells(chance: Interval, numbers: NumberStyle) -> list[str | None]:
    if math.isnan(chance.estimate + chance.low):
        return [None, None]
    return [numbers.text(chance.estimate), f"{numbers.text(chance.low)} to {numbers.text(chance.high)}"]


def _points(difference: float) -> str:
    return f"{100 * difference:+z.1f}".replace("-", "−")
