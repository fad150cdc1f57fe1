"""The best policy, as a table for each decision."""

import numpy as np

from bn_core.decisions import Plan
from bn_core.decisions.values import without_noise
from bn_core.inference import infer
from bn_core.numbers import option_texts, utility_text
from bn_core.wording import counted, listing
from bn_ui.markup import Html, icon, join, tag
from bn_ui.panels.notation import numbers_table, verdict
from bn_ui.workspace import Workspace

_MOST_ROWS = 64


def headline(plan: Plan) -> str:
    return f"Expected utility {utility_text(float(without_noise(plan, plan.expected_utility)))}"


def policy(ws: Workspace, plan: Plan) -> Html:
    if not plan.rules:
        return verdict("lit", headline(plan), "No decision is open. Click a chosen option again to reopen it.")
    tables, advice = [], []
    for number, name in enumerate(plan.rules, 1):
        table, words = _rule(ws, plan, name)
        tables += [tag("h3", f"{number}. {name}"), table]
        advice.append(words)
    return join(
        verdict("lit", headline(plan), f"Choose {', then '.join(advice[:3])}{', and so on' * (len(advice) > 3)}."),
        tables,
    )


def _rule(ws: Workspace, plan: Plan, name: str) -> tuple[Html, str]:
    """Return the rows of a decision's rule that can come about, and the rule in a few words."""
    (net, evidence, fixed, _), (given, options) = plan.problem, plan.rules[name]
    states = net[name].states
    if not given:
        return _options(ws, name, states[int(options)]), f"{name} = {states[int(options)]}"
    chances = infer(plan.network, evidence, fixed).joint(given)
    (possible,), picks = np.nonzero(chances.to_numpy()), options.ravel()
    shown = possible[:_MOST_ROWS]
    rows = [
        (", ".join(chances.index[row]), [states[picks[row]], tag("span.muted", often)])
        for row, often in zip(shown, ws.numbers.texts(chances.iloc[shown].tolist()), strict=True)
    ]
    table = join(
        numbers_table([f"If {listing(given, len(given))} {'are' if given[1:] else 'is'}", "Choose", "How often"], rows),
        len(possible) > _MOST_ROWS and tag("p.muted", f"And {counted(len(possible) - _MOST_ROWS, 'more row')}."),
    )
    if len(set(picks[possible])) == 1:
        return table, f"{name} = {states[picks[possible[0]]]}"
    places = np.unravel_index(possible, options.shape)
    varying = [other for other, place in zip(given, places, strict=True) if np.ptp(place)]
    return table, f"{name} according to {listing(varying, 4)}"


def _options(ws: Workspace, name: str, best: str) -> Html:
    worth = zip(ws.net[name].states, option_texts(ws.answer.utilities[name].tolist()), strict=True)
    rows = [(tag("b.best", state, icon("check")) if state == best else state, [text]) for state, text in worth]
    return numbers_table(["Option", "Expected utility"], rows)
