"""The Model page: draw a network, fill in its tables, observe and intervene."""

from bn_ui.markup import join
from bn_ui.panels.controls import tabbed
from bn_ui.panels.hints import BAR_HINT, DIAGRAM_HINT
from bn_ui.panels.model import formula, notes, selection, text
from bn_ui.panels.plain import plain_only
from bn_ui.shown import Shown
from bn_ui.workspace import Workspace


def page(ws: Workspace) -> Shown:
    tabs = {
        "Table": selection.selection,
        "Formula": plain_only(formula.formula),
        "Text": text.text,
        "Notes": notes.notes,
    }
    if ws.net.is_diagram and ws.answer.arrays:
        return tabbed(ws, tabs, DIAGRAM_HINT)
    if not ws.answer.arrays:
        return tabbed(ws, tabs, "Click a title and fill in its table. The other pages work without numbers too.")
    return tabbed(ws, tabs, join(BAR_HINT, " Click a title for its table."))
