"""Operations on what a page shows, which leave the model alone and so make no step of undo."""

from typing import Any

from bn_ui import jobs
from bn_ui.operations.registry import operation, own_operation
from bn_ui.workspace import Workspace


@operation
def choose(ws: Workspace, key: str, value: Any) -> None:
    ws.choices = {**ws.choices, key: value}


@own_operation
def choose_own(ws: Workspace, key: str, value: Any) -> None:
    choose(ws, key, value)


@operation
def step(ws: Workspace, key: str, by: int, last: int) -> None:
    """Move from where the number is now, so that two fast clicks make two steps."""
    choose(ws, key, min(max(ws.chosen(key, range(last + 1)) + by, 0), last))


@operation
def refresh(ws: Workspace) -> None:
    """Do nothing, so that the page is drawn again with a job's progress."""


@operation
def stop_job(ws: Workspace, key: str) -> None:
    jobs.stop(ws, key)
