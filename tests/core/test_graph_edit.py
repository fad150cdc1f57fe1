import numpy as np
import pytest
from hypothesis import given

import bn_core as bn
from bn_core.edit import add_arc, remove_arc, remove_node, rename_node, renaming, reverse_arc, with_graph
from bn_core.edit.graph import MAX_TURNED
from bn_core.formats import dagitty
from tests.support import brute_marginal, networks


def edited(net, text):
    before, after = (dagitty.parse(source).network for source in (dagitty.graph_text(net), text))
    return with_graph(net, after, renaming(before, after))


@given(networks())
def test_the_unchanged_text_changes_nothing(net):
    assert edited(net, dagitty.graph_text(net)) == net


@given(networks(), networks())
def test_any_graph_can_replace_any_other_and_untouched_tables_stay(net, other):
    result = with_graph(net, dagitty.parse(dagitty.graph_text(other)).network)
    assert set(result) == set(other) and set(result.arcs) == set(other.arcs)
    for name in set(net) & set(other):
        assert result[name].finished and (
            set(net[name].parents) != set(other[name].parents) or result[name] is net[name]
        )


def test_the_text_edits_as_the_mouse_does():
    net = bn.example("student")
    text = dagitty.graph_text(net)
    assert edited(net, text + "\nSAT -> Letter") == add_arc(net, "SAT", "Letter")
    assert edited(net, text.replace("Difficulty ->", "Difficulty;")) == remove_arc(net, "Difficulty", "Grade")
    assert edited(net, text.replace("Difficulty -> Grade", "")) == remove_node(net, "Difficulty")
    assert edited(net, text.replace("Grade", "Mark")) == rename_node(net, "Grade", "Mark")
    both = edited(net, text.replace("Difficulty", "D").replace("Intelligence", "I"))
    assert both == rename_node(rename_node(net, "Difficulty", "D"), "Intelligence", "I")
    turned = edited(net, text.replace("Intelligence -> SAT", "SAT -> Intelligence"))
    exact = reverse_arc(net, "Intelligence", "SAT")
    assert all(np.allclose(turned[name].table, exact[name].table) for name in net)


def test_a_two_headed_arc_follows_its_ends():
    net = dagitty.parse("A <-> B; B -> C").network
    net = net.with_nodes(net["U_A_B"].replace(table=[0.3, 0.7]))
    assert edited(net, "D <-> B; B -> C")["U_B_D"].table.tolist() == [0.3, 0.7]
    assert list(remove_node(net, "A")) == ["B", "C"]


@given(networks(max_nodes=4))
def test_where_each_node_has_one_parent_to_lose_it_keeps_its_prior(net):
    net = bn.Network(node for node in net.nodes if node.name in ("N0", "N1", "N2"))
    fewer = with_graph(net, bn.Network(node.replace(parents=node.parents[:-1], table=None) for node in net.nodes))
    for name in net:
        np.testing.assert_allclose(brute_marginal(fewer, [name]), brute_marginal(net, [name]), atol=1e-12)


def test_only_so_many_arcs_turn_at_once():
    leaves = [bn.Node(f"L{i}", ["T", "F"], [f"R{i}"], np.eye(2)) for i in range(MAX_TURNED + 1)]
    net = bn.Network([*leaves, *(bn.Node(leaf.parents[0], ["T", "F"], table=[0.3, 0.7]) for leaf in leaves)])
    with pytest.raises(bn.TooLarge, match="101 arcs"):
        edited(net, "; ".join(f"{child} -> {parent}" for parent, child in net.arcs))
