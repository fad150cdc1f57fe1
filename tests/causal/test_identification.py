"""Estimands, derivations and hedges against surgery on the full model."""

import itertools
import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings

import bn_core as bn
from bn_core import causal
from bn_core.causal import contraction
from bn_core.causal.expressions import terms
from tests.causal.models import (
    brute_values,
    graph,
    hiding,
    measured,
    random_model,
    random_query,
    seeds,
    surgery,
    with_tables,
)

NAPKIN = "W>Z>X>Y W-X W-Y"
DEEP = [
    NAPKIN,
    "W>Z>X>M>Y W-X W-Y W-M",
    "A>B>W>Z>X>Y W-X W-Y A-W A-Z",
    "X>A>B>C>Y X-B A-C B-Y",
    "W>Z>X>A>B>Y W-X W-A W-Y",
    "A>B>X>Y C>D>Y A-C A-X C-Y A-Y",
]


def check_derivation(net, x, y, z):
    estimand, lines = bn.identify(net, y, x, z), causal.derivation(net, y, x, z)
    truth, tables = surgery(net, y, x, z).ravel(), {}
    answer = estimand.evaluate(net)
    assert list(answer.index.names) == [*y, *x, *z]
    np.testing.assert_allclose(answer, truth, atol=1e-10)
    assert lines[-1].expression == estimand.expression
    for term in terms(estimand.expression):
        assert not term.do
        assert {variable.name for variable in term.of + term.given} <= set(measured(net))
    before = estimand.target
    for line in lines:
        np.testing.assert_allclose(brute_values(net, line.expression, [*y, *x, *z], tables), truth, atol=1e-10)
        assert line.term in [before, *terms(before)]
        before = line.expression
        if line.rule:
            check_licence(net, line)


def check_licence(net, line):
    """The separation holds, and is the one that the rule asks for between the two terms."""
    claim, (after,) = line.separation, terms(line.replacement)
    cut = nx.restricted_view(net.graph, [], claim.cut)
    assert nx.is_d_separator(cut, set(claim.y), set(claim.z), set(claim.given))
    x, w = ([v.name for v in group if v.name not in claim.z] for group in (line.term.do, line.term.given))
    check = causal.check_rule(net, line.rule, claim.y, claim.z, x, w)
    assert (check.holds, check.separation.cut) == (True, claim.cut)

    def shape(term):
        return tuple(frozenset(v.name for v in group) for group in (term.of, term.do, term.given))

    assert {shape(check.left), shape(check.right)} == {shape(line.term), shape(after)}


def check_hedge(net, x, z, hedge):
    assert set(hedge.arcs) <= set(net.arcs)
    assert set(hedge.hidden) == set(hedge.nodes) - set(measured(net))
    assert set(hedge.core) < set(hedge.confounded)
    assert set(hedge.confounded) & {*x, *z}
    assert not set(hedge.core) & set(x)
    for part in hedge.core, hedge.confounded:
        joined = nx.Graph(hedge.confounding).subgraph([*part, *hedge.hidden])
        assert all(nx.has_path(joined, part[0], name) for name in part)
    for name in set(hedge.confounded) - set(hedge.core):
        assert nx.descendants(nx.DiGraph(hedge.causal), name) & set(hedge.core)


@settings(max_examples=300)
@given(seeds)
def test_every_line_equals_surgery_or_there_is_a_hedge(rng):
    net = random_model(rng)
    x, y, z = random_query(net, rng)
    try:
        check_derivation(net, x, y, z)
    except bn.NotIdentifiable as error:
        check_hedge(net, x, z, error.hedge)


@pytest.mark.parametrize("arcs", DEEP)
def test_graphs_that_need_the_whole_algorithm(arcs):
    check_derivation(with_tables(graph(arcs), np.random.default_rng(0)), ["X"], ["Y"], [])


@settings(max_examples=300)
@given(seeds)
def test_with_zeros_a_number_is_right_or_the_named_combination_never_occurs(rng):
    if rng.random() < 0.3:
        net, x, y, z = with_tables(graph(rng.choice(DEEP).item()), rng, zeros=True), ["X"], ["Y"], []
    else:
        x, y, z = random_query(net := random_model(rng, zeros=True), rng)
    try:
        answer = bn.identify(net, y, x, z).evaluate(net)
    except causal.Hedged:
        return
    except causal.PositivityFails as failure:
        answer = failure.known
        with pytest.raises(bn.ImpossibleEvidence):
            bn.infer(net, failure.combination)
    truth = surgery(net, y, x, z)
    for states, number in answer.items():
        expected = truth[tuple(net[name].index(state) for name, state in zip([*y, *x, *z], states, strict=True))]
        assert np.isfinite(number)
        assert np.isnan(expected) or number == pytest.approx(expected, abs=1e-10)


