"""Operations that mark nodes as X, Y and Z. The marks are on the nodes, so files and links keep them."""

from collections.abc import Mapping, Sequence

from bn_core.errors import ModelError
from bn_core.lessons.lesson import LETTERS
from bn_core.network import Network
from bn_ui.operations.choices import choose
from bn_ui.operations.drawing import select, toggle_hidden
from bn_ui.operations.registry import operation
from bn_ui.workspace import Workspace

MARKS = {letter.upper(): mark for letter, mark in LETTERS.items()}


def marked_sets(net: Network) -> dict[str, tuple[str, ...]]:
    """Return the nodes in X, in Y and in Z."""
    return {letter: tuple(net.marked(mark)) for letter, mark in MARKS.items()}


def tool(ws: Workspace) -> str:
    """Return what a click on a title marks on this page. Unless the user has chosen, it is the first letter missing."""
    if ws.page == "causality":
        return ws.chosen("causality tool", [_missing(ws), *MARKS, "Hidden"])
    return ws.chosen("independence tool", ["Blanket", *MARKS])


@operation
def mark(ws: Workspace, name: str) -> None:
    """Do to a node what the switch says."""
    if (letter := tool(ws)) == "Blanket":
        select(ws, name)
    elif letter == "Hidden":
        toggle_hidden(ws, name)
    elif letter == "Z":
        toggle_mark(ws, letter, name)
    else:
        mark_as(ws, letter, name)


@operation
def mark_as(ws: Workspace, letter: str, name: str) -> None:
    """Make a node the only X or the only Y. Marking Y as X swaps the two."""
    name, own, other = ws.current_name(name), MARKS[letter], MARKS["Y" if letter == "X" else "X"]
    marks = dict.fromkeys(ws.net.marked(own), other if ws.net[name].mark == other else "") | {name: own}
    _set_marks(ws, f"mark {name} as {letter}", marks, ws.step.left_out - {name})
    choose(ws, f"{ws.page} tool", _missing(ws))


@operation
def toggle_mark(ws: Workspace, letter: str, name: str) -> None:
    """Put a node into X, Y or Z, or take it out."""
    name, step = ws.current_name(name), ws.step
    if letter == "Z" and (mark := ws.net[name].mark) in ("exposure", "outcome"):
        raise ModelError(f"{name} is {'X' if mark == 'exposure' else 'Y'}, so it cannot be in Z too.")
    observed_too = letter == "Z" and ws.page == "independence"
    inside = name in (step.given if observed_too else ws.net.marked(MARKS[letter]))
    left_out = step.left_out | {name} if inside and observed_too else step.left_out - {name}
    _set_marks(ws, f"change {letter}", {name: "" if inside else MARKS[letter]}, left_out)
    if letter == "Z" and ws.page == "causality":
        choose(ws, "causality tab", "Back door")  # the one tab that judges Z


@operation
def set_z(ws: Workspace, names: Sequence[str]) -> None:
    marks = dict.fromkeys(ws.net.marked("adjusted"), "") | dict.fromkeys(names, "adjusted")
    observed = frozenset([*ws.step.document.evidence, *ws.step.document.do] if ws.page == "independence" else [])
    _set_marks(ws, "change Z", marks, observed.difference(names))


@operation
def ask_separation(ws: Workspace, x: str, y: str, given: Sequence[str]) -> None:
    marks = {node.name: "" for node in ws.net.nodes if node.mark in MARKS.values()}
    marks |= dict.fromkeys(given, "adjusted") | {x: "exposure", y: "outcome"}
    observed = frozenset([*ws.step.document.evidence, *ws.step.document.do])
    _set_marks(ws, "change X, Y and Z", marks, observed.difference(marks))
    ws.choices = {**ws.choices, "independence tab": "Separation", "independence tool": "Z"}


def _missing(ws: Workspace) -> str:
    return "X" if not ws.step.x else "Y" if not ws.step.y else "Z"


def _set_marks(ws: Workspace, label: str, marks: Mapping[str, str], left_out: frozenset[str]) -> None:
    net = ws.net.with_nodes(*(ws.net[name].replace(mark=mark) for name, mark in marks.items()))
    ws.edit(label, net, left_out=left_out)
