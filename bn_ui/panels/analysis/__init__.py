"""The Analysis page: what does it hang on, and what should I observe next?"""

from bn_ui.markup import join
from bn_ui.panels.analysis import cases, findings, likeliest, observing, sensitivity, watch
from bn_ui.panels.controls import Tab, tabbed
from bn_ui.panels.empty import no_network
from bn_ui.panels.hints import either
from bn_ui.panels.plain import plain_only
from bn_ui.shown import Shown
from bn_ui.workspace import Workspace


@plain_only
def page(ws: Workspace) -> Shown:
    if not ws.net:
        return Shown(no_network("asia", "burglary", "student"))
    tabs: dict[str, Tab] = {
        "Likeliest": likeliest.likeliest,
        "Sensitivity": sensitivity.sensitivity,
        "What next": observing.observing,
        "Findings": findings.findings,
        "Cases": cases.cases,
        "Watch": watch.watch,
    }
    ruling_out = either("Alt-click a bar, or switch to Not,", "Switch to Not and tap a bar")
    return tabbed(ws, tabs, join("Click a title to make it the target. ", ruling_out, " to rule it out."))
