"""The frame that every page shares: the menu, and places for the canvas and the page's own panel.

Streamlit draws this frame, and only when it changes. The browser fills the two places from bn_ui/link.py's messages.
"""

import secrets

import streamlit as st

from bn_ui import exchange, serving
from bn_ui.link import Link, Outline
from bn_ui.menu import menu
from bn_ui.saving import save_menu
from bn_ui.uploads import panel_uploader, take_panel_file


def screen(page: str, outline: Outline) -> None:
    """Show a page, whose `outline` says what goes in the panel and on the canvas."""
    if not (link := st.session_state.get("link")):
        link = st.session_state["link"] = Link(outline)
        exchange.LINKS[link.session] = link
    with link.turn():
        link.open_page(page, outline)
        take_panel_file(link.ws)
        saving = menu(link.ws, ready=link.client is not None)
        if link.ws.go_to not in (None, page):
            st.switch_page(f"pages/{link.ws.go_to}.py")
        with st.container():
            left, right = st.container(key="canvas"), st.container(key="side")
        with right:
            serving.component("side")(key="panel")
            if link.client and (upload := link.shown().upload):
                panel_uploader(upload)
        if link.client and saving.open:
            with saving:
                save_menu(link.ws.on_screen, link.shown())
        link.saving = bool(saving.open)
        link.framed = link.frame()
    with left:
        # Any run may have changed the workspace. A new name tells the browser to ask.
        data = {"session": link.session, "run": secrets.token_hex(4)}
        serving.component("board")(key="board", data=data, on_reframe_change=lambda: None)
