"""The engine on plain factors, and its caches."""

import gc
import itertools
import math
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest

import bn_core as bn
from bn_core import inference
from bn_core.engine import binding, caches, limits, marginals, passes, workspace
from bn_core.engine.caches import Cache
from bn_core.engine.factors import Structure
from bn_core.engine.ordering import elimination_order
from bn_core.engine.planning import find_plan
from bn_core.engine.pruning import live_states
from tests.support import brute_joint


def spy(monkeypatch, module, name):
    """Return a list that gets the arguments of each call of a function."""
    calls, function = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *arguments: calls.append(arguments) or function(*arguments))
    return calls


@pytest.mark.parametrize("safe_total", [passes.SAFE_TOTAL, math.inf], ids=["linear", "log"])
@pytest.mark.parametrize("seed", range(10))
def test_large_factors_match_einsum(seed, safe_total, monkeypatch):
    """Odd variables have no probe, as auxiliary ones will not, and one probe spans three variables."""
    monkeypatch.setattr(passes, "SAFE_TOTAL", safe_total)
    rng = np.random.default_rng(seed)
    sizes = tuple(rng.integers(2, 8, size=11).tolist())
    scopes = [(*rng.permutation(max(v - 1, 0))[:3].tolist(), *range(max(v - 1, 0), v + 1)) for v in range(11)]
    tables = [rng.dirichlet(np.ones(sizes[scope[-1]]), [sizes[v] for v in scope[:-1]]) for scope in scopes]
    probes = (*((v,) for v in range(0, 11, 2)), (9, 1, 4))
    model = binding.bind(Structure(sizes, tuple(scopes), probes), tables, [None] * 11)
    findings, operands = {}, [item for pair in zip(tables, scopes, strict=True) for item in pair]
    for clicked in 5, 0, 3:
        findings = findings | {clicked: tuple(rng.random(sizes[2 * clicked]))}
        operands += [findings[clicked], probes[clicked]]
        cells, log_total = marginals.marginals(model, findings)
        for probe, span in zip(probes, model.spans, strict=True):
            expected = np.einsum(*operands, probe, optimize=("greedy", 10**7))
            np.testing.assert_allclose(cells[span] * math.exp(log_total), expected.ravel(), rtol=1e-9)


def test_the_plan_for_a_tree_has_no_tensor_larger_than_a_table():
    rng = np.random.default_rng(0)
    scopes = ((0,), *((int(rng.integers(v)), v) for v in range(1, 200)))
    plan = find_plan(Structure((30,) * 200, scopes, tuple((v,) for v in range(200))))
    assert max(map(len, plan.scopes)) == 2


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("seed", range(5))
def test_each_variable_in_an_order_has_the_least_fill_at_its_turn(seed, weighted):
    rng = np.random.default_rng(seed)
    sizes, scopes = rng.integers(2, 5, 20).tolist(), [frozenset(rng.integers(20, size=3).tolist()) for _ in range(22)]
    left, edges = set().union(*scopes), {pair for scope in scopes for pair in itertools.permutations(scope, 2)}

    def missing(variable):
        return set(itertools.permutations([u for u in left if (u, variable) in edges], 2)) - edges

    for variable in elimination_order(scopes, sizes, weighted, None):
        fills = {v: sum(sizes[a] * sizes[b] if weighted else 1 for a, b in missing(v)) for v in left}
        assert fills[variable] == min(fills.values())
        edges |= missing(variable)
        left.remove(variable)
    assert not left


def test_zeros_rule_out_states_downstream_until_an_intervention_revives_them():
    scopes, tables = [(1, 0), (1,)], [np.eye(3), np.array([0.5, 0, 0.5])]
    assert live_states(scopes, tables, {}) == [[0, 2], [0, 2]]
    assert live_states(scopes, tables, {1: 2}) == [[0, 2], [0, 2]]
    assert live_states(scopes, tables, {1: 1}) == [None, None]


def test_edits_moves_and_interventions_need_no_new_plan(monkeypatch):
    net = bn.example("sprinkler")
    bn.infer(net)
    plans, programs = spy(monkeypatch, binding, "find_plan"), spy(monkeypatch, passes, "schedule")
    assert bn.infer(net.with_nodes(net["Rain"].replace(table=[0.6, 0.4])))["Rain"]["T"] == pytest.approx(0.6)
    bn.infer(net.replace(positions={"Rain": (1, 2)}), {"GrassWet": "T"})
    bn.infer(net, do={"Sprinkler": "T"})
    assert not programs
    bn.infer(net.with_nodes(net["Rain"].replace(table=[1, 0])), do={"GrassWet": "F"})
    bn.infer(net.with_nodes(net["GrassWet"].replace(table=np.full((2, 2, 2), 0.5))))  # which had a zero
    cut = net.do({"Sprinkler": "F"}).do({"Sprinkler": "T"})
    for do in {}, {"GrassWet": "T"}, {"Sprinkler": "F"}:
        joint, beliefs = brute_joint(cut, {"GrassWet": "T"}, do), bn.infer(cut, {"GrassWet": "T"}, do)
        for axis, name in enumerate(cut):
            np.testing.assert_allclose(beliefs.arrays[name], np.einsum(joint, [0, 1, 2], [axis]) / joint.sum())
    assert not plans


