import itertools
import math
import pickle
import subprocess
import sys

import networkx as nx
import numpy as np
import pytest

import bn_core as bn
from bn_core.distributions import Deterministic, NoisyMax, Table
from tests.support import ROOT

RAIN = bn.Node("Rain", ["T", "F"], table=[0.2, 0.8])
WET = bn.Node("Wet", ["T", "F"], parents=["Rain"], table=[[0.9, 0.1], [0.2, 0.8]])


def test_nodes_come_in_any_order():
    net = bn.Network([WET, RAIN])
    assert (len(net), list(net), list(net.graph.edges)) == (2, ["Wet", "Rain"], [("Rain", "Wet")])
    assert (net["Wet"].states, net["Wet"].parents) == (("T", "F"), ("Rain",))


def test_nothing_can_be_changed_in_place():
    numbers = np.array([0.2, 0.8])
    net = bn.Network([bn.Node("Rain", ["T", "F"], table=numbers)])
    frame = net.cpt("Rain")
    numbers[0] = frame.iloc[0, 0] = 0.5
    assert net["Rain"].table.tolist() == [0.2, 0.8]
    with pytest.raises(ValueError):
        net["Rain"].table.setflags(write=True)
    with pytest.raises(AttributeError):
        net["Rain"].name = "Snow"
    with pytest.raises(nx.NetworkXError):
        net.graph.add_node("Snow")


def test_networks_are_values():
    net = bn.example("student")
    copy = pickle.loads(pickle.dumps(net))
    assert copy == net and hash(copy) == hash(net)
    assert not copy["Grade"].table.flags.writeable
    assert net != net.do({"Grade": "A"})


def test_cpt_has_a_row_for_each_parent_combination_in_the_users_order():
    cpt = bn.example("student").cpt("Grade")
    assert cpt.index.names == ["Intelligence", "Difficulty"]
    assert list(cpt.index) == [("low", "easy"), ("low", "hard"), ("high", "easy"), ("high", "hard")]
    assert cpt.loc[("high", "easy"), "A"] == 0.9


def test_surgery_cuts_the_arcs_in_and_shares_the_rest():
    net = bn.example("sprinkler")
    cut = net.do({"Sprinkler": "F"})
    assert (cut["Sprinkler"].parents, cut["Sprinkler"].table.tolist()) == ((), [0, 1])
    assert cut["GrassWet"] is net["GrassWet"]


def test_rows_that_are_nearly_right_are_normalised():
    assert bn.Node("A", ["a", "b"], table=[0.5, 0.5000009]).table.sum() == pytest.approx(1, abs=1e-15)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: bn.Node("A", ["a", "b"], table=[0.9, 0.9]), "Row 1 of the table of A sums to 1.8"),
        (lambda: bn.Node("A", ["a", "b"], table=[0.5, 0.50001]), "sums to 1.00001"),
        (lambda: bn.Node("A", ["a", "b"], table=[1.5, -0.5]), "negative"),
        (lambda: bn.Node("A", ["a", "b"], table=[math.nan, 1]), "not a number"),
        (lambda: bn.Node("A", ["a", "b"], ["B"], table=[[1, 0], [1]]), "equal length"),
        (lambda: bn.Node("A", ["a", "b"], table=[0.5, 0.25, 0.25]), "shape"),
        (lambda: bn.Node("A", ["a", "a"]), "state a twice"),
        (lambda: bn.Node("A", "ab"), "list of names"),
        (lambda: bn.Node("A", []), "no states"),
        (lambda: bn.Node(" ", ["a"]), "blank"),
        (lambda: bn.Network([WET]), "parent Rain, which is not in"),
        (lambda: bn.Network([RAIN, RAIN]), "already a node named Rain"),
        (lambda: bn.Network([bn.Node("Rain", ["a", "b", "c"]), WET]), "2 states of Rain, which has 3"),
        (lambda: bn.Network([bn.Node("Rain", ["T", "F"], ["Wet"]), WET]), "Rain → Wet → Rain"),
        (lambda: bn.Network([RAIN])["rain"], "Did you mean Rain"),
        (lambda: bn.Network([RAIN]).do({"Rain": "yes"}), "states are T and F"),
        (lambda: bn.example("sprinklers"), "no example"),
    ],
)
def test_faults_are_named(build, message):
    with pytest.raises(bn.ModelError, match=message):
        build()


def test_noisy_max_is_the_strongest_of_independent_proposals():
    rng = np.random.default_rng(1)
    first, second, leak = (rng.dirichlet(np.ones(3), size) for size in (2, 4, None))
    expected = np.zeros((2, 4, 3))
    for a, b, i, j, k in itertools.product(range(2), range(4), range(3), range(3), range(3)):
        expected[a, b, min(i, j, k)] += first[a, i] * second[b, j] * leak[k]
    node = bn.Node("C", list("xyz"), ["A", "B"], NoisyMax((Table(first), Table(second)), Table(leak)))
    np.testing.assert_allclose(node.table, expected, rtol=1e-12)


def test_a_compact_node_refuses_to_build_a_huge_table():
    causes = (Table([[0.5, 0.5], [0, 1]]),) * 40
    node = bn.Node("C", ["T", "F"], [f"P{i}" for i in range(40)], NoisyMax(causes, Table([0, 1])))
    with pytest.raises(bn.TooLarge, match="table of C"):
        _ = node.table


def test_deterministic_rows_follow_the_last_parent_fastest():
    node = bn.Node("C", ["T", "F"], ["A", "B"], Deterministic((3, 2, 2), (0, 1, 1, 1, 1, 1)))
    assert node.table[..., 0].tolist() == [[1, 0], [0, 0], [0, 0]]


def test_the_library_never_imports_streamlit():
    script = "import sys, bn_core; sys.exit('streamlit' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT).returncode == 0


@pytest.mark.parametrize(
    "call",
    [
        lambda net: bn.infer("sprinkler"),
        lambda net: bn.infer(net, ["Rain"]),
        lambda net: net.do("Rain"),
        lambda net: bn.Network(net["Rain"]),
    ],
)
def test_an_argument_of_the_wrong_kind_is_a_model_error(call):
    with pytest.raises(bn.ModelError):
        call(bn.example("sprinkler"))


@pytest.mark.parametrize(
    ("call", "arguments"),
    [(bn.counterfactual, []), (bn.fit, [None]), (bn.predict, [None, "A"]), (bn.write, ["a.bif"]), (bn.solve, [])],
)
def test_a_path_in_place_of_a_network_is_named_as_the_fault(call, arguments):
    with pytest.raises(bn.ModelError, match="needs a Network"):
        call("alarm.bif", *arguments)
