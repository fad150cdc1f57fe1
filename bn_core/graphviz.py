"""Layouts by Graphviz. Boxes are known by their numbers, since Graphviz reads some text as markup."""

import json
import subprocess
import sys
import threading
from collections.abc import Sequence
from functools import lru_cache

import networkx as nx
import numpy as np

from bn_core.distributions import Array

_LOCK = threading.Lock()  # Graphviz is not thread-safe
_MOST_IN_LAYERS = 500
_MOST_NESTED = 40  # unjoined pieces, since fitting thousands into one another takes minutes
_SCRIPT = """import pygraphviz, sys
sys.stdout.buffer.write(pygraphviz.AGraph(string=sys.stdin.read()).draw(format="json0", prog="sfdp"))"""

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
    if program == "sfdp":
        # Graphviz holds the interpreter lock, which for a large graph would stop every other thread. The bundled sfdp
        # also prints an error about its overlap remover, though nothing is asked of that.
        command = [sys.executable, "-P", "-c", _SCRIPT]
        drawing = subprocess.run(command, input=source.encode(), capture_output=True, check=True).stdout
    else:
        import pygraphviz  # only on demand, to keep start-up quick

        with _LOCK:
            drawing = pygraphviz.AGraph(string=source).draw(format="json0", prog=program)
    return np.array([box["pos"].split(",") for box in json.loads(drawing)["objects"]], dtype=float)
