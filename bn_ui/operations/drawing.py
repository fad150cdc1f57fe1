"""Operations that change the graph or its picture."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar

from bn_core import edit, layout
from bn_core.boxes import box_size
from bn_core.edit.arcs import has_one_table
from bn_core.errors import CycleError
from bn_core.highlight import Highlight
from bn_core.network import Arc, Network
from bn_core.node import PREVIOUS, Node
from bn_core.slices import later_step
from bn_core.wording import counted, listing
from bn_ui.history import new_frame, on_network
from bn_ui.operations.choices import choose
from bn_ui.operations.notices import undoable
from bn_ui.operations.registry import operation
from bn_ui.workspace import TABLES, Notice, Workspace

T = TypeVar("T")

_NODE_LISTS = "watched", "explained nodes", "explain targets", "explain order"  # among the choices


@operation
def select(ws: Workspace, target: str | list[str] | None) -> None:
    """Select a node, an arc given by its two ends, or nothing."""
    selected = ws.current_name(target) if isinstance(target, str) else _arc(ws, *target) if target else None
    if isinstance(selected, tuple) and selected not in ws.net.arcs:
        selected = None
    ws.history = ws.history.amended(replace(ws.step, selected=selected))
    if isinstance(selected, str) and ws.listed("explain targets"):
        choose(ws, "explain targets", [])  # so that the Explain page follows the selection
    if isinstance(selected, tuple):
        choose(ws, "model tab", "Table")


@operation
def add_node(ws: Workspace, name: str, x: float, y: float, make_room: bool = False) -> None:
    at = layout.free_spot(ws.net, box_size(Node(name, ["T", "F"])), (x, y)) if make_room else (x, y)
    ws.edit(f"add {name}", edit.add_node(ws.net, name, at=at), selected=name)
    choose(ws, "model tab", "Table")


@operation
def rename_node(ws: Workspace, old: str, new: str) -> None:
    old, new = ws.current_name(old), new.strip()
    lists = {key: [new if name == old else name for name in names] for key in _NODE_LISTS if (names := ws.listed(key))}
    ws.commit(f"rename {old}", on_network(ws.step, edit.rename_node(ws.net, old, new), {old: new}))
    ws.renamed, ws.choices = {old: new}, {**ws.choices, **lists}


@operation
def move_node(ws: Workspace, name: str, x: float, y: float) -> None:
    name = ws.current_name(name)
    ws.edit(f"move {name}", ws.net.replace(positions={**ws.net.positions, name: (x, y)}))


@operation
def toggle_hidden(ws: Workspace, name: str) -> None:
    node = ws.net[ws.current_name(name)]
    ws.edit(f"mark {node.name}", ws.net.with_nodes(node.replace(latent=not node.latent)))


@operation
def show_as_box(ws: Workspace, name: str) -> None:
    """Draw the hidden parent that a two-headed arc stands for."""
    ws.edit(f"show {name} as a box", ws.net.with_nodes(ws.net[name].replace(mark="")))


@operation
def remove_node(ws: Workspace, name: str) -> None:
    name = ws.current_name(name)
    ws.edit(f"delete {name}", edit.remove_node(ws.net, name))
    ws.notice = undoable(f"Deleted {name}.")


@operation
def remove_selected(ws: Workspace) -> None:
    if isinstance(selected := ws.step.selected, tuple):
        remove_arc(ws, *selected)
    elif selected:
        remove_node(ws, selected)


@operation
def tidy(ws: Workspace) -> None:
    ws.edit("tidy the layout", layout.tidy(ws.net), frame=new_frame())


@operation
def add_arc(ws: Workspace, parent: str, child: str) -> None:
    """Add an arc within a step. A loop, or a cycle in a dynamic network, can only come from the previous step."""
    parent, child = _arc(ws, parent, child)
    try:
        ws.edit(f"add {parent} → {child}", edit.add_arc(ws.net, parent, child), selected=child)
    except CycleError:
        if not (parent == child or ws.net.is_dynamic) or parent not in past_parents(ws.net, child):
            raise
        _add_past_arc(ws, parent, child)
    else:
        if ws.net.is_dynamic and parent in past_parents(ws.net, child):
            offers = {"From the previous step instead": ("delay_arc", parent, child)}
            ws.notice = Notice(f"Added {parent} → {child} within a step.", offers=offers)


@operation
def add_parent(ws: Workspace, child: str, parent: str) -> None:
    if parent in ws.net or not parent.endswith(PREVIOUS):
        return add_arc(ws, parent, child)
    _add_past_arc(ws, *_arc(ws, parent.removesuffix(PREVIOUS), child))


@operation
def delay_arc(ws: Workspace, parent: str, child: str) -> None:
    """Let an arc come from the previous step, with its numbers. The first step has none, so it loses the parent."""
    parent, child = _arc(ws, parent, child)
    later = later_step(ws.net)
    order = sorted(later[child].parents, key=parent.__eq__)  # the newest past parent comes last
    numbers = edit.reorder_parents(later, child, order)[child].distribution
    net = edit.add_past_arc(edit.remove_arc(ws.net, parent, child), parent, child)
    _commit_past_arc(ws, net.with_nodes(net[child].replace(later=numbers)), parent, child)


def past_parents(net: Network, child: str) -> list[str]:
    """Return the nodes that could become parents of `child` from the previous step."""
    if net.is_diagram or net[child].static:
        return []
    taken = {*net[child].past, *net.bidirected}
    return [node.name for node in net.nodes if not node.static and node.name not in taken]


def _add_past_arc(ws: Workspace, parent: str, child: str) -> None:
    _commit_past_arc(ws, edit.add_past_arc(ws.net, parent, child), parent, child)


def _commit_past_arc(ws: Workspace, net: Network, parent: str, child: str) -> None:
    ws.edit(f"add {parent}{PREVIOUS} → {child}", net, selected=child)
    choose(ws, "table step", TABLES[1])
    words = f"{child} now depends on {parent} in the previous step. Its table for the later steps says how."
    ws.notice = undoable(words)


@operation
def remove_arc(ws: Workspace, parent: str, child: str) -> None:
    parent, child = _arc(ws, parent, child)
    if parent in ws.net.bidirected:
        return remove_node(ws, parent)
    ws.edit(f"delete {parent} → {child}", edit.remove_arc(ws.net, parent, child))
    merged = (
        f" The rows of {child} were averaged over {parent}."
        if ws.net[child].distribution and ws.net[parent].kind != "utility"
        else ""
    )
    ws.notice = undoable(f"Deleted {parent} → {child}.{merged}")


@operation
def reverse_arc(ws: Workspace, parent: str, child: str, add_arcs: bool = False) -> None:
    """Reverse by Bayes' rule. If that takes more arcs, ask first."""
    parent, child = _arc(ws, parent, child)
    extra = edit.arcs_to_reverse(ws.net, parent, child)
    if not all(ws.net[name].finished and has_one_table(ws.net[name]) for name in (parent, child)):
        flip_arc(ws, parent, child)
    elif extra and not add_arcs:
        ws.notice = Notice(
            f"To keep every belief, reversing {parent} → {child} also needs {listing(f'{a} → {b}' for a, b in extra)}.",
            offers={
                f"Add {counted(len(extra), 'arc')} and reverse": ("reverse_arc", parent, child, True),
                "Just flip it": ("flip_arc", parent, child),
            },
            highlight=Highlight(
                arcs={(parent, child): "lit"} | dict.fromkeys(extra, "offered"), legend={"offered": "arc to add"}
            ),
        )
    else:
        ws.edit(f"reverse {parent} → {child}", edit.reverse_arc(ws.net, parent, child), selected=(child, parent))
        ws.notice = Notice("Reversed by Bayes' rule. Seeing gives the same beliefs as before; doing may not.")


@operation
def flip_arc(ws: Workspace, parent: str, child: str) -> None:
    parent, child = _arc(ws, parent, child)
    ws.edit(f"flip {parent} → {child}", edit.flip_arc(ws.net, parent, child), selected=(child, parent))
    ws.notice = Notice(f"Flipped. Beliefs may have changed: check the tables of {parent} and {child}.")


@operation
def move_parent(ws: Workspace, name: str, parent: str, by: int) -> None:
    parent, name = _arc(ws, parent, name)
    order = shifted(ws.net[name].parents, ws.net[name].parents.index(parent), by)
    ws.edit(f"reorder the parents of {name}", edit.reorder_parents(ws.net, name, order))


def shifted(labels: Iterable[T], index: int, by: int) -> list[T]:
    order = list(labels)
    order.insert(max(index + by, 0), order.pop(index))
    return order


def _arc(ws: Workspace, parent: str, child: str) -> Arc:
    return ws.current_name(parent), ws.current_name(child)
