"""The most probable sequence."""

from bn_core.numbers import six_digits_of_log
from bn_core.time import Course
from bn_core.time.unrolling import likeliest_history
from bn_ui.markup import join, tag
from bn_ui.panels.charts import line_chart
from bn_ui.panels.controls import copy_button
from bn_ui.panels.empty import unanswered
from bn_ui.panels.notation import verdict
from bn_ui.panels.time.beliefs import charted
from bn_ui.panels.time.grid import followed, grid
from bn_ui.shown import Shown
from bn_ui.workspace import Workspace

_SPELT = 16  # steps in the verdict


def sequence(ws: Workspace) -> Shown:
    (node, state, sentence), document, course = followed(ws), ws.step.document, ws.answer.working
    if not isinstance(course, Course):
        return Shown(join(unanswered(ws), grid(ws, {})), head=sentence)
    if course.last_seen < 0:
        prompt = verdict("plain", "Enter some findings first", "The sequence is the history that best explains them.")
        return Shown(join(prompt, grid(ws, {})), head=sentence)
    net, steps, question = ws.net, course.last_seen + 1, (document.evidence, document.do)
    best, states = ws.memo("sequence", (net.nodes, question), lambda: likeliest_history(document, steps))
    # A node with only likelihoods on it is summed over, so it has no state in the sequence.
    path = [states.get(net.at_step(node.name, step), "?") for step in range(steps)]
    shown, smoothed = charted(ws, steps), course.smoothed[node.name][:, node.index(state)]
    lines: dict[str, list[tuple[float, float]]] = {
        "smoothed": [(step, smoothed.item(step)) for step in shown],
        "in the sequence": [(step + side, float(path[step] == state)) for step in shown for side in (-0.5, 0.5)],
    }
    spelt = path[0] if node.static else " ".join(path[:_SPELT]) + " …" * (steps > _SPELT)
    body = join(
        verdict(
            "lit",
            f"{node.name}: {spelt}",
            f"The likeliest history of all nodes together, up to step {steps - 1:,}. "
            f"Its probability is {six_digits_of_log(best.log_probability)}.",
        ),
        line_chart(lines, "Step", f"{node.name} = {state}", y_span=(0, 1), whole=True),
        grid(ws, best.states),
        tag(
            "div.tools",
            tag("span.muted", "The sequence is in italics."),
            copy_button("Sequence", "\n".join([node.name, *path])),
        ),
    )
    return Shown(body, head=sentence)
