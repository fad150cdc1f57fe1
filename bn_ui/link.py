"""The conversation with one browser tab, which assets/link.js holds up the other end of.

The browser keeps a numbered outbox and posts all of it until an answer says how far it has been applied, so an
operation is applied once however often the network fails. A link starts empty, after a reload and a server restart
alike: the browser's first post carries the autosave.
"""

import secrets
import threading
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from bn_core.errors import FormatError
from bn_ui import autosave, canvas, jobs
from bn_ui.markup import Html, button, icon, join, tag
from bn_ui.operations import perform
from bn_ui.operations.lessons import lay_desk
from bn_ui.operations.registry import OWN
from bn_ui.panels.controls import failure
from bn_ui.shown import Download, Shown
from bn_ui.workspace import Notice, Workspace

Outline = Callable[[Workspace], Shown]
Post = Mapping[str, Any]


@dataclass(eq=False)
class Link:
    outline: Outline  # of the page that is open
    ws: Workspace = field(default_factory=Workspace)
    session: str = field(default_factory=lambda: secrets.token_hex(16))  # the secret that a post must carry
    inbox: deque[Post] = field(default_factory=deque)
    client: str | None = None  # the page load that this link serves
    applied: int = 0  # the number of the last operation applied
    sent: int = 0  # the number of the last message to the browser
    received: int = 0  # and of the last that it is known to have had
    unreadable: bool = False
    saving: bool = False  # whether the Save menu is open
    framed: Any = None  # the `frame` that Streamlit last drew
    _mirror: autosave.Mirror = field(default_factory=autosave.Mirror)
    _drawing: tuple[int, Any] = (0, None)
    _shown: Shown | None = None
    _lock: threading.Lock = field(default_factory=threading.Lock)

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Have the workspace to oneself, with every post so far applied."""
        with self._lock:
            while self.inbox:
                self._receive(self.inbox.popleft())
            yield

    def answer(self) -> dict[str, Any]:
        """Return the next message. It leaves out what the browser is known to have."""
        with self.turn():
            if not self.client:
                return {"client": None}
            ws, shown = self.ws.on_screen, self.shown()
            self.sent += 1
            if (drawing := canvas.drawing(ws, shown)) is not self._drawing[1]:
                self._drawing = self.sent, drawing
            return {
                "client": self.client,
                "number": self.sent,
                "applied": self.applied,
                "unreadable": self.unreadable,
                "reframe": self.frame() != self.framed,
                "record": self._mirror.update(self.ws, self.sent, self.received),
                "drawing": drawing if self._drawing[0] > self.received else None,
                "view": canvas.view(ws, shown, on_desk=ws is not self.ws),
                "panel": _panel(self.ws.page, shown),
            }

    def download(self) -> Download | None:
        with self.turn():
            return self.shown().download

    def open_page(self, page: str, outline: Outline) -> None:
        ws, self.outline, self._shown = self.ws, outline, None
        if ws.page != page:
            ws.page, ws.notice, ws.go_to = page, None, None
            ws.mode = "see" if ws.mode == "not" else ws.mode

    def shown(self) -> Shown:
        if self._shown is None:
            self.ws.on_screen.numbers = self.ws.numbers
            try:
                self._shown = self.outline(self.ws)
            except Exception as error:
                self._shown = Shown(failure(error))
        return self._shown

    def frame(self) -> Any:
        """Return all that Streamlit's part of the screen depends on: the page, the menu and the uploader."""
        return self.client and (self.client, self.ws.go_to, self.saving and self.applied, self.shown().upload)

    def _receive(self, post: Post) -> None:
        if post.get("left") and post["client"] == self.client:
            self._start(None, Workspace())  # Streamlit holds on to a closed tab's session for minutes
        elif post["client"] != self.client and "record" in post:
            self._start(post["client"], self._restored(post["record"]))
            self.applied = post["applied"]
        if post["client"] == self.client:
            self.received = max(self.received, post["received"])
            for number, operation, on_desk in post["outbox"]:
                if number > self.applied:
                    self.applied, self._shown = number, None
                    self._perform(operation, on_desk)

    def _start(self, client: str | None, ws: Workspace) -> None:
        jobs.stop_all(self.ws)
        ws.page = self.ws.page
        self.client, self.ws, self.received = client, ws, 0
        self._mirror, self._drawing, self._shown = autosave.Mirror(), (0, None), None

    def _perform(self, operation: list[Any], on_desk: bool) -> None:
        """Apply an operation where the user aimed it: a click in a lesson must never land on their own work."""
        ws = self.ws
        if not on_desk or operation[0] in OWN:
            perform(ws, *operation)
            if ws.on_screen is not ws:
                ws.on_screen.notice, ws.notice = ws.notice, None
        elif ws.desk:
            perform(ws.desk, *operation)
        ws.go_to = None if ws.go_to == ws.page else ws.go_to

    def _restored(self, record: Mapping[str, Any] | None) -> Workspace:
        try:
            lay_desk(ws := autosave.restored(record) if record else Workspace())
        except FormatError as error:
            self.unreadable = True
            return Workspace(notice=Notice(str(error), problem=True))
        return ws


def _panel(page: str, shown: Shown) -> Html:
    body = tag("div.bb.panel.body", shown.body, data_key=f"{page} {shown.scroll}")
    offer = (file := shown.download) and button([icon("download"), file.label], None, data_download=True)
    return join(tag("div.bb.panel.head", shown.head), body, offer and tag("div.bb.panel.offer", offer))
