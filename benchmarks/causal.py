"""Time to identify and evaluate an effect, and to answer questions about the graph, side by side with peers.

Then the time to answer everything on 100 nodes.

python -m benchmarks.causal [cases.json] [--seed N]

A case is {"network": {name: {states, parents, cpt, latent}}, "exposure": name, "outcome": name}. With no file, the
cases are random.
"""

import argparse
import contextlib
import gc
import itertools
import json
import statistics
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
import pyagrum

import bn_core as bn
from benchmarks.repository import load
from bn_core import causal, equivalence
from bn_core.causal.sources import network_joint
from bn_core.distributions import Array
from bn_core.projection import members, projection

ROUNDS = 7
MOST_FOR_BACK_DOOR = 10  # nodes: on alarm, pyAgrum takes minutes over some of the questions
SHOWN = 8  # of each list, as on a page


class Case(NamedTuple):
    net: bn.Network
    x: str
    y: str


def read_cases(path: Path) -> list[Case]:
    cases = []
    for case in json.loads(path.read_text("utf-8")):
        spec, nodes = case["network"], []
        for name, node in spec.items():
            table = np.reshape(node["cpt"], [len(spec[member]["states"]) for member in (*node["parents"], name)])
            nodes.append(bn.Node(name, node["states"], node["parents"], table, node.get("latent", False)))
        cases.append(Case(bn.Network(nodes), case["exposure"], case["outcome"]))
    return cases


def random_case(rng: np.random.Generator, size: int, hidden: float) -> Case:
    """Draw up to three parents from the dozen nodes before, and ask about a late outcome and one of its causes."""
    while True:
        nodes = []
        for number in range(size):
            parents = rng.permutation(range(max(0, number - 12), number))[: rng.integers(1, 4)]
            table = rng.dirichlet([2, 2], [2] * len(parents))
            nodes.append(bn.Node(f"V{number}", ["T", "F"], [f"V{p}" for p in parents], table, rng.random() < hidden))
        net, y = bn.Network(nodes), nodes[-1].name
        above = nx.ancestors(net.graph, y)
        causes = [name for name in net if name in above and not net[name].latent]
        if causes and not net[y].latent:
            return Case(net, causes[rng.integers(len(causes))], y)


def pyagrum_model(net: bn.Network) -> Any:
    """Give pyAgrum the latent projection, and a network of the measured nodes that has their exact distribution."""
    diagram = projection(net, net)
    observed, extra_arcs, latents = pyagrum.BayesNet(), [], []
    for node in members(diagram.nodes):
        name = diagram.labels[node]
        district = diagram.district(node, 2 * node - 1)
        parents = diagram.names((district | diagram.parents(district)) ^ node)
        observed.add(pyagrum.LabelizedVariable(name, "", list(net[name].states)))
        for parent in parents[::-1]:  # its axes run the other way
            observed.addArc(parent, name)
        joint = network_joint(net, (*parents, name))
        observed.cpt(name).fillWith((joint / joint.sum(axis=-1, keepdims=True)).ravel().tolist())
        extra_arcs += [(parent, name) for parent in parents if not diagram.bits[parent] & diagram.above[node]]
        latents += [[other, name] for other in diagram.names(diagram.beside[node] & diagram.nodes & (node - 1))]
    model = pyagrum.CausalModel(observed, [(f"hidden {n}", pair) for n, pair in enumerate(latents)], True)
    for arc in extra_arcs:
        model.assumeSpurious(*arc)
    return observed, model  # both, in case the model only refers to its network


def ours(case: Case) -> Any:
    try:
        return bn.identify(case.net, case.y, do=case.x).evaluate(case.net)
    except bn.NotIdentifiable:
        return None


def theirs(case: Case, model: Any) -> Any:
    return pyagrum.causalImpact(model[1], on=case.y, doing=case.x)[1]


def seconds(call: Callable[[], object]) -> float:
    began = time.perf_counter()
    call()
    return time.perf_counter() - began