@pytest.mark.parametrize("zeros", [False, True])
@pytest.mark.parametrize("arcs", DEEP[:3])
def test_planned_and_tiny_contractions_agree(arcs, zeros, monkeypatch):
    net = with_tables(graph(arcs), np.random.default_rng(3), zeros)

    def answer():
        try:
            return bn.identify(net, "Y", "X").evaluate(net)
        except causal.PositivityFails as failure:
            return failure.known

    tiny = answer()
    monkeypatch.setattr(contraction, "TINY_LABELS", -1)
    pd.testing.assert_series_equal(answer(), tiny, atol=1e-12)


@pytest.mark.parametrize(
    ("arcs", "formula"),
    [
        ("A>X>M>Y B>Y", "P(Y | X)"),
        ("Y>X X-Y", "P(Y)"),
        ("I>X>M>Y Z>X Z>Y", "Σ_{Z} P(Y | X, Z) P(Z)"),
        ("X>M>Y X-Y", "Σ_{M} P(M | X) Σ_{X′} P(Y | X′, M) P(X′)"),
        ("I>X>M>Y B>Y X-Y", "Σ_{M} P(M | X) Σ_{X′} P(Y | X′, M) P(X′)"),
        (NAPKIN, "[[Σ_{W} P(X, Y | Z, W) P(W)] / [Σ_{W} P(X | Z, W) P(W)], for any Z]"),
    ],
)
def test_textbook_formulas(arcs, formula):
    assert str(bn.identify(graph(arcs), "Y", do="X").expression) == formula


def test_a_common_factor_is_cancelled():
    net = with_tables(graph("W>X>M>Y W>M X-Y W-Y"), np.random.default_rng(0))
    check_derivation(net, ["X"], ["Y"], ["W"])
    *_, before, last = causal.derivation(net, "Y", "X", "W")
    assert (type(before.expression), last.law, type(last.expression)) == (causal.Fraction, "cancelling", causal.Sum)


def test_the_front_door_has_its_textbook_derivation():
    laws = [line.law for line in causal.derivation(graph("X>M>Y X-Y"), "Y", "X")]
    assert laws == ["total probability", "rule 2", "rule 2", "rule 3", "total probability", "rule 2", "rule 3"]


def test_names_stay_text_in_latex():
    x, y, z = "<b>Våt $x_1$</b>", "a_b", "50%"
    net = bn.Network([bn.Node(z, ["T"]), bn.Node(x, ["T"], [z]), bn.Node(y, ["T"], [x, z])])
    assert bn.identify(net, y, x).latex == (
        r"\sum_{\text{50\%}} P(\text{a\_b} \mid \text{\textless{}b\textgreater{}Våt \$x\_1\$\textless{}/b"
        r"\textgreater{}}, \text{50\%})\, P(\text{50\%})"
    )


def test_positivity_names_the_combination_and_keeps_the_other_rows():
    net = bn.example("sprinkler")
    net = net.with_nodes(net["Sprinkler"].replace(table=[[0, 1], [0.4, 0.6]]))
    with pytest.raises(bn.Error, match=r"Positivity fails.*Sprinkler = T, Rain = T") as caught:
        bn.identify(net, "GrassWet", "Sprinkler").evaluate(net)
    known = pickle.loads(pickle.dumps(caught.value)).known
    assert known.to_dict() == pytest.approx({("T", "F"): 0.16, ("F", "F"): 0.84})


def test_a_gap_that_is_multiplied_by_zero_does_no_harm():
    net = bn.example("sprinkler")
    net = net.with_nodes(net["Rain"].replace(table=[0, 1]))
    assert bn.identify(net, "GrassWet", "Sprinkler").evaluate(net)["T", "T"] == pytest.approx(0.9)


def test_the_napkin_uses_whichever_value_of_z_has_support():
    net = bn.example("napkin")
    for rows in [[0.9, 0.1], [1, 0]], [[0.99, 0.01], [0, 1]]:  # in the second, the commoner state has a gap
        net = net.with_nodes(net["Z"].replace(table=rows))
        assert bn.identify(net, "Y", "X").evaluate(net)["T"].tolist() == pytest.approx([0.65, 0.35])


