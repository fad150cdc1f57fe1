import math

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import bn_core as bn
from bn_core.document import Document
from bn_core.engine import chains
from bn_core.partial import clash
from bn_core.time import likeliest_sequence, track
from bn_core.time.series import read_series
from tests.diagrams.models import dynamic_networks
from tests.support import brute_joint

UMBRELLA = bn.example("umbrella")
SEEN = {"Umbrella[0]": "T", "Umbrella[1]": "T"}


def test_the_umbrella_gives_the_textbook_values():
    course = track(UMBRELLA, 3, SEEN)
    assert course.filtered["Rain"][:, 0] == pytest.approx([0.818182, 0.883357, 0.653343], abs=5e-7)
    assert course.smoothed["Rain"][:, 0] == pytest.approx([0.883357, 0.883357, 0.653343], abs=5e-7)
    assert bn.infer(bn.unroll(UMBRELLA, 2), SEEN)["Rain[0]"]["T"] == pytest.approx(0.883357, abs=5e-7)


@pytest.fixture(params=["by matrices", "by messages"])
def _either_way(request, monkeypatch):
    monkeypatch.setattr(chains, "_matrices_pay", lambda *_: request.param == "by matrices")


@pytest.mark.usefixtures("_either_way")
@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(dynamic_networks(), st.data())
def test_tracking_agrees_with_the_unrolled_network(net, data):
    plain = bn.unroll(net)
    names, state = st.sampled_from(list(plain)), st.sampled_from(["s0", "s1"])
    do = data.draw(st.dictionaries(names, state, max_size=2))
    evidence = data.draw(st.dictionaries(names, state | st.none(), max_size=4))
    evidence = {key: finding or [0.2, 3, 1][: len(plain[key].states)] for key, finding in evidence.items()}
    try:
        beliefs = bn.infer(plain, evidence, do)
    except bn.ImpossibleEvidence:
        with pytest.raises(bn.ImpossibleEvidence):
            track(net, None, evidence, do)
        return
    course = track(net, None, evidence, do)
    assert course.log_evidence == pytest.approx(beliefs.log_evidence)
    for step in range(net.steps):
        so_far = bn.infer(plain, {key: f for key, f in evidence.items() if net.locate(key)[1] <= step}, do)
        for name in net:
            assert course.smoothed[name][step] == pytest.approx(beliefs.arrays[net.at_step(name, step)], abs=1e-12)
            assert course.filtered[name][step] == pytest.approx(so_far.arrays[net.at_step(name, step)], abs=1e-12)


@settings(max_examples=30)
@given(dynamic_networks(), st.integers(0, 2**32))
def test_a_long_series_that_repeats_its_findings_agrees_too(net, seed):
    plain, do = bn.unroll(net, 90), {"N1[7]": "s0"}
    case = bn.sample(plain.do(do), 1, seed=seed).iloc[0]
    evidence = {key: case[key] for key in plain if key.startswith("N1[") and len(key) > 5}
    course, beliefs = track(net, 90, evidence, do), bn.infer(plain, evidence, do)
    so_far = bn.infer(plain, {key: state for key, state in evidence.items() if net.locate(key)[1] <= 40}, do)
    assert course.log_evidence == pytest.approx(beliefs.log_evidence)
    for name in net:
        expected = [beliefs.arrays[net.at_step(name, step)] for step in range(90)]
        np.testing.assert_allclose(course.smoothed[name], expected, atol=1e-11)
        assert course.filtered[name][40] == pytest.approx(so_far.arrays[net.at_step(name, 40)], abs=1e-11)


def test_a_later_table_has_the_parents_first_and_then_the_past():
    later = np.arange(1, 13).reshape(3, 2, 2) / np.arange(1, 13).reshape(3, 2, 2).sum(axis=-1, keepdims=True)
    b = bn.Node("B", ["x", "y"], ["A"], [[0.5, 0.5]] * 3, past=["B"], later=later)
    net = bn.Network([bn.Node("A", ["a", "b", "c"], table=[0.2, 0.3, 0.5]), b])
    assert track(net, 2, {"A[1]": "c", "B[0]": "x"}).filtered["B"][1] == pytest.approx([9 / 19, 10 / 19])


def test_the_sequence_is_the_likeliest_of_all():
    net, evidence = bn.example("noisy_signal"), {f"Received[{step}]": bit for step, bit in enumerate("010")}
    plain, best = bn.unroll(net, 3), likeliest_sequence(net, 3, evidence)
    joint, states = brute_joint(plain, evidence), {**best.states, **evidence}
    assert joint[tuple(plain[name].index(states[name]) for name in plain)] == joint.max()
    assert best.probability == pytest.approx(joint.max() / joint.sum())


def test_ten_thousand_steps_do_not_underflow():
    evidence = {f"Umbrella[{step}]": "TF"[step % 7 > 3] for step in range(10_000)}
    course, beliefs = track(UMBRELLA, 10_000, evidence), bn.infer(bn.unroll(UMBRELLA, 10_000), evidence)
    assert course.log_evidence == pytest.approx(beliefs.log_evidence) and course.log_evidence < -5000
    np.testing.assert_allclose(course.smoothed["Rain"], [beliefs.arrays[f"Rain[{t}]"] for t in range(10_000)], 1e-8)


