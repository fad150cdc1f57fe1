"""From what a file declares to a document: the checks and messages that all readers share."""

import math
from collections.abc import Mapping, Sequence

from bn_core.distributions import Combination, Distribution
from bn_core.document import Document
from bn_core.errors import CycleError, ModelError
from bn_core.formats import limits
from bn_core.formats.declarations import NO_PROPERTIES, PLACEHOLDER_NAMES, Definition, Family, Locate, Variable, Written
from bn_core.formats.rows import read_tables
from bn_core.formats.scanner import Scanner, excerpt
from bn_core.network import STEPS, Network
from bn_core.node import KINDS, MARKS, MAX_PARENTS, PREVIOUS, UTILITY_STATES, Node
from bn_core.wording import listing

_Defined = dict[str, tuple[Definition, Family]]


def assemble(
    locate: Locate,
    variables: Sequence[Variable],
    definitions: Sequence[Definition],
    name: str = "",
    properties: Mapping[str, str] = NO_PROPERTIES,
    later: Sequence[Definition] = (),
    steps: int = STEPS,
) -> Document:
    """Return the document of a file. A variable with no definition has neither parents nor numbers.

    The definitions for `later` steps list only the parents one step back.
    """
    limits.check_nodes(len(variables))
    limits.check_arcs(sum(len(definition.parents) for definition in definitions))
    limits.check_parts(sum(len(variable.states) for variable in variables), "states")
    _check_kinds(locate, variables)
    variables = [each._replace(states=UTILITY_STATES) if each.kind == "utility" else each for each in variables]
    names = _original_names(locate, variables)
    declared = {variable.name: variable for variable in variables}
    defined = _families(locate, definitions, declared, "table")
    stepped = _later_families(locate, later, defined, declared)
    limits.check_cells(
        sum(
            math.prod(family.shape)
            for each, family in (*defined.values(), *stepped.values())
            if each.read and not each.compact
        )
    )
    tables, later_tables = _distributions(defined), _distributions(stepped)
    nodes = []
    for variable in variables:
        parents = defined[variable.name][0].parents if variable.name in defined else ()
        if isinstance(table := tables.get(variable.name), Combination):
            table = table.renamed({parent: names[parent] for parent in parents})
        try:
            node = _node(variable, names[variable.name], [names[parent] for parent in parents], table)
            if variable.name in stepped:
                previous = stepped[variable.name][0].parents[len(parents) :]
                past = [names[parent.removesuffix(PREVIOUS)] for parent in previous]
                node = node.replace(past=past, later=later_tables.get(variable.name))
        except ModelError as error:
            raise locate(error, variable.place) from None
        nodes.append(node)
    name = properties.get("original_name", "" if name.lower() in PLACEHOLDER_NAMES else name)
    positions = {names[each.name]: each.position for each in variables if each.position}
    if len(positions) > 1 and len(set(positions.values())) == 1:
        positions = {}  # programs that do not draw put every node at the origin
    try:
        net = Network(nodes, name, properties.get("notes", ""), positions, steps)
    except CycleError as error:
        places = {names[each.child]: each.place for each in definitions}
        raise locate(error, max(places[member] for member in error.cycle)) from None
    findings = zip(nodes, (variable.finding for variable in variables), strict=True)
    return Document(
        net, {node.name: node.states[state] for node, state in findings if state is not None and node.kind != "utility"}
    )


def check_defined(
    scanner: Scanner, variables: Sequence[Variable], definitions: Sequence[Definition], what: str
) -> None:
    """Notice a text that was cut short between two blocks, in a format that has no closing bracket."""
    if not variables:
        raise scanner.unexpected("a variable", len(scanner.text))
    defined = {definition.child for definition in definitions}
    if lacking := [variable.name for variable in variables if variable.name not in defined]:
        raise scanner.unexpected(f"a {what} for {listing(lacking)}", len(scanner.text))


def _check_kinds(locate: Locate, variables: Sequence[Variable]) -> None:
    for variable in variables:
        if (kind := variable.kind) not in KINDS:
            article = "an" if kind.startswith(("a", "e", "i", "o")) else "a"
            cause = f"{variable.name} is {article} {kind} node, and this release does not open {kind} nodes."
            raise locate(cause, variable.place)


def _original_names(locate: Locate, variables: Sequence[Variable]) -> dict[str, str]:
    """Map each variable to its node's name, which differs where our writer had to respell it."""
    names: dict[str, str] = {}
    taken = set()
    for variable in variables:
        name = variable.properties.get("original_name", variable.name)
        if variable.name in names or name in taken:
            raise locate(f"The variable {name} is declared twice.", variable.place)
        if not variable.states:
            raise locate(f"{name} has no states.", variable.place)
        names[variable.name] = name
        taken.add(name)
    return names


def _families(
    locate: Locate, definitions: Sequence[Definition], declared: Mapping[str, Variable], what: str
) -> _Defined:
    defined: _Defined = {}
    for definition in definitions:
        if definition.child in defined:
            raise locate(f"{definition.child} has a second {what}.", definition.place)
        defined[definition.child] = definition, _family(locate, definition, declared)
    return defined


def _family(locate: Locate, definition: Definition, declared: Mapping[str, Variable]) -> Family:
    place, child, parents = definition[:3]
    for member in (child, *parents):
        if member not in declared:
            role = "has a table" if member == child else f"is a parent of {child}"
            raise locate(f"{excerpt(member)} {role}, but is not declared in this file.", place)
    if len(parents) > MAX_PARENTS:
        raise locate(f"{child} has {len(parents):,} parents. The limit is {MAX_PARENTS}.", place)
    if len({child, *parents}) <= len(parents):
        cause = "is its own parent, which is a cycle" if child in parents else "has the same parent twice"
        raise locate(f"{child} {cause}.", place)
    states = [declared[member].states for member in (*parents, child)]
    return Family(child, parents, states, tuple(map(len, states)), declared[child].kind, locate)


def _later_families(
    locate: Locate, later: Sequence[Definition], defined: _Defined, declared: Mapping[str, Variable]
) -> _Defined:
    def with_all_parents(each: Definition) -> Definition:
        present = defined[each.child][0].parents if each.child in defined else ()
        return each._replace(parents=[*present, *(parent + PREVIOUS for parent in each.parents)])

    previous = {name + PREVIOUS: variable for name, variable in declared.items()} if later else {}
    return _families(locate, list(map(with_all_parents, later)), {**declared, **previous}, "table for later steps")


def _distributions(defined: _Defined) -> dict[str, Distribution | None]:
    found = []
    for definition, family in defined.values():
        # A decision's table is a policy that some program once found.
        if (read := definition.read) and family.kind != "decision":
            try:
                found.append((read if isinstance(read, Written) else read(family), family))
            except ModelError as error:
                raise family.locate(error, definition.place) from None
    return read_tables(found)


def _node(variable: Variable, name: str, parents: Sequence[str], table: Distribution | None) -> Node:
    properties, states = variable.properties, variable.states
    if "original_state" in "".join(properties):
        states = [properties.get(f"original_state_{place}", state) for place, state in enumerate(states, 1)]
    title, mark = properties.get("label", ""), properties.get("mark", "")
    return Node(
        name,
        states,
        parents,
        table,
        latent=properties.get("latent", "").lower() == "true",
        title="" if title == name else title,  # many programs fill in the name where there is no title
        notes=properties.get("notes", ""),
        mark=mark if mark in MARKS else "",
        kind=variable.kind,
        static=variable.static,
    )
