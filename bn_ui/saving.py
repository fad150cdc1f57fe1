"""The Save menu: the model for any program, its picture, its numbers, and a link to it."""

from collections.abc import Callable, Iterable
from functools import partial
from urllib.parse import urlsplit

import streamlit as st

from bn_core import formats, sheets
from bn_core.errors import TooLarge
from bn_core.picture import Scene, painted
from bn_core.script import script
from bn_ui import sharing
from bn_ui.canvas import on_canvas
from bn_ui.markup import Html, button, icon, tag
from bn_ui.questions import questions
from bn_ui.serving import show
from bn_ui.shown import Shown, file_stem
from bn_ui.workspace import Workspace

_PICTURES = {"SVG": ".svg", "PNG": ".png", "PDF": ".pdf", "TikZ": ".tex"}
_LONG_LINK = 8000


def save_menu(ws: Workspace, shown: Shown) -> None:
    sections: dict[str, Callable[[Workspace], None]] = {
        "Model": _model,
        "Picture": partial(_picture, shown=shown),
        "Numbers": _numbers,
        "Share": _share,
    }
    with st.container(key="saving", width=400):
        for tab, section in zip(
            st.tabs(list(sections), key="saving_tab", on_change="rerun"), sections.values(), strict=True
        ):
            if tab.open:
                with tab:
                    section(ws)


def _model(ws: Workspace) -> None:
    document, named = ws.step.document, {form.name: form for form in formats.FORMATS}
    chosen = st.pills(
        "Format", list(named), default=formats.FORMATS[0].name, required=True, label_visibility="collapsed"
    )
    form = named[chosen]
    suffix, refusal = form.suffixes[0], form.refusal(document)
    remarks = [refusal] if refusal else list(form.remarks(document))
    st.html(
        tag("div.bb.remarks", [tag("p", text) for text in remarks or ["This format keeps everything in the model."]])
    )
    _download(
        ws, f"Download as {suffix}", suffix, lambda: formats.dump(document, suffix).data, bool(refusal), main=True
    )


def _picture(ws: Workspace, shown: Shown) -> None:
    document, answer = on_canvas(ws, shown)
    scene = Scene(
        document,
        answer.arrays,
        ws.prior_of(document.network).arrays,
        shown.highlight,
        ws.numbers,
        answer.errors,
        answer.utilities,
        ws.at,
    )
    st.caption("The whole network, with its bars and highlights.")
    with st.container(horizontal=True):
        for label, suffix in _PICTURES.items():
            _download(ws, label, suffix, partial(painted, scene, suffix), not ws.net)


def _numbers(ws: Workspace) -> None:
    document = ws.step.document
    rows = {
        "Posteriors": partial(sheets.posterior_rows, document, ws.answer.arrays, ws.prior.arrays),
        "Tables": partial(sheets.table_rows, ws.net),
    }
    try:
        sheets.check_tables_fit(ws.net)
    except TooLarge as error:
        st.caption(str(error))
        del rows["Tables"]
    for title, source in rows.items():
        _sheet_files(ws, title, source)
    _download(ws, "Python script that repeats this query", ".py", partial(script, document, questions(ws)))


def _sheet_files(ws: Workspace, title: str, rows: Callable[[], Iterable[sheets.Row]]) -> None:
    with st.container(horizontal=True):
        _download(ws, f"{title} as CSV", f" {title.lower()}.csv", lambda: sheets.csv_file(rows()))
        _download(ws, f"{title} as xlsx", f" {title.lower()}.xlsx", lambda: sheets.xlsx_file(title, rows()))


def _share(ws: Workspace) -> None:
    shared, address = sharing.Shared(ws.step, ws.choices, ws.numbers), st.context.url or ""
    try:
        fragment = ws.memo("link", shared, lambda: sharing.fragment(shared))
    except TooLarge as error:
        st.caption(str(error))
        return
    frame = tag(
        "iframe", src=f"{address}?embed=true#{fragment}", width="100%", height="520", title=ws.net.name or "Beliefboard"
    )
    notes = [
        "The link holds the model, its evidence and this page. Nothing is stored on the server.",
        urlsplit(address).hostname in ("localhost", "127.0.0.1")
        and "It points to localhost, so it opens for those who run Beliefboard on their own computer.",
        len(fragment) > _LONG_LINK
        and f"It has {len(fragment):,} characters, and some mail and chat programs cut that.",
    ]
    show(
        "share",
        tag(
            "div.bb.panel",
            _to_copy("Link", f"{address}#{fragment}"),
            _to_copy("Code to embed in a course page", frame),
            [tag("p.muted", note) for note in notes if note],
        ),
    )


def _to_copy(label: str, text: str) -> Html:
    return tag(
        "div.copyable",
        tag("h3", label),
        tag("input", value=text, readonly="", aria_label=label),
        button([icon("content_copy"), "Copy"], None, data_copy=text, aria_label=f"Copy the {label.lower()}"),
    )


def _download(
    ws: Workspace, label: str, ending: str, make: Callable[[], bytes | str], disabled: bool = False, main: bool = False
) -> None:
    """Offer a file, which is made only when it is asked for."""
    stem = file_stem(ws.net.name, "model")
    st.download_button(
        label,
        make,
        stem + ending,
        on_click="ignore",
        disabled=disabled,
        type="primary" if main else "secondary",
        width="stretch",
    )
