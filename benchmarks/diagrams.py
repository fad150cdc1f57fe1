"""Time smoothing and solving beside pyAgrum, each from a finished model to the answer.

python -m benchmarks.diagrams [--seed N]
"""

import argparse
import statistics
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pyagrum
import pyagrum.influence_diagram

import bn_core as bn
from benchmarks.inference import cold, to_pyagrum
from bn_core.time import track

REPEATS = 5


def timed(job: Callable[[], Any], repeats: int = REPEATS) -> tuple[float, Any]:
    """Return the median time and the answer. Nothing is kept from one run to the next."""
    times = []
    for _ in range(repeats):
        with cold():
            began = time.perf_counter()
            answer = job()
            times.append(time.perf_counter() - began)
    return statistics.median(times), answer


def report(label: str, theirs: float, ours: float) -> None:
    print(f"| {label} | {theirs * 1000:.1f} ms | {ours * 1000:.1f} ms | {theirs / ours:.1f}× |")


def readings(net: bn.Network, steps: int, seed: int) -> dict[str, str]:
    """Return what the last node shows in one sampled history."""
    plain, rng, case = bn.unroll(net, steps), np.random.default_rng(seed), dict[str, int]()
    for node in plain.nodes:
        row = plain.cells(node.name)[tuple(case[parent] for parent in node.parents)]
        case[node.name] = rng.choice(len(row), p=row)
    return {node.name: node.states[case[node.name]] for node in plain.nodes[len(net) - 1 :: len(net)]}


def wide_chain(seed: int, size: int = 20) -> bn.Network:
    """Return a hidden chain with many states and one sensor."""
    rng, states = np.random.default_rng(seed), [f"s{i}" for i in range(size)]
    moves = 0.9 * np.eye(size) + 0.1 * rng.dirichlet([1] * size, size)
    place = bn.Node("Place", states, table=np.full(size, 1 / size), past=["Place"], later=moves)
    return bn.Network(
        [place, bn.Node("Sensor", ["a", "b"], ["Place"], rng.dirichlet([0.2, 0.2], size))], f"{size} states"
    )


def smoothing(net: bn.Network, steps: int, seed: int) -> None:
    evidence, unrolled = readings(net, steps, seed), bn.unroll(net, steps)
    model, indices = to_pyagrum(unrolled), {key: unrolled[key].index(state) for key, state in evidence.items()}
    hidden = [(node.name, step) for node in net.nodes[:-1] for step in range(steps)]

    def smoothed(engine_class: Any) -> list[Any]:
        engine = engine_class(model)
        engine.setEvidence(indices)
        engine.makeInference()
        return [engine.posterior(net.at_step(*place)).toarray() for place in hidden]

    runs = [timed(partial(smoothed, engine), 3) for engine in (pyagrum.LazyPropagation, pyagrum.ShaferShenoyInference)]
    theirs, posteriors = min(runs, key=lambda run: run[0])
    ours, course = timed(lambda: track(net, steps, evidence))
    np.testing.assert_allclose([course.smoothed[node][step] for node, step in hidden], posteriors, atol=1e-9)
    report(f"{net.name}, {steps:,} steps", theirs, ours)


def staged_diagram(seed: int, stages: int = 4) -> bn.Network:
    """Return a diagram with 7 nodes a stage and 2 more. Each decision acts on two hidden nodes and sees a sensor."""
    rng, nodes = np.random.default_rng(seed), []

    def add(name: str, parents: list[str], kind: str = "chance") -> None:
        rows = (3,) * len(parents)
        tables = {"chance": rng.dirichlet([1] * 3, rows), "utility": rng.uniform(-50, 100, rows), "decision": None}
        nodes.append(bn.Node(name, ["a", "b", "c"], parents, tables[kind], kind=kind))

    add("State0", [])
    for i in range(stages):
        add(f"Weather{i}", [])
        add(f"Sensor{i}", [f"State{i}"])
        add(f"Act{i}", [f"Sensor{i}", *([f"Act{i - 1}"] if i else [])], "decision")
        add(f"Effect{i}", [f"Act{i}", f"Weather{i}"])
        add(f"State{i + 1}", [f"State{i}", f"Effect{i}"])
        add(f"Cost{i}", [f"Act{i}"], "utility")
        add(f"Gain{i}", [f"State{i + 1}", f"Weather{i}"], "utility")
    add("Final", [f"State{stages}"], "utility")
    return bn.Network(nodes)


def to_pyagrum_diagram(net: bn.Network) -> Any:
    model = pyagrum.influence_diagram.InfluenceDiagram()
    adders = {"chance": model.addChanceNode, "decision": model.addDecisionNode, "utility": model.addUtilityNode}
    for node in net.nodes:
        adders[node.kind](pyagrum.RangeVariable(node.name, "", 0, len(node.states) - 1))
    for node in net.nodes:
        for parent in node.parents[::-1]:  # its axes run the other way
            model.addArc(parent, node.name)
        if node.kind != "decision":
            (model.cpt if node.kind == "chance" else model.utility)(node.name).fillWith(
                net.cells(node.name).ravel().tolist()
            )
    return model


def solving(seed: int) -> None:
    net = staged_diagram(seed)
    model = to_pyagrum_diagram(net)

    def utility() -> float:
        engine = pyagrum.influence_diagram.ShaferShenoyLIMIDInference(model)
        engine.addNoForgettingAssumption([node.name for node in net.nodes if node.kind == "decision"])
        engine.makeInference()
        return engine.MEU()["mean"]

    (theirs, expected), (ours, plan) = timed(utility), timed(lambda: bn.solve(net))
    np.testing.assert_allclose(plan.expected_utility, expected, rtol=1e-9)
    report(f"Solving {len(net)} nodes", theirs, ours)


def growth(steps: int, seed: int) -> None:
    net = bn.example("umbrella")
    evidence = readings(net, steps, seed)
    tracked, _ = timed(lambda: track(net, steps, evidence))
    unrolled, _ = timed(lambda: bn.infer(bn.unroll(net, steps), evidence), 1)
    tracemalloc.start()
    track(net, steps, evidence)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    print(f"| {steps:,} | {tracked:.2f} s | {peak / 10**6:.1f} MB | {unrolled:.2f} s |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    seed = parser.parse_args().seed
    print("| Job | pyAgrum | Ours | Speed-up |\n|---|--:|--:|--:|")
    for net in bn.example("umbrella"), bn.example("noisy_signal"), wide_chain(seed), wide_chain(seed, 50):
        for steps in 100, 1000:
            smoothing(net, steps, seed)
    solving(seed)
    print("\n| Steps | `track` | Its peak memory | `infer(unroll)` |\n|--:|--:|--:|--:|")
    for steps in 2500, 5000, 10_000:
        growth(steps, seed)


if __name__ == "__main__":
    main()
