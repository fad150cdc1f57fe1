"""Twin networks and explicit noise."""

import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings

import bn_core as bn
from bn_core import causal
from bn_core.layout import placed
from tests.causal.models import graph, seeds, surgery
from tests.support import networks


def test_the_firing_squad():
    net = bn.example("firing_squad")
    assert bn.infer(net, {"AShoots": "F"})["Dead"]["T"] == 0
    assert bn.infer(net, do={"AShoots": "F"})["Dead"]["T"] == pytest.approx(0.6)
    beliefs = bn.counterfactual(net, evidence={"Dead": "T"}, do={"AShoots": "F"})
    assert list(beliefs) == list(net)
    assert beliefs["Dead"]["T"] == pytest.approx(0.9375)
    assert beliefs.joint(["AShoots", "Dead"])["F", "T"] == pytest.approx(0.9375)
    assert np.exp(beliefs.log_evidence) == pytest.approx(0.64)


def test_the_twin_network_lies_side_by_side():
    twin = causal.twin_network(bn.example("firing_squad"), {"AShoots": "F"})
    net = twin.network
    assert twin.copies == {"AShoots": "AShoots*", "Dead": "Dead*"}
    assert (net["AShoots*"].parents, net["Dead*"].parents) == ((), ("AShoots*", "BShoots"))
    assert placed(net) == net
    assert net.positions["AShoots*"][0] > net.positions["BShoots"][0]
    assert bn.infer(net, {"Dead": "T"})["Dead*"]["T"] == pytest.approx(0.9375)


def test_a_twin_needs_no_tables_and_takes_no_name_in_use():
    assert causal.twin_network(graph("A>A*"), {"A": "T"}).copies == {"A": "A**", "A*": "A***"}


def test_chance_below_the_intervention_is_refused_until_it_is_explicit():
    net, question = bn.example("medical_test"), ({"Disease": "T", "Positive": "T"}, {"Disease": "F"})
    with pytest.raises(causal.Undetermined, match="reaches Positive") as caught:
        bn.counterfactual(net, *question)
    for assumption, expected in ("monotone", 0.096 / 0.8), ("independent", 0.096):
        explicit = causal.with_noise(net, caught.value.nodes, assumption)
        assert bn.counterfactual(explicit, *question)["Positive"]["T"] == pytest.approx(expected)
        assert placed(explicit) == explicit


def test_faulty_questions_use_the_nodes_own_names():
    net = bn.example("firing_squad")
    with pytest.raises(bn.ImpossibleEvidence, match="AShoots = T and Dead = F"):
        bn.counterfactual(net, {"AShoots": "T", "Dead": "F"}, {"AShoots": "F"})
    with pytest.raises(bn.ModelError, match="AShoots has no state"):
        bn.counterfactual(net, {}, {"AShoots": "maybe"})
    with pytest.raises(bn.ModelError, match="finished table for A and B"):
        bn.counterfactual(graph("A>B"), {}, {"A": "T"})
    with pytest.raises(bn.ModelError, match="no assumption"):
        causal.with_noise(net, ["Dead"], "lucky")


@settings(max_examples=50)
@given(networks(min_nodes=2, max_nodes=4), seeds)
def test_noise_keeps_every_distribution_and_counterfactuals_follow_the_three_steps(net, rng):
    cause, seen = (str(name) for name in rng.choice(list(net), 2))
    do = {cause: "s0"}
    try:
        explicit = causal.with_noise(net, causal.undetermined(net, do), rng.choice(list(causal.ASSUMPTIONS)))
    except bn.TooLarge:
        explicit = causal.with_noise(net, causal.undetermined(net, do))
    for forced in [], *([name] for name in net):
        rest = [name for name in net if name not in forced]
        np.testing.assert_allclose(surgery(explicit, rest, forced), surgery(net, rest, forced), atol=1e-12)

    # Abduction over the background, then action and prediction in each of its settings.
    evidence = {seen: bn.infer(net)[seen].idxmax()}
    copied = causal.twin_network(explicit, do).copies
    background = [name for name in explicit if name not in copied]
    beliefs = bn.counterfactual(explicit, evidence, do)
    for name in itertools.islice((name for name in copied if name != cause and background), 2):
        weights = bn.infer(explicit, evidence).joint(background).to_numpy()
        outcomes = np.nan_to_num(surgery(explicit, [name], [cause], background)[:, 0]).reshape(-1, len(weights))
        np.testing.assert_allclose(beliefs.arrays[name], outcomes @ weights, atol=1e-12)


def test_a_row_of_cases_will_do_as_evidence():
    beliefs = bn.counterfactual(bn.example("firing_squad"), pd.Series({"Dead": "T"}), pd.Series({"AShoots": "F"}))
    assert beliefs["Dead"]["T"] == pytest.approx(0.9375)
