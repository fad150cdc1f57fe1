"""The best policy, as a table for each decision."""

from bn_core.decisions import Plan
from bn_core.decisions.situations import situations
from bn_core.decisions.values import without_noise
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
    given, options = plan.rules[name]
    if not given:
        best = plan.problem.net[name].states[int(options)]
        return _options(ws, name, best), f"{name} = {best}"
    chances, chosen, varying = situations(plan, name)
    shown = chances.iloc[:_MOST_ROWS]
    rows = [
        (", ".join(known), [option, tag("span.muted", often)])
        for known, option, often in zip(shown.index, chosen, ws.numbers.texts(shown.tolist()), strict=False)
    ]
    table = join(
        numbers_table([f"If {listing(given, len(given))} {'are' if given[1:] else 'is'}", "Choose", "How often"], rows),
        len(chances) > _MOST_ROWS and tag("p.muted", f"And {counted(len(chances) - _MOST_ROWS, 'more row')}."),
    )
    return table, f"{name} according to {listing(varying, 4)}" if varying else f"{name} = {chosen[0]}"


def _options(ws: Workspace, name: str, best: str) -> Html:
    worth = zip(ws.net[name].states, option_texts(ws.answer.utilities[name].tolist()), strict=True)
    rows = [(tag("b.best", state, icon("check")) if state == best else state, [text]) for state, text in worth]
    return numbers_table(["Option", "Expected utility"], rows)
