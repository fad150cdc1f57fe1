"""The Decisions page: what should I do?"""

from collections.abc import Callable

from bn_core.decisions import Plan
from bn_ui.markup import Html, join, tag
from bn_ui.panels.controls import Tab, tabbed
from bn_ui.panels.decisions import information, policy, tree
from bn_ui.panels.empty import examples, unanswered
from bn_ui.panels.hints import DIAGRAM_HINT
from bn_ui.shown import Shown
from bn_ui.workspace import Workspace


def page(ws: Workspace) -> Shown:
    if not ws.net.is_diagram:
        return Shown(_invitation())
    tabs = {
        "Policy": _solved(policy.policy),
        "Tree": _solved(_tree),
        "Information": _solved(information.information),
    }
    return tabbed(ws, tabs, DIAGRAM_HINT)


def _solved(outline: Callable[[Workspace, Plan], Html]) -> Tab:
    def tab(ws: Workspace) -> Html:
        if not isinstance(plan := ws.answer.working, Plan):
            return unanswered(ws)
        return outline(ws, plan)

    return tab


def _tree(ws: Workspace, plan: Plan) -> Html:
    return ws.memo("decision tree", (plan, ws.numbers), lambda: tree.tree(ws, plan))


def _invitation() -> Html:
    return join(
        tag("h2", "What should I do?"),
        tag(
            "p",
            "An influence diagram adds decisions, which you make, and utilities, which say what outcomes are worth.",
        ),
        tag("p", "To make one, select a node on the Model page, and change its kind, beside its name."),
        examples("oil_wildcatter", "take_umbrella"),
    )
