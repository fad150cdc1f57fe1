"""A small problem as a decision tree, in nested lists."""

from collections.abc import Sequence

from bn_core.decisions import Branch, Plan, decision_tree
from bn_core.numbers import NumberStyle, utility_text
from bn_ui.markup import Html, icon, join, tag
from bn_ui.panels.decisions.policy import headline
from bn_ui.panels.notation import verdict
from bn_ui.workspace import Workspace


def tree(ws: Workspace, plan: Plan) -> Html:
    words = "A square is a choice, with the best ticked. A circle is chance. Each branch ends in its expected utility."
    branches = decision_tree(plan)
    return join(
        verdict("lit", headline(plan), words if branches else "No decision is open, so there is no tree."),
        tag("div.tree", _listed(branches, ws.numbers)),
    )


def _listed(branches: Sequence[Branch], numbers: NumberStyle) -> Html:
    return tag("ul", [_item(branch, numbers) for branch in branches]) if branches else Html()


def _item(branch: Branch, numbers: NumberStyle) -> Html:
    chance = branch.probability
    line = tag(
        "div",
        tag("i.square" if chance is None else "i.circle"),
        tag("span", f"{branch.node} = {branch.state}"),
        chance is not None and tag("span.muted", numbers.texts([chance, 1 - chance])[0]),
        branch.best and [icon("check"), tag("span.unseen", "best")],
        tag("b", utility_text(branch.utility)),
    )
    kind = "li" if chance is not None else "li.best" if branch.best else "li.worse"
    return tag(kind, line, _listed(branch.branches, numbers))
