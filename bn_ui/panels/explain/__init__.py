"""The Explain page: how was this number computed?"""

from bn_ui.panels.controls import tabbed
from bn_ui.panels.empty import no_network
from bn_ui.panels.explain import elimination, frequencies, sums, why
from bn_ui.panels.explain.question import asked
from bn_ui.panels.plain import plain_only
from bn_ui.shown import Shown
from bn_ui.workspace import Workspace


@plain_only
def page(ws: Workspace) -> Shown:
    if not ws.net:
        return Shown(no_network("sprinkler", "burglary", "medical_test"))
    tabs = {
        "Enumeration": asked(sums.enumeration),
        "Joint": asked(sums.joint),
        "Elimination": asked(elimination.elimination),
        "Frequencies": asked(frequencies.frequencies),
        "Why": asked(why.why),
    }
    return tabbed(ws, tabs, "Click a title to ask about that node, and a bar to observe that state.")
