"""The obstacle to identification, in the network as it is drawn.

A hedge is a set of nodes that holds an exposure, is joined by hidden common causes, and drains by arcs into a part of
itself that holds no exposure, is joined in the same way, and leads to an outcome. Two models can then agree on all that
is measured and differ on the effect (Shpitser and Pearl, 2006).
"""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from bn_core.causal.districts import hardest_approach
from bn_core.causal.proofs import Stalled
from bn_core.causal.query import Query
from bn_core.errors import NotIdentifiable
from bn_core.network import Arc, Network
from bn_core.projection import Diagram, Mask, Neighbours, members, thinned
from bn_core.wording import listing


@dataclass(frozen=True)
class Hedge:
    """`confounded` are the hedge's measured nodes, and `core` is the part of them that it drains into.

    The `confounding` arcs join them through `hidden` nodes. The `causal` arcs lead to the core, and on to the outcome.
    """

    confounded: tuple[str, ...]
    core: tuple[str, ...]
    hidden: tuple[str, ...]
    confounding: tuple[Arc, ...]
    causal: tuple[Arc, ...]

    @property
    def arcs(self) -> tuple[Arc, ...]:
        return tuple(dict.fromkeys(self.confounding + self.causal))

    @property
    def nodes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(itertools.chain(*self.arcs)))


class Hedged(NotIdentifiable):
    """An effect for which no formula exists, because of `hedge`."""

    def __init__(self, net: Network, query: Query, diagram: Diagram, stalled: Stalled) -> None:
        super().__init__(
            f"{query} is not identifiable: hidden causes confound {listing(diagram.names(stalled.hedge & stalled.x))} "
            "with what follows, in a way that no data on the measured nodes can undo."
        )
        self._search = net, diagram, stalled.y, stalled.x

    def __reduce__(self) -> tuple[type, tuple, dict]:
        return NotIdentifiable, self.args, {"hedge": self.hedge}

    @cached_property
    def hedge(self) -> Hedge:
        """An obstacle from which no measured node can be left out."""
        return _drawn(*self._search)


def _drawn(net: Network, diagram: Diagram, y: Mask, x: Mask) -> Hedge:
    def without(more: Diagram, nodes: Mask) -> Diagram | None:
        fewer = more._replace(nodes=more.nodes ^ nodes)
        return fewer if y & fewer.nodes and not hardest_approach(fewer, y & fewer.nodes, x).arrives else None

    diagram = thinned(diagram, diagram.nodes, without)
    y &= diagram.nodes
    core, (*_, whole), _ = hardest_approach(diagram, y, x)
    hidden = {node.name for node in net.nodes if node.latent}

    def paths_into(node: Mask) -> dict[str, list[str]]:
        """Return a shortest path to `node` from each node that has one through hidden nodes only."""
        paths = {(name := diagram.labels[node]): [name]}
        for child in (queue := [name]):
            fresh = [parent for parent in net[child].parents if parent not in paths]
            paths.update({parent: [parent, *paths[child]] for parent in fresh})
            queue += [parent for parent in fresh if parent in hidden]
        return paths

    confounding, causal = [], []
    for old, new in *_tree(diagram.beside, core & -core, core), *_tree(diagram.beside, core, whole):
        first, second = paths_into(old), paths_into(new)
        causes = [name for name in first if name in second and name in hidden]
        cause = min(causes, key=lambda name: len(first[name]) + len(second[name]))
        confounding += [first[cause], second[cause]]
    for child, parent in *_tree(diagram.above, core, whole), *_tree(diagram.above, y, diagram.nodes & ~x):
        causal.append(paths_into(child)[diagram.labels[parent]])
    on_paths = dict.fromkeys(itertools.chain(*confounding, *causal))
    unmeasured = tuple(name for name in on_paths if name in hidden)
    return Hedge(diagram.names(whole), diagram.names(core), unmeasured, _arcs(confounding), _arcs(causal))


def _tree(neighbours: Neighbours, start: Mask, within: Mask) -> Iterator[tuple[Mask, Mask]]:
    """Yield the edges by which a search from `start` first reaches each other node `within`."""
    within &= ~start
    for old in (queue := list(members(start))):
        for new in members(neighbours[old] & within):
            within ^= new
            queue.append(new)
            yield old, new


def _arcs(paths: list[list[str]]) -> tuple[Arc, ...]:
    return tuple(dict.fromkeys(arc for path in paths for arc in itertools.pairwise(path)))
