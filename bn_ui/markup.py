"""HTML in which users' text stays text: every string that `tag` did not make is escaped.

A control names the operation that it sends, as in `data-op='["select", "Rain"]'`. assets/panel.js does the sending.
"""

import html
import json
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

Operation = tuple[Any, ...]


class Html(str):
    """Markup that is safe to send as it is."""


def join(*content: Any) -> Html:
    """Concatenate text, markup and iterables of them. None, False and empty values add nothing."""
    return Html(_joined(content))


def _joined(content: Iterable[Any]) -> str:
    return "".join(
        [
            item if isinstance(item, Html) else html.escape(item) if isinstance(item, str) else _joined(item)
            for item in content
            if item
        ]
    )


def tag(selector: str, *content: Any, **attributes: Any) -> Html:
    """Make an element from a selector such as "td.number". Attributes that are not text are written as JSON.

    >>> tag("p.note", "a < b", data_op=("undo",), hidden=None)
    '<p class="note" data-op="[&quot;undo&quot;]">a &lt; b</p>'
    """
    name, start = _start(selector)
    for key, value in attributes.items():
        if value is not None:
            start += f' {key.replace("_", "-")}="{html.escape(value if isinstance(value, str) else json.dumps(value))}"'
    return Html(f"{start}>" if name == "input" else f"{start}>{_joined(content)}</{name}>")


@lru_cache(1024)
def _start(selector: str) -> tuple[str, str]:
    name, *classes = selector.split(".")
    return name, f'<{name} class="{html.escape(" ".join(classes))}"' if classes else f"<{name}"


def icon(symbol: str) -> Html:
    """Show one of the Material symbols that Streamlit ships."""
    return tag("span.icon", data_icon=symbol, aria_hidden=True)


def button(label: Any, op: Operation | None, style: str = "", enabled: bool = True, **attributes: Any) -> Html:
    # aria-disabled, unlike disabled, lets a button keep the keyboard's focus when it has nothing more to do.
    disabled = None if enabled else True
    return tag(f"button{style}", label, type="button", data_op=op, aria_disabled=disabled, **attributes)


def icon_button(symbol: str, label: str, op: Operation | None, enabled: bool = True, **attributes: Any) -> Html:
    return button(icon(symbol), op, ".plain", enabled, aria_label=label, title=label, **attributes)


def field(label: str, value: str, op: Operation, style: str = "", **attributes: Any) -> Html:
    """Make a text field that sends `op` with its text added, on Enter or on leaving it."""
    return tag(
        f"input{style}",
        aria_label=label,
        value=value,
        data_change=op,
        autocomplete="off",
        spellcheck=False,
        **attributes,
    )


def text_area(label: str, text: str, op: Operation, rows: int, placeholder: str) -> Html:
    return tag("textarea", text, aria_label=label, data_change=op, rows=rows, placeholder=placeholder)


def choice(label: str, options: Iterable[tuple[str, str]], value: str, op: Operation, style: str = "") -> Html:
    """Make a drop-down list of (value, text) that sends `op` with the chosen value added."""
    listed = [_option(key, text, key == value) for key, text in options]
    return tag(f"select{style}", listed, aria_label=label, data_change=op)


@lru_cache(2**13)  # lists of every node come again with each click
def _option(key: str, text: str, chosen: bool) -> Html:
    return tag("option", text, value=key, selected="" if chosen else None)


def switch(label: str, options: dict[str, Any], value: str, op: Operation) -> Html:
    """Make a row of buttons of which one is pressed."""
    buttons = (button(text, (*op, key), aria_pressed=key == value, data_key=key) for key, text in options.items())
    return tag("div.switch", buttons, role="group", aria_label=label)


def separated(items: Iterable[Any], separator: str = ", ") -> Html:
    return join((separator if i else "", item) for i, item in enumerate(items))
