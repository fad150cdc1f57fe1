"""Operations on a node's states and numbers.

States are given by their place, since a click can leave the browser before a state's new name has reached it.
"""

from dataclasses import replace

from bn_core import edit
from bn_core.edit.paste import pasted_cells
from bn_core.edit.typed import probability, utility
from bn_core.errors import ModelError
from bn_core.node import Node
from bn_core.wording import counted, listing
from bn_ui.operations.choices import choose
from bn_ui.operations.drawing import select, shifted
from bn_ui.operations.notices import undoable
from bn_ui.operations.registry import operation
from bn_ui.table_view import TableView, matching_rows
from bn_ui.workspace import Notice, Workspace


@operation
def open_table(ws: Workspace, name: str) -> None:
    select(ws, name)
    choose(ws, "model tab", "Table")
    ws.go_to = "model"


@operation
def add_state(ws: Workspace, name: str, state: str) -> None:
    node, state = ws.net[ws.current_name(name)], state.strip()
    if not state:
        return
    ws.edit(f"add a state to {node.name}", edit.add_state(ws.net, node.name, state))
    children = (child for child in ws.net.nodes if node.name in (*child.parents, *child.past))
    if waiting := [child.name for child in children if child.distribution and not child.finished]:
        ws.notice = Notice(
            f"{listing(waiting)} now need{'s' * (len(waiting) == 1)} numbers for {node.name} = {state}.",
            offers={f"Open {waiting[0]}": ("select", waiting[0])},
        )


@operation
def rename_state(ws: Workspace, name: str, index: int, new: str) -> None:
    node, state = _state(ws, name, index)
    ws.edit(f"rename a state of {node.name}", edit.rename_state(ws.net, node.name, state, new.strip()))


@operation
def remove_state(ws: Workspace, name: str, index: int) -> None:
    node, state = _state(ws, name, index)
    ws.edit(f"remove a state of {node.name}", edit.remove_state(ws.net, node.name, state))
    shared = " Its probability went to the other states, in proportion." if node.table is not None else ""
    ws.notice = undoable(f"Removed {node.name} = {state}.{shared}")


@operation
def move_state(ws: Workspace, name: str, index: int, by: int) -> None:
    node, _ = _state(ws, name, index)
    ws.edit(
        f"reorder the states of {node.name}", edit.reorder_states(ws.net, node.name, shifted(node.states, index, by))
    )


@operation
def set_cell(ws: Workspace, name: str, row: int, state: int, text: str) -> None:
    name = ws.current_name(name)
    read = utility if ws.net[name].kind == "utility" else probability
    try:
        net = edit.set_cells(ws.tables, name, {(row, state): read(text)})
    except ModelError as error:
        raise ModelError(f"{name}, row {row + 1}: {error}") from None
    ws.edit_table(f"edit the table of {name}", name, net)
    ws.table = replace(ws.table.of(name), last_edit=(row, state))


@operation
def paste(ws: Workspace, name: str, row: int, state: int, text: str) -> None:
    name = ws.current_name(name)
    cells = pasted_cells(ws.tables, name, text, (row, state), matching_rows(ws.tables, ws.table.of(name)))
    ws.edit_table(f"paste into the table of {name}", name, edit.set_cells(ws.tables, name, cells))
    ws.notice = undoable(f"Pasted {counted(len(cells), 'number')} into {name}.")


@operation
def normalise(ws: Workspace, name: str, row: int | None) -> None:
    """Normalise one row, or all."""
    name = ws.current_name(name)
    ws.edit_table(f"normalise {name}", name, edit.normalise_rows(ws.tables, name, _rows(ws, name, row)))


@operation
def fill_rest(ws: Workspace, name: str, row: int | None) -> None:
    """Fill the rest of one row, keeping the cell that was just typed, or of all."""
    name = ws.current_name(name)
    keep = ws.table.of(name).just_typed(row)
    ws.edit_table(f"fill in {name}", name, edit.fill_rest(ws.tables, name, _rows(ws, name, row), keep))


@operation
def turn_page(ws: Workspace, name: str, page: int) -> None:
    ws.table = replace(ws.table.of(ws.current_name(name)), page=page)


@operation
def filter_rows(ws: Workspace, name: str, parent: str, state: str) -> None:
    view = ws.table.of(ws.current_name(name))
    ws.table = replace(view, filters={**view.filters, parent: state}, page=0)


@operation
def toggle_unfinished(ws: Workspace, name: str) -> None:
    view = ws.table.of(ws.current_name(name))
    ws.table = replace(view, unfinished_only=not view.unfinished_only, page=0)


def _state(ws: Workspace, name: str, index: int) -> tuple[Node, str]:
    node = ws.net[ws.current_name(name)]
    if index >= len(node.states):
        raise ModelError(f"{node.name} no longer has that state.")
    return node, node.states[index]


def _rows(ws: Workspace, name: str, row: int | None) -> list[int]:
    return [other for other in matching_rows(ws.tables, TableView(name, unfinished_only=True)) if row in (None, other)]
