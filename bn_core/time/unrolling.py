"""A dynamic network written out as a plain one, with a copy of each node for each step."""

from collections.abc import Mapping

from bn_core.analysis import Explanation, most_probable
from bn_core.boxes import box_size
from bn_core.document import Document, Finding
from bn_core.errors import ModelError, TooLarge
from bn_core.network import Network, Point, check_network, checked_steps
from bn_core.node import Node

MAX_UNROLLED = 200_000  # nodes
MAX_SEQUENCE = 50_000  # nodes, each of which takes about 10 kB in the search
_GAP = 70  # pixels between steps


def check_dynamic(net: Network) -> None:
    check_network(net)
    if not net.is_dynamic:
        raise ModelError("This needs a dynamic network. Give a node a parent in the previous step first.")


def unroll(net: Network, steps: int | None = None) -> Network:
    """Return the plain network of the first `steps` steps, by default the network's own number.

    >>> import bn_core as bn
    >>> list(unroll(bn.example("umbrella"), 2))
    ['Rain[0]', 'Umbrella[0]', 'Rain[1]', 'Umbrella[1]']
    """
    steps = _within(MAX_UNROLLED, "An unrolled network", net, steps)
    copies = [(node, step) for step in range(steps) for node in net.nodes if not (node.static and step)]
    stride = _width(net) + _GAP
    positions: dict[str, Point] = {
        net.at_step(node.name, step): (at[0] + step * stride, at[1])
        for node, step in copies
        if (at := net.positions.get(node.name))
    }
    return Network([_copy(net, node, step) for node, step in copies], net.name, net.notes, positions)


def likeliest_sequence(
    net: Network,
    steps: int | None = None,
    evidence: Mapping[str, Finding] | None = None,
    do: Mapping[str, str] | None = None,
) -> Explanation:
    """Return the most probable states of all the nodes with no finding, at all steps together: the Viterbi path."""
    return most_probable(unroll(net, _within(MAX_SEQUENCE, "A likeliest sequence", net, steps)), None, evidence, do)


def likeliest_history(document: Document, steps: int) -> tuple[Explanation, dict[str, str]]:
    """Explain the first `steps`, and return with that every state in them: those found, observed and set.

    Stop at the last finding. Later steps would sway the maximum, though they explain nothing.
    """
    net, evidence = document.network, document.evidence
    do = {key: state for key, state in document.do.items() if net.locate(key)[1] < steps}
    best = likeliest_sequence(net, steps, evidence, do)
    return best, {**best.states, **{key: seen for key, seen in evidence.items() if isinstance(seen, str)}, **do}


def _within(limit: int, what: str, net: Network, steps: int | None) -> int:
    """Return the number of steps, unless they have more than `limit` nodes in all."""
    check_dynamic(net)
    steps = checked_steps(net.steps if steps is None else steps)
    if (count := sum(1 if node.static else steps for node in net.nodes)) > limit:
        raise TooLarge(f"{what} may have {limit:,} nodes, and {steps:,} steps make {count:,}. Try fewer steps.")
    return steps


def _copy(net: Network, node: Node, step: int) -> Node:
    parents = [net.at_step(parent, step) for parent in node.parents]
    parents += [net.at_step(parent, step - 1) for parent in node.past if step]
    table = node.later if step and node.past else node.distribution
    name = net.at_step(node.name, step)
    title = node.title and node.title + name.removeprefix(node.name)
    mark = node.mark if node.mark == "bidirected" else ""
    return Node(name, node.states, parents, table, node.latent, title, node.notes, mark)


def _width(net: Network) -> float:
    edges = [x + side * box_size(net[name])[0] / 2 for name, (x, _) in net.positions.items() for side in (-1, 1)]
    return max(edges, default=0) - min(edges, default=0)
