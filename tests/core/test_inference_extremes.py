"""Evidence too improbable for floating point, and networks that are very large or too dense."""

import itertools
import math
import tracemalloc

import numpy as np
import pytest

import bn_core as bn
from bn_core.engine import limits, passes
from bn_core.engine.caches import Cache
from tests.support import SHARED, needs_shared

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

STATES = ["T", "F"]
CAUSE = bn.Node("Cause", STATES, table=[0.3, 0.7])


def signs(prefix, count, parent, if_true, if_false):
    table = [[if_true, 1 - if_true], [if_false, 1 - if_false]]
    return [bn.Node(f"{prefix}{i}", STATES, [parent], table) for i in range(count)]


def copy_of(parent, name, states=STATES):
    return bn.Node(name, states, [parent], np.eye(len(states)))


def all_true(nodes):
    return {node.name: "T" for node in nodes}


def binary_network(parents):
    rng = np.random.default_rng(0)
    return bn.Network(
        bn.Node(str(node), STATES, map(str, given), rng.dirichlet([1, 1], [2] * len(given)))
        for node, given in parents.items()
    )


def grid(side):
    cells = [(i, j) for i in range(side) for j in range(side)]
    return binary_network({(i, j): [p for p in [(i - 1, j), (i, j - 1)] if min(p) >= 0] for i, j in cells})


def clique(count, size):
    """Roots with many states, every pair of which has a child."""
    rng = np.random.default_rng(0)
    roots = [bn.Node(f"R{i}", map(str, range(size)), table=np.full(size, 1 / size)) for i in range(count)]
    pairs = itertools.combinations([root.name for root in roots], 2)
    return bn.Network(roots + [bn.Node(a + b, STATES, [a, b], rng.dirichlet([1, 1], [size, size])) for a, b in pairs])


def dense(count, parents):
    rng = np.random.default_rng(0)
    return binary_network({i: rng.permutation(i)[:parents] for i in range(count)})


@pytest.mark.parametrize("count", [60, 66, 67, 102, 107, 120, 5000])  # across the switch to logs, and the denormals
def test_many_rare_findings(count):
    children = signs("S", count, "Cause", 0.0010001, 0.001)
    beliefs = bn.infer(bn.Network([CAUSE, *children]), all_true(children))
    odds = 0.3 / 0.7 * 1.0001**count
    assert beliefs["Cause"]["T"] == pytest.approx(odds / (1 + odds), abs=1e-9)
    assert beliefs.log_evidence == pytest.approx(count * math.log(0.001) + math.log(0.7 * (1 + odds)), rel=1e-12)


def test_findings_in_two_branches_that_pull_both_ways():
    children = signs("For", 300, "Left", 0.9, 1e-4) + signs("Against", 300, "Right", 1e-4, 0.9)
    net = bn.Network([CAUSE, copy_of("Cause", "Left"), copy_of("Cause", "Right"), *children])
    beliefs = bn.infer(net, all_true(children))
    np.testing.assert_allclose([beliefs[name] for name in ("Cause", "Left", "Right")], [[0.3, 0.7]] * 3, atol=1e-9)
    np.testing.assert_allclose(beliefs.joint(["Left", "Right"]), [0.3, 0, 0, 0.7], atol=1e-9)
    assert beliefs.log_evidence == pytest.approx(300 * math.log(0.9e-4))


def test_a_state_that_underflows_can_be_the_only_one_left():
    children = signs("S", 400, "Cause", 1e-5, 0.9)
    net = bn.Network([CAUSE, copy_of("Cause", "Proof"), *children])
    assert bn.infer(net, all_true(children) | {"Proof": "T"}).arrays["Cause"].tolist() == [1, 0]
    with pytest.raises(bn.ImpossibleEvidence):
        bn.infer(net, all_true(children) | {"Proof": "T", "Cause": "F"})


def test_large_tables_keep_terms_of_very_different_size():
    states = [f"s{i}" for i in range(40)]
    prior = np.random.default_rng(0).dirichlet(np.ones(40))
    net = bn.Network([bn.Node("A", states, table=prior), copy_of("A", "B", states), copy_of("B", "C", states)])
    rising = np.logspace(-300, 300, 40)
    beliefs = bn.infer(net, {"A": rising, "C": 1 / rising})
    np.testing.assert_allclose(list(beliefs.arrays.values()), [prior] * 3, atol=1e-9)
    assert beliefs.log_evidence == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("scale", [1e-310, 1e-300, 1e300, 5e307])
