"""The Why tab: the belief with and without each finding, and the trails that it came along."""

from bn_core import explain
from bn_core.explain import Query
from bn_core.explain.influence import Movement, sources
from bn_core.highlight import Highlight
from bn_ui.markup import Html, join, tag
from bn_ui.panels.controls import paged
from bn_ui.panels.explain.question import lit_targets, remembered, restated
from bn_ui.panels.explain.typesetting import answered, blocks, copying
from bn_ui.panels.trails import trail_item
from bn_ui.shown import Shown
from bn_ui.workspace import Workspace

_FINDINGS = 6  # at a time: each costs a run of the engine


def why(ws: Workspace, query: Query) -> Shown:
    names, pages = paged(ws, "explain findings", sources(query), _FINDINGS, "findings")
    return remembered(ws, "why", query, lambda: _why(ws, explain.movement(query, names), pages), names)


def _why(ws: Workspace, found: Movement, pages: Html) -> Shown:
    comparison = restated(ws, found.query, found.comparison)
    if not found.influences:
        prompt = tag("p.prompt", "Click a bar to observe a state, and see what it does.")
        return Shown(join(answered(comparison), prompt))
    trails = [
        (
            tag("h3", f"From {one.label}"),
            one.trails and tag("ol.trails", [trail_item(trail, {}) for trail in one.trails]),
            one.remark and tag("p.muted", one.remark),
        )
        for one in found.influences
    ]
    body = join(
        answered(comparison),
        pages,
        blocks(comparison.details),
        trails,
        copying(found.working, "Copy these as" if pages else "Copy as"),
    )
    every = [trail for one in found.influences for trail in one.trails]
    nodes = dict.fromkeys([*sources(found.query), *(name for trail in every for name in trail.nodes)], ("plain", ""))
    arcs = {arc: "open" for trail in every for arc in trail.arcs}
    return Shown(body, Highlight(nodes | lit_targets(found.query), arcs, {"open": "open trail"} if arcs else {}))
