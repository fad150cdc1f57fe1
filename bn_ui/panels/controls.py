"""Controls for the choices that pages keep in `Workspace.choices`."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from bn_core.errors import Error
from bn_ui.markup import Html, Operation, button, choice, icon, icon_button, join, switch, tag
from bn_ui.shown import Shown
from bn_ui.workspace import Workspace

Tab = Callable[[Workspace], Shown | Html]


def tabbed(ws: Workspace, tabs: Mapping[str, Tab], hint: str = "", op: str = "choose") -> Shown:
    """Show the page's chosen tab. A question that makes no sense is answered with the reason."""
    key = f"{ws.page} tab"
    current = ws.chosen(key, list(tabs))
    try:
        content = tabs[current](ws)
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


def complaint(error: Error | str) -> Html:
    return tag("p.complaint", icon("error"), tag("span", str(error)), role="alert")


def picker(ws: Workspace, key: str, label: str, options: Sequence[str]) -> tuple[str, Html]:
    """Return the chosen one of `options`, by default the first, and a drop-down list to choose another."""
    value = ws.chosen(key, options)
    return value, choice(label, zip(options, options, strict=True), value, ("choose", key))


def toggle(ws: Workspace, key: str, label: str, options: Sequence[str]) -> tuple[str, Html]:
    """Like `picker`, with a row of buttons."""
    value = ws.chosen(key, options)
    return value, switch(label, {option: option for option in options}, value, ("choose", key))


def checkbox(label: str, checked: bool, op: Operation, **attributes: Any) -> Html:
    symbol = "check_box" if checked else "check_box_outline_blank"
    return button([icon(symbol), label], op, ".plain", aria_pressed=checked, **attributes)


def stepper(key: str, at: int, last: int, noun: str, label: Any) -> Html:
    """Make the buttons that move the whole number under `key` between 0 and `last`."""
    return tag(
        "div.stepper",
        icon_button("chevron_left", f"Previous {noun}", ("step", key, -1, last), at > 0),
        tag("span", label, role="status"),
        icon_button("chevron_right", f"Next {noun}", ("step", key, +1, last), at < last),
    )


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
