"""The networks of the Bayesian Network Repository, as pgmpy ships them, some generated ones, and a user's clicks."""

import importlib.util
import random
from collections.abc import Callable
from pathlib import Path

import numpy as np

import bn_core as bn

Evidence = dict[str, str]

# For each kind: how many nodes, the most states of one, and a draw of the parents of the node with a given number.
GENERATED: dict[str, tuple[int, int, Callable[[random.Random, int], list[int]]]] = {
    "tree": (300, 5, lambda rng, i: rng.sample(range(i), min(i, 1))),
    "band": (200, 4, lambda rng, i: rng.sample(range(max(i - 8, 0), i), min(i, rng.randint(1, 3)))),
    "grid": (100, 2, lambda _, i: [j for j in (i - 10, i - 1 if i % 10 else -1) if j >= 0]),
    "diagnosis": (80, 3, lambda rng, i: rng.sample(range(12), rng.randint(1, 3)) if i >= 12 else []),
    "tangle": (50, 4, lambda rng, i: rng.sample(range(i), min(i, rng.randint(1, 3)))),
}


def load(name: str) -> bn.Network:
    return generate(name) if name in GENERATED else bn.read(path(name))


def generate(kind: str) -> bn.Network:
    (count, most, draw), rng, numbers = GENERATED[kind], random.Random(kind), np.random.default_rng(0)
    sizes, nodes = [rng.randint(2, most) for _ in range(count)], []
    for i, size in enumerate(sizes):
        parents = draw(rng, i)
        table = numbers.dirichlet(np.ones(size), [sizes[j] for j in parents])
        nodes.append(bn.Node(f"N{i}", [f"s{state}" for state in range(size)], [f"N{j}" for j in parents], table))
    return bn.Network(nodes, kind)


def path(name: str) -> Path:
    """Find a network in pgmpy's data."""
    package = importlib.util.find_spec("pgmpy")
    if package is None or package.origin is None:
        raise SystemExit("The networks come with pgmpy: pip install pgmpy==1.1.2")
    return Path(package.origin).parent / "utils" / "example_models" / f"{name}.bif.gz"


def clicks(net: bn.Network, seed: int) -> list[Evidence]:
    """Return the evidence after each click of a user who enters findings from one case, and retracts some."""
    rng = random.Random(seed)
    case: dict[str, int] = {}

    def state(name: str) -> int:
        if name not in case:
            row = net.cells(name)[tuple(state(parent) for parent in net[name].parents)]
            [case[name]] = rng.choices(range(len(row)), row.tolist())
        return case[name]

    most = min(8, len(net) // 2)
    evidence: Evidence = {}
    history = []
    for _ in range(31 if len(net) < 500 else 7):
        if len(evidence) < most and (len(evidence) <= 2 or rng.random() >= 0.25):
            clicked = rng.choice([name for name in net if name not in evidence])
            evidence = evidence | {clicked: net[clicked].states[state(clicked)]}
        else:
            clicked = rng.choice(list(evidence))
            evidence = {name: finding for name, finding in evidence.items() if name != clicked}
        history.append(evidence)
    return history
