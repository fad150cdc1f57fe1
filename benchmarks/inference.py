"""Time from a click, a new network, an edit or an intervention to all posteriors, side by side with pyAgrum.

python -m benchmarks.inference [--seed N] [network ...]
"""

import argparse
import contextlib
import gc
import math
import multiprocessing
import random
import statistics
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

import numpy as np

import bn_core as bn
from benchmarks.repository import GENERATED, Evidence, clicks, load
from bn_core import inference
from bn_core.distributions import Array
from bn_core.engine import binding, passes
from bn_core.engine.caches import Cache

TIMED = [
    *("asia", "sachs", "child", "alarm", "insurance", "win95pts", "hailfinder", "hepar2", "andes", "pigs"),
    *("water", "pathfinder", "munin2", "munin3", "munin4", "munin", "mildew", "barley", "diabetes"),
]
WEIGHED = ["link", "munin1"]  # measured alone, for memory
STARTS = 5
CHANGES = 7

Posteriors = Mapping[str, Array]
Engine = Callable[[Evidence], Posteriors]


class Timing(NamedTuple):
    """Median seconds for the first answer, with planning, and for a click; and the answer to each click."""

    first: float
    click: float
    answers: list[Posteriors]


@contextlib.contextmanager
def cold() -> Iterator[None]:
    """Give the engine empty caches."""
    with contextlib.ExitStack() as stack:
        for module, name in (inference, "_KEPT"), (binding, "PLANS"), (passes, "PROGRAMS"), (passes, "WORKSPACES"):
            cache = getattr(module, name)
            stack.enter_context(mock.patch.object(module, name, Cache(cache.budget, cache.largest)))
        yield


def seconds(job: Callable[..., object], *arguments: object) -> float:
    began = time.perf_counter()
    job(*arguments)
    return time.perf_counter() - began


def measure(start: Callable[[], Engine], history: Sequence[Evidence], starts: int, to_beat: float = math.inf) -> Timing:
    """Ask new engines for the priors, then click in another. Give up once the median is sure to be over `to_beat`."""
    gc.collect()  # so that neither side pays for the garbage of loading
    firsts = []
    for _ in range(starts):
        with cold():
            firsts.append(seconds(lambda: start()({})))
    first, times, answers = statistics.median(firsts or [math.nan]), [], []
    with cold():
        engine = start()
        engine({})
        for evidence in history:
            times.append(seconds(lambda given: answers.append(engine(given)), evidence))
            if 2 * sum(taken > to_beat for taken in times) > len(history):
                return Timing(first, math.inf, [])
    return Timing(first, statistics.median(times), answers)


def time_ours(net: bn.Network, history: Sequence[Evidence]) -> Timing:
    return measure(lambda: lambda evidence: bn.infer(net, evidence).arrays, history, STARTS)


def time_changes(net: bn.Network, seed: int) -> tuple[float, float]:
    """Return the median seconds to all posteriors from new numbers for a node, and from an intervention."""
    rng, edits, interventions = np.random.default_rng(seed), [], []
    bn.infer(net)
    with mock.patch.object(binding, "find_plan", side_effect=AssertionError("a change needed a new plan")):
        for node in random.Random(seed).sample(net.nodes, CHANGES):
            cells = net.cells(node.name) * rng.uniform(0.5, 1, net.shape(node.name))
            edited = node.replace(table=cells / cells.sum(axis=-1, keepdims=True))
            edits.append(seconds(lambda new: bn.infer(net.with_nodes(new)), edited))
            interventions.append(seconds(bn.infer, net, {}, {node.name: rng.choice(node.states).item()}))
    return statistics.median(edits), statistics.median(interventions)


def to_pyagrum(net: bn.Network) -> Any:
    import pyagrum  # here, so that it adds nothing to the processes whose memory is measured

    model = pyagrum.BayesNet()
    for node in net.nodes:
        model.add(pyagrum.RangeVariable(node.name, "", 0, len(node.states) - 1))
    for node in net.nodes:
        for parent in node.parents[::-1]:  # its axes run the other way
            model.addArc(parent, node.name)
        model.cpt(node.name).fillWith(net.cells(node.name).ravel().tolist())
    return model


