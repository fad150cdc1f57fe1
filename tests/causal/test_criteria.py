"""The back door, the front door, instruments and the three rules, against their definitions."""

import itertools

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings

import bn_core as bn
from bn_core import causal
from tests.causal.models import (
    brute_values,
    graph,
    measured,
    minimal,
    random_model,
    random_query,
    seeds,
    subsets,
    surgery,
)


def separated(net, x, y, z, out_of=()):
    return nx.is_d_separator(nx.restricted_view(net.graph, [], net.graph.out_edges(out_of)), set(x), set(y), set(z))


def unaffected(net, causes, *others):
    ruled_out = {*causes, *others}.union(*(nx.descendants(net.graph, name) for name in causes))
    return [name for name in measured(net) if name not in ruled_out]


@settings(max_examples=150)
@given(seeds)
def test_adjustment_sets_are_the_minimal_back_door_sets(rng):
    x, y, _ = random_query(net := random_model(rng, most=9), rng)
    expected = minimal([z for z in subsets(unaffected(net, x, *y)) if separated(net, x, y, z, out_of=x)])
    assert sorted(map(sorted, bn.adjustment_sets(net, x, y))) == sorted(map(sorted, expected))


def test_sets_and_paths_come_lazily_from_among_millions():
    net = graph("X>Y " + " ".join(f"A{i}>X A{i}>B{i}>C{i}>Y" for i in range(20)))
    found = set(itertools.islice(bn.adjustment_sets(net, "X", "Y"), 200))
    assert len(found) == 200
    assert {len(z) for z in found} == {20}
    dense = graph(" ".join(f"V{a}>V{b}" for a, b in itertools.combinations(range(25), 2)))
    paths = causal.first_paths(dense, "V5", "V24", [], 3)
    assert (len(paths.causal), paths.more_causal, paths.more_back_door) == (3, True, True)


def test_every_one_of_many_sets_is_listed_once():
    net = graph("X>Y " + " ".join(f"A{i}>X A{i}>B{i}>C{i}>Y" for i in range(3)))
    found = list(bn.adjustment_sets(net, "X", "Y"))
    assert len(found) == len(set(found)) == 27


@settings(max_examples=150)
@given(seeds)
def test_a_verdict_is_borne_out_by_its_paths_and_by_the_numbers(rng):
    x, y, _ = random_query(net := random_model(rng), rng)
    z = [name for name in measured(net) if name not in x + y and rng.random() < 0.5]
    verdict, paths = causal.back_door(net, x, y, z), list(causal.back_door_paths(net, x, y, z))
    harmless = set(z) <= set(unaffected(net, x))
    assert verdict.admissible == (harmless and not any(path.open for path in paths))
    assert verdict.admissible == (harmless and separated(net, x, y, z, out_of=x))
    assert [len(path.nodes) for path in paths] == sorted(len(path.nodes) for path in paths)
    for fault in verdict.faults:
        assert not fault.trail or (fault.trail.open and fault.trail in causal.first_paths(net, x, y, z, 0).back_door)
    totals = [list(worked.total.values()) for worked in causal.adjusted(net, x, y, z).values()]
    assert verdict.valid == np.allclose(np.transpose(totals).ravel(), surgery(net, y, x).ravel(), rtol=0, atol=1e-13)


@pytest.mark.parametrize(
    ("arcs", "z", "faults", "valid"),
    [
        ("Z>X>Y Z>Y", "Z", [], True),
        ("Z>X>Y Z>Y", "", [("open path", ())], False),
        ("X>Y X-M M-Y M>D", "D", [("opened collider", ("D",))], False),
        ("X>M>Y", "M", [("descendant", ("M",))], False),
        ("X>M>Y M>D", "D", [("descendant", ("D",))], False),
        ("X>Y X>D", "D", [("descendant", ("D",))], True),
        ("X>Y X-Y", ["X-Y"], [("hidden", ("X-Y",))], False),
    ],
)
def test_a_verdict_gives_its_cause(arcs, z, faults, valid):
    verdict = causal.back_door(graph(arcs), "X", "Y", list(z))
    assert ([(fault.kind, fault.nodes) for fault in verdict.faults], verdict.valid) == (faults, valid)


