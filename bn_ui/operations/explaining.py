"""Operations on the query that the Explain page works out."""

from collections.abc import Sequence

from bn_core.errors import TooLarge
from bn_core.explain.query import MAX_TARGETS
from bn_ui.operations.drawing import select
from bn_ui.operations.evidence import open_nodes
from bn_ui.operations.registry import operation
from bn_ui.workspace import Workspace


def targets(ws: Workspace) -> list[str]:
    """Return the chosen targets, or else the selected node, or else the first whose state is open."""
    free = open_nodes(ws.step.document)
    return ws.listed("explain targets") or [name for name in free if name == ws.step.selected] or free[:1]


@operation
def explain_node(ws: Workspace, name: str) -> None:
    select(ws, name)
    _ask(ws, [ws.current_name(name)])


@operation
def toggle_target(ws: Workspace, name: str) -> None:
    name, before = ws.current_name(name), targets(ws)
    if name not in before and len(before) >= MAX_TARGETS:
        raise TooLarge(f"A query can have up to {MAX_TARGETS} targets.")
    _ask(ws, [other for other in before if other != name] if name in before else [*before, name])


@operation
def sum_out_next(ws: Workspace, done: Sequence[str], name: str) -> None:
    """Go on from the nodes already summed out with `name`, and show that step."""
    ws.choices = {**ws.choices, "explain order": [*done, name], "explain step": len(done) + 1}


def _ask(ws: Workspace, names: list[str]) -> None:
    ws.choices = {**ws.choices, "explain targets": names, "explain order": [], "explain step": 0}
