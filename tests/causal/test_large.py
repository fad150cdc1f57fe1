"""Graphs whose full joint could never be built."""

import itertools
import subprocess
import sys

import numpy as np
import pytest

import bn_core as bn
from bn_core import causal, projection
from bn_core.causal import frontdoor
from bn_core.causal.expressions import terms
from bn_core.equivalence import implied_independencies
from tests.causal.models import graph, with_tables
from tests.support import ROOT


def ladder(start, end, rungs):
    """Two tangled chains that lead from `start` to `end`."""
    steps = [f"{start}{a}{i}>{start}{b}{i + 1}" for i in range(rungs) for a, b in ("aa", "bb", "ab")]
    return " ".join([f"{start}>{start}a0 {start}>{start}b0", *steps, f"{start}a{rungs}>{end} {start}b{rungs}>{end}"])


@pytest.mark.parametrize(
    ("core", "most_terms"),
    [("S>W S>Y W>X", 2), ("W>X X-Y", 4), ("W>Z>X W-X W-Y", 4)],
    ids=["back door", "front door", "napkin"],
)
def test_estimands_on_a_hundred_nodes_are_short_and_right(core, most_terms):
    net = with_tables(graph(f"{core} {ladder('X', 'Y', 3)} {ladder('A', 'W', 45)}"), np.random.default_rng(0))
    estimand = bn.identify(net, "Y", "X")
    assert len(terms(estimand.expression)) <= most_terms
    truth = [bn.infer(net, do={"X": state})["Y"]["T"] for state in "TF"]
    assert abs(truth[0] - truth[1]) > 1e-6
    assert estimand.evaluate(net)["T"].tolist() == pytest.approx(truth, abs=1e-12)


def test_a_table_past_the_limit_is_refused():
    causes = [f"Z{i}" for i in range(30)]
    arcs = [f"{z}>{side}{i}>{side}{i + 1}" for i, z in enumerate(causes) for side in "AB"]
    hidden = [f"{side}{i}" for side in "AB" for i in range(31)]
    net = with_tables(graph(" ".join([*arcs, "A30>X>Y B30>Y"]), hidden), np.random.default_rng(0))
    assert list(bn.adjustment_sets(net, "X", "Y")) == [set(causes)]
    with pytest.raises(bn.TooLarge):
        bn.identify(net, "Y", "X").evaluate(net)
    with pytest.raises(bn.TooLarge):
        causal.adjusted(net, "X", "Y", causes)


def chain(count):
    return ">".join(["X", *(f"M{i}" for i in range(count)), "Y"])


def test_a_long_chain_of_mediators():
    net = graph(f"{chain(3000)} X-Y")
    assert [len(trail.nodes) for trail in bn.trails(net, "X", "Y")] == [3, 3002]
    assert str(bn.identify(net, "Y", "X").expression).startswith("Σ_{M2999} P(M2999 | X)")
    assert [len(door) for door in itertools.islice(causal.front_door_sets(net, "X", "Y"), 3)] == [1, 1, 1]


def test_the_limit_on_ancestors(monkeypatch):
    monkeypatch.setattr(projection, "MAX_NODES", 50)
    net = graph(chain(49))
    assert list(bn.adjustment_sets(net, "X", "M48")) == [set()]
    with pytest.raises(bn.TooLarge, match="51 nodes"):
        bn.identify(net, "Y", "X")


def test_wide_layers_of_mediators_are_each_a_front_door(monkeypatch):
    layers = [["X"], *([f"M{i}_{j}" for j in range(8)] for i in range(7)), ["Y"]]
    arcs = [f"{a}>{b}" for upper, lower in itertools.pairwise(layers) for a in upper for b in lower]
    net = graph(" ".join([*arcs, "X-Y"]))
    assert sorted(map(sorted, causal.front_door_sets(net, "X", "Y"))) == layers[1:-1]
    monkeypatch.setattr(frontdoor, "MAX_TRIES", 3)
    with pytest.raises(bn.TooLarge, match="gave up"):
        list(causal.front_door_sets(net, "X", "Y"))


def test_a_hidden_cause_of_everything_leaves_no_independence():
    assert not list(implied_independencies(graph(" ".join(f"H>S{i}" for i in range(3000)), ["H"])))


def test_an_estimand_needs_no_table_for_a_wide_noisy_or():
    causes = [bn.Node(f"C{i}", ["T", "F"], table=[0.5, 0.5]) for i in range(40)]
    net = bn.edit.as_noisy_max(bn.Network([*causes, bn.Node("Y", ["T", "F"], [c.name for c in causes])]), "Y")
    for cause in causes:
        net = bn.edit.set_cause(net, "Y", cause.name, "T", [0.1, 0.9])
    assert bn.identify(net, "Y", "C0").evaluate(net)["F"].tolist() == pytest.approx([0.9 * 0.95**39, 0.95**39])


def test_many_idle_exposures_are_refused_before_their_table_is_made():
    names = [f"X{i}" for i in range(101)]
    net = with_tables(graph(" ".join(["Y", *names])), np.random.default_rng(0))
    with pytest.raises(bn.TooLarge, match="101 nodes at once"):
        bn.identify(net, "Y", names[:100]).evaluate(net)
    with pytest.raises(bn.TooLarge, match="100 exposures"):
        bn.identify(net, "Y", names)


def test_importing_the_library_leaves_scipy_alone():
    script = "import sys, bn_core; sys.exit('scipy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=False).returncode == 0
