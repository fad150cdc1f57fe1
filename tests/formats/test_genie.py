import pytest

import bn_core as bn
from bn_core.distributions import Deterministic
from bn_core.document import Document
from bn_core.formats import dump
from tests.formats.dialects import LAWN, assert_refused, opened

GARDEN = r"""<?xml version="1.0" encoding="ISO-8859-1"?>
<smile version="1.0" id="Network1"><nodes>
<cpt id="Sky"><state id="clear" /><state id="grey" /><state id="black" /><probabilities>0.5 0.3 0.2</probabilities>
</cpt><deterministic id="Hose"><state id="on" /><state id="off" /><resultingstates>off</resultingstates></deterministic>
<cpt id="Lawn"><state id="wet" /><state id="dry" /><parents>Sky Hose</parents>
  <probabilities>0.7 0.3 0.05 0.95 0.8 0.2 0.25 0.75 0.99 0.01 0.9 0.1</probabilities></cpt>
<noisymax id="Mud"><state id="deep" /><state id="none" /><parents>Sky Lawn</parents><strengths>1 2 0 0 1</strengths>
  <parameters>0.2 0.8 0.6 0.4 0 1 0.5 0.5 0 1 0.1 0.9</parameters></noisymax>
</nodes><extensions><genie app="GeNIe 4.0" name="My garden"><comment>In June.\nOr July.</comment>
<submodel id="Outer"><name>Outer</name><position>0 0 9 9</position><submodel id="Inner">
  <node id="Sky"><name>The sky</name><position>10 20 110 60</position><comment>Seen.</comment></node>
</submodel></submodel></genie></extensions></smile>
"""


def test_the_garden():
    net = opened(GARDEN)
    assert (net.name, net.notes, net.positions) == ("My garden", "In June.\nOr July.", {"Sky": (60, 40)})
    assert (net["Sky"].title, net["Sky"].notes) == ("The sky", "Seen.")
    assert net["Hose"].distribution == Deterministic((2,), (1,))
    assert net["Lawn"].table.tolist() == LAWN


def test_strengths_say_which_state_each_row_of_parameters_is_for():
    mud = opened(GARDEN)["Mud"]
    assert mud.distribution.causes[0].cells[:, 0].tolist() == [0, 0.2, 0.6]
    assert mud.table[2, 0, 1] == pytest.approx(0.4 * 0.5 * 0.9)


def test_parents_are_written_before_their_children():
    net = opened(GARDEN)
    text = dump(Document(bn.Network(reversed(net.nodes))), ".xdsl").data.decode()
    assert list(opened(text)) == ["Hose", "Sky", "Lawn", "Mud"]


def test_what_pyagrum_writes_has_the_numbers_that_it_meant(tmp_path):
    gum = pytest.importorskip("pyagrum")
    (tmp_path / "a.net").write_bytes(dump(Document(opened(GARDEN)), ".net").data)
    gum.saveBN(gum.loadBN(str(tmp_path / "a.net")), str(tmp_path / "a.xdsl"))
    lawn = bn.read(tmp_path / "a.xdsl").cpt("Lawn").reorder_levels(["Sky", "Hose"])
    assert lawn.loc[("clear", "off"), "wet"] == pytest.approx(0.05)


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("<nodes>", '<nodes><equation id="Heat" />', 2, "Heat is a continuous equation node"),
        ("noisymax", "noisyadder", 7, "Mud is a noisy-adder node"),
        ("noisymax", "truthtable", 7, "Mud is a truthtable node"),
        ('<cpt id="Lawn"', '<cpt dynamic="term" id="Lawn"', 5, "Lawn is a temporal"),
        ('<cpt id="Lawn"', '<cpt id="Front lawn"', 5, "'Front lawn' has a space"),
        (">off<", ">of<", 4, "'of', which is no state"),
        (">off<", ">off on<", 4, "2 states, not 1"),
        ("1 2 0 0 1", "1 1 0 0 1", 7, "strengths of Mud"),
        ("0.6 0.4", "0.6 0.6", 8, "The row of Mud for Sky = black sums to 1.2"),
        ("0.1 0.9</par", "0.1 0.8</par", 8, "The row of Mud for the leak sums to 0.9"),
        (" 0.1 0.9</par", "</par", 8, "10 numbers, not 12"),
    ],
)
def test_a_fault_is_reported_with_its_line_and_cause(old, new, line, cause):
    assert_refused(GARDEN, old, new, line, cause)


def test_places_in_different_submodels_are_not_mixed():
    outer = '<node id="Lawn"><position>10 20 110 60</position></node><submodel id="Inner">'
    assert not opened(GARDEN.replace('<submodel id="Inner">', outer)).positions
