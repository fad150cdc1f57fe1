"""Controls for the choices that pages keep in `Workspace.choices`."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from bn_core.boxes import boxed
from bn_core.errors import Error
from bn_core.node import Node
from bn_ui.markup import Html, Operation, button, choice, icon, icon_button, join, switch, tag
from bn_ui.panels.empty import no_answer
from bn_ui.panels.notation import complaint
from bn_ui.shown import Shown
from bn_ui.workspace import Workspace

T = TypeVar("T")
Tab = Callable[[Workspace], Shown | Html]


def tabbed(ws: Workspace, tabs: Mapping[str, Tab], hint: str = "", op: str = "choose") -> Shown:
    """Show the page's chosen tab. A question that makes no sense is answered with the reason."""
    key = f"{ws.page} tab"
    current = ws.chosen(key, list(tabs))
    try:
        content = tabs[current](ws)
    except Error as error:
        content = no_answer(ws, error)
    except Exception as error:  # the tab is part of the autosave, so even our own fault must leave a way to another
        content = failure(error)
    shown = content if isinstance(content, Shown) else Shown(content)
    row = [button(label, (op, key, label), role="tab", aria_selected=label == current) for label in tabs]
    head = join(tag("div.tabs", row, role="tablist"), shown.head)
    return replace(shown, head=head, hint=shown.hint or hint, scroll=f"{current} {shown.scroll}")


def failure(error: Exception) -> Html:
    if isinstance(error, Error):
        return complaint(error)
    logging.getLogger(__name__).error("A panel failed.", exc_info=error)
    return complaint("Beliefboard failed to show this, and your work is unchanged. The server's log has the cause.")


def picker(ws: Workspace, key: str, label: str, options: Sequence[str]) -> tuple[str, Html]:
    """Return the chosen one of `options`, by default the first, and a drop-down list to choose another."""
    value = ws.chosen(key, options)
    return value, choice(label, zip(options, options, strict=True), value, ("choose", key))


def node_picker(ws: Workspace, label: str, names: Sequence[str] = ()) -> tuple[Node, Html]:
    """Like `picker`, for the selected node, among `names` or else among all the boxes."""
    names = names or [node.name for node in boxed(ws.net)]
    name = selected if isinstance(selected := ws.step.selected, str) and selected in names else names[0]
    return ws.net[name], ws.memo(
        "node picker", (label, names, name), lambda: choice(label, zip(names, names, strict=True), name, ("select",))
    )


def toggle(ws: Workspace, key: str, label: str, options: Sequence[str]) -> tuple[str, Html]:
    """Like `picker`, with a row of buttons."""
    value = ws.chosen(key, options)
    return value, switch(label, {each: each for each in options}, value, ("choose", key))


def checkbox(label: str, checked: bool, op: Operation, **attributes: Any) -> Html:
    symbol = "check_box" if checked else "check_box_outline_blank"
    return button([icon(symbol), label], op, ".plain", aria_pressed=checked, **attributes)


def option(ws: Workspace, key: str, label: str) -> tuple[bool, Html]:
    """Like `picker`, with a checkbox that starts empty."""
    checked = ws.chosen(key, [False, True])
    return checked, checkbox(label, checked, ("choose", key, not checked))


def stepper(key: str, at: int, last: int, noun: str, label: Any) -> Html:
    """Make the buttons that move the whole number under `key` between 0 and `last`."""
    return tag(
        "div.stepper",
        icon_button("chevron_left", f"Previous {noun}", ("step", key, -1, last), at > 0),
        tag("span", label, role="status"),
        icon_button("chevron_right", f"Next {noun}", ("step", key, +1, last), at < last),
    )


def paged(ws: Workspace, key: str, items: Sequence[T], size: int, noun: str) -> tuple[Sequence[T], Html]:
    """Return the chosen page of `items` and, if there are other pages, the buttons that turn to them."""
    if len(items) <= size:
        return items, Html()
    last = (len(items) - 1) // size
    at = ws.chosen(key, range(last + 1))
    page = items[at * size : (at + 1) * size]
    label = f"{noun.capitalize()} {at * size + 1:,}–{at * size + len(page):,} of {len(items):,}"
    return page, stepper(key, at, last, noun, label)


def node_set(label: str, members: Sequence[str], others: Iterable[str], op: Operation) -> Html:
    """Show nodes as chips, with a list of `others` to add. Both send `op` with the node's name."""
    chips = [
        button([tag("span", name), icon("close")], (*op, name), ".chip", aria_label=f"Take {name} out of {label}")
        for name in members
    ]
    options = [("", "+" if members else "+ Add"), *((name, name) for name in others if name not in members)]
    return join(chips, len(options) > 1 and choice(f"Add to {label}", options, "", op, ".adding.short"))


def copy_button(label: str, text: str, **attributes: Any) -> Html:
    return button(
        [icon("content_copy"), label], None, ".small", data_copy=text, aria_label=f"Copy {label}", **attributes
    )
