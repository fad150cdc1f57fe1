import itertools

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bn_core as bn
from bn_core.dependence import contrast
from bn_core.independence import is_complete, screened_off
from bn_core.relatives import relatives
from bn_core.trail import first_trails
from tests.support import brute_marginal, case_network, needs_shared, networks, shared_json


@st.composite
def questions(draw, **kinds):
    net = draw(networks(min_nodes=2, **kinds))
    x, y, *rest = draw(st.permutations(list(net)))
    return net, x, y, rest[: draw(st.integers(0, len(rest)))]


def sketch(arcs):
    graph = nx.DiGraph(arcs)
    return bn.Network(bn.Node(name, ["T", "F"], graph.predecessors(name)) for name in graph)


@given(questions(max_nodes=8))
def test_verdict_and_trails_agree_with_networkx(question):
    net, x, y, z = question
    found = list(bn.trails(net, x, y, z))
    assert bn.d_separated(net, x, y, z) == nx.is_d_separator(net.graph, x, y, set(z)) != any(t.open for t in found)
    assert sorted(list(t.nodes) for t in found) == sorted(nx.all_simple_paths(net.graph.to_undirected(), x, y))
    assert [len(t.nodes) for t in found] == sorted(len(t.nodes) for t in found)
    shown, more = first_trails(net, x, y, z, 1)
    assert set(shown) <= set(found) and more == (len(shown) < len(found))
    assert any(t.open for t in shown) == any(t.open for t in found)


@given(questions())
def test_the_contrast_is_the_largest_gap_and_vanishes_when_separated(question):
    net, x, y, z = question
    joint = brute_marginal(net, [*z, x, y])
    gaps = [
        np.abs(joint[at] / joint[at].sum() - joint[at[:-1]].sum(axis=0) / joint[at[:-1]].sum()).max()
        for at in np.ndindex(joint.shape[:-1])
        if joint[at].any()
    ]
    found = contrast(net, x, y, z)
    assert found.gap == pytest.approx(max(gaps), abs=1e-9)
    np.testing.assert_allclose(found.with_x, brute_marginal(net, [y], {**found.z, x: found.x}), atol=1e-9)
    assert found.agree == (max(gaps) < 1e-12)
    assert found.agree or not bn.d_separated(net, x, y, z)


def test_a_huge_z_is_held_at_its_findings():
    signs = [bn.Node(f"S{i}", ["T", "F"], ["A"], [[0.6, 0.4], [0.5, 0.5]]) for i in range(30)]
    net, z = bn.example("chain").with_nodes(*signs), [sign.name for sign in signs]
    with pytest.raises(bn.TooLarge, match="Observe"):
        contrast(net, "A", "C", z)
    found = contrast(net, "A", "C", z, dict.fromkeys(z, "F"))
    assert found.held == tuple(z)
    np.testing.assert_allclose(found.without_x, bn.infer(net, dict.fromkeys(z, "F"))["C"])


@given(networks(min_nodes=2, max_nodes=8), st.data())
def test_blanket_and_local_markov_statement(net, data):
    name = data.draw(st.sampled_from(list(net)))
    assert bn.markov_blanket(net, name) == set(nx.moral_graph(net.graph)[name])
    assert nx.is_d_separator(net.graph, {name}, set(screened_off(net, name)), set(net[name].parents))


def test_each_junction_says_why():
    (trail,) = bn.trails(bn.example("student"), "Difficulty", "SAT", ["Letter"])
    assert str(trail) == "Difficulty → Grade ← Intelligence → SAT"
    assert [(j.kind, j.open, j.opened_by) for j in trail.junctions] == [
        ("collider", True, "Letter"),
        ("fork", True, None),
    ]
    assert "descendant Letter" in trail.junctions[0].reason


def test_trails_are_lazy_on_a_dense_graph():
    net = sketch(itertools.combinations(map(str, range(30)), 2))
    assert is_complete(net) and not is_complete(bn.example("student"))
    assert [len(t.nodes) for t in itertools.islice(bn.trails(net, "0", "29"), 30)] == [2] + [3] * 28 + [4]


@given(networks(min_nodes=4, max_nodes=7), st.data())
def test_trails_between_sets_are_those_of_every_pair(net, data):
    a, b, c, d, *_ = data.draw(st.permutations(list(net)))
    skeleton, found = net.graph.to_undirected(), [list(trail.nodes) for trail in bn.trails(net, [a, b], [c, d])]
    assert sorted(found) == sorted(path for x in (a, b) for y in (c, d) for path in nx.all_simple_paths(skeleton, x, y))
    assert found == sorted(found, key=len)


@given(networks(max_nodes=8))
def test_parents_come_first_and_the_rest_keep_their_order(net):
    assert list(relatives(net).order) == list(nx.lexicographical_topological_sort(net.graph, key=list(net).index))


def test_an_open_trail_is_shown_behind_many_shorter_blocked_ones():
    net = sketch([*((end, f"C{i}") for i in range(20) for end in "XY"), ("X", "A"), ("A", "B"), ("B", "Y")])
    shown, more = first_trails(net, "X", "Y", [], 5)
    assert [t.open for t in shown] == [False] * 5 + [True] and more


def test_sets_of_nodes():
    net = bn.example("student")
    assert bn.d_separated(net, "Difficulty", {"Intelligence", "SAT"})
    assert not bn.d_separated(net, ["Difficulty", "Letter"], "SAT")
    assert bn.d_separated(net, "Letter", "SAT", given="Grade")


@pytest.mark.parametrize("ask", [bn.d_separated, bn.trails])
@pytest.mark.parametrize("question", [("Rain", "Rain"), ("Rain", "Snow"), ("Rain", "GrassWet", ["Rain"]), ([], "Rain")])
def test_a_question_that_makes_no_sense_is_refused_at_once(ask, question):
    with pytest.raises(bn.ModelError):
        ask(bn.example("sprinkler"), *question)


@needs_shared
def test_reported_faults_of_other_tools():
    checks = [
        (case, c) for case in shared_json("cases/bug_cases.json") for c in case["checks"] if c["kind"] == "d_separated"
    ]
    assert checks
    for case, check in checks:
        assert bn.d_separated(case_network(case["network"]), check["x"], check["y"], check["given"]) == check["expect"]


@needs_shared
def test_the_causal_cases():
    cases = shared_json("cases/causal.json")
    assert cases
    for case in cases:
        net = case_network(case["network"])
        for check in case["dsep"]:
            assert bn.d_separated(net, check["x"], check["y"], check["given"]) == check["separated"]
        for name, blanket in case["markov_blanket"].items():
            assert bn.markov_blanket(net, name) == set(blanket)
