"""Every analysis refuses a senseless question in the same words."""

import pytest

import bn_core as bn
from bn_core import analysis

NET = bn.example("sprinkler")
TARGETED = {
    "most_probable": bn.most_probable,
    "sensitivity": lambda net, target, *given: analysis.sensitivity(net, target, "T", *given),
    "ranking": analysis.rank_observations,
}
NAMED = TARGETED | {
    "watched": analysis.watched_beliefs,
    "sampling": lambda *question: analysis.likelihood_weighting(*question, samples=100).means,
}
ALL = NAMED | {
    "conflict": lambda net, _, *given: analysis.conflict(net, *given),
    "explanation": lambda net, _, *given: bn.most_probable(net, None, *given),
}


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("kind", ALL)
def test_impossible_evidence_unknown_names_and_unfinished_tables(kind):
    ask, net = ALL[kind], NET.with_nodes(bn.Node("Slip", ["T", "F"], ["GrassWet"], [[0.3, 0.7], [0.1, 0.9]]))
    for evidence, do in [
        ({"Rain": "F", "Sprinkler": "F", "GrassWet": "T"}, {}),
        ({"Rain": [0, 0]}, {}),
        ({"Slip": [0, 0]}, {}),
        ({"Rain": "T"}, {"Rain": "F"}),
    ]:
        with pytest.raises(bn.ImpossibleEvidence, match="impossible"):
            ask(net, "Slip", evidence, do)
    with pytest.raises(bn.ModelError, match="Did you mean Rain"):
        ask(net, "Slip", {"Rian": "T"}, {})
    with pytest.raises(bn.ModelError, match="Rain has no finished table"):
        ask(net.with_nodes(net["Rain"].replace(table=None)), "Slip", {"Sprinkler": "T"}, {})


@pytest.mark.parametrize("kind", NAMED)
def test_an_unknown_target(kind):
    with pytest.raises(bn.ModelError, match="no node named 'Snow'"):
        NAMED[kind](NET, "Snow", {}, {})


@pytest.mark.parametrize("kind", TARGETED)
def test_a_target_whose_state_is_given(kind):
    with pytest.raises(bn.ModelError, match="Rain is observed"):
        TARGETED[kind](NET, "Rain", {"Rain": "T"}, {})
    with pytest.raises(bn.ModelError, match="Rain is set by an intervention"):
        TARGETED[kind](NET, "Rain", {}, {"Rain": "T"})


@pytest.mark.parametrize(
    "call",
    [
        lambda: bn.most_probable(NET, []),
        lambda: analysis.likelihood_weighting(NET, samples=0),
        lambda: analysis.likelihood_weighting(NET, seed=-1),
        lambda: analysis.arc_strengths(NET.with_nodes(NET["GrassWet"].replace(table=None))),
    ],
)
def test_other_senseless_requests(call):
    with pytest.raises(bn.ModelError):
        call()


@pytest.mark.parametrize("ask", [analysis.tornado, analysis.smallest_changes])
def test_text_is_no_number(ask):
    with pytest.raises(bn.ModelError, match="must be a number"):
        ask(analysis.sensitivity(bn.example("sprinkler"), "Rain", "T"), "0.5")
