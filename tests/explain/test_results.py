"""Every derivation comes to the same number as brute force and as `infer`."""

import itertools
import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import bn_core as bn
from bn_core import explain
from bn_core.document import Document
from bn_core.explain import Query
from bn_core.explain.flow import open_trails
from tests.explain.queries import ask, eliminated, queries
from tests.support import brute_joint, brute_marginal


def truth(query, document=None):
    document = document or query.document
    return brute_marginal(query.net, query.targets, document.evidence, document.do)


@given(queries(), st.randoms())
def test_every_derivation_equals_brute_force_and_infer(query, rng):
    expected, pruned = truth(query), explain.prune(query)
    inferred = bn.infer(query.net, query.document.evidence, query.document.do).joint(query.targets)
    shuffled = explain.elimination(pruned, explain.costed(pruned, rng.sample(list(query.net), len(query.net))))
    for table in explain.joint(query).posterior, eliminated(query).steps[-1].result, shuffled.steps[-1].result:
        np.testing.assert_allclose(table.cells, expected, atol=1e-12)
        np.testing.assert_allclose(table.cells.ravel(), inferred, atol=1e-12)
    for derive in explain.enumeration, eliminated, explain.frequencies, explain.movement:
        yes, no = np.exp(derive(query).chance)
        assert (yes, no) == pytest.approx((expected[query.cell], 1 - expected[query.cell]), abs=1e-12)
    assert shuffled.order.cells == sum(step.product.logs.size for step in shuffled.steps[:-1])


@given(queries(max_nodes=5))
def test_the_full_joint_and_the_equals_signs_hold(query):
    evidence, do, full = query.document.evidence, query.document.do, explain.joint(query).full
    set_axes = tuple(i for i, name in enumerate(query.net) if name in do)
    weighted = brute_joint(query.net, evidence, do)
    np.testing.assert_allclose(full.prior.cells, brute_joint(query.net, {}, do).sum(set_axes), atol=1e-12)
    np.testing.assert_allclose(full.weighted.cells, weighted.sum(set_axes), atol=1e-12)
    found = explain.enumeration(query)
    if found.terms:
        added = sum(math.exp(term.log) for term in found.terms)
        assert found.pruned.sign == " ∝ " or added == pytest.approx(weighted.sum())
        assert not found.pruned.normalised or added == pytest.approx(1)


@given(queries())
def test_pruned_tables_are_not_needed(query):
    kept = explain.prune(query).kept
    blanked = query.net.with_nodes(*(node.replace(table=None) for node in query.net.nodes if node.name not in kept))
    partial = Query(Document(blanked, query.document.evidence, query.document.do), query.event)
    np.testing.assert_allclose(explain.joint(partial).posterior.cells, truth(query), atol=1e-12)
    for derive in explain.enumeration, eliminated, explain.frequencies, explain.movement:
        assert derive(partial).chance.value == pytest.approx(truth(query)[query.cell], abs=1e-12)


@settings(max_examples=25, suppress_health_check=list(HealthCheck))
@given(queries(possible=False))
def test_impossible_findings_are_refused_even_if_pruned(query):
    for derive in explain.enumeration, explain.joint, eliminated, explain.frequencies, explain.movement:
        with pytest.raises(bn.ImpossibleEvidence):
            derive(query)


@settings(max_examples=40)
@given(queries(min_nodes=6, min_states=2))
def test_no_order_beats_the_best_on_a_small_query(query):
    pruned = explain.prune(query)
    costs = [explain.costed(pruned, order).cells for order in itertools.permutations(pruned.hidden)]
    assert explain.best_order(pruned).cells == min(costs)


@given(queries())
def test_counts_add_up_and_do_not_mislead(query):
    found, exact = explain.frequencies(query), truth(query)[query.cell]
    assert math.log10(found.population) in range(3, 13) and min(found.counts) >= 0
    assert found.counts.both / found.counts.matching == pytest.approx(exact, abs=0.01 * min(exact, 1 - exact) + 1e-12)
    prior = truth(query, Document(query.net, do=query.document.do))[query.cell]
    assert found.everyone
    assert found.counts.both + found.counts.event_only == pytest.approx(prior * found.population, abs=2)


@given(queries())
def test_a_finding_moves_a_belief_only_along_an_open_trail(query):
    for one in explain.movement(query).influences:
        rest = query.document.without(one.node)
        if not brute_joint(query.net, rest.evidence, rest.do).any():
            assert one.without is None
            continue
        assert one.without.value == pytest.approx(truth(query, rest)[query.cell], abs=1e-12)
        assert all(trail.open and trail.nodes[0] == one.node and trail.nodes[-1] in query.event for trail in one.trails)
        if not one.trails and one.node not in (*query.targets, *query.document.do):
            assert one.without.value == pytest.approx(truth(query)[query.cell], abs=1e-12)


@given(queries(min_nodes=5, max_nodes=7, zeros=False))
def test_the_search_finds_every_open_trail_shortest_first(query):
    document = Document(query.net, {name: query.net[name].states[0] for name in query.fixed})
    target = query.targets[0]
    query = Query(document, {target: query.event[target]})
    for source in query.fixed:
        found, others = open_trails(query, source, 10_000), query.fixed.keys() - {source}
        expected = [trail.nodes for trail in bn.trails(query.net, source, target, others) if trail.open]
        assert sorted(trail.nodes for trail in found) == sorted(expected)
        assert found == sorted(found, key=lambda trail: len(trail.nodes))


def test_terms_too_small_for_a_float():
    signs = [bn.Node(f"S{i}", ["T", "F"], ["C"], [[1e-3, 1 - 1e-3], [2e-3, 1 - 2e-3]]) for i in range(200)]
    net = bn.Network([bn.Node("C", ["T", "F"], table=[0.5, 0.5]), *signs])
    query = Query(Document(net, {sign.name: "T" for sign in signs}), {"C": "T"})
    text = explain.to_markdown(explain.enumeration(query).working)
    assert "5e-601" in text and "≈ 6.223e-59%" in text and len(text) < 4000
    assert eliminated(query).chance.yes == pytest.approx(-200 * math.log(2))
    assert explain.enumeration(Query(query.document, {"C": "F"})).chance.stated == " > 99.99%"
    with pytest.raises(bn.TooLarge, match=r"6\.223e-59%, which is too near to none"):
        explain.frequencies(query)


def test_hundreds_of_idle_nodes_change_no_movement():
    query = ask("asia", {"tub": "T"}, {"xray": "T", "smoke": "F"}, {"lung": "F"})
    idle = query.net.with_nodes(*(bn.Node(f"Idle {i}", ["T", "F"], ["dysp"], np.eye(2)) for i in range(300)))
    small, large = (
        explain.movement(Query(replace(query.document, network=net), query.event)) for net in (query.net, idle)
    )
    assert [one.without.value for one in large.influences] == pytest.approx(
        [one.without.value for one in small.influences]
    )
    assert large.before.value == pytest.approx(0.0104)
    with pytest.raises(bn.ModelError, match="bronc has no finding"):
        explain.movement(query, ["bronc"])
