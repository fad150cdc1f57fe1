"""From XDSL to a network. The model is in <nodes>, and how it is drawn in <extensions>."""

import itertools
import re
from functools import partial
from xml.etree.ElementTree import Element

import numpy as np

from bn_core.distributions import Combination, Deterministic, NoisyMax, Table
from bn_core.document import Document
from bn_core.errors import FormatError
from bn_core.formats import limits
from bn_core.formats.assembly import assemble
from bn_core.formats.declarations import PLACEHOLDER_NAMES, Definition, Family, Variable, Written, coordinates
from bn_core.formats.elements import Tree, content, opening
from bn_core.formats.genie.expressions import combination
from bn_core.formats.rows import any_numbers, deterministic, rounded_rows
from bn_core.formats.scanner import excerpt, unescaped
from bn_core.formats.spelling import filled
from bn_core.network import STEPS
from bn_core.node import KINDS
from bn_core.wording import counted

OPENING = opening("smile")

# These releases write tables in which the first parent changes fastest, against the format.
_REVERSED = re.compile(r"aGrUM (?:[12]|3\.[0-3])\.[\d.]+")
_KINDS = {
    "cpt": "chance",
    "deterministic": "chance",
    "noisymax": "chance",
    "noisyadder": "noisy-adder",
    "decision": "decision",
    "utility": "utility",
    "mau": "utility",
    "maux": "utility",
    "equation": "continuous equation",
}


def parse(text: str) -> Document:
    tree = Tree(text, "smile")
    root, nodes = tree.root, tree.only(tree.root, "nodes")
    drawing = root.find("extensions/genie")
    # Submodels only group the boxes, so taking those at any depth flattens them.
    boxes = {} if drawing is None else {box.get("id"): box for box in drawing.iter("node")}
    timed = any("dynamic" in element.attrib for element in nodes)
    variables = [_variable(tree, element, boxes.get(element.get("id")), timed) for element in nodes]
    if drawing is not None and sum(sheet.find("node") is not None for sheet in drawing.iter()) > 1:
        variables = [each._replace(position=None) for each in variables]  # each submodel has an origin of its own
    lists = (content(element) for element in root.iter("parents"))
    limits.check_arcs(sum(len(limits.split(names)) for names in lists))  # before they are all kept
    definitions = [_definition(tree, element) for element in nodes if _KINDS.get(element.tag) in KINDS]
    later, steps = _later_steps(tree)
    name, properties = root.get("id", ""), _properties(root.find("properties"))
    if drawing is not None:
        if _REVERSED.fullmatch(drawing.get("app", "")):
            definitions = [each._replace(parents=each.parents[::-1]) for each in definitions]
        title = unescaped(drawing.get("name", ""), {})
        name = name if title.lower() in ("", *PLACEHOLDER_NAMES) else title
        properties |= filled(notes=_text(drawing.find("comment")))
    return assemble(tree.locate, variables, definitions, name, properties, later, steps)


def _later_steps(tree: Tree) -> tuple[list[Definition], int]:
    if (dynamic := tree.optional(tree.root, "dynamic")) is None:
        return [], STEPS
    for element in dynamic:
        if element.get("order") != "1" or _KINDS.get(element.tag) != "chance":
            cause = "is not a chance node of order 1. Only arcs from the previous step are read"
            raise tree.error(f"In <dynamic>, {excerpt(element.get('id', ''))} {cause}.", element)
    if not re.fullmatch("[0-9]{1,9}", steps := dynamic.get("numslices", str(STEPS))):
        raise tree.error(f"The number of slices, {excerpt(steps)}, is not a whole number.", dynamic)
    return [_definition(tree, element) for element in dynamic], int(steps)


def _text(element: Element | None) -> str:
    return unescaped(content(element), {"n": "\n"})


def _properties(element: Element | None) -> dict[str, str]:
    return {} if element is None else {child.get("id", ""): _text(child) for child in element.findall("property")}


