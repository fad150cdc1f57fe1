"""What the canvas draws. The drawing changes with the network; the view changes with every click."""

from dataclasses import replace
from typing import Any

from pyvis.network import Network as Picture

from bn_core.boxes import MAX_ROWS, box_size, boxed, label_width, large_title_size, shown_states
from bn_core.document import Document
from bn_core.looks import BIDIRECTED_DASHES, TONES
from bn_core.network import Network
from bn_core.node import Node
from bn_core.numbers import NumberStyle, option_texts
from bn_core.routing import proposed_routes, routes
from bn_core.slices import on_step
from bn_ui import chrome
from bn_ui.answer import Answer
from bn_ui.focus import focused
from bn_ui.operations.evidence import lit_clash
from bn_ui.shown import Shown
from bn_ui.workspace import Workspace


def on_canvas(ws: Workspace, shown: Shown) -> tuple[Document, Answer]:
    if shown.document is None:
        answer = shown.answer or ws.answer
        if ws.net.is_dynamic:
            answer = replace(answer, arrays=on_step(ws.net, answer.arrays, ws.at))
        return ws.step.document, answer
    return shown.document, shown.answer or ws.answer_to(shown.document, "shown answer")


def drawing(ws: Workspace, shown: Shown) -> dict[str, Any]:
    net = (shown.document or ws.step.document).network
    drawn = focused(ws, net) or net
    return ws.memo("drawing", (net, drawn), lambda: _drawing(ws, net, drawn))


def view(ws: Workspace, shown: Shown, on_desk: bool = False) -> dict[str, Any]:
    (document, answer), highlight = on_canvas(ws, shown), shown.highlight
    net, prior = document.network, ws.prior_of(document.network)
    if ws.notice and ws.notice.highlight:
        highlight = ws.notice.highlight
    elif answer.clash and not highlight.nodes:
        highlight = lit_clash(answer.clash)
    part = focused(ws, net)
    own, used = ws.step.document, {*document.evidence, *document.do}
    aside = {name: value for name, value in {**own.evidence, **own.do}.items() if name not in used and net is ws.net}
    return {
        "bars": [_bars(ws.numbers, answer, prior, node) for node in boxed(part or net)],
        "evidence": list(on_step(net, document.evidence, ws.at).items()),
        "aside": list(aside.items()),
        "do": list(on_step(net, document.do, ws.at).items()),
        "selected": None if highlight.letters and isinstance(ws.step.selected, str) else ws.step.selected,
        "highlight": highlight.data(),
        "proposed": [route[:3] for route in proposed_routes(part or net, highlight.arcs)],
        "frame": f"{ws.step.frame} {len(net) - len(ws.net)} {part and ws.step.selected}",
        "locked": net is not ws.net or bool(part) or shown.locked,
        "foreign": shown.foreign,
        "onDesk": on_desk,
        "mode": ws.mode,
        "numberWidth": len(ws.numbers.text(1)),
        "titleClick": shown.title_click,
        "chrome": chrome.chrome(ws, answer, aside, highlight, shown.hint, on_desk),
    }


def _bars(numbers: NumberStyle, answer: Answer, priors: Answer, node: Node) -> list[Any] | None:
    """Return the bars' lengths and texts. Which states to show, and standard errors, follow where they are needed."""
    worth = option_texts(answer.utilities[node.name].tolist()) if node.name in answer.utilities else None
    if node.name not in answer.arrays:
        return worth and [[0], worth]
    belief, errors = answer.arrays[node.name].tolist(), answer.errors.get(node.name)
    bars: list[Any] = [[round(p, 5) for p in belief], worth or numbers.texts(belief, errors is not None)]
    if len(belief) > MAX_ROWS or errors is not None:
        prior = priors.arrays.get(node.name)
        bars += (
            shown_states(belief, belief if prior is None else prior.tolist()),
            errors is not None and errors.round(4).tolist(),
        )
    return bars


def _drawing(ws: Workspace, whole: Network, net: Network) -> dict[str, Any]:
    """Describe `net`, which is the `whole` network or a part of it."""
    prior, picture = ws.prior_of(whole).arrays, Picture(directed=True)
    sizes = [box_size(node) for node in boxed(net)]
    for node, (width, height) in zip(boxed(net), sizes, strict=True):
        x, y = net.positions[node.name]
        box = {
            "title": node.title or node.name,
            "states": node.states,
            "rows": MAX_ROWS,
            "width": width,
            "height": height,
            "labelWidth": label_width(node.states),
            "largeTitle": large_title_size(node),
            "kind": "static" if node.static else node.kind,
            "hidden": node.latent,
            "todo": _todo(whole[node.name]),
            "prior": prior[node.name].round(3).tolist() if node.name in prior and node.kind == "chance" else None,
        }
        picture.add_node(node.name, shape="box", x=x, y=y, box=box)
    for route in ws.memo(
        "routes", (net.arcs, net.past_arcs, net.positions, net.bidirected, sizes), lambda: routes(net)
    ):
        picture.add_edge(route.start, route.end, bend=route.bend, through=route.hidden, past=route.past)
    nodes, edges, *_ = picture.get_network_data()
    tones = {tone: look._asdict() for tone, look in TONES.items()}
    return {
        "nodes": nodes,
        "edges": edges,
        "tones": tones,
        "titles": [(node.name, node.title) for node in boxed(whole)],
        "bidirectedDashes": BIDIRECTED_DASHES,
    }


def _todo(node: Node) -> str:
    if not node.finished and node.table is not None:
        return "no later table"
    return "" if node.finished else "draft" if node.distribution else "no table"
