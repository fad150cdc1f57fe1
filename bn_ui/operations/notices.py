"""News of an edit."""

from bn_ui.workspace import Notice


def undoable(text: str) -> Notice:
    return Notice(text, offers={"Undo": ("undo",)})