def test_a_causal_path_is_blocked_by_a_mediator():
    paths = causal.causal_paths(graph("Z>X>M>Y X>Y Z>Y"), "X", "Y", "M")
    assert [(str(path), path.open) for path in paths] == [("X → Y", True), ("X → M → Y", False)]


@settings(max_examples=200)
@given(seeds)
def test_front_door_sets_meet_the_definition(rng):
    x, y, _ = random_query(net := random_model(rng, most=7), rng)
    if rng.random() < 0.5:  # a graph that is likely to have several
        arcs = [f"V{a}>V{b}" for a, b in itertools.combinations(range(7), 2) if rng.random() < 0.7 / (b - a)]
        net, x, y = graph(" ".join(sorted({*arcs, "V1>V3", "V3>V5", "V5>V6", "V1-V6"}))), ["V1"], ["V6"]

    def is_front_door(m):
        rest = nx.restricted_view(net.graph, m, [])
        intercepts = not any(nx.has_path(rest, *pair) for pair in itertools.product(x, y))
        return intercepts and (not m or (separated(net, x, m, [], out_of=x) and separated(net, m, y, x, out_of=m)))

    expected = minimal([m for m in subsets(sorted(set(measured(net)) - {*x, *y})) if is_front_door(m)]) - {frozenset()}
    assert sorted(map(sorted, causal.front_door_sets(net, x, y))) == sorted(map(sorted, expected))


def test_a_front_door_may_need_a_node_that_x_does_not_affect():
    assert list(causal.front_door_sets(graph("X>M>Y A>B>M A>Y X-Y"), "X", "Y")) == [{"A", "M"}]


@settings(max_examples=200)
@given(seeds)
def test_instruments_meet_the_definition_and_one_is_found_if_any_exists(rng):
    x, y, _ = random_query(net := random_model(rng, most=7), rng)
    free = unaffected(net, x + y)
    expected = {
        (z, w)
        for z in free
        for w in subsets([name for name in free if name != z])
        if separated(net, [z], y, w, out_of=x) and not separated(net, [z], x, w)
    }
    found = {(instrument.node, frozenset(instrument.given)) for instrument in causal.instruments(net, x, y)}
    assert found <= expected
    assert bool(found) == bool(expected)


@settings(max_examples=200)
@given(seeds)
def test_a_rule_that_holds_is_true_and_one_that_fails_shows_an_open_trail(rng):
    net, rule = random_model(rng), rng.integers(1, 4)
    y, z, x, w = ([str(name)] for name in rng.permutation(list(net))[:4])
    x, w = x[: rng.integers(2)], w[: rng.integers(2)]
    check = causal.check_rule(net, rule, y, z, x, w)
    if check.holds:
        left, right = (brute_values(net, side, y + z + x + w, {}) for side in (check.left, check.right))
        np.testing.assert_allclose(left, right, atol=1e-12)
    else:
        assert check.open_trail.open
        assert set(check.open_trail.arcs) <= set(net.arcs) - set(check.separation.cut)


def test_rule_3_keeps_the_arcs_into_an_ancestor_of_an_observation():
    net = graph("Y>W Z>W Y-Z")
    assert causal.check_rule(net, 3, "Y", "Z").separation.cut == (("Y-Z", "Z"),)
    assert causal.check_rule(net, 3, "Y", "Z", w="W").separation.cut == ()


def test_a_rule_needs_sensible_sets():
    for arguments, message in [
        ((4, "A", "B"), "no rule 4"),
        ((1, "A", []), "at least"),
        ((2, "A", "B", "B"), "Z and X"),
    ]:
        with pytest.raises(bn.ModelError, match=message):
            causal.check_rule(graph("A>B"), *arguments)
