import math

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import bn_core as bn
from bn_core import edit
from bn_core.errors import CycleError
from tests.support import brute_joint, brute_marginal, networks

SPRINKLER, STUDENT = bn.example("sprinkler"), bn.example("student")
NAN = math.nan


def an_arc(net, data):
    assume(net.arcs)
    return data.draw(st.sampled_from(net.arcs))


@given(networks(min_nodes=2), st.data())
def test_adding_an_arc_changes_no_belief_and_removing_it_restores_the_numbers(net, data):
    parent, child = data.draw(st.permutations(list(net)))[:2]
    try:
        joined = edit.add_arc(net, parent, child)
    except bn.ModelError:
        assume(False)
    assert_allclose(brute_joint(joined), brute_joint(net), atol=1e-15)
    assert edit.remove_arc(joined, parent, child) == net


@given(networks(min_nodes=2), st.data())
def test_removing_an_arc_keeps_the_child_given_its_other_parents(net, data):
    parent, child = an_arc(net, data)
    cut = edit.remove_arc(net, parent, child)
    family = [*cut[child].parents, child]
    assert parent not in family
    assert_allclose(brute_marginal(cut, family), brute_marginal(net, family), atol=1e-12)


@given(networks(min_nodes=2), st.data())
def test_reversing_an_arc_keeps_the_joint(net, data):
    parent, child = an_arc(net, data)
    try:
        extra = edit.arcs_to_reverse(net, parent, child)
    except CycleError:
        assume(False)
    turned = edit.reverse_arc(net, parent, child)
    assert set(turned.arcs) == set(net.arcs) - {(parent, child)} | {(child, parent), *extra}
    assert_allclose(brute_joint(turned), brute_joint(net), atol=1e-12)
    flipped = edit.flip_arc(net, parent, child)
    assert set(flipped.arcs) == set(turned.arcs) - set(extra)
    if not extra:
        assert_allclose(brute_joint(flipped), brute_joint(net), atol=1e-12)


@given(networks(), st.data())
def test_reordering_and_renaming_move_the_numbers_with_their_labels(net, data):
    node = data.draw(st.sampled_from(net.nodes))
    order = data.draw(st.permutations(node.states))
    changed = edit.reorder_states(net, node.name, order)
    changed = edit.reorder_parents(changed, node.name, data.draw(st.permutations(node.parents)))
    changed = edit.rename_node(edit.rename_state(changed, node.name, order[0], "first"), node.name, "<b>New</b>")
    assert changed["<b>New</b>"].states == ("first", *order[1:])
    expected = brute_joint(net).take([node.index(state) for state in order], axis=list(net).index(node.name))
    assert_allclose(brute_joint(changed), expected, atol=1e-15)


@given(networks(), st.data())
def test_adding_a_state_and_removing_it_restores_the_network(net, data):
    name = data.draw(st.sampled_from(list(net)))
    assert edit.remove_state(edit.add_state(net, name, "new"), name, "new") == net


def test_a_new_state_has_no_probability_and_children_get_blank_rows():
    net = edit.add_state(SPRINKLER, "Rain", "Snow")
    assert net["Rain"].table.tolist() == [0.2, 0.8, 0]
    assert net["Sprinkler"].table is None
    assert_array_equal(net.cells("Sprinkler"), [[0.01, 0.99], [0.4, 0.6], [NAN, NAN]])
    with pytest.raises(bn.ModelError, match="Sprinkler and GrassWet"):
        bn.infer(net)


def test_a_removed_state_is_shared_out_in_proportion():
    net = edit.remove_state(STUDENT, "Grade", "B")
    assert_allclose(net["Grade"].table[0, 1], [0.05 / 0.75, 0.7 / 0.75])
    assert net["Letter"].table.tolist() == [[0.1, 0.9], [0.99, 0.01]]


def test_a_row_that_had_only_the_removed_state_goes_blank():
    net = edit.remove_state(bn.example("monty_hall"), "Opened", "3")
    assert_array_equal(net.cells("Opened")[0], [[0, 1], [NAN, NAN], [0, 1]])


