"""Files on their way in, through Streamlit's uploader."""

from typing import Any

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

from bn_core.data.limits import MAX_BYTES
from bn_ui.operations import perform
from bn_ui.shown import Upload
from bn_ui.workspace import Workspace


def uploader(what: str, label: str, **options: Any) -> None:
    st.file_uploader(label, key=_key(what), label_visibility="collapsed", **options)


def uploaded(what: str) -> tuple[bytes, str] | None:
    """Take the content and the name of the file in an uploader, which can then take the same file again."""
    if not (upload := st.session_state.get(_key(what))):
        return None
    st.session_state[f"{what} taken"] += 1
    # Streamlit would keep every file until the tab is closed.
    if (context := get_script_run_ctx()) and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, upload.file_id)
    return upload.getvalue(), upload.name


def take_panel_file(ws: Workspace) -> None:
    """Open the file in the uploader that the last run placed below the panel."""
    if (what := st.session_state.get("uploading")) and (file := uploaded(what)):
        perform(ws, f"open_{what}", *file)


def panel_uploader(upload: Upload) -> None:
    st.session_state["uploading"] = upload.what
    with st.container(key="widgets"), st.container(key=f"{upload.what}_uploader"):
        uploader(upload.what, upload.label, max_upload_size=MAX_BYTES // 10**6)


def _key(what: str) -> str:
    return f"{what}{st.session_state.setdefault(f'{what} taken', 0)}"