def test_surgery_helps_a_network_whose_plan_was_too_large_to_run(monkeypatch):
    states = [f"s{i}" for i in range(100)]
    net = bn.Network([bn.Node("A", states, table=[0.01] * 100), bn.Node("B", states, ["A"], np.eye(100))])
    monkeypatch.setattr(limits, "MAX_BYTES", 80_000)
    with pytest.raises(bn.TooLarge):
        bn.infer(net)
    assert bn.infer(net.do({"B": "s1"}))["B"]["s1"] == bn.infer(net, do={"B": "s1"})["B"]["s1"] == 1


def test_a_joint_is_planned_for_the_ancestors_only(monkeypatch):
    beliefs = bn.infer(bn.example("sprinkler"))
    monkeypatch.setattr(binding, "PLANS", Cache(2**20))
    plans = spy(monkeypatch, binding, "find_plan")
    beliefs.joint(["Sprinkler"])
    assert [len(structure.tables) for (structure,) in plans] == [2]


def test_a_run_that_fails_half_way_spoils_no_later_answer(monkeypatch):
    net = bn.example("sprinkler")
    priors = bn.infer(net).arrays
    with monkeypatch.context() as patch:
        patch.setattr(workspace, "source_bit", lambda leaf: 1 / 0)  # by then the finding has been written
        with pytest.raises(ZeroDivisionError):
            bn.infer(net, {"GrassWet": "T"})
    np.testing.assert_allclose(list(bn.infer(net).arrays.values()), list(priors.values()))


def test_a_cache_drops_what_was_used_least_recently_to_stay_in_budget():
    cache = Cache(100)
    for key, nbytes in ("a", 40), ("b", 40), ("a", 40), ("c", 40), ("huge", 101):
        assert cache.get(key, lambda size: SimpleNamespace(nbytes=size), nbytes).nbytes == nbytes
    assert cache.nbytes == 80
    assert [key for key in ("a", "b", "c", "huge", "a") if cache.take(key)] == ["a", "c"]
    assert cache.nbytes == 0


def test_a_cache_holds_one_large_value_only_by_itself():
    cache = Cache(100, largest=200)
    for key, nbytes, total in ("a", 40, 40), ("large", 150, 150), ("huge", 201, 150), ("b", 40, 40):
        cache.put(key, SimpleNamespace(nbytes=nbytes))
        assert cache.nbytes == total


def band(seed, count=30):
    rng = np.random.default_rng(seed)
    parents = [rng.permutation(range(max(i - 6, 0), i))[:3].tolist() for i in range(count)]
    return bn.Network(
        bn.Node(str(i), list("abc"), map(str, given), rng.dirichlet([1] * 3, [3] * len(given)))
        for i, given in enumerate(parents)
    )


@pytest.fixture
def stores(monkeypatch):
    """The engine's caches, empty."""
    places = (inference, "_KEPT"), (binding, "PLANS"), (passes, "PROGRAMS"), (passes, "WORKSPACES")
    for module, name in places:
        monkeypatch.setattr(module, name, Cache(getattr(module, name).budget))
    return [getattr(module, name) for module, name in places]


@pytest.mark.usefixtures("stores")
def test_a_class_keeps_its_plans_and_messages(monkeypatch):
    nets = [band(seed, 200) for seed in range(30)]
    for net in nets:
        bn.infer(net)
    plans, workspaces = spy(monkeypatch, binding, "find_plan"), spy(monkeypatch, passes, "Workspace")
    for net in nets:
        bn.infer(net, {"7": "a"})
    assert not plans and not workspaces


def test_memory_is_flat_over_many_structures_and_no_more_than_the_caches_count(stores, monkeypatch):
    monkeypatch.setattr(caches, "MAX_ENTRIES", 8)
    bn.infer(band(0))
    held = []
    tracemalloc.start()
    try:
        for first in 1, 21:
            for seed in range(first, first + 20):
                bn.infer(band(seed))
            gc.collect()
            held.append(tracemalloc.get_traced_memory()[0])
    finally:
        tracemalloc.stop()
    assert held[1] < 1.3 * held[0]
    assert held[1] < sum(store.nbytes for store in stores)


def test_a_heavy_run_waits_for_memory_while_light_ones_go_ahead():
    states = [f"s{i}" for i in range(1000)]
    heavy = bn.Network([bn.Node("A", states, table=[0.001] * 1000), bn.Node("B", states, ["A"], np.eye(1000))])
    with ThreadPoolExecutor(2) as pool:
        with limits.reserved(limits.MAX_BYTES):
            waiting = pool.submit(bn.infer, heavy)
            assert pool.submit(bn.infer, bn.example("sprinkler")).result(60)["Rain"]["T"] == pytest.approx(0.2)
            with pytest.raises(TimeoutError):
                waiting.result(0.3)
        assert waiting.result(60)["B"]["s1"] == pytest.approx(0.001)


def test_nested_jobs_do_not_deadlock_and_a_failure_frees_its_memory():
    both_hold = threading.Barrier(2)

    def job():
        with limits.reserved(limits.MAX_BYTES // 2):
            both_hold.wait(60)
            with limits.reserved(limits.MAX_BYTES // 2):
                raise KeyError

    with ThreadPoolExecutor(2) as pool:
        assert all(isinstance(future.exception(60), KeyError) for future in [pool.submit(job), pool.submit(job)])
    assert not limits._held
