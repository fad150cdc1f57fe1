"""What the analyses share in reading a question and in returning an answer."""

import numpy as np

from bn_core.distributions import Array
from bn_core.engine.workspace import Weights
from bn_core.errors import ModelError
from bn_core.independence import Names, known_names
from bn_core.inference import Question
from bn_core.network import Network
from bn_core.node import Node


def chosen(net: Network, names: Names) -> list[str]:
    """Return `names` as a list, which must not be empty."""
    if not (found := list(known_names(net, names))):
        raise ModelError("Choose at least one node.")
    return found


def open_node(question: Question, name: str) -> Node:
    """Return the node `name`, unless its state is given. A likelihood finding leaves it open."""
    node = question.net[name]
    if name in question.do:
        raise ModelError(f"{name} is set by an intervention, so its state is known. Undo that, or choose another node.")
    if isinstance(question.findings.get(name), int):
        raise ModelError(f"{name} is observed, so its state is known. Retract the finding, or choose another node.")
    return node


def as_likelihood(node: Node, weights: Weights) -> Array:
    """Return a finding as a weight for each state."""
    return (np.arange(len(node.states)) == weights).astype(float) if isinstance(weights, int) else np.array(weights)


def read_only(cells: Array) -> Array:
    cells.flags.writeable = False
    return cells
