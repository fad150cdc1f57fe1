"""How a file spells a network: stand-ins for the names that it cannot hold, and properties that restore them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from bn_core.formats.declarations import PLACEHOLDER_NAMES
from bn_core.formats.names import identifiers
from bn_core.network import Network, Point
from bn_core.node import Node

Legal = Callable[[str], object]


@dataclass(frozen=True)
class Spelling:
    """The file's name for each node, and for each node's states."""

    names: Mapping[str, str]
    states: Mapping[str, tuple[str, ...]]

    @classmethod
    def of(cls, net: Network, legal_name: Legal, legal_state: Legal) -> "Spelling":
        spelt = {states: _spelt(states, legal_state) for states in {node.states for node in net.nodes}}
        names = dict(zip(net, _spelt(tuple(net), legal_name), strict=True))
        return cls(names, {node.name: spelt[node.states] for node in net.nodes})

    def respells(self, node: Node) -> bool:
        return self.states[node.name] != node.states

    def parents(self, node: Node) -> list[str]:
        return [self.names[parent] for parent in node.parents]

    def label(self, node: Node) -> str:
        """Return what other programs are to show for a node, if not its identifier."""
        return node.title or ("" if self.names[node.name] == node.name else node.name)

    def properties(self, node: Node, **more: str) -> dict[str, str]:
        """Return what `assembly` needs to restore a node, and `more`, without the blank ones."""
        states = enumerate(zip(node.states, self.states[node.name], strict=True), 1)
        return filled(
            original_name="" if self.names[node.name] == node.name else node.name,
            **{f"original_state_{place}": state for place, (state, spelt) in states if state != spelt},
            **more,
            latent="true" if node.latent else "",
            mark=node.mark,
        )


def network_name(net: Network, legal: Legal) -> tuple[str, dict[str, str]]:
    """Return the file's name for the network, and the property that restores the original if that differs."""
    if net.name and legal(net.name) and net.name.lower() not in PLACEHOLDER_NAMES:
        return net.name, {}
    return "unknown", filled(original_name=net.name)


def printable(name: str) -> bool:
    """Tell whether a name survives in a format that takes free text, but strips it."""
    return name.isprintable() and name == name.strip()


def position_text(position: Point) -> str:
    """Spell a position as BIF and XMLBIF do."""
    return "({}, {})".format(*(np.format_float_positional(value, trim="-") for value in position))


def filled(**texts: str) -> dict[str, str]:
    return {key: text for key, text in texts.items() if text}


def _spelt(names: tuple[str, ...], legal: Legal) -> tuple[str, ...]:
    # Formats that take free text tell names apart by letter case.
    if legal in (bool, printable) and all(map(legal, names)):
        return names
    return tuple(identifiers(names, legal).values())
