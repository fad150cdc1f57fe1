"""Beliefboard's own JSON, which keeps everything. docs/document.md describes it."""

import itertools
import json
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from bn_core.distributions import (
    Array,
    Combination,
    Deterministic,
    Distribution,
    Draft,
    NoisyMax,
    Table,
    Utilities,
    check_size,
    table_or_draft,
)
from bn_core.document import Case, Document
from bn_core.errors import FormatError, ModelError
from bn_core.formats import limits
from bn_core.formats.rows import rounded_rows
from bn_core.network import STEPS, Network
from bn_core.node import KINDS, UTILITY_STATES, Node
from bn_core.slices import later_node
from bn_core.wording import counted, listing

VERSION = 1

Data = dict[str, Any]
NodeReader = Callable[[Data, Mapping[str, int]], Node]

_DOCUMENT = {
    "format": str,
    "version": int,
    "name": str,
    "notes": str,
    "steps": int,
    "nodes": list,
    "positions": dict,
    "evidence": dict,
    "do": dict,
    "cases": dict,
}
_NODE = {
    "name": str,
    "kind": str,
    "title": str,
    "notes": str,
    "latent": bool,
    "mark": str,
    "states": list,
    "parents": list,
    "distribution": dict,
    "static": bool,
    "past": list,
    "later": dict,
}
_DISTRIBUTIONS = {
    "table": ["rows"],
    "draft": ["rows"],
    "deterministic": ["outcomes"],
    "noisy-max": ["causes", "leak"],
    "utilities": ["rows"],
    "weighted-sum": ["weights"],
    "expression": ["text"],
}
_CELL_TYPES = {int, float, type(None)}
_encoded = json.JSONEncoder(ensure_ascii=False).encode
_JSON_NAMES = {str: "text", int: "a whole number", bool: "true or false", list: "a list", dict: "an object"}


def render(document: Document) -> str:
    """Write one table row a line, so that changing a number changes one line."""
    return _indented(document_to_data(document), "") + "\n"


def parse(text: str) -> Document:
    limits.check_brackets(text.count("[") + text.count("{"))
    try:
        return document_from_data(json.loads(text, object_pairs_hook=_without_repeats))
    except json.JSONDecodeError as error:
        raise FormatError(f"Line {error.lineno}, column {error.colno}: this is not valid JSON ({error.msg}).") from None
    except (RecursionError, ValueError):
        raise FormatError("The JSON is nested too deeply, or holds a number that is too long.") from None
    except ModelError as error:
        raise FormatError(str(error)) from None


def node_to_data(node: Node) -> Data:
    optional = {
        "title": node.title,
        "notes": node.notes,
        "latent": node.latent,
        "mark": node.mark,
        "static": node.static,
    }
    data = {"name": node.name, "kind": node.kind, **{key: value for key, value in optional.items() if value}}
    data |= {} if node.kind == "utility" else {"states": list(node.states)}
    data["parents"] = list(node.parents)
    numbers = {
        "distribution": _distribution_to_data(node, node.distribution),
        "past": list(node.past),
        "later": _distribution_to_data(node, node.later),
    }
    return data | {key: value for key, value in numbers.items() if value}


def _distribution_to_data(node: Node, distribution: Distribution | None) -> Data | None:
    match distribution:
        case Table(cells):
            return {"type": "table", "rows": cells.reshape(-1, len(node.states)).tolist()}
        case Draft(cells) | Utilities(cells):
            rows = [[None if math.isnan(p) else p for p in row] for row in cells.reshape(-1, len(node.states)).tolist()]
            return {"type": "utilities" if node.kind == "utility" else "draft", "rows": rows}
        case Deterministic(_, outcomes):
            return {"type": "deterministic", "outcomes": [node.states[i] for i in outcomes]}
        case NoisyMax(causes, leak):
            tables = [cause.cells.tolist() for cause in causes]
            return {"type": "noisy-max", "causes": tables, "leak": leak.cells.tolist()}
        case Combination(weights, ""):
            return {"type": "weighted-sum", "weights": list(weights)}
        case Combination(_, expression):
            return {"type": "expression", "text": expression}
    return None


