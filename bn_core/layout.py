"""Where boxes go: in fresh layers, in a file's own arrangement, or beside their neighbours."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bn_core.boxes import box_size, boxed
from bn_core.distributions import Array
from bn_core.errors import TooLarge
from bn_core.graphviz import by_springs, in_layers, suits_layers
from bn_core.network import Network, Point
from bn_core.node import Node
from bn_core.routing import obstructions

MAX_NODES, MAX_ARCS = 5000, 20_000  # in a drawing
GAP = 24
_SCREEN = 860, 560  # roughly the canvas on a projector
_FEW = 12  # boxes
_CLOSEST = 40  # boxes, beside which a new one may go
_MANY = 1500  # boxes, past which one shape takes long enough
_SHAPES = 1, 0.5, 2, 0.25


def check_drawable(net: Network) -> None:
    if len(net) > MAX_NODES or len(net.arcs) > MAX_ARCS:
        raise TooLarge(
            f"This network has {len(net):,} nodes and {len(net.arcs):,} arcs. The app draws up to {MAX_NODES:,} and "
            f"{MAX_ARCS:,}. The library bn_core takes more."
        )


def tidy(net: Network) -> Network:
    """Lay the network out in layers, downwards or to the right, whichever fills the screen better.

    A very large one is laid out round its clusters instead.
    """
    if not (nodes := boxed(net)):
        return net
    number, sizes = {node.name: i for i, node in enumerate(nodes)}, _sizes(nodes)
    arcs = [(number[parent], number[child]) for parent, child in net.arcs if parent in number]
    suited = suits_layers(len(nodes), arcs)
    sprung = spread(_moved(net, nodes, by_springs(sizes, arcs))) if len(nodes) > 100 or not suited else None
    if sprung and not suited:
        return sprung
    options = []
    for room in (1, 1.25, 1.6) if len(nodes) <= _FEW else (1,):
        down, across = in_layers(sizes * room, arcs), in_layers(sizes[:, ::-1] * room, arcs)[:, ::-1]
        options += [(_shrinkage(down, sizes), down), (_shrinkage(across, sizes) * 1.1, across)]
    laid = [_moved(net, nodes, centres) for _, centres in sorted(options, key=lambda option: option[0])]
    # In a small drawing, an arc that runs under a box would be misread as two, which is worse than smaller type.
    layered = min(laid, key=obstructions) if len(nodes) <= _FEW else laid[0]
    return sprung if sprung and shrinkage(sprung) * 1.3 < shrinkage(layered) else layered


def placed(net: Network) -> Network:
    """Give a position to each box that has none, beside its neighbours. If most have none, tidy them all."""
    nodes = boxed(net)
    if not (missing := [node for node in nodes if node.name not in net.positions]):
        return net
    if 2 * len(missing) > len(nodes) + 1 or len(missing) == len(nodes):
        return tidy(net)
    positions = {node.name: net.positions[node.name] for node in nodes if node.name in net.positions}
    floor = _Floor(net, positions, len(missing))
    for node in missing:
        wishes = [np.add(positions[name], (0, 160)) for name in node.parents if name in positions]
        wishes += [np.add(positions[name], (0, -160)) for name in net.graph.successors(node.name) if name in positions]
        positions[node.name] = floor.take(box_size(node), np.mean(wishes or floor.centres[: floor.count], axis=0))
    return net.replace(positions=positions)


def spread(net: Network) -> Network:
    """Part the boxes that another program placed, keeping their arrangement: its shapes were smaller than ours."""
    nodes = [node for node in boxed(net) if node.name in net.positions]
    if 2 * len({net.positions[node.name] for node in nodes}) <= len(nodes):  # none, or a heap
        return tidy(net)
    centres, sizes = np.array([net.positions[node.name] for node in nodes]), _sizes(nodes)
    crowding = _crowding(centres, sizes)
    if crowding.max() <= 1:
        return placed(net)
    # Shrinking first leaves the pushing to set the distances, so that empty stretches do not grow with crowded ones.
    filling = (np.array(_SCREEN) / 2 / np.maximum(np.ptp(centres, axis=0), 1e-9)).min()
    centres = centres * max(0.6 * np.median(np.nan_to_num(crowding, posinf=1)), filling)
    padded = sizes + GAP * np.array([1.2, 1.6]) * (1.6 if len(nodes) <= _FEW else 1)  # with room for arcs
    options = (_pushed_apart(centres, padded, shape) for shape in (_SHAPES if len(nodes) <= _MANY else _SHAPES[:1]))
    return placed(_moved(net, nodes, min(options, key=lambda option: _shrinkage(option, sizes))))


def _pushed_apart(centres: Array, sizes: Array, shape: float) -> Array:
    """Push downwards the boxes that are more below than beside another, and then the rest to the right.

    What was left of a box, above it or in line with it still is. A larger `shape` gives a taller picture.
    """
    (x, y), (width, height) = centres.T.copy(), sizes.T / 2
    x += 1e-6 * _repeats(centres)

    def below(i: int) -> NDArray[np.bool_]:
        return shape * np.abs(y - y[i]) / (height + height[i]) > np.abs(x - x[i]) / (width + width[i])

    y = _pushed(y, height, below)
    return np.column_stack([_pushed(x, width, lambda i: np.abs(y - y[i]) < height + height[i] - 0.5), y])


def _pushed(places: Array, reach: Array, rivals: Callable[[int], NDArray[np.bool_]]) -> Array:
    """Move along one axis, in order, until each box is clear of its `rivals`. All later boxes move with it."""
    moved, shift = np.full(len(places), -np.inf), 0.0
    for place in np.unique(places):
        line = np.flatnonzero(places == place).tolist()
        for i in line:
            shift = max(shift, (moved + reach).max(where=rivals(i), initial=-np.inf) + reach[i] - place)
        moved[line] = place + shift
    return moved


def _repeats(centres: Array) -> Array:
    """Count, for each box, the earlier ones on the very same spot."""
    seen: defaultdict[Point, Iterator[int]] = defaultdict(itertools.count)
    return np.array([next(seen[x, y]) for x, y in centres.tolist()])


def free_spot(net: Network, size: tuple[int, int], near: Point) -> Point:
    """Return a point close to `near` where a box of `size` covers no other."""
    return _Floor(net, net.positions, 1).take(size, near) if net.positions else near


def placed_near(net: Network, wishes: Mapping[str, Point]) -> Network:
    """Give each node in `wishes`, which has no position yet, a free spot close to its point."""
    floor = _Floor(net, net.positions, len(wishes))
    spots = {name: floor.take(box_size(net[name]), near) for name, near in wishes.items()}
    return net.replace(positions={**net.positions, **spots})


class _Floor:
    """The boxes that have a place, with room for some more."""

    def __init__(self, net: Network, positions: Mapping[str, Point], more: int) -> None:
        self.count = len(positions)
        self.centres = np.array([*positions.values(), *[(0, 0)] * more], dtype=float)
        self.sizes = np.array([*(box_size(net[name]) for name in positions), *[(0, 0)] * more], dtype=float)

    def take(self, size: tuple[int, int], near: ArrayLike) -> Point:
        spot = _free_spot(self.centres[: self.count], (self.sizes[: self.count] + size) / 2 + 2 * GAP, np.asarray(near))
        self.centres[self.count], self.sizes[self.count] = (at := (round(spot[0]), round(spot[1]))), size
        self.count += 1
        return at


def _free_spot(centres: Array, reach: Array, near: Array) -> Array:
    """Return the nearest free place beside one of the closest boxes or, in a crowd, straight out past all of them."""
    x, y = (centres - near).T
    across, down = np.abs(x) < reach[:, 0], np.abs(y) < reach[:, 1]  # the boxes in its column, and in its row
    if not (across & down).any():
        return near
    distances = np.maximum(np.abs(x), np.abs(y))
    closest = np.flatnonzero(distances <= np.partition(distances, last := min(_CLOSEST, len(x) - 1))[last])[
        : 2 * _CLOSEST
    ]
    sides = (centres[closest, None] + reach[closest, None] * [(0, 1), (1, 0), (-1, 0), (0, -1)]).reshape(-1, 2)
    around = distances < distances[closest].max() + 2 * reach.max()
    clear = [np.abs(sides[:, None, axis] - centres[around, axis]) >= reach[around, axis] - 0.5 for axis in (0, 1)]
    ways_out = [
        (0, (y + reach[:, 1])[across].max()),
        ((x + reach[:, 0])[down].max(), 0),
        ((x - reach[:, 0])[down].min(), 0),
        (0, (y - reach[:, 1])[across].min()),
    ]
    spots = np.vstack([sides[(clear[0] | clear[1]).all(axis=1)], near + ways_out])
    return spots[np.hypot(*(spots - near).T).argmin()]


def _crowding(centres: Array, sizes: Array) -> Array:
    """Return, for each box, by what factor the picture must grow for it to be clear of all others."""
    room = np.empty(len(centres))
    (x, y), (width, height) = centres.T, sizes.T / 2
    for i in range(len(centres)):
        apart = np.maximum(np.abs(x - x[i]) / (width + width[i]), np.abs(y - y[i]) / (height + height[i]))
        apart[i] = np.inf
        room[i] = apart.min()
    with np.errstate(divide="ignore"):
        return 1 / room


def shrinkage(net: Network) -> float:
    """Return by what factor the picture of a placed network must shrink to fit the screen."""
    nodes = boxed(net)
    return _shrinkage(np.array([net.positions[node.name] for node in nodes]), _sizes(nodes)) if nodes else 1


def _shrinkage(centres: Array, sizes: Array) -> float:
    extent = (centres + sizes / 2).max(axis=0) - (centres - sizes / 2).min(axis=0)
    return max(1, *extent / _SCREEN)


def _sizes(nodes: Sequence[Node]) -> Array:
    return np.array([box_size(node) for node in nodes], dtype=float)


def _moved(net: Network, nodes: Sequence[Node], centres: Array) -> Network:
    return net.replace(positions={node.name: at for node, at in zip(nodes, centres.round().tolist(), strict=True)})
