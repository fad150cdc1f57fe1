"""The Time page: how does it unfold?"""

from bn_ui.markup import Html, join, tag
from bn_ui.panels.controls import Tab, tabbed
from bn_ui.panels.empty import examples
from bn_ui.panels.time import beliefs, loading, sequence
from bn_ui.shown import Shown
from bn_ui.workspace import Workspace


def page(ws: Workspace) -> Shown:
    if not ws.net.is_dynamic:
        return Shown(_invitation())
    tabs: dict[str, Tab] = {"Beliefs": beliefs.beliefs, "Sequence": sequence.sequence, "Paste or open": loading.loading}
    return tabbed(ws, tabs, "The bars show one step. Click one to observe it at that step.")


def _invitation() -> Html:
    return join(
        tag("h2", "How does it unfold?"),
        tag("p", "A dynamic network repeats its nodes at every step, and some of them depend on the step before."),
        tag("p", "To make one, draw an arc out of a box and back onto it. That node then depends on its own past."),
        examples("umbrella", "noisy_signal"),
    )
