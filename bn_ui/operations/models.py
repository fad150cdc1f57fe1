"""Operations on the workspace as a whole: undo, opening a model, notes and settings."""

from dataclasses import replace
from typing import Any

from bn_core import formats
from bn_core.document import Document
from bn_core.examples import example
from bn_core.layout import check_drawable, spread
from bn_core.lessons.lesson import unmarked
from bn_core.network import Network
from bn_core.wording import counted
from bn_ui import autosave
from bn_ui.history import History, opened
from bn_ui.operations.notices import undoable
from bn_ui.operations.registry import operation, own_operation
from bn_ui.sharing import from_fragment
from bn_ui.table_view import TableView
from bn_ui.workspace import Notice, Workspace


@operation
def undo(ws: Workspace) -> None:
    ws.history = ws.history.moved(-1)


@operation
def redo(ws: Workspace) -> None:
    ws.history = ws.history.moved(+1)


@operation
def replay(ws: Workspace, by: int) -> None:
    """Step through the user's clicks, but never across an edit: a later click would then discard it."""
    moved = ws.history.moved(by)
    if unmarked(moved.present.net) == unmarked(ws.net):
        ws.history = moved


@operation
def dismiss(ws: Workspace, *_: str) -> None:
    """Do nothing: every operation clears the notice. It also serves where a click on a title has no meaning."""


@operation
def new_model(ws: Workspace) -> None:
    open_document(ws, Document(Network()), "start a new model")
    ws.notice = undoable("Started a new model.")


@operation
def open_example(ws: Workspace, name: str) -> None:
    net = example(name)
    open_document(ws, Document(net), f"open {net.name}")
    ws.notice = Notice(net.notes.partition("\n")[0])


@operation
def open_file(ws: Workspace, data: bytes, filename: str) -> None:
    document = formats.load(data, filename)
    check_drawable(document.network)
    if not filename.lower().endswith((".json", ".json.gz")):  # in our own files, boxes stay where they were put
        document = replace(document, network=spread(document.network))
    open_document(ws, document, f"open {filename}")
    size = f"{counted(len(ws.net), 'node')} and {counted(len(ws.net.arcs), 'arc')}"
    ws.notice = undoable(f"Opened {filename}: {size}.")


@own_operation
def open_link(ws: Workspace, fragment: str, undoable: bool = True) -> None:
    shared = from_fragment(fragment)
    if undoable:
        ws.commit("open a link", shared.step)
        ws.notice = Notice("Opened the model in the link.", offers={"Back to my work": ("undo",)})
    else:
        ws.history = History((shared.step,))
    ws.table, ws.numbers, ws.choices = TableView(), shared.numbers, shared.choices


@operation
def open_autosave(ws: Workspace, record: dict[str, Any]) -> None:
    open_document(ws, autosave.restored(record).step.document, "open earlier work")


@operation
def describe_model(ws: Workspace, part: str, text: str) -> None:
    ws.edit(f"change the model's {part}", ws.net.replace(**{part: text.strip()}))


@operation
def describe_node(ws: Workspace, name: str, part: str, text: str) -> None:
    node = ws.net[ws.current_name(name)]
    ws.edit(f"change the {part} of {node.name}", ws.net.with_nodes(node.replace(**{part: text.strip()})))


def open_document(ws: Workspace, document: Document, label: str) -> None:
    ws.commit(label, opened(document))
    ws.table = TableView()
    if ws.page == "lessons" and not ws.classroom.course:  # so that the canvas shows it, and not a draft's scene
        ws.classroom, ws.desk = replace(ws.classroom, editing=None), None
    ws.choices = {key: value for key, value in ws.choices.items() if key.endswith(" tab")}
