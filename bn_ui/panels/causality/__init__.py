"""The Causality page: what would happen if I did this, and can data tell me?"""

from bn_ui.panels.causality import backdoor, counterfactual, doors, effect, formula, rules
from bn_ui.panels.causality.question import CLASSICS, marked
from bn_ui.panels.controls import tabbed
from bn_ui.panels.empty import no_network
from bn_ui.panels.plain import plain_only
from bn_ui.shown import Shown
from bn_ui.workspace import Workspace


@plain_only
def page(ws: Workspace) -> Shown:
    if not ws.net:
        return Shown(no_network(*CLASSICS))
    tabs = {
        "Effect": marked(effect.effect, conditions=True),
        "Back door": marked(backdoor.back_door),
        "Front door": marked(doors.other_doors),
        "Formula": marked(formula.formula, conditions=True),
        "Rules": rules.rules,
        "What if": counterfactual.counterfactual,
    }
    return tabbed(ws, tabs, "Click a title to mark the exposure X, the outcome Y, and the nodes Z to adjust for.")
