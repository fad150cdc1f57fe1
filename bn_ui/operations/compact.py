"""Operations on noisy-MAX and deterministic nodes, which are edited as their few parameters."""

from bn_core.distributions import NoisyMax
from bn_core.edit import compact
from bn_core.edit.kinds import check_chance
from bn_core.edit.rows import with_last_following
from bn_core.edit.typed import probability
from bn_core.errors import ModelError
from bn_ui.operations.notices import undoable
from bn_ui.operations.registry import operation
from bn_ui.workspace import Notice, Workspace


@operation
def set_kind(ws: Workspace, name: str, kind: str) -> None:
    name, before = ws.current_name(name), ws.tables
    check_chance(before[name])
    if kind == "table":
        ws.edit_table(f"make {name} a table", name, compact.as_table(before, name))
        return
    net = compact.as_noisy_max(before, name) if kind == "noisy" else compact.as_deterministic(before, name, kind)
    ws.edit_table(f"change the kind of {name}", name, net)
    if kind == "noisy" and not before[name].finished:
        ws.notice = Notice(f"No cause acts on {name} yet. Type how often each one alone brings it about.")
    elif before[name].distribution:
        news = "were fitted to its table, and may differ from it" if kind == "noisy" else "have replaced its table"
        ws.notice = undoable(f"The parameters of {name} {news}.")


@operation
def set_noisy(ws: Workspace, name: str, parent: str | None, row: int, state: int, text: str) -> None:
    """Set one number of a cause, or with no `parent` of the leak. The last state, which is "off", takes the rest."""
    node = ws.tables[ws.current_name(name)]
    if not isinstance(noisy := node.distribution, NoisyMax) or parent not in (None, *node.parents):
        raise ModelError(f"{node.name} no longer has that parameter.")
    cells = noisy.causes[node.parents.index(parent)].cells[row] if parent else noisy.leak.cells
    cells = with_last_following(cells, state, probability(text or "0"))
    net = (
        compact.set_cause(ws.tables, node.name, parent, ws.tables[parent].states[row], cells)
        if parent
        else compact.set_leak(ws.tables, node.name, cells)
    )
    ws.edit_table(f"edit the parameters of {node.name}", node.name, net)


@operation
def set_outcome(ws: Workspace, name: str, row: int, state: str) -> None:
    name = ws.current_name(name)
    ws.edit_table(f"edit the outcomes of {name}", name, compact.set_outcome(ws.tables, name, row, state))
