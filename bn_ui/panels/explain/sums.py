"""The Enumeration and Joint tabs."""

from bn_core import explain
from bn_core.explain import Query
from bn_ui.markup import button, tag
from bn_ui.panels.explain.question import lit_pruning, remembered, restated
from bn_ui.panels.explain.typesetting import written_out
from bn_ui.shown import Shown
from bn_ui.workspace import Workspace


def enumeration(ws: Workspace, query: Query) -> Shown:
    def show() -> Shown:
        found = explain.enumeration(query)
        offer = tag("div.options", button("Use variable elimination", ("choose", "explain tab", "Elimination")))
        return Shown(
            written_out(restated(ws, query, found.working), not found.terms and offer), lit_pruning(found.pruned)
        )

    return remembered(ws, "enumeration", query, show)


def joint(ws: Workspace, query: Query) -> Shown:
    def show() -> Shown:
        found = explain.joint(query)
        return Shown(written_out(restated(ws, query, found.working)), lit_pruning(found.pruned))

    return remembered(ws, "joint", query, show)