def kidney_cases():
    counts = [81, 6, 234, 36, 192, 71, 55, 25]
    rows = list(itertools.product(["small", "large"], ["open", "keyhole"], "TF"))
    return pd.DataFrame(np.repeat(rows, counts, axis=0), columns=["Size", "Treatment", "Success"])


@pytest.mark.parametrize("dtype", [object, "category"])
def test_an_estimand_evaluates_on_cases(dtype):
    net = bn.example("kidney_stones")
    estimand = bn.identify(net, "Success", "Treatment")
    pd.testing.assert_series_equal(estimand.evaluate(kidney_cases().astype(dtype)), estimand.evaluate(net))


def test_a_bare_graph_takes_its_states_from_the_cases():
    estimand = bn.identify(graph("Size>Treatment>Success Size>Success"), "Success", "Treatment")
    assert estimand.evaluate(kidney_cases())["T", "open"] == pytest.approx(0.832546, abs=1e-6)


def test_faulty_cases_are_reported():
    estimand, cases = bn.identify(bn.example("kidney_stones"), "Success", "Treatment"), kidney_cases()
    for faulty, message in [
        (cases.drop(columns="Size"), "column for Size"),
        (cases.replace("open", "laser"), "no state 'laser'"),
        (cases[:0], "No case"),
        (cases.query("Size == 'small' or Treatment == 'open'"), "Treatment = keyhole, Size = large"),
        ("cases.csv", "not a str"),
    ]:
        with pytest.raises(bn.Error, match=message):
            estimand.evaluate(faulty)
    with pytest.warns(UserWarning, match="Left out 1 case "):
        answer = estimand.evaluate(cases.reindex(range(len(cases) + 1)))
    pd.testing.assert_series_equal(answer, estimand.evaluate(cases))


def test_only_the_tables_above_the_estimand_are_needed():
    net = bn.example("sprinkler").with_nodes(bn.Node("Slippery", ["T", "F"], ["GrassWet"]))
    assert bn.identify(net, "GrassWet", "Sprinkler").evaluate(net)["T", "T"] == pytest.approx(0.918)
    with pytest.raises(bn.ModelError, match="Slippery has no finished table"):
        bn.identify(net, "Slippery", "Sprinkler").evaluate(net)


def test_the_obstacle_leaves_out_what_plays_no_part():
    net = graph("I>X>L>M>Y H>U>X H>M B>Y B-M", hidden="HUL")
    with pytest.raises(bn.NotIdentifiable, match="confound X with") as caught:
        bn.identify(net, "Y", "X")
    hedge = pickle.loads(pickle.dumps(caught.value)).hedge
    assert set(hedge.confounding) == {("H", "U"), ("U", "X"), ("H", "M")}
    assert set(hedge.causal) == {("X", "L"), ("L", "M"), ("M", "Y")}
    assert set(causal.worth_measuring(net, "Y", "X")) == {"H", "U", "L"}
    assert causal.worth_measuring(bn.example("napkin"), "Y", "X") == ()


@pytest.mark.parametrize(
    "ask",
    [
        bn.adjustment_sets,
        causal.back_door,
        causal.adjusted,
        causal.causal_paths,
        causal.back_door_paths,
        causal.front_door_sets,
        causal.instruments,
        causal.seeing_and_doing,
        *(lambda net, x, y, ask=ask: ask(net, y, x) for ask in (bn.identify, bn.bounds, causal.derivation)),
    ],
)
def test_a_query_that_makes_no_sense_is_refused_at_once(ask):
    net = hiding(bn.example("sprinkler"), "Rain")
    for x, y, message in [
        ("Sprinkler", "Sprinkler", "both X and Y"),
        ("Rain", "GrassWet", "Rain is hidden, and an exposure"),
        ("Sprinkler", "Rain", "Rain is hidden, and an outcome"),
        ("Sprinkle", "GrassWet", "no node named 'Sprinkle'"),
        ([], "GrassWet", "at least one"),
    ]:
        with pytest.raises(bn.ModelError, match=message):
            ask(net, x, y)


def test_a_hidden_condition_is_refused():
    with pytest.raises(bn.ModelError, match="a condition must be measured"):
        bn.identify(bn.example("m_bias"), "Y", "X", given="A")


def test_an_estimand_invents_no_chances_for_a_decision():
    net = bn.example("sprinkler")
    with pytest.raises(bn.ModelError, match="influence diagram"):
        bn.identify(net, "GrassWet", "Sprinkler").evaluate(bn.edit.with_kind(net, "Rain", "decision"))