def _variable(tree: Tree, element: Element, box: Element | None, timed: bool) -> Variable:
    name, properties, position = element.get("id", ""), _properties(element), None
    if len(name.split(maxsplit=1)) != 1:
        cause = "is blank" if not name.strip() else "has a space, which makes lists of parents ambiguous"
        raise tree.error(f"The id {excerpt(name)} {cause}.", element)
    if box is not None:
        properties |= {"label": _text(box.find("name")), "notes": _text(box.find("comment"))}
        if (edges := coordinates(content(box.find("position")), 4)) and properties.get("placed") != "false":
            position = (edges[0] + edges[2]) / 2, (edges[1] + edges[3]) / 2
    plate = element.get("dynamic", "plate")
    kind = _KINDS.get(element.tag, element.tag) if plate == "plate" else f"temporal {excerpt(plate)}"
    states = [state.get("id", "") for state in element.findall("state")]
    return Variable(
        tree.places[element],
        name,
        states,
        properties,
        position,
        kind=kind,
        static=timed and "dynamic" not in element.attrib,
    )


def _definition(tree: Tree, element: Element) -> Definition:
    parents = content(tree.optional(element, "parents")).split()
    place, name = tree.places[element], element.get("id", "")
    if element.tag == "decision":
        return Definition(place, name, parents)
    if element.tag in ("mau", "maux"):
        return Definition(place, name, parents, partial(_combination, tree, element), compact=True)
    if element.tag in ("cpt", "utility"):
        numbers = tree.only(element, "probabilities" if element.tag == "cpt" else "utilities")
        return Definition(place, name, parents, Written(tree.places[numbers], numbers.text or ""))
    compact = _deterministic if element.tag == "deterministic" else _noisy_max
    return Definition(place, name, parents, partial(compact, tree, element), compact=True)


def _combination(tree: Tree, element: Element, family: Family) -> Combination:
    if element.tag == "maux":
        return combination(" ".join(limits.split(content(tree.only(element, "expression")))), family.parents)
    weights = any_numbers(content(tree.only(element, "weights")), tree.places[element], family)
    if len(weights) != len(family.parents):
        raise tree.error(f"{family.child} needs one weight for each of its parents.", element)
    return Combination(tuple(weights))


def _deterministic(tree: Tree, element: Element, family: Family) -> Deterministic:
    outcomes = tree.only(element, "resultingstates")
    index = {state: place for place, state in enumerate(family.states[-1])}
    return deterministic(limits.split(content(outcomes)), index, tree.places[outcomes], family)


def _noisy_max(tree: Tree, element: Element, family: Family) -> NoisyMax:
    orders, parameters = _strengths(tree, element, family), tree.only(element, "parameters")
    numbers = any_numbers(content(parameters), tree.places[parameters], family)
    count, width = sum(family.shape[:-1]) + 1, family.shape[-1]
    if len(numbers) != count * width:
        cause = f"The parameters of {family.child} are {counted(len(numbers), 'number')}, not {count * width:,}."
        raise tree.error(cause, parameters)

    def blame(row: int, fault: str) -> FormatError:
        causes = zip(family.parents, family.states, orders, strict=False)
        names = [f"{parent} = {states[state]}" for parent, states, order in causes for state in order]
        return tree.error(f"The row of {family.child} for {[*names, 'the leak'][row]} {fault}.", parameters)

    cells = rounded_rows(numbers.reshape(count, width), blame)
    *groups, leak = np.split(cells, list(itertools.accumulate(family.shape[:-1])))
    causes = (Table(rows[np.argsort(order)]) for rows, order in zip(groups, orders, strict=True))
    return NoisyMax(tuple(causes), Table(leak[0]))


def _strengths(tree: Tree, element: Element, family: Family) -> list[list[int]]:
    """Return each parent's states in the order in which the parameters take them."""
    words = iter(limits.split(content(tree.optional(element, "strengths"))))
    orders = [list(itertools.islice(words, size)) for size in family.shape[:-1]]
    complete = (set(order) == set(map(str, range(size))) for order, size in zip(orders, family.shape, strict=False))
    if not all(complete) or next(words, None):
        raise tree.error(f"The strengths of {family.child} must number each state of each parent once.", element)
    return [list(map(int, order)) for order in orders]
