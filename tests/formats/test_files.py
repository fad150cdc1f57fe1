import errno
import gzip
import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import bn_core as bn
from bn_core.document import Document
from bn_core.formats import dump, limits, load, read, write

NET = bn.Network(
    [bn.Node("Rain", ["T", "F"], table=[0.2, 0.8]), bn.Node("Wet", ["T", "F"], ["Rain"], [[0.9, 0.1], [1 / 3, 2 / 3]])],
    name="lawn",
    positions={"Rain": (10, -20.5)},
)
BIF = dump(Document(NET), ".bif").data
SUFFIXES = [suffix + packing for suffix in (".json", ".bif", ".xml") for packing in ("", ".gz")]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and links")


@pytest.mark.parametrize("case", [str.lower, str.upper])
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_write_then_read(tmp_path, suffix, case):
    path = tmp_path / f"a.b{case(suffix)}"
    write(NET, str(path))
    assert read(str(path)) == NET
    assert path.read_bytes().startswith(b"\x1f\x8b") == suffix.endswith(".gz")
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("filename", ["model", "model.txt", "model.json", "model.bif.gz"])
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_the_content_decides_the_format(suffix, filename):
    assert load(dump(Document(NET), suffix).data, filename).network == NET


def test_our_own_format_keeps_the_findings():
    document = Document(NET, {"Wet": "T"}, {"Rain": "F"})
    saved = dump(document, ".json")
    assert (load(saved.data, "a.json"), saved.remarks) == (document, ())


@pytest.mark.parametrize("name", [b"unknown", b"Unknown", b'""'])
def test_a_nameless_network_is_named_after_its_file(name):
    assert load(BIF.replace(b"lawn", name), "My lawn.v2.BIF.gz").network.name == "My lawn.v2"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("names", [("Vær", "snø", "tåke"), ("Ø", "æ", "å"), ("A", "på", "av"), ("Größe", "é", "5€")])
def test_encodings_give_the_same_network(names, encoding, newline):
    name, *states = names
    text = f"variable {name} {{\n type discrete [2] {{ {', '.join(states)} }};\n}}\n"
    text += f"probability ({name}) {{\n table 0.2, 0.8;\n}}\n"
    net = load(text.replace("\n", newline).encode(encoding), "a.bif").network
    assert net.nodes == (bn.Node(name, states, table=[0.2, 0.8]),)


@pytest.mark.parametrize(
    ("data", "filename", "cause"),
    [
        (b"", "a.bif", "empty"),
        (b" \n", "a.json", "empty"),
        (b"Rain,Wet\nT,F\n", "a.csv", r"no known format.*BIF \(\.bif\)"),
        (b"\nnetwrk a { }", "a.bif", "Line 2: .*found 'netwrk'"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "a.bif", "not text"),
        (gzip.compress(BIF)[:-5], "a.bif.gz", "cut short or damaged"),
        (gzip.compress(BIF)[:-8] + bytes(8), "a.bif.gz", "cut short or damaged"),
    ],
    ids=["empty", "blank", "table", "misspelt", "picture", "short gzip", "wrong checksum"],
)
def test_what_is_no_model_is_refused_by_name(data, filename, cause):
    with pytest.raises(bn.FormatError, match=f"{filename}.*{cause}"):
        load(data, filename)


@given(st.sampled_from(SUFFIXES), st.integers(0, 500), st.integers(0, 20), st.binary(max_size=4))
def test_damaged_bytes_give_a_document_or_a_format_error(suffix, start, length, junk):
    data = dump(Document(NET), suffix).data
    start %= len(data)
    try:
        load(data[:start] + junk + data[start + length :], "a" + suffix)
    except bn.FormatError as error:
        assert str(error).startswith(f"Cannot read a{suffix}. ")


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_size_is_limited_packed_or_not(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(limits, "MAX_BYTES", 10**6)
    path = tmp_path / "a.bif"
    path.write_bytes(pack(BIF.ljust(10**6)))
    assert read(path) == NET
    path.write_bytes(pack(BIF.ljust(10**6 + 1)))
    with pytest.raises(bn.FormatError, match="more than 1 MB"):
        read(path)


@pytest.mark.parametrize("name", ["absent/a.bif", "folder.bif", "a.docx", "a.gz", "bif"])
def test_bad_paths_are_format_errors(tmp_path, name):
    (tmp_path / "folder.bif").mkdir()
    with pytest.raises(bn.FormatError, match=Path(name).name):
        read(tmp_path / name)
    with pytest.raises(bn.FormatError, match=Path(name).name):
        write(NET, tmp_path / name)
    assert [path.name for path in tmp_path.rglob("*")] == ["folder.bif"]


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    path = tmp_path / "a.bif"
    path.write_bytes(b"old")
    with pytest.raises(bn.FormatError, match="at least one node"):
        write(bn.Network(), path)

    def fill_the_disk(self, data):
        self.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(bn.FormatError, match="no space left"):
        write(NET, path)
    assert {each: each.read_bytes() for each in tmp_path.iterdir()} == {path: b"old"}


@posix_only
def test_overwriting_keeps_links_and_permissions(tmp_path):
    path, link = tmp_path / "a.bif", tmp_path / "link.bif"
    path.touch(0o600)
    link.symlink_to(path)
    write(NET, link)
    assert (path.read_bytes(), path.stat().st_mode & 0o777, link.is_symlink()) == (BIF, 0o600, True)


def test_write_warns_its_caller_of_conversions(tmp_path):
    with pytest.warns(UserWarning, match="Wet grass as Wet_grass") as caught:
        write(bn.Network([bn.Node("Wet grass", ["T", "F"], table=[0.5, 0.5])]), tmp_path / "a.bif")
    assert caught[0].filename == __file__


@pytest.mark.parametrize(("name", "encoding"), [("Våt雨ø雪", "utf-8"), ("ÆØÅÉÜÖ", "cp1252"), ("Våt雨", "utf-16")])
def test_short_files_dense_with_rare_letters_are_read_as_written(tmp_path, name, encoding):
    (path := tmp_path / "graph.txt").write_text(f'"{name}" -> B', encoding)
    assert list(bn.read(path)) == [name, "B"]
