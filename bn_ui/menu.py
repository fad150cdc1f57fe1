"""The row above the panel: new, open, examples, save, and how numbers are written."""

import streamlit as st
from streamlit.elements.lib.mutable_popover_container import PopoverContainer

from bn_core.examples import EXAMPLES, example
from bn_core.numbers import STYLES
from bn_ui.operations import perform
from bn_ui.uploads import uploaded, uploader
from bn_ui.workspace import Workspace

_SAMPLE = 0.357688


def menu(ws: Workspace, ready: bool) -> PopoverContainer:
    """Show the menu, and return Save for the caller to fill. A file waits until the browser has sent its autosave."""
    with st.container(key="menu", horizontal=True, gap="xsmall"):
        if st.button("New", disabled=not ready):
            perform(ws, "new_model")
        _open(ws, ready)
        if name := st.menu_button(
            "Examples", EXAMPLES, format_func=lambda name: example(name).name, disabled=not ready
        ):
            perform(ws, "open_example", name)
        saving = st.popover("Save", key="save", on_change="rerun", disabled=not ready)
        if style := st.menu_button("Digits", STYLES, format_func=lambda style: style.text(_SAMPLE), disabled=not ready):
            ws.numbers = style
    return saving


def _open(ws: Workspace, ready: bool) -> None:
    if ready and (file := uploaded("upload")):
        perform(ws, _opener(*file), *file)
    # No list of types: the content tells the format, whatever the suffix.
    uploader("upload", "Open a model", width=64)


def _opener(data: bytes, filename: str) -> str:
    """Name the operation that opens a file: one button takes models, lessons and cases."""
    if filename.lower().endswith((".csv", ".tsv", ".xlsx")):
        return "open_cases"
    return "open_lesson" if ".toml" in filename.lower() or b"[[step]]" in data[:10_000] else "open_file"