def time_pyagrum(net: bn.Network, history: Sequence[Evidence], starts: int = 0) -> Timing:
    """Return the better figures of pyAgrum's two exact engines, each kept alive between clicks."""
    import pyagrum

    model = to_pyagrum(net)

    def keep_alive(inference: Any) -> Engine:
        entered: Evidence = {}

        def answer(evidence: Evidence) -> Posteriors:
            nonlocal entered
            for name in entered.keys() - evidence.keys():
                inference.eraseEvidence(name)
            for name in evidence.keys() - entered.keys():
                inference.addEvidence(name, net[name].index(evidence[name]))
            entered = evidence
            inference.makeInference()
            return {name: inference.posterior(name).toarray() for name in net}

        return answer

    shafer = measure(lambda: keep_alive(pyagrum.ShaferShenoyInference(model)), history, starts)
    lazy = measure(lambda: keep_alive(pyagrum.LazyPropagation(model)), history, starts, to_beat=shafer.click)
    return (lazy if lazy.click < shafer.click else shafer)._replace(first=min(shafer.first, lazy.first))


def check(name: str, ours: Timing, theirs: Timing) -> None:
    for answer, expected in zip(ours.answers, theirs.answers, strict=True):
        for node, posterior in expected.items():
            np.testing.assert_allclose(answer[node], posterior, rtol=0, atol=1e-9, err_msg=f"{node} in {name}")


def compare(names: Sequence[str], seed: int) -> None:
    print(
        "\n| Network | Nodes | Click, pyAgrum | Click, ours | Speed-up | First, pyAgrum | First, ours | Speed-up",
        "| Edit, ours | Intervention, ours |\n|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|",
    )
    click_ratios, first_ratios = [], []
    for name in names:
        net = load(name)
        history = clicks(net, seed)
        theirs, ours = time_pyagrum(net, history, STARTS), time_ours(net, history)
        check(name, ours, theirs)
        click_ratios.append(theirs.click / ours.click)
        first_ratios.append(theirs.first / ours.first)
        print(
            f"| {name} | {len(net)}",
            f"| {theirs.click * 1e3:.3f} ms | {ours.click * 1e3:.3f} ms | {click_ratios[-1]:.1f}×",
            f"| {theirs.first * 1e3:.1f} ms | {ours.first * 1e3:.1f} ms | {first_ratios[-1]:.2f}× |",
            *(f"{taken * 1e3:.1f} ms |" for taken in time_changes(net, seed)),
            flush=True,
        )
    for label, summary in ("Geometric mean", statistics.geometric_mean), ("Worst", min):
        print(f"| **{label}** | | | | **{summary(click_ratios):.1f}×** | | | **{summary(first_ratios):.2f}×** | | |")


def weigh(name: str, seed: int) -> str:
    """Return a row with the peak memory of this process, which should be a fresh one."""
    net = load(name)
    timing = time_ours(net, clicks(net, seed))
    return f"| {name} | {len(net)} | {timing.click * 1e3:.0f} ms | {timing.first * 1e3:.0f} ms | {peak_memory()} |"


def peak_memory() -> str:
    # getrusage would not do: on Linux a child starts with its parent's peak.
    if sys.platform != "linux":
        return "measured on Linux only"
    kibibytes = Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
    return f"{int(kibibytes) * 1024 / 1e6:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("networks", nargs="*", default=[*TIMED, *GENERATED, *WEIGHED])
    parser.add_argument("--seed", type=int, default=1, help="picks the clicks")
    arguments = parser.parse_args()
    generated = [name for name in arguments.networks if name in GENERATED]
    for names in [name for name in arguments.networks if name not in (*generated, *WEIGHED)], generated:
        if names:
            compare(names, arguments.seed)
    if weighed := [name for name in arguments.networks if name in WEIGHED]:
        print("\n| Network | Nodes | Click | First | Peak memory of the process |\n|---|--:|--:|--:|--:|")
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
            for name in weighed:
                print(pool.submit(weigh, name, arguments.seed).result(), flush=True)


if __name__ == "__main__":
    main()