def test_removing_a_node_keeps_the_priors_of_its_children():
    net = edit.remove_node(STUDENT, "Difficulty")
    assert bn.infer(net)["Letter"]["strong"] == pytest.approx(0.502336)
    assert "Difficulty" not in net.positions and net["SAT"] is STUDENT["SAT"]


def test_rows_count_equally_when_the_parent_has_no_numbers():
    net = SPRINKLER.with_nodes(SPRINKLER["Rain"].replace(table=None))
    assert_allclose(edit.remove_arc(net, "Rain", "Sprinkler")["Sprinkler"].table, [0.205, 0.795])


def test_a_cycle_is_refused_and_listed():
    with pytest.raises(CycleError, match="Letter → Difficulty → Grade → Letter") as refusal:
        edit.add_arc(STUDENT, "Letter", "Difficulty")
    assert refusal.value.cycle == ("Letter", "Difficulty", "Grade")
    with pytest.raises(CycleError, match="GrassWet → Rain → Sprinkler → GrassWet"):
        edit.reverse_arc(SPRINKLER, "Rain", "GrassWet")


def test_an_arc_that_would_make_a_huge_table_is_refused():
    parents = [f"P{i}" for i in range(24)]
    net = bn.Network([*(bn.Node(name, ["T", "F"]) for name in parents), bn.Node("C", ["T", "F"], parents[1:])])
    with pytest.raises(bn.TooLarge):
        edit.add_arc(net, "P0", "C")


def test_in_a_two_state_row_the_other_cell_follows_exactly():
    assert edit.set_cells(SPRINKLER, "Rain", {(0, 1): 0.9})["Rain"].table.tolist() == [0.1, 0.9]
    assert edit.set_cells(SPRINKLER, "Rain", {(0, 1): NAN})["Rain"].distribution is None


def test_a_row_that_does_not_sum_to_one_is_a_draft_that_survives_edits():
    net = edit.set_cells(STUDENT, "Grade", {(0, 0): 0.5})
    assert net["Grade"].table is None
    net = edit.reorder_states(edit.add_arc(net, "SAT", "Grade"), "Grade", ["C", "B", "A"])
    assert net.cells("Grade")[0, 0].tolist() == [[0.3, 0.4, 0.5]] * 2


@pytest.mark.parametrize(
    ("row", "mend", "expected"),
    [
        ([2, 1, 1], edit.normalise_rows, [0.5, 0.25, 0.25]),
        ([0.2, NAN, 0.2], edit.normalise_rows, [0.5, 0, 0.5]),
        ([0, 0, 0], edit.normalise_rows, [0, 0, 0]),
        ([0.2, NAN, NAN], edit.fill_rest, [0.2, 0.4, 0.4]),
        ([0.5, 0.4, 0.3], edit.fill_rest, [0.5, 0.4, 0.1]),
        ([0.5, 0.3, 0.1], lambda *where: edit.fill_rest(*where, keep=0), [0.5, 0.375, 0.125]),
        ([0.9, 0.4, NAN], edit.fill_rest, [0.9, 0.4, NAN]),
    ],
)
def test_mending_a_row(row, mend, expected):
    net = edit.set_cells(STUDENT, "Grade", {(1, state): number for state, number in enumerate(row)})
    cells = mend(net, "Grade", [1]).cells("Grade").reshape(4, 3)
    assert_allclose(cells[1], expected)
    assert_array_equal(np.delete(cells, 1, 0), np.delete(STUDENT.cpt("Grade"), 1, 0))


@pytest.mark.parametrize("change", [bn.edit.normalise_rows, bn.edit.fill_rest])
@pytest.mark.parametrize("row", [-1, 2])
def test_a_row_that_is_not_there_is_refused(change, row):
    with pytest.raises(bn.ModelError, match="has no row"):
        change(bn.example("sprinkler"), "Sprinkler", [row])