def pyagrum_agrees(case: Case, tensor: Any, truth: Array | None) -> bool:
    if tensor is None or truth is None:
        return tensor is None and truth is None
    at = [{case.y: j, case.x: i} for j, i in np.ndindex(truth.shape)]
    # It keeps an axis for a variable that may take any value.
    return np.allclose([tensor[{name: cell.get(name, 0) for name in tensor.names}] for cell in at], truth.ravel())


def compare(cases: Sequence[Case]) -> None:
    """Time both on each case in turn. Building the models is left out, and neither side keeps an answer."""
    models = [pyagrum_model(case.net) for case in cases]
    warm_up = Case(bn.example("sprinkler"), "Sprinkler", "GrassWet")  # so that neither side pays for loading its code
    ours(warm_up)
    theirs(warm_up, pyagrum_model(warm_up.net))
    gc.collect()
    calls = [(partial(theirs, case, model), partial(ours, case)) for case, model in zip(cases, models, strict=True)]
    rounds = []
    for _ in range(ROUNDS):
        rounds.append([[seconds(call) for call in side] for side in zip(*calls, strict=True)])
    times = np.array(rounds) * 1e3
    agreed, identifiable = 0, []
    for case, model in zip(cases, models, strict=True):
        net, x, y = case
        truth = np.array([bn.infer(net, do={x: state}).arrays[y] for state in net[x].states]).T
        identifiable.append((answer := ours(case)) is not None)
        if answer is not None:
            np.testing.assert_allclose(answer, truth.ravel(), rtol=0, atol=1e-9)
        agreed += pyagrum_agrees(case, theirs(case, model), None if answer is None else truth)
    typical = np.median(times, axis=0)
    print("| Cases | pyAgrum | Ours | Speed-up | Geometric mean of speed-ups |\n|---|--:|--:|--:|--:|")
    for label, (slow, fast) in [
        (f"All {len(cases)}, first round", times[0]),
        (f"All {len(cases)}, median of {ROUNDS} rounds", typical),
        (f"The {sum(identifiable)} identifiable", typical[:, identifiable]),
    ]:
        ratios = f"{slow.sum() / fast.sum():.1f}× | {statistics.geometric_mean(slow / fast):.1f}×"
        print(f"| {label} | {slow.sum():.1f} ms | {fast.sum():.1f} ms | {ratios} |")
    print(f"\nOur numbers all equal surgery on the full model. pyAgrum agrees on {agreed} of {len(cases)} cases.")


def graph_questions(name: str, rng: np.random.Generator) -> None:
    """Ask each of 100 random questions of us, networkx and pyAgrum, whose graphs are built beforehand."""
    net, theirs = load(name), pyagrum.BayesNet()
    graph, names = net.graph, list(net)
    for node in names:
        theirs.add(pyagrum.LabelizedVariable(node, "", 2))
    for arc in net.arcs:
        theirs.addArc(*arc)
    model, labels = pyagrum.CausalModel(theirs), {theirs.idFromName(node): node for node in names}
    picks = [rng.permutation(names)[: rng.integers(2, 7)].tolist() for _ in range(100)]
    effects = [(str(rng.choice(sorted(nx.ancestors(graph, y)))), y) for y, *_ in picks if net[y].parents]

    def blanket(x: str) -> set[str]:
        return {*graph.pred[x], *graph.succ[x], *(p for child in graph.succ[x] for p in graph.pred[child])} - {x}

    def back_door(x: str, y: str) -> object:
        cut = nx.restricted_view(graph, [], list(graph.out_edges(x)))
        return nx.find_minimal_d_separator(cut, x, y, restricted=set(graph) - nx.descendants(graph, x))

    def first_set(x: str, y: str) -> frozenset[str] | None:
        return next(bn.adjustment_sets(net, x, y), None)

    separations, nodes = [(x, y, z) for x, y, *z in picks], [(x,) for x, *_ in picks]
    for x, y, z in separations:
        assert bn.d_separated(net, x, y, z) == nx.is_d_separator(graph, x, y, set(z)) == theirs.isIndependent(x, y, z)
        assert (
            bn.markov_blanket(net, x)
            == blanket(x)
            == {labels[n] for n in pyagrum.MarkovBlanket(theirs, x).nodes()} - {x}
        )
    for x, y in effects:
        cut = nx.restricted_view(graph, [], list(graph.out_edges(x)))
        assert nx.is_minimal_d_separator(cut, x, y, set(first_set(x, y) or ()))
    jobs: dict[str, tuple[Sequence[tuple], list[Callable]]] = {
        "d-separation": (
            separations,
            [
                partial(bn.d_separated, net),
                lambda x, y, z: nx.is_d_separator(graph, x, y, set(z)),
                theirs.isIndependent,
            ],
        ),
        "Markov blanket": (
            nodes,
            [partial(bn.markov_blanket, net), blanket, lambda x: pyagrum.MarkovBlanket(theirs, x).nodes()],
        ),
        "A minimal adjustment set": (
            effects,
            [first_set, back_door, *[model.backDoor] * (len(net) <= MOST_FOR_BACK_DOOR)],
        ),
    }
    for job, (questions, calls) in jobs.items():
        rounds = [[seconds(partial(list, itertools.starmap(call, questions))) for call in calls] for _ in range(3)]
        times = np.min(rounds, axis=0) / len(questions) * 1e6
        cells = [f"{each:,.1f} µs" for each in times] + ["–"] * (3 - len(times))
        print(f"| {job} | {name} | {' | '.join(cells)} | {times[1:].min() / times[0]:.1f}× |", flush=True)


