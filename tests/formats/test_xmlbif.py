import pytest

import bn_core as bn
from tests.formats.dialects import LAWN, assert_refused, opened

ROWS = "0.7 0.3 0.05 0.95 0.8 0.2 0.25 0.75 0.99 0.01 0.9 0.1"
GARDEN = f"""\
<?xml version="1.0" encoding="US-ASCII"?>
<BIF VERSION="0.3">
<NETWORK><NAME>My garden</NAME><PROPERTY>detailed = In June.</PROPERTY>
<VARIABLE TYPE="nature"><NAME>Sky</NAME><OUTCOME>clear</OUTCOME><OUTCOME>grey</OUTCOME><OUTCOME>black</OUTCOME>
  <PROPERTY> position=(-7.5,96)</PROPERTY><PROPERTY>description = The sky</PROPERTY></VARIABLE>
<VARIABLE><NAME>Hose</NAME><OUTCOME>on</OUTCOME><OUTCOME>off</OUTCOME><PROPERTY>position = None</PROPERTY></VARIABLE>
<VARIABLE><NAME> Lawn (front) </NAME><OUTCOME>&lt;5</OUTCOME><OUTCOME>5+</OUTCOME><PROPERTY /></VARIABLE>
<DEFINITION><FOR>Sky</FOR><TABLE>0.5 <!-- grey: --> 0.3 0.2</TABLE></DEFINITION>
<DEFINITION><FOR>Hose</FOR><TABLE>0.4 0.6</TABLE></DEFINITION>
<DEFINITION><FOR>Lawn (front)</FOR><GIVEN>Sky</GIVEN><GIVEN>Hose</GIVEN>
  <TABLE>{ROWS}</TABLE></DEFINITION>
</NETWORK>
</BIF>
"""


def test_the_garden():
    net = opened(GARDEN)
    assert (net.name, net.notes, net.positions) == ("My garden", "In June.", {"Sky": (-7.5, 96)})
    assert net["Sky"].title == "The sky"
    assert net["Lawn (front)"] == bn.Node("Lawn (front)", ["<5", "5+"], ["Sky", "Hose"], LAWN)


DIALECTS = {
    "namespace": [("<BIF ", '<BIF xmlns="urn:garden" ')],
    "inner DTD": [("<BIF ", "<!DOCTYPE BIF [ <!ELEMENT BIF ( NETWORK )*> ]><BIF ")],
    "outer DTD": [("<BIF ", '<!DOCTYPE BIF SYSTEM "absent.dtd"><BIF ')],
    "blank lines first": [("<?xml", "\n\n<?xml")],
    "lower case": [("VARIABLE", "variable"), ("BIF VERSION", "bif version"), ("/BIF", "/bif")],
    "spaces from a word processor": [("0.4 0.6", "0.4\u00a0\u20030.6")],
    "old tag in 0.3": [("DEFINITION", "PROBABILITY")],
    "0.2": [
        ("<?xml version", "<?XML VERSION"),
        (' VERSION="0.3"', ""),
        ("OUTCOME", "VALUE"),
        ("DEFINITION", "PROBABILITY"),
        (ROWS, "0.7 0.05 0.8 0.25 0.99 0.9 0.3 0.95 0.2 0.75 0.01 0.1"),
    ],
}


@pytest.mark.parametrize("dialect", DIALECTS)
def test_dialects_give_the_same_network(dialect):
    assert opened(GARDEN, *DIALECTS[dialect]) == opened(GARDEN)


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ('"nature"', '"gaussian"', 4, "Sky is a gaussian node"),
        ("0.4 0.6", "0.4 0.3 0.3", 9, "The table of Hose has 3 numbers, not 2"),
        ("0.25 0.75", "0.25 75%", 11, "'75%' for a number"),
        ("<GIVEN>Hose", "<GIVEN>Pump", 10, "'Pump' is a parent of Lawn (front)"),
        ("<FOR>Hose</FOR>", "", 9, "has no <for>"),
        ("0.6</TABLE>", "0.6</TABLE><TABLE>1 0</TABLE>", 9, "a second <table>"),
        ("0.6</TABLE>", "0.6", 9, "mismatched tag"),
        ("<TABLE>0.4 0.6</TABLE>", "<DEFAULT><TABLE>0.4 0.6</TABLE></DEFAULT>", 9, "one whole <TABLE>"),
        ("</BIF>\n", "", 13, "cut short"),
        ("<NETWORK>", "<HEADER /><NETWORK>", 2, "UnBBayes"),
        ("<BIF ", '<!DOCTYPE BIF [ <!ENTITY sky "Sky"> ]><BIF ', 2, "entities are not read"),
        ("<BIF ", '<!DOCTYPE BIF [ <!ENTITY sky SYSTEM "sky.txt"> ]><BIF ', 2, "entities are not read"),
        ('<BIF VERSION="0.3">', '<!DOCTYPE BIF SYSTEM "absent.dtd"><BIF>&sky;', 2, "undefined entity"),
    ],
)
def test_a_fault_is_reported_with_its_line_and_cause(old, new, line, cause):
    assert_refused(GARDEN, old, new, line, cause)
