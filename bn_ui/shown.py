"""What a page puts on screen."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from bn_core.document import Document
from bn_core.highlight import Highlight
from bn_ui.answer import Answer
from bn_ui.markup import Html, Operation


@dataclass(frozen=True)
class Upload:
    what: str  # the file goes to the operation `open_<what>`
    label: str


@dataclass(frozen=True)
class Download:
    label: str
    name: str
    make: Callable[[], bytes | str]  # called only when the file is asked for


def file_stem(title: str, otherwise: str) -> str:
    return re.sub(r"[^\w -]+", "", title).strip()[:80] or otherwise


@dataclass(frozen=True)
class Shown:
    body: Html  # the part of the panel that scrolls
    highlight: Highlight = field(default_factory=Highlight)
    head: Html = field(default_factory=Html)  # and the part above it, which stays
    hint: str = ""
    title_click: Operation = ("select",)  # sent with the node's name added
    document: Document | None = None  # drawn in place of the user's. Settings that it lacks show as set aside
    answer: Answer | None = None  # the bars, in place of the document's own beliefs
    upload: Upload | None = None  # a file that is asked for below the panel
    download: Download | None = None  # or offered there
    locked: bool = False  # against changes to the graph
    foreign: bool = False  # the document is another model than the user's, so its bars cannot be clicked
    scroll: str = ""  # the body goes back to its top when this changes
