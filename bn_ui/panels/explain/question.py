"""The query line that the tabs share, and what they say when the query has no answer."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from bn_core.boxes import boxed
from bn_core.errors import Error, ModelError
from bn_core.explain import Query
from bn_core.explain.answers import chance
from bn_core.explain.formulas import Maths, Working
from bn_core.explain.pruning import Pruned
from bn_core.highlight import Highlight
from bn_core.numbers import NumberStyle, six_digits_of_log
from bn_core.partial import unfinished
from bn_ui.answer import clash_text, settings
from bn_ui.markup import Html, button, choice, icon_button, join, tag
from bn_ui.operations.explaining import targets
from bn_ui.panels.controls import Tab, node_set
from bn_ui.panels.empty import not_yet
from bn_ui.panels.notation import some, verdict
from bn_ui.shown import Shown
from bn_ui.workspace import Workspace

T = TypeVar("T")

_WORKING_STYLE = NumberStyle(percent=True, places=4)
_MOST_WORDS = 12  # boxes, past which words under each would crowd the canvas


def asked(answer: Callable[[Workspace, Query], Shown]) -> Tab:
    """Make a tab of `answer`, with the query line above it."""

    def tab(ws: Workspace) -> Shown:
        event = {name: ws.chosen(f"explain state {name}", ws.net[name].states) for name in targets(ws)}
        shown = _answered(ws, answer, event)
        head = join(event and _query_line(ws, event), shown.head)
        return replace(shown, head=head, title_click=("explain_node",), scroll=f"{list(event)} {shown.scroll}")

    return tab


def remembered(ws: Workspace, name: str, query: Query, compute: Callable[[], T], *inputs: Any) -> T:
    """Keep a result until the query, the digits or `inputs` change. Moving a box changes none."""
    document = query.document
    key = query.net.nodes, document.evidence, document.do, tuple(query.event.items()), ws.numbers, inputs
    return ws.memo(f"explain {name}", key, compute)


def restated(ws: Workspace, query: Query, working: Working) -> Working:
    """Write the answer as Digits says, but with no fewer digits than the working, so that it can be checked."""
    style = replace(ws.numbers, places=max(ws.numbers.places, _WORKING_STYLE.places))
    if style == _WORKING_STYLE:
        return working
    found = remembered(ws, "chance", query, lambda: chance(query.document, query.event))
    text = style.texts([found.value, math.exp(found.no)])[0]
    exact = math.isclose(round(found.value, style.places), found.value) and not text.endswith("-")
    if -math.inf < found.yes < math.log(0.01):
        text, exact = six_digits_of_log(found.yes), False
    return replace(working, answer=(query.formula, Maths(f" {'=' if exact else '≈'} {text}")))


def lit_targets(query: Query) -> dict[str, tuple[str, str]]:
    return dict.fromkeys(query.targets, ("lit", "target"))


def lit_pruning(pruned: Pruned) -> Highlight:
    query, few = pruned.query, len(pruned.query.net) <= _MOST_WORDS
    nodes = dict.fromkeys([*query.fixed, *pruned.kept], ("plain", ""))
    nodes |= dict.fromkeys(pruned.barren, ("faint", "sums to 1" * few))
    nodes |= dict.fromkeys(pruned.separated, ("faint", "d-separated" * few))
    arcs = {(parent, name): "plain" for name in pruned.kept for parent in query.net[name].parents}
    legend = {"faint": "faded: pruned"} if not few and (pruned.barren or pruned.separated) else {}
    return Highlight(nodes | lit_targets(query), arcs, legend)


def _answered(ws: Workspace, answer: Callable[[Workspace, Query], Shown], event: Mapping[str, str]) -> Shown:
    if clash := ws.answer.clash:
        return _no_answer("The findings are impossible", clash_text(clash))
    if not event:
        return _no_answer("Every node is known", "Retract a finding or an intervention to have something to ask.")
    try:
        return answer(ws, Query(ws.step.document, event))
    except Error as error:
        known = [name for name, _, _ in settings(ws.step.document) if name in event]
        offers = [button(f"Retract {name} and work it out", ("retract", name)) for name in known]
        if not known and unfinished(ws.net) and isinstance(error, ModelError):
            return Shown(not_yet(ws, str(error)))
        return _no_answer("No working to show", str(error), offers and tag("div.options", offers))


def _no_answer(heading: str, reason: str, *offers: Any) -> Shown:
    return Shown(join(verdict("plain", heading, reason, symbol="info"), *offers))


def _query_line(ws: Workspace, event: Mapping[str, str]) -> Html:
    chips = [
        tag(
            "span.asked",
            tag("span", name),
            "=",
            choice(
                f"State of {name}", ((s, s) for s in ws.net[name].states), state, ("choose", f"explain state {name}")
            ),
            len(event) > 1 and icon_button("close", f"Take {name} out of the targets", ("toggle_target", name)),
            data_key=name,
        )
        for name, state in event.items()
    ]
    given = settings(ws.step.document)
    known = {name for name, _, _ in given}
    others = [node.name for node in boxed(ws.net) if node.name not in event and node.name not in known]
    conditions = some([text for _, _, text in sorted(given, key=lambda setting: setting[1] == "do")], most=3)
    return tag(
        "div.question.query",
        tag("span", tag("i", "P"), "("),
        chips,
        node_set("the targets", [], others, ("toggle_target",)),
        tag("span", given and ["| ", conditions], ")"),
    )