def document_to_data(document: Document, write_node: Callable[[Node], Any] = node_to_data) -> Data:
    net = document.network
    return {
        "format": "beliefboard",
        "version": VERSION,
        "name": net.name,
        "notes": net.notes,
        **({"steps": net.steps} if net.steps != STEPS else {}),
        "nodes": [write_node(node) for node in net.nodes],
        "positions": {name: list(point) for name, point in net.positions.items()},
        "evidence": dict(document.evidence),
        "do": dict(document.do),
        **({"cases": cases_to_data(document.cases)} if document.cases else {}),
    }


def cases_to_data(cases: Mapping[str, Case]) -> Data:
    return {name: {"evidence": dict(case.evidence), "do": dict(case.do)} for name, case in cases.items()}


def cases_from_data(data: Data) -> dict[str, Case]:
    checked = {
        name: _checked(case, f"The case {name}", {"evidence": dict, "do": dict}, ()) for name, case in data.items()
    }
    return {name: Case(case.get("evidence", {}), case.get("do", {})) for name, case in checked.items()}


def node_from_data(data: Data, sizes: Mapping[str, int]) -> Node:
    """Build a node, given how many states every node in the file has."""
    name = data["name"]
    if data.get("kind", "chance") not in KINDS:
        raise FormatError(f"{name} is of the kind {data['kind']!r}, which this release cannot open.")
    node = Node(
        name,
        _states(data),
        data.get("parents", ()),
        latent=data.get("latent", False),
        title=data.get("title", ""),
        notes=data.get("notes", ""),
        mark=data.get("mark", ""),
        kind=data.get("kind", "chance"),
        past=data.get("past", ()),
        static=data.get("static", False),
    )
    if not all(parent in sizes for parent in (*node.parents, *node.past)):
        return node  # Network names a parent that is missing
    tables = {}
    for key, part, holder in ("distribution", "table", node), ("later", "later", later_node(node)):
        if key in data:
            shape = [sizes[member] for member in (*node.parents, *(node.past if key == "later" else ()), name)]
            tables[part] = _distribution(holder, data[key], shape)
    return node.replace(**tables)


def _states(data: Data) -> Sequence[str]:
    if data.get("kind") != "utility" and "states" not in data:
        raise FormatError(f'{data["name"]} lacks "states".')
    return UTILITY_STATES if data.get("kind") == "utility" else data["states"]


def _distribution(node: Node, data: Data, shape: list[int]) -> Distribution | None:
    name, kind = node.name, str(data.get("type"))
    if kind not in _DISTRIBUTIONS:
        raise FormatError(f"{name} has a distribution of the type {kind!r}. The types are {listing(_DISTRIBUTIONS)}.")
    keys = {"type": str} | dict.fromkeys(_DISTRIBUTIONS[kind], str if kind == "expression" else list)
    _checked(data, f"The distribution of {name}", keys, tuple(keys))
    if kind == "table":
        return _table(name, data["rows"], shape)
    if kind == "draft":
        return table_or_draft(_rows(name, data["rows"], shape).reshape(shape))
    if kind == "utilities":
        return Utilities(_rows(name, data["rows"], shape).reshape(shape))
    if kind == "expression":
        return Combination((1,) * len(node.parents), data["text"])
    if kind == "weighted-sum":
        if len(data["weights"]) != len(node.parents) or not all(map(_is_number, data["weights"])):
            raise FormatError(f'{name} needs a number in "weights" for each of its parents.')
        return Combination(data["weights"])
    if kind == "deterministic":
        check_size(name, shape)
        if len(data["outcomes"]) != (needed := math.prod(shape[:-1])):
            raise FormatError(f"{name} has {counted(len(data['outcomes']), 'outcome')}, and needs {needed:,}.")
        return Deterministic(tuple(shape), tuple(map(node.index, data["outcomes"])))
    if len(data["causes"]) != len(node.parents) or not all(isinstance(rows, list) for rows in data["causes"]):
        raise FormatError(f'{name} needs a list of rows in "causes" for each of its parents.')
    causes = zip(node.parents, shape, data["causes"], strict=False)
    return NoisyMax(
        tuple(_table(f"{name} for {parent}", rows, [size, shape[-1]]) for parent, size, rows in causes),
        _table(f"the leak of {name}", [data["leak"]], shape[-1:]),
    )


def _table(name: str, rows: list, shape: list[int]) -> Table:
    def blame(row: int, fault: str) -> FormatError:
        return FormatError(f"Row {row + 1} of the table of {name} {fault}.")

    return Table(rounded_rows(_rows(name, rows, shape), blame).reshape(shape))


