"""Which entries a belief hangs on, the curve of any one, and the smallest change that gives a wanted belief."""

from dataclasses import asdict

import numpy as np

from bn_core import analysis
from bn_core.edit.typed import percentage
from bn_core.errors import Error
from bn_core.highlight import Highlight
from bn_core.numbers import NumberStyle
from bn_ui.markup import Html, button, field, join, tag
from bn_ui.panels.analysis.target import target
from bn_ui.panels.charts import line_chart
from bn_ui.panels.controls import picker, toggle
from bn_ui.panels.notation import complaint, verdict
from bn_ui.shown import Shown
from bn_ui.workspace import Workspace

_SPREADS = {"±0.1": 0.1, "±0.01": 0.01, "0 to 1": 1.0}
_BARS = 10
_ALONG = np.linspace(0, 1, 81) ** 2 * (3 - 2 * np.linspace(0, 1, 81))  # densest at the ends, where curves are steep


def sensitivity(ws: Workspace) -> Shown:
    (node, nodes), document = target(ws), ws.step.document
    state, states = picker(ws, f"state of {node.name}", "State of the target", node.states)
    spread, spreads = toggle(ws, "spread", "How far each entry moves", list(_SPREADS))
    found = analysis.sensitivity(ws.net, node.name, state, document.evidence, document.do)
    bars = analysis.tornado(found, _SPREADS[spread], _BARS)
    wanted = str(ws.choices.get(key := f"wanted {node.name} = {state}", ""))
    head = join(
        tag("p.sentence", nodes, " = ", states, " is ", tag("b", ws.numbers.text(found.belief))),
        tag(
            "div.actions",
            "Make this belief",
            field("Wanted belief", wanted, ("choose", key), size=5),
            "%",
            button("Find", None, ".small", data_apply=True),
        ),
    )
    if not bars:
        words = "No single number in the tables can move it."
        return Shown(
            join(wanted and _changes(found, wanted), verdict("plain", "This belief hangs on no entry", words)),
            head=head,
        )
    opened = ws.chosen("curve", [None, *(str(bar.curve.entry) for bar in bars)])
    low, high = min(min(bar.beliefs) for bar in bars), max(max(bar.beliefs) for bar in bars)
    body = join(
        wanted and _changes(found, wanted),
        verdict("lit", f"It hangs most on the table of {bars[0].curve.entry.node}"),
        tag("div.tools", tag("span", "Each entry moves by"), spreads),
        tag("div.tornado", [_bar(bar, (low, high), ws.numbers, str(bar.curve.entry) == opened) for bar in bars]),
        tag(
            "p.muted",
            "A bar spans the belief as one entry moves down (hatched) and up, with the rest of its row in "
            "proportion. Click it for the curve.",
        ),
    )
    shades = {bar.curve.entry.node: bar.swing / bars[0].swing for bar in reversed(bars)}
    return Shown(body, Highlight(letters={node.name: "?"}, shades=shades, legend={"shade": "its table matters"}), head)


def _bar(bar: analysis.Bar, span: tuple[float, float], numbers: NumberStyle, opened: bool) -> Html:
    curve, (low, high) = bar.curve, span

    def place(belief: float) -> float:
        return (belief - low) / (high - low)

    now = place(curve.belief)
    halves = [
        tag(
            f"span.{way}",
            style=f"left:{min(now, place(belief)):.1%};width:{abs(place(belief) - now):.1%}",
            title=f"At {value:.4g}",
        )
        for way, value, belief in zip(("lowered", "raised"), bar.values, bar.beliefs, strict=True)
    ]
    least, most = (numbers.text(belief) for belief in sorted(bar.beliefs))
    label = [
        tag("span.entry-name", f"{curve.entry} = {curve.value:.4g}"),
        tag("span", least),
        tag("span.swing", halves),
        tag("span", most),
    ]
    lit = Highlight({curve.entry.node: ("lit", "")}).data()
    return join(
        button(
            label,
            ("choose", "curve", None if opened else str(curve.entry)),
            ".plain",
            aria_expanded=opened,
            data_light=lit,
        ),
        opened
        and line_chart(
            {"": list(zip(_ALONG, curve.at(_ALONG), strict=True))},
            "The entry",
            "The belief",
            (0, 1),
            dots=[(curve.value, curve.belief)],
        ),
    )


def _changes(found: analysis.Sensitivity, wanted: str) -> Html:
    try:
        changes = analysis.smallest_changes(found, percentage(wanted), 3)
    except Error as error:
        return complaint(error)
    if not changes:
        return tag("p", "The belief has that value.")
    rows = [
        tag(
            "div.change",
            tag("span", f"{change.curve.entry}: {change.curve.value:.6g} → ", tag("b", f"{change.value:.6g}")),
            button(
                "Apply", ("set_entry", asdict(change.curve.entry), change.value), ".small" if i else ".small.primary"
            ),
        )
        for i, change in enumerate(changes)
    ]
    return join(tag("h3", "The smallest single changes, in log-odds"), rows)
