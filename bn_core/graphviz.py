"""Layouts by Graphviz. Boxes are known by their numbers, since Graphviz reads some text as markup."""

import contextlib
import ctypes
import threading
from collections.abc import Iterator, Sequence
from functools import lru_cache

import networkx as nx
import numpy as np

from bn_core.distributions import Array

_LOCK = threading.Lock()  # Graphviz is not thread-safe
_MOST_IN_LAYERS = 500
_MOST_NESTED = 40  # unjoined pieces, since fitting thousands into one another takes minutes
_NO_MESSAGES = 2  # AGMAX, the level above errors

Arcs = Sequence[tuple[int, int]]


def suits_layers(count: int, arcs: Arcs) -> bool:
    """Tell whether layers of `count` boxes would be quick to find and make a picture, not a long thin strip."""
    if count > _MOST_IN_LAYERS:
        return False
    layers = list(nx.topological_generations(nx.DiGraph(arcs)))
    depth = {box: level for level, layer in enumerate(layers) for box in layer}
    passages = sum(depth[child] - depth[parent] for parent, child in arcs)  # Graphviz makes a node for each
    return 0 < passages <= 4000 and len(layers) <= 60 and all(len(layer) <= 60 for layer in layers[1:])


def in_layers(sizes: Array, arcs: Arcs) -> Array:
    """Return the centre of each box, such that every arc points downwards."""
    effort = {"nslimit": 1, "nslimit1": 1, "mclimit": 0.2} if len(arcs) > 200 else {}
    return _centres("dot", sizes, arcs, nodesep=0.45, ranksep=0.5 if 8 < len(sizes) <= 60 else 0.8, **effort)


def by_springs(sizes: Array, arcs: Arcs) -> Array:
    """Return the centre of each box, such that joined boxes are close. They may overlap."""
    joined = nx.Graph(arcs)
    pieces = nx.number_connected_components(joined) + len(sizes) - len(joined)
    packing = "node" if pieces <= _MOST_NESTED else "array"
    return _centres("sfdp", sizes, arcs, overlap="true", quadtree="fast", packmode=packing, K=1, start=1)


def _centres(program: str, sizes: Array, arcs: Arcs, **settings: object) -> Array:
    statements = [
        *(f'{key}="{value}"' for key, value in settings.items()),
        'splines=none node[shape=box fixedsize=true label=""]',
        *(f"{box}[width={width} height={height}]" for box, (width, height) in enumerate((sizes / 72).tolist())),
        *(f"{parent}->{child}" for parent, child in arcs),
    ]
    return _laid_out(program, f"strict digraph {{{' '.join(statements)}}}") * (1, -1)


@lru_cache(maxsize=16)  # a whole class opens the same file
def _laid_out(program: str, source: str) -> Array:
    import pygraphviz  # only on demand, to keep start-up quick

    with _LOCK, _silenced() if program == "sfdp" else contextlib.nullcontext():
        graph = pygraphviz.AGraph(string=source)
        graph.layout(prog=program)
        centres = np.array([node.attr["pos"].split(",") for node in sorted(graph, key=int)], dtype=float)
        graph.close()
    return centres


@contextlib.contextmanager
def _silenced() -> Iterator[None]:
    """Keep Graphviz's messages off stderr, through a function that pygraphviz links but does not wrap.

    sfdp always calls its overlap remover. In the bundled build that is a stub, which prints an error even when, as
    here, nothing is asked of it.
    """
    from pygraphviz import _graphviz

    set_level = getattr(ctypes.CDLL(_graphviz.__file__), "agseterr", int)  # Windows does not look in linked libraries
    level = set_level(_NO_MESSAGES)
    try:
        yield
    finally:
        set_level(level)
