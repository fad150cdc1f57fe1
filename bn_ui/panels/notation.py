"""Notation, verdicts and tables of numbers, in which a name shows exactly as it was typed."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from bn_core.errors import Error
from bn_core.numbers import six_digits
from bn_ui.markup import Html, icon, join, separated, tag


def p(target: Any, given: Iterable[Any] = ()) -> Html:
    """Write P(target | given)."""
    conditions = separated(given)
    return tag("span.term", tag("i", "P"), "(", target, conditions and [" | ", conditions], ")")


def independent(x: Any, y: Any, given: Sequence[str], holds: bool = True) -> Html:
    """Write X ⫫ Y | Z."""
    sign = tag(
        "span.perp" if holds else "span.perp.not",
        role="img",
        aria_label="independent of" if holds else "not independent of",
    )
    return tag("span.math.statement", x, " ", sign, " ", y, given and [" | ", some(given)])


def some(names: Sequence[str], most: int = 8) -> Html:
    """List names, or the first few of very many."""
    return (
        separated(names)
        if len(names) <= most
        else join(separated(names[: most - 1]), f", … {len(names) - most + 1:,} more")
    )


def bar(share: float) -> Html:
    return tag("span.meter", tag("span", style=f"width:{share:.1%}"), aria_hidden=True)


def verdict(tone: str, heading: str, *lines: Any, symbol: str = "") -> Html:
    """Give a page's answer in words. In presentation mode it is all of the panel that stays."""
    paragraphs = [line if isinstance(line, Html) else tag("p", line) for line in lines if line]
    return tag(f"div.verdict.{tone}", tag("h2", symbol and icon(symbol), heading), paragraphs, role="status")


def complaint(error: Error | str) -> Html:
    return tag("p.complaint", icon("error"), tag("span", str(error)), role="alert")


def glossary(meanings: Mapping[str, Any], code: bool = False) -> Html:
    """Set terms beside their meanings. With `code`, the terms are things to type."""
    rows = [[tag("dt", tag("code", term) if code else term), tag("dd", meaning)] for term, meaning in meanings.items()]
    return tag("dl.guide.syntax" if code else "dl.guide", rows)


def numbers_table(head: Iterable[Any], rows: Iterable[tuple[Any, Iterable[Any]]], style: str = "") -> Html:
    """Set numbers after their labels, with six digits. None stands for a number that is not defined."""

    def cell(value: Any) -> Html:
        return tag("td", "–" if value is None else value if isinstance(value, str) else six_digits(value))

    body = [tag("tr", tag("th", label, scope="row"), map(cell, values)) for label, values in rows]
    heading = tag("thead", tag("tr", [tag("th", column, scope="col") for column in head]))
    return tag("div.scrolls", tag(f"table.numbers{style}", heading, tag("tbody", body)))


def editable_table(head: Iterable[Any], rows: Sequence[Html], **attributes: Any) -> Html:
    """Frame rows of fields, which assets/grid.js lets the keyboard move among."""
    table = tag("table", tag("thead", tag("tr", head)), tag("tbody", rows))
    return tag("div.grid.long" if len(rows) > 5 else "div.grid", table, **attributes)


def fraction(numerator: Any, denominator: Any) -> Html:
    return tag("span.fraction", tag("span", numerator), tag("span.unseen", " / "), tag("span", denominator))


def summed(over: Any) -> Html:
    return tag("span.sum", tag("span", "∑"), tag("span", over))