def document_from_data(data: Any, read_node: NodeReader = node_from_data) -> Document:
    if not isinstance(data, dict) or data.get("format") != "beliefboard":
        raise FormatError('This JSON is not a Beliefboard model: it lacks "format": "beliefboard".')
    if isinstance(data.get("version"), int) and data["version"] > VERSION:
        raise FormatError(
            f"This model was saved in format version {data['version']}, and this release reads up to version "
            f"{VERSION}. Upgrade Beliefboard to open it."
        )
    data = _checked(data, "The model", _DOCUMENT, ("version", "nodes"))
    limits.check_nodes(len(data["nodes"]))
    entries = [_checked(entry, f"Node {i}", _NODE, ("name",)) for i, entry in enumerate(data["nodes"], 1)]
    sizes = {entry["name"]: len(_states(entry)) for entry in entries}
    limits.check_parts(sum(sizes.values()), "states")
    limits.check_arcs(sum(len(entry.get("parents", ())) for entry in entries))
    positions = data.get("positions", {})
    for name, point in positions.items():
        if not (isinstance(point, list) and len(point) == 2 and all(_is_number(c) and abs(c) < 1e9 for c in point)):
            raise FormatError(f"The position of {name} must be a list of two numbers.")
    net = Network(
        [read_node(entry, sizes) for entry in entries],
        data.get("name", ""),
        data.get("notes", ""),
        positions,
        data.get("steps", STEPS),
    )
    return Document(net, data.get("evidence", {}), data.get("do", {}), cases_from_data(data.get("cases", {})))


def _checked(data: Any, what: str, types: Mapping[str, type], required: tuple[str, ...]) -> Data:
    """Refuse unknown keys too: a misspelt "parents" must not open as a node that has none."""
    if not isinstance(data, dict):
        raise FormatError(f"{what} must be an object.")
    for key, value in data.items():
        if key not in types:
            raise FormatError(f'{what} has the unknown key "{key}". The keys are {listing(types, 20)}.')
        if not isinstance(value, types[key]):
            raise FormatError(f'{what}: "{key}" must be {_JSON_NAMES[types[key]]}.')
    if missing := [key for key in required if key not in data]:
        raise FormatError(f'{what} lacks "{missing[0]}".')
    return data


def _rows(name: str, rows: list, shape: list[int]) -> Array:
    check_size(name, shape)
    if len(rows) != (needed := math.prod(shape[:-1])):
        raise FormatError(f"The table of {name} has {counted(len(rows), 'row')}, and its parents call for {needed:,}.")
    if (cells := _cells(rows, shape[-1])) is None:
        at = next(at for at, row in enumerate(rows, 1) if _cells([row], shape[-1]) is None)
        raise FormatError(f"Row {at} of the table of {name} must be a list of {counted(shape[-1], 'number')}.")
    return cells


def _cells(rows: list, width: int) -> Array | None:
    """Return the rows as an array, if each is a list of `width` numbers and blanks."""
    if set(map(type, rows)) - {list} or set(map(len, rows)) - {width}:
        return None
    if set(map(type, flat := list(itertools.chain.from_iterable(rows)))) - _CELL_TYPES:
        return None
    try:
        cells = np.array(flat, np.float64).reshape(len(rows), width)
    except OverflowError:
        return None
    return None if np.isinf(cells).any() else cells


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < 1e300


def _without_repeats(pairs: list[tuple[str, Any]]) -> Data:
    data: Data = {}
    for key, value in pairs:
        if key in data:
            raise FormatError(f'The key "{key}" stands twice in one object.')
        data[key] = value
    return data


def _indented(value: Any, indent: str) -> str:
    inner = indent + "  "
    if isinstance(value, dict) and value:
        lines = [f"{inner}{_indented(key, inner)}: {_indented(item, inner)}" for key, item in value.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and value and isinstance(value[0], list | dict):
        if isinstance(value[0], list) and not isinstance(value[0][0], list):  # rows of numbers, all in one go
            return f"[\n{inner}" + _encoded(value)[1:-1].replace("], [", f"],\n{inner}[") + f"\n{indent}]"
        return "[\n" + ",\n".join(inner + _indented(item, inner) for item in value) + f"\n{indent}]"
    return _encoded(value)
