"""The Simulate tab: seeded cases from the model, and how well the model is found again from them."""

from functools import partial

from bn_core.data.coding import Cases
from bn_core.data.views import case_rows
from bn_core.highlight import Highlight
from bn_core.learning.recovery import Recovery, recovery
from bn_core.learning.search import FEW
from bn_core.learning.simulation import simulated
from bn_core.partial import unfinished
from bn_core.wording import counted, listing
from bn_ui.answer import setting_texts
from bn_ui.markup import Html, button, join, tag
from bn_ui.operations.learning import SIMULATION, number
from bn_ui.panels.charts import line_chart
from bn_ui.panels.controls import option
from bn_ui.panels.data.parts import download, notes, number_field, preview
from bn_ui.panels.data.structure import lit_changes
from bn_ui.panels.empty import no_network, not_yet
from bn_ui.panels.notation import verdict
from bn_ui.panels.waiting import PATIENCE, worked_out
from bn_ui.shown import Shown
from bn_ui.workspace import Workspace

_COUNTS = 10, 100, 1000, 10_000, 100_000
_QUICK_NODES, _QUICK_CELLS = 80, 4_000_000  # past these, learning the model back waits to be asked for


def simulate(ws: Workspace) -> Shown:
    document = ws.step.document
    if not ws.net:
        return Shown(no_network("sprinkler", "asia", "student"))
    if set(unfinished(ws.net)) - set(document.do):
        return Shown(not_yet(ws, "Cases are drawn from the tables, and some are not finished."))
    count, seed, missing = (number(ws, f"data {key}") for key in ("cases", "seed", "missing"))
    inputs = ws.net.nodes, document.evidence, document.do, count, seed, missing
    cases, waiting = worked_out(
        ws, SIMULATION, inputs, "Drawing", partial(simulated, document, count, seed, missing / 100)
    )
    controls = join(
        tag(
            "p.sentence",
            ["Draw ", number_field(ws, "data cases", "Number of cases", 7), " cases with seed "],
            [number_field(ws, "data seed", "Seed", 3), " and "],
            [number_field(ws, "data missing", "Percentage of missing cells", 2), "% missing."],
        ),
        tag(
            "div.options",
            [button(f"{n:,}", ("choose", "data cases", n), ".small", aria_pressed=n == count) for n in _COUNTS],
        ),
    )
    if cases is None:
        return Shown(join(controls, waiting))
    hidden = [node.name for node in ws.net.nodes if node.latent]
    with_hidden, including = option(ws, "data hidden", "Include the hidden nodes")
    names = [name for name in ws.net if with_hidden or name not in hidden] or hidden
    shown = ws.memo("data simulated", (cases, names), lambda: cases.only(names))
    found, outcome = _recovered(ws, cases, missing > 0)
    conditions = setting_texts(document)
    body = join(
        controls,
        outcome,
        notes(
            [
                conditions and f"Drawn under {listing(conditions)}.",
                found and document.evidence and "Findings select the cases, which biases what is learned from them.",
                found and hidden and "That is as if the hidden nodes were measured too.",
            ]
        ),
        found and len(found.errors) > 1 and _chart(found),
        tag("div.tools", tag("h3", "The first cases"), button("Use as my cases", ("use_simulated", names), ".small")),
        preview(shown),
        0 < len(hidden) < len(ws.net) and tag("div", including),
    )
    offer = download(f"Download {counted(count, 'case')}", f"{ws.net.name} cases", partial(case_rows, shown))
    lit = lit_changes(found.arcs, ("spurious", "found turned", "missed")) if found else Highlight()
    return Shown(body, lit, hint="Click bars to draw cases under findings or interventions.", download=offer)


def _recovered(ws: Workspace, cases: Cases, gappy: bool) -> tuple[Recovery | None, Html]:
    quick = len(ws.net) <= _QUICK_NODES and cases.codes.size * (20 if gappy else 1) <= _QUICK_CELLS
    if not quick and not ws.chosen("data recover", [False, True]):
        return None, tag("div.actions", button("Learn the model back from them", ("choose", "data recover", True)))
    brief = len(ws.net) <= FEW and not gappy and len(cases) <= _COUNTS[-1]
    net = ws.net.do(ws.step.document.do)
    work, patience = partial(recovery, net, cases), 10 * PATIENCE if brief else PATIENCE
    found, waiting = worked_out(ws, "data recovery", cases, "Learning it back", work, patience)
    if not found:
        return None, waiting
    arcs = found.arcs
    faults = [
        f"{len(some)} {word}"
        for some, word in ((arcs.gone, "missed"), (arcs.turned, "turned"), (arcs.new, "spurious"))
        if some
    ]
    return found, verdict(
        "blocked" if faults else "open",
        f"{len(arcs.same)} of {counted(len(net.arcs), 'arc')} found again",
        faults and f"From these cases alone: {listing(faults)}.",
        found.undecided and f"The cases cannot tell the direction of {counted(len(found.undecided), 'arc')}.",
        found.errors and f"The learned tables are off by {100 * found.errors[-1][1]:.2g} points on average.",
    )


def _chart(found: Recovery) -> Html:
    points = [(count, 100 * error) for count, error in found.errors]
    spans = (0, points[-1][0]), (0, max(error for _, error in points))
    return line_chart(
        {"error": points}, "Cases", "Mean error of the true graph's tables, in points", *spans, points[-1:]
    )
