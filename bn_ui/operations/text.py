"""Operations on the graph as text."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from bn_core import edit
from bn_core.document import Document
from bn_core.errors import Error
from bn_core.formats import dagitty
from bn_core.layout import check_drawable, placed, spread
from bn_core.network import Network
from bn_core.wording import listing
from bn_ui.history import new_frame, on_network
from bn_ui.operations.models import open_document
from bn_ui.operations.notices import undoable
from bn_ui.operations.registry import operation
from bn_ui.workspace import TypedGraph, Workspace


@operation
def set_graph_text(ws: Workspace, text: str) -> None:
    """Apply the text. If it is faulty, keep it in its field, with the fault."""
    try:
        paste_graph(ws, text)
    except Error as error:
        ws.typed_graph = TypedGraph(text, dagitty.graph_text(ws.net), str(error))
    else:
        ws.typed_graph = TypedGraph(text, dagitty.graph_text(ws.net))


@operation
def discard_graph_text(ws: Workspace) -> None:
    ws.typed_graph = None


@operation
def paste_graph(ws: Workspace, text: str) -> None:
    old, graph = ws.net, dagitty.parse(text).network
    check_drawable(graph)
    renamed = edit.renaming(dagitty.parse(dagitty.graph_text(old)).network, graph)
    # A whole graph from elsewhere that happens to share a name or two is another model.
    common, whole = len(set(graph).intersection(old)), text.rstrip().endswith("}")
    if not common or (whole and 2 * (common + len(renamed)) <= len(old)):
        open_document(ws, Document(spread(graph)), "edit the graph as text")
        ws.notice = undoable("Replaced the model with this graph.") if old else None
        return
    net = edit.with_graph(old, graph, renamed)
    net = spread(net) if graph.positions else placed(net)
    step = on_network(ws.step, net, renamed)
    moved = not set(net.positions.values()) <= set(old.positions.values())
    ws.commit("edit the graph as text", replace(step, frame=new_frame()) if moved else step)
    if changes := " ".join(_changes(old, net, renamed)):
        ws.notice = undoable(changes)


def _changes(old: Network, net: Network, renamed: Mapping[str, str]) -> Iterator[str]:
    kept = {renamed.get(name, name): old[name] for name in old if renamed.get(name, name) in net}
    merged = [
        name
        for name, node in kept.items()
        if node.distribution and any(renamed.get(parent, parent) not in net[name].parents for parent in node.parents)
    ]
    for sentence, names in (
        ("Renamed {}.", [f"{before} to {after}" for before, after in renamed.items()]),
        ("Added {}.", [name for name in net if name not in kept and name not in net.bidirected]),
        ("Deleted {}.", [name for name in old if renamed.get(name, name) not in net and name not in old.bidirected]),
        ("The rows of {} were merged, so beliefs may have changed.", merged),
        ("The hidden cause {} has no table yet: click its arc.", [n for n in net.bidirected if n not in kept]),
    ):
        if names:
            yield sentence.format(listing(names))