def answer_everything(case: Case) -> None:
    net, x, y = case
    sets = list(itertools.islice(bn.adjustment_sets(net, x, y), SHOWN))
    z = sorted(sets[0]) if sets else []
    causal.seeing_and_doing(net, x, y)
    causal.back_door(net, x, y, z)
    causal.first_paths(net, x, y, z, SHOWN)
    causal.adjusted(net, x, y, z)
    causal.check_rule(net, 2, y, x, w=z)
    try:
        bn.identify(net, y, x).evaluate(net)
        causal.derivation(net, y, x)
    except causal.Hedged as error:
        assert error.hedge.arcs
        causal.worth_measuring(net, y, x)
    bn.bounds(net, y, x)
    with contextlib.suppress(causal.Undetermined):
        bn.counterfactual(net, {y: "T"}, {x: "T"})
    equivalence.equivalence_class(net)
    equivalence.smallest_separator(net, x, y)
    for listed in (
        causal.front_door_sets(net, x, y),
        causal.instruments(net, x, y),
        equivalence.equivalent_networks(net),
        equivalence.implied_independencies(net),
    ):
        list(itertools.islice(listed, SHOWN))


def large_graphs(rng: np.random.Generator) -> None:
    print("\n| 40 sparse graphs of 100 nodes | Identifiable | Everything, median | Worst |\n|---|--:|--:|--:|")
    for hidden in 0.1, 0.3, 0.5:
        cases = [random_case(rng, 100, hidden) for _ in range(40)]
        times = [seconds(partial(answer_everything, case)) * 1e3 for case in cases]
        count = sum(ours(case) is not None for case in cases)
        print(
            f"| {hidden:.0%} hidden | {count} | {statistics.median(times):.0f} ms | {max(times):.0f} ms |", flush=True
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="?", type=Path)
    parser.add_argument("--seed", type=int, default=1, help="picks the random graphs")
    arguments = parser.parse_args()
    rng = np.random.default_rng(arguments.seed)
    large_rng, path = rng.spawn(1)[0], arguments.cases
    compare(read_cases(path) if path else [random_case(rng, int(rng.integers(4, 11)), 0.3) for _ in range(150)])
    print("\n| Question | Network | Ours | networkx | pyAgrum | Speed-up on the better |\n|---|---|--:|--:|--:|--:|")
    for name in "asia", "alarm", "andes", "munin":
        graph_questions(name, rng)
    large_graphs(large_rng)


if __name__ == "__main__":
    main()
