import itertools
import subprocess
import sys

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import bn_core as bn
from bn_core.boxes import box_size
from bn_core.formats import dagitty
from bn_core.layout import free_spot, placed, placed_near, spread, tidy
from bn_core.routing import obstructions, routes
from tests.support import ROOT, networks


def overlapping(net):
    return [
        (a.name, b.name)
        for a, b in itertools.combinations(net.nodes, 2)
        if all(
            abs(net.positions[a.name][i] - net.positions[b.name][i]) < (box_size(a)[i] + box_size(b)[i]) / 2
            for i in (0, 1)
        )
    ]


@given(networks(max_nodes=12))
def test_a_tidy_layout_runs_one_way_and_has_no_overlap(net):
    laid = tidy(net)
    assert not overlapping(laid)
    assert any(all(laid.positions[a][axis] < laid.positions[b][axis] for a, b in net.arcs) for axis in (0, 1))


@given(networks(max_nodes=8), st.data())
def test_any_stored_positions_end_up_apart(net, data):
    points = st.tuples(st.integers(-200, 200), st.integers(-200, 200))
    stored = data.draw(st.dictionaries(st.sampled_from(list(net)), points))
    laid = spread(net.replace(positions=stored))
    assert set(laid.positions) == set(net) and not overlapping(laid)


def test_spreading_keeps_the_arrangement():
    net = spread(
        bn.example("sprinkler").replace(positions={"Rain": (40, 0), "Sprinkler": (0, 5), "GrassWet": (20, 30)})
    )
    assert not overlapping(net)
    assert sorted(net, key=lambda name: net.positions[name][0]) == ["Sprinkler", "GrassWet", "Rain"]
    assert sorted(net, key=lambda name: net.positions[name][1]) == ["Rain", "Sprinkler", "GrassWet"]


@given(networks(min_nodes=2, max_nodes=10), st.data())
def test_spreading_never_swaps_two_boxes(net, data):
    points = st.tuples(st.integers(-9, 9), st.integers(-9, 9))
    stored = dict(zip(net, data.draw(st.lists(points, min_size=len(net), max_size=len(net), unique=True)), strict=True))
    laid = spread(net.replace(positions=stored)).positions
    for a, b in itertools.permutations(net, 2):
        assert all(laid[a][axis] <= laid[b][axis] for axis in (0, 1) if stored[a][axis] <= stored[b][axis])


def test_a_free_spot_is_the_wanted_one_if_that_is_free():
    assert free_spot(bn.example("sprinkler"), (170, 90), (900, 900)) == (900, 900)


def test_only_an_arc_that_would_pass_under_a_box_is_bent():
    assert [route[:2] for route in routes(bn.edit.add_arc(bn.example("chain"), "A", "C")) if route.bend] == [("A", "C")]


def test_a_small_tidy_drawing_has_no_arc_under_a_box():
    assert not obstructions(tidy(dagitty.parse("X -> M -> Y; X <-> Y; X -> D; I -> X").network))


def test_placing_a_new_box_moves_no_other():
    net = bn.example("student")
    laid = placed(net.with_nodes(bn.Node("Job", ["T", "F"], ["Letter", "SAT"])))
    assert not overlapping(laid) and net.positions.items() < laid.positions.items()


def test_a_network_too_wide_for_layers_fills_the_plane():
    laid = tidy(bn.Network(bn.Node(f"N{i}", ["T", "F"], [f"N{i // 4}"] * (i > 0)) for i in range(300)))
    width, height = np.ptp(list(laid.positions.values()), axis=0)
    assert not overlapping(laid) and 0.3 < width / height < 3


def test_springs_print_nothing():
    script = "import numpy as np; from bn_core import graphviz; graphviz.by_springs(np.ones((3, 2)), [(0, 1), (1, 2)])"
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, check=True)
    assert done.stderr == b""


def test_many_boxes_that_want_the_middle_of_a_crowd_all_get_a_spot():
    net = tidy(bn.Network(bn.Node(f"N{i}", ["T", "F"], [f"N{i // 3}"] * (i > 0)) for i in range(150)))
    more = [bn.Node(f"More {i}", ["T", "F"]) for i in range(60)]
    laid = placed_near(net.with_nodes(*more), {node.name: net.positions["N0"] for node in more})
    assert not overlapping(laid) and net.positions.items() < laid.positions.items()


def test_a_thousand_lone_boxes_fill_the_plane():
    laid = tidy(bn.Network(bn.Node(f"N{i}", ["T", "F"], ["N0"] * (i == 1)) for i in range(1000)))
    width, height = np.ptp(list(laid.positions.values()), axis=0)
    assert len(set(laid.positions.values())) == 1000 and 0.3 < width / height < 3
