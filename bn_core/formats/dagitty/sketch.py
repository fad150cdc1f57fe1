"""The nodes and edges of a DAGitty text, gathered as they are met, and the network that they make."""

from collections.abc import Iterable, Mapping

from bn_core.document import Document
from bn_core.formats import limits
from bn_core.formats.assembly import assemble
from bn_core.formats.declarations import Definition, Locate, Variable, point
from bn_core.wording import listing

STATES = ("T", "F")
SCALE = 100  # pixels to one of DAGitty's units

# A node has one mark, and the first here wins. To be selected is to be conditioned on, as an adjusted node is.
_MARKS = {
    "exposure": "exposure",
    "outcome": "outcome",
    "adjusted": "adjusted",
    "selected": "adjusted",
    "bidirected": "bidirected",
}
_SYNONYMS = {
    "exposure": ("e", "source"),
    "outcome": ("o", "target"),
    "adjusted": ("a",),
    "selected": ("s",),
    "latent": ("l", "u", "unobserved"),
}
_FLAGS = {synonym: flag for flag, synonyms in _SYNONYMS.items() for synonym in synonyms}


def hidden_name(ends: Iterable[str]) -> str:
    """Return the usual name of the common parent that a two-headed arc stands for."""
    return "_".join(["U", *sorted(ends)])


class Sketch:
    """A graph that is still being read."""

    def __init__(self) -> None:
        self._places: dict[str, int] = {}
        self._attributes: dict[str, dict[str, str]] = {}
        # A hidden parent is known by its number until the end, when it is clear which names are free.
        self._parents: dict[str, dict[str | int, int]] = {}
        self._hidden: dict[tuple[frozenset[str], str], tuple[int, int, str]] = {}
        self._edges = 0

    def add_node(self, name: str, place: int, attributes: Mapping[str, str]) -> None:
        if name not in self._places:
            self._places[name], self._attributes[name], self._parents[name] = place, {}, {}
            limits.check_nodes(len(self._places))
        self._attributes[name].update((_FLAGS.get(key, key), value) for key, value in attributes.items())

    def add_arc(self, parent: str | int, child: str, place: int) -> None:
        self._edges += 1  # repeats count too, or groups that repeat could take any time
        limits.check_arcs(self._edges)
        self._parents[child].setdefault(parent, place)

    def add_bidirected(self, ends: tuple[str, str], place: int, attributes: Mapping[str, str]) -> None:
        key = frozenset(ends), attributes.get("name", "")
        number, _, _ = self._hidden.setdefault(key, (len(self._hidden), place, attributes.get("label", "")))
        limits.check_nodes(len(self._places) + len(self._hidden))
        for end in ends:
            self.add_arc(number, end, place)

    def document(self, locate: Locate) -> Document:
        variables = [self._variable(name) for name in self._places]
        taken = {*self._places, *(name for _, name in self._hidden)}
        names: dict[str | int, str] = {name: name for name in self._places}
        for (ends, name), (number, place, label) in self._hidden.items():
            if len(ends) < 2:
                raise locate(f"A two-headed arc joins {min(ends)} to itself.", place)
            if not name:
                name = hidden_name(ends)
                while name in taken:
                    name += f"_{number + 1}"
                taken.add(name)
            names[number] = name
            variables.append(Variable(place, name, STATES, {"latent": "true", "mark": "bidirected", "label": label}))
        definitions = [
            Definition(max(parents.values()), child, [names[parent] for parent in parents])
            for child, parents in self._parents.items()
            if parents
        ]
        return assemble(locate, variables, definitions)

    def _variable(self, name: str) -> Variable:
        attributes = self._attributes[name]
        flags = [flag for flag in _MARKS if flag in attributes]
        mark = _MARKS[flags[0]] if flags else ""
        properties = {"label": attributes.get("label", ""), "latent": str("latent" in attributes), "mark": mark}
        if flags not in ([], [mark]):
            properties["notes"] = f"Marked in DAGitty as {listing(flags)}."
        position = point(attributes.get("pos", ""))
        pixels = (round(position[0] * SCALE, 3), round(position[1] * SCALE, 3)) if position else None
        return Variable(self._places[name], name, STATES, properties, pixels)