@pytest.mark.parametrize("sides", [2, 40], ids=["by matrices", "by messages"])
def test_a_belief_too_small_for_a_float_comes_back(sides):
    coin = bn.Node("Coin", map(str, range(sides)), table=[0.3, 0.7, *[0] * (sides - 2)], static=True)
    net = bn.Network([coin, bn.Node("Toss", ["H", "T"], ["Coin"], [[0.99, 0.01], [0.01, 0.99]] * (sides // 2))])
    course = track(net, 600, {f"Toss[{step}]": "HT"[step >= 300] for step in range(600)})
    assert course.filtered["Coin"][299, 1] == 0
    assert course.smoothed["Coin"][:, 0] == pytest.approx(0.3)
    assert course.log_evidence == pytest.approx(300 * math.log(0.99 * 0.01))


@pytest.mark.usefixtures("_either_way")
@pytest.mark.parametrize("ratio", [1e-20, 1e-200], ids=["within a stretch", "within a step"])
def test_findings_that_all_but_rule_a_state_out_can_be_undone(ratio):
    signs = [bn.Node(name, ["H", "T"], ["Coin"], [[1, ratio], [ratio, 1]]) for name in "AB"]
    net = bn.Network([bn.Node("Coin", ["H", "T"], table=[0.3, 0.7], static=True), *signs])
    course = track(net, 24, {f"{name}[{step}]": "HT"[step >= 12] for step in range(24) for name in "AB"})
    assert course.smoothed["Coin"][:, 0] == pytest.approx(0.3)
    assert course.log_evidence == pytest.approx(24 * math.log(ratio))


@pytest.mark.parametrize(
    ("job", "chains", "steps", "cause"),
    [
        (track, 17, 2, "65,536 states"),
        (track, 16, 512, "too much memory"),
        (bn.unroll, 3, 66_667, "200,000 nodes"),
        (likeliest_sequence, 3, 16_667, "50,000 nodes"),
    ],
)
def test_a_job_just_past_a_limit_is_refused(job, chains, steps, cause):
    net = bn.Network(UMBRELLA["Rain"].replace(name=f"R{i}", past=[f"R{i}"]) for i in range(chains))
    with pytest.raises(bn.TooLarge, match=cause):
        job(net, steps)


def test_the_widest_interface_is_followed():
    net = bn.Network(UMBRELLA["Rain"].replace(name=f"R{i}", past=[f"R{i}"]) for i in range(16))
    assert track(net, 2, {"R3[1]": "T"}).smoothed["R3"][0] == pytest.approx([0.7, 0.3])


def test_a_state_with_the_name_of_its_node_is_no_header():
    net = bn.Network([UMBRELLA["Rain"].replace(states=["Rain", "Sun"])])
    assert list(read_series(net, b"Rain\nSun\nRain\nSun", "log.csv").evidence.values()) == ["Sun", "Rain", "Sun"]


def test_a_clash_is_found_in_a_long_series():
    net = bn.Network([bn.Node("A", ["T", "F"], table=[0.5, 0.5], past=["A"], later=[[1, 0], [0.5, 0.5]])])
    found = clash(Document(net, {f"A[{step}]": "FT"[step == 150] for step in range(200)}))
    assert list(found.evidence.values()) == ["T", "F"]


@pytest.mark.parametrize(
    ("evidence", "cause"),
    [({"Rain": "T"}, r"as in Rain\[0\]"), ({"Rain[3]": "T"}, "beyond"), ({"Ran[0]": "T"}, "Rain")],
)
def test_a_finding_needs_its_step(evidence, cause):
    with pytest.raises(bn.ModelError, match=cause):
        track(UMBRELLA, 3, evidence)


@pytest.mark.parametrize(
    "text",
    [
        "Umbrella,Rain\nT,\n?,do(F)\nF,\n",
        "\ufeffMy log\r\n\r\nday;umbrella;RAIN\r\nMon;true;NA\r\nTue;;DO(f)\r\nWed;false;\r\n\r\n",
        "Step\tRain\tUmbrella\n2\t\tF\n\n0\t\tT\n1\tdo(F)\n",
        "step,Umbrella,Rain\n0E+00,T,\n1.00E+00,,do(F)\n2.0,F,",
        "step,0,1,2\nUmbrella,T,,F\nRain,,do(F)\n",
        "Umbrella T ? F\nRain ? do(F)",
    ],
)
def test_a_series_may_be_laid_out_in_any_usual_way(text):
    series = read_series(UMBRELLA, text.encode(), "log")
    assert series[:3] == ({"Umbrella[0]": "T", "Umbrella[2]": "F"}, {"Rain[1]": "F"}, 3)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Umbrella\nT\n\nF", "Row 3 is empty"),
        ("Umbrella\nT\nmaybe", "Row 3: Umbrella has no state “maybe”"),
        ("step,Rain\n1,T\n1,F", "Row 3: the step 1 comes twice"),
        ("step,Rain\n-1,T", "not a whole number"),
        ("step,Rain\n1.5,T", "not a whole number"),
        ("step,Rain\n100000,T", "Row 2: the step 100,000 is past the limit"),
        pytest.param("step,Rain\n0,T" + "\n," * 200_000 + "\n1,F", "more than 200,000 rows", id="rows"),
        ("Rain,rain\nT,F", "rain twice"),
        ("T\nF", "names no node"),
    ],
)
def test_a_doubtful_series_is_refused_with_its_place(text, cause):
    with pytest.raises(bn.FormatError, match=cause):
        read_series(UMBRELLA, text.encode(), "log.csv")
