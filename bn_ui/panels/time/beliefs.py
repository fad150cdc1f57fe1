"""One state's probability over time: filtered, smoothed and predicted."""

from bn_core.distributions import Array
from bn_core.node import Node
from bn_core.numbers import six_digits
from bn_core.time import Course
from bn_ui.markup import Html, join
from bn_ui.panels.charts import line_chart
from bn_ui.panels.empty import unanswered
from bn_ui.panels.notation import verdict
from bn_ui.panels.time.grid import followed, grid
from bn_ui.shown import Shown
from bn_ui.workspace import Workspace

CHART_STEPS = 200


def beliefs(ws: Workspace) -> Shown:
    node, state, sentence = followed(ws)
    course = ws.answer.working
    answer = _answer(ws, course, node, state) if isinstance(course, Course) else unanswered(ws)
    return Shown(join(answer, grid(ws, {})), head=sentence)


def charted(ws: Workspace, steps: int) -> range:
    """Return the steps that a chart shows: all, or a stretch round the one on view."""
    start = max(min(ws.at - CHART_STEPS // 2, steps - CHART_STEPS), 0)
    return range(start, min(start + CHART_STEPS, steps))


def _answer(ws: Workspace, course: Course, node: Node, state: str) -> Html:
    at, last, index = ws.at, course.last_seen, node.index(state)
    filtered, smoothed = course.filtered[node.name][:, index], course.smoothed[node.name][:, index]
    if at < last:
        how = f"Smoothed, given all the findings: {six_digits(smoothed[at])}. "
        how += f"Filtered, given those up to then: {six_digits(filtered[at])}."
    elif at == last:
        how = f"Filtered, given the findings up to then: {six_digits(filtered[at])}."
    else:
        given = f"from the findings up to step {last:,}" if last >= 0 else "with no findings yet"
        how = f"Predicted {given}: {six_digits(filtered[at])}."
    shown = charted(ws, len(filtered))

    def line(values: Array, start: int, stop: int) -> list[tuple[float, float]]:
        return [(step, values.item(step)) for step in shown if start <= step < stop]

    lines = {
        "smoothed": line(smoothed, 0, last + 1),
        "filtered": line(filtered, 0, last + 1),
        "predicted": line(filtered, last, shown.stop) if last + 1 < shown.stop else [],
    }
    chance = ws.numbers.texts(course.smoothed[node.name][at].tolist())[index]
    return join(
        verdict("lit", f"{node.name} = {state} at step {at:,}: {chance}", how),
        line_chart(
            lines, "Step", "Probability", (shown[0], max(shown[-1], 1)), (0, 1), [(at, smoothed.item(at))], whole=True
        ),
    )
