"""Each limit, made small, with a file just within it and one just past it."""

import json

import pytest

import bn_core as bn
from bn_core.distributions import NoisyMax, Table
from bn_core.document import Document
from bn_core.formats import FORMATS, capacity, dump, limits, load

ROWS = [[0.9, 0.1], [0.2, 0.8]]
CHAIN = bn.Network(bn.Node(f"N{i}", ["T", "F"], [f"N{i - 1}"] * (i > 0), ROWS if i else [0.5, 0.5]) for i in range(6))
SUFFIXES = [each.suffixes[0] for each in FORMATS]
VARIABLE = "variable A { type discrete [2] { a, b }; } probability (A) { table 0.5, 0.5; }"
XML = "<BIF><NETWORK><VARIABLE><NAME>A</NAME><OUTCOME>a</OUTCOME></VARIABLE>{}</NETWORK></BIF>"


def states(count):
    return [f"s{i}" for i in range(count)]


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize(("limit", "count", "things"), [("MAX_NODES", 6, "nodes"), ("MAX_ARCS", 5, "arcs")])
def test_every_format_counts_nodes_and_arcs(monkeypatch, suffix, limit, count, things):
    data = dump(Document(CHAIN), suffix).data
    monkeypatch.setattr(limits, limit, count)
    assert len(load(data, "chain").network.arcs) == 5
    monkeypatch.setattr(limits, limit, count - 1)
    with pytest.raises(bn.FormatError, match=f"more than {count - 1} {things}"):
        load(data, "chain")
    assert "not be able to open" in dump(Document(CHAIN), suffix).remarks[-1]


@pytest.mark.parametrize("suffix", [".bif", ".xml", ".net", ".xdsl", ".dne"])
def test_cells_are_counted_over_all_tables(monkeypatch, suffix):
    data = dump(Document(CHAIN), suffix).data
    monkeypatch.setattr(limits, "MAX_TOTAL_CELLS", 22)
    assert load(data, "chain").network.nodes == CHAIN.nodes
    monkeypatch.setattr(limits, "MAX_TOTAL_CELLS", 21)
    with pytest.raises(bn.FormatError, match="more than 21 cells"):
        load(data, "chain")


MANY = {
    "strings and comments": lambda n: VARIABLE + "//\n" * n,
    "statements": lambda n: VARIABLE + "property a;" * (n - 2),
    "names in a list": lambda n: f"bnet a {{ node A {{ states = ({', '.join(states(n))}); }}; }};",
    "names and statements": lambda n: "dag {" + "A;" * n + "}",
    "words and lines": lambda n: "A 1 @0,0\n\n" + "\n".join("A" * (n - 4)),
    "elements": lambda n: XML.format("<a/>" * (n - 5)),
    "attributes": lambda n: XML.format("<a " + " ".join(f'{name}=""' for name in states(n)) + "/>"),
    "states": lambda n: json.dumps(
        {"format": "beliefboard", "version": 1, "nodes": [{"name": "A", "states": states(n)}]}
    ),
}


@pytest.mark.parametrize("things", MANY)
def test_whatever_takes_far_more_memory_than_its_text_is_counted(monkeypatch, things):
    monkeypatch.setattr(limits, "MAX_PARTS", 30)
    assert list(load(MANY[things](30).encode(), "many").network) == ["A"]
    with pytest.raises(bn.FormatError, match=f"more than 30 {things}"):
        load(MANY[things](31).encode(), "many")


def test_json_is_refused_before_its_lists_are_built(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BRACKETS", 30)
    with pytest.raises(bn.FormatError, match="more than 30 lists and objects"):
        load(b'{"nodes": [' + b"[]," * 29, "many")


def test_no_json_that_we_write_reaches_its_brackets_before_its_bytes():
    parent = bn.Node("A", [chr(code) for code in range(0x4E00, 0x5E00)])
    data = dump(Document(bn.Network([parent, bn.Node("B", ["b"], ["A"], [[1]] * 0x1000)])), ".json").data
    shortest_row = min(len(line) for line in data.splitlines(keepends=True) if line.endswith(b"[1.0],\n"))
    assert limits.MAX_BYTES / shortest_row < limits.MAX_BRACKETS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("dag " + "{" * 100_000, "64 levels of nesting"),
        ("net " + "{" * 100_000, "64 levels of nesting"),
        ('{"a":' * 100_000, "nested too deeply"),
        ("<BIF>" + "<a>" * 100_000 + "</a>" * 100_000 + "</BIF>", "has no <network>"),
    ],
    ids=["DAGitty", "Hugin", "JSON", "XML"],
)
def test_deep_nesting_gets_a_message(text, cause):
    with pytest.raises(bn.FormatError, match=cause):
        load(text.encode(), "deep")


def test_parameters_become_full_tables_only_up_to_a_limit(monkeypatch):
    causes = NoisyMax([Table([[0.8, 0.2], [0, 1]])] * 2, Table([0.1, 0.9]))
    document = Document(CHAIN.with_nodes(*(bn.Node(name, ["T", "F"], ["N0", "N1"], causes) for name in "AB")))
    monkeypatch.setattr(capacity, "MAX_EXPANDED", 16)
    assert load(dump(document, ".bif").data, "or").network["B"].table.tolist() == causes.cells.tolist()
    monkeypatch.setattr(capacity, "MAX_EXPANDED", 15)
    with pytest.raises(bn.FormatError, match="A and B as a table, which would have more than 15 cells"):
        dump(document, ".bif")
