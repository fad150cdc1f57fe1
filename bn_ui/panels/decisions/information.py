"""What it would be worth to know each chance node."""

from bn_core.decisions import Information, Plan, value_of_information
from bn_core.errors import ModelError, TooLarge
from bn_core.numbers import utility_text
from bn_core.wording import listing
from bn_ui.markup import Html, join, tag
from bn_ui.panels.notation import numbers_table, verdict
from bn_ui.workspace import Workspace


def information(ws: Workspace, plan: Plan) -> Html:
    net, evidence, fixed, _ = plan.problem
    values: dict[str, Information] = {}
    late, large = [], []
    for name in net:
        if net[name].kind == "chance" and name not in fixed and not isinstance(evidence.get(name), str):
            try:
                values[name] = value_of_information(plan, name)
            except ModelError:
                late.append(name)
            except TooLarge:
                large.append(name)
    ranked = sorted(values.items(), key=lambda pair: -pair[1].value)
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
