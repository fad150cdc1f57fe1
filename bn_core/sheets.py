"""Tables and posteriors as spreadsheets, in which a name such as =SUM(A1) stays text."""

import csv
import io
import itertools
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from bn_core.distributions import Array, Combination
from bn_core.document import Document
from bn_core.errors import TooLarge
from bn_core.network import Network
from bn_core.node import Node
from bn_core.slices import first_step, later_step

Row = Sequence[str | float | None]

MAX_ROWS, MAX_COLUMNS = 2**20, 2**14  # what Excel holds
FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")
_NOT_IN_XML = re.compile("[\0-\b\v\f\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def posterior_rows(document: Document, beliefs: Mapping[str, Array], priors: Mapping[str, Array]) -> Iterator[Row]:
    """Give a row for each state of each node. A number that is unknown is left blank."""
    yield "Node", "State", "Posterior", "Prior", "Evidence"
    net = document.network
    steps = range(document.steps if net.is_dynamic else 1)
    for name, node in {
        net.at_step(n.name, step): n for step in steps for n in net.nodes if n.kind != "utility"
    }.items():
        finding, blank = document.evidence.get(name), [None] * len(node.states)
        columns = (arrays[name].tolist() if name in arrays else blank for arrays in (beliefs, priors))
        for i, (state, posterior, prior) in enumerate(zip(node.states, *columns, strict=True)):
            setting = "do" if document.do.get(name) == state else "observed" if finding == state else None
            yield (
                name,
                state,
                posterior,
                prior,
                f"likelihood {finding[i]}" if isinstance(finding, tuple) else setting,
            )


def table_rows(net: Network) -> Iterator[Row]:
    """Give each table as a title, a header and its rows, a form that can be pasted back into the table editor."""
    for step, node in _tables(net):
        letter = "U" if node.kind == "utility" else "P"
        yield [f"{letter}({node.name} | {', '.join(node.parents)})" if node.parents else f"{letter}({node.name})"]
        if isinstance(total := node.distribution, Combination):
            yield from [[total.expression]] if total.expression else zip(node.parents, total.weights, strict=True)
            yield ()
            continue
        yield *node.parents, *node.states
        labels = itertools.product(*(step[parent].states for parent in node.parents))
        for label, cells in zip(labels, step.cells(node.name).reshape(-1, len(node.states)), strict=True):
            yield *label, *(None if math.isnan(p) else p for p in cells.tolist())
        yield ()


def _tables(net: Network) -> list[tuple[Network, Node]]:
    first, later = first_step(net), later_step(net)
    tables = [(first, node) for node in first.nodes if node.kind != "decision"]
    return tables + [(later, later[node.name]) for node in net.nodes if node.past]


def check_tables_fit(net: Network) -> None:
    rows = sum(math.prod(step.shape(node.name)[:-1]) + 3 for step, node in _tables(net))
    if rows > MAX_ROWS or any(len(node.parents) + len(node.states) > MAX_COLUMNS for node in net.nodes):
        raise TooLarge(f"The tables do not fit in a spreadsheet's {MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns.")


def csv_file(rows: Iterable[Row]) -> bytes:
    """Write UTF-8 with the mark that Excel needs. Text that could start a formula gets an apostrophe in front.

    >>> csv_file([["=1+1", "Våt", 0.5]]).decode("utf-8-sig")
    '"\\'=1+1","Våt",0.5\\r\\n'
    """
    text = io.TextIOWrapper(file := io.BytesIO(), "utf-8-sig", "replace", newline="")
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(
        ["'" + cell if isinstance(cell, str) and FORMULA.match(cell) else cell for cell in row] for row in rows
    )
    text.flush()
    return file.getvalue()


def xlsx_file(title: str, rows: Iterable[Row]) -> bytes:
    import openpyxl  # only on demand, to keep start-up quick

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet(title)
    sheet.sheet_format.defaultColWidth = 16

    def text(value: str) -> object:
        cell = openpyxl.cell.WriteOnlyCell(sheet, _NOT_IN_XML.sub(" ", value))
        cell.data_type = "s"  # openpyxl would make a formula of "=…", and an error of "#N/A"
        if FORMULA.match(value):
            cell.quotePrefix = True  # so that it stays text when the user edits it
        return cell

    for row in rows:
        sheet.append([text(cell) if isinstance(cell, str) else cell for cell in row])
    book.save(file := io.BytesIO())
    return file.getvalue()