def test_the_scale_of_likelihoods_changes_only_the_probability_of_the_evidence(scale):
    net = bn.Network([CAUSE, copy_of("Cause", "Copy")])
    with np.errstate(all="raise"):
        beliefs = bn.infer(net, {"Cause": [2 * scale, scale], "Copy": [scale, 3 * scale]})
    np.testing.assert_allclose(beliefs["Cause"], [0.6 / 2.7, 2.1 / 2.7], atol=1e-9)
    assert beliefs.log_evidence == pytest.approx(math.log(2.7) + 2 * math.log(scale), abs=1e-9)


def test_a_chain_of_ten_thousand_nodes():
    step = np.array([[0.9999, 0.0001], [0.0002, 0.9998]])
    links = [bn.Node(f"X{i}", STATES, [f"X{i - 1}"], step) for i in range(1, 10_000)]
    beliefs = bn.infer(bn.Network([CAUSE.replace(name="X0"), *links]), {"X9999": "T"})
    weights = CAUSE.table * np.linalg.matrix_power(step, 9999)[:, 0]
    np.testing.assert_allclose(beliefs["X0"], weights / weights.sum(), atol=1e-9)


@pytest.mark.parametrize(
    "build",
    [lambda: clique(5, 120), lambda: grid(25), lambda: dense(300, 6)],
    ids=["each message would fit", "grid", "dense"],
)
def test_dense_networks_are_refused_before_anything_large_is_allocated(build):
    net = build()
    tracemalloc.start()
    try:
        with pytest.raises(bn.TooLarge, match="2 GB"):
            bn.infer(net)
        assert tracemalloc.get_traced_memory()[1] < 100e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("safe_total", [passes.SAFE_TOTAL, math.inf], ids=["linear", "log"])
@pytest.mark.parametrize("job", [bn.infer, bn.most_probable])
def test_the_largest_network_that_is_accepted_stays_within_the_limit(job, safe_total, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 30 * 10**6)
    monkeypatch.setattr(passes, "SAFE_TOTAL", safe_total)
    monkeypatch.setattr(passes, "WORKSPACES", Cache(0))  # as for any run near the true limit
    peaks = []
    with pytest.raises(bn.TooLarge):
        for size in range(18, 50, 2):
            net = clique(5, size)
            tracemalloc.start()
            try:
                job(net)
                peaks.append(tracemalloc.get_traced_memory()[1])
            finally:
                tracemalloc.stop()
    assert limits.MAX_BYTES / 4 < max(peaks) < limits.MAX_BYTES


def test_surgery_can_bring_a_network_within_the_limit():
    net = dense(150, 6)
    with pytest.raises(bn.TooLarge):
        bn.infer(net)
    beliefs = bn.infer(net, do=dict.fromkeys(list(net)[:-1], "T"))
    np.testing.assert_allclose(beliefs["149"], net["149"].table[(0,) * 6])


def test_a_hundred_nodes_with_one_state():
    fixed = [bn.Node(f"K{i}", ["only"], table=[1]) for i in range(100)]
    children = [
        bn.Node(f"C{i}", STATES, [*(node.name for node in fixed[i::2]), "Cause"], np.eye(2).reshape([1] * 50 + [2, 2]))
        for i in range(2)
    ]
    assert bn.infer(bn.Network([CAUSE, *fixed, *children]), {"C0": "F"}).arrays["C1"].tolist() == [0, 1]


@needs_shared
@pytest.mark.parametrize("name", ["insurance", "water", "pathfinder", "mildew"])
def test_real_networks_obey_the_chain_rule(name):
    """Each finding multiplies P(evidence) by its posterior, and a joint, which has its own plan, has the same sums."""
    net, rng = bn.read(SHARED / "networks" / f"{name}.bif.gz"), np.random.default_rng(0)
    evidence, before = {}, bn.infer(net)
    for node in rng.permutation(list(net))[:6].tolist():
        evidence[node] = net[node].states[rng.choice(len(net[node].states), p=before.arrays[node])]
        after = bn.infer(net, evidence)
        assert after.log_evidence - before.log_evidence == pytest.approx(math.log(before[node][evidence[node]]))
        before = after
    x, y = [node for node in net if node not in evidence][-2:]
    np.testing.assert_allclose(after.joint([x, y]).groupby(x, sort=False).sum(), after[x], atol=1e-9)
