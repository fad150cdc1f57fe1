"""What it would be worth to know each chance node."""

from functools import partial

from bn_core.decisions import Plan
from bn_core.decisions.ranking import rank_information
from bn_core.numbers import utility_text
from bn_core.wording import listing
from bn_ui.markup import Html, join, tag
from bn_ui.panels.notation import numbers_table, verdict
from bn_ui.panels.waiting import worked_out
from bn_ui.workspace import Workspace


def information(ws: Workspace, plan: Plan) -> Html:
    found, waiting = worked_out(ws, "information", plan, "Valuing each node", partial(rank_information, plan))
    if not found:
        return waiting
    ranked, late, large = list(found.values.items()), found.late, found.large
    if ranked and ranked[0][1].value > 0:
        name, (gain, before) = ranked[0]
        answer = verdict(
            "lit",
            f"Knowing {name} is worth {utility_text(gain)}",
            f"Learning it for certain before {before} would raise the expected utility from "
            f"{utility_text(plan.expected_utility)} to {utility_text(plan.expected_utility + gain)}.",
        )
    else:
        answer = verdict(
            "plain", "No single finding would help", "Nothing that could be known in time would improve a decision."
        )
    rows = [(name, [before, utility_text(gain)]) for name, (gain, before) in ranked]
    return join(
        answer,
        rows and numbers_table(["Perfect information on", "before", "is worth"], rows),
        late and tag("p.muted", f"No decision is left by the time that {listing(late)} can be known."),
        large and tag("p.muted", f"With {listing(large)} known, the diagram is too large to solve."),
    )
