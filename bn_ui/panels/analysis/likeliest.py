"""The most probable explanation, of all the nodes or of chosen ones."""

import contextlib
import math
from collections.abc import Mapping

from bn_core.analysis import Explanation, most_probable
from bn_core.errors import Error, TooLarge
from bn_core.highlight import Highlight
from bn_core.numbers import six_digits_of_log
from bn_core.wording import assignments, counted, listing
from bn_ui.markup import Html, join, tag
from bn_ui.operations.evidence import open_nodes
from bn_ui.panels.controls import node_set
from bn_ui.panels.empty import no_answer
from bn_ui.panels.notation import numbers_table, verdict
from bn_ui.shown import Shown
from bn_ui.workspace import Workspace

KEY = "explained nodes"
_MOST_ROWS = 60
_HINT = "Click titles to explain only those nodes. With none chosen, all are explained."


def likeliest(ws: Workspace) -> Shown:
    free = open_nodes(ws.step.document)
    chosen = [name for name in ws.listed(KEY) if name in free]
    picking = ws.memo(
        KEY, (chosen, free), lambda: node_set("the explained nodes", chosen, free, ("toggle_listed", KEY))
    )
    head = tag("div.question", tag("div", "Explain only" if chosen else "Explain all nodes, or only", picking))
    try:
        body, lit = _answer(ws, chosen)
    except Error as error:
        body, lit = no_answer(ws, error), Highlight()
    return Shown(body, lit, head, _HINT, ("toggle_listed", KEY))


def _answer(ws: Workspace, chosen: list[str]) -> tuple[Html, Highlight]:
    document, net = ws.step.document, ws.net
    best = most_probable(net, chosen or None, document.evidence, document.do)
    if not best.states:
        return tag("p.prompt", "Every node is observed or set, so there is nothing left to explain."), Highlight()
    whole = _whole(ws) if chosen else None
    differing = [
        name
        for name, state in best.states.items()
        if (whole.states.get(name, state) != state if whole else _outdone(ws, name, state))
    ]
    body = join(
        verdict(
            "lit",
            "Most probable states of these nodes" if chosen else "Most probable explanation",
            assignments(best.states.items())
            if len(best.states) <= 6
            else f"A state for each of {counted(len(best.states), 'node')}, shown on the canvas.",
            tag(
                "p",
                f"Its probability{', given the findings,' * bool(document.evidence)} is ",
                tag("b", six_digits_of_log(best.log_probability)),
                ".",
            ),
        ),
        tag("p.muted", _remark(differing, bool(whole))),
        _table(ws, best.states, differing, whole),
    )
    nodes = dict.fromkeys(net, ("plain", "")) | {name: ("lit", state) for name, state in best.states.items()}
    arcs = {arc: "plain" for arc in net.arcs if arc[1] not in document.do}
    return body, Highlight(nodes, arcs, {"lit": "state in the explanation"})


def _outdone(ws: Workspace, name: str, state: str) -> bool:
    """Tell whether another state is likelier by itself. A tie is no disagreement."""
    belief = ws.answer.arrays.get(name)
    return belief is not None and not math.isclose(belief[ws.net[name].index(state)], belief.max())


def _whole(ws: Workspace) -> Explanation | None:
    with contextlib.suppress(TooLarge):
        return most_probable(ws.net, None, ws.step.document.evidence, ws.step.document.do)
    return None


def _remark(differing: list[str], marginal: bool) -> str:
    if marginal:
        agreement = f"differs on {listing(differing, 4)}" if differing else "happens to agree here"
        return f"The other nodes are summed out (marginal MAP). The explanation of all the nodes {agreement}."
    if differing:
        return f"The likeliest whole differs from the likeliest state of each part, on {listing(differing, 4)}."
    return "Here each node also has the state that is likeliest by itself. That need not be so."


def _table(ws: Workspace, states: Mapping[str, str], differing: list[str], whole: Explanation | None) -> Html:
    def row(name: str) -> list[object]:
        belief = ws.answer.arrays.get(name)
        own = None if belief is None else ws.numbers.texts(belief.tolist())[ws.net[name].index(states[name])]
        return [states[name], own, *([whole.states.get(name)] if whole else [])]

    names = list(dict.fromkeys([*differing, *states]))
    rows = [(name, row(name)) for name in names[:_MOST_ROWS]]
    rest: list[tuple[str, list[object]]] = (
        [(f"{len(names) - _MOST_ROWS:,} more", [])] if len(names) > _MOST_ROWS else []
    )
    return numbers_table(["Node", "State", "Its own belief", *["Among all"] * bool(whole)], [*rows, *rest])
