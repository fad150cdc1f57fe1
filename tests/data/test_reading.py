import io
import warnings
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bn_core as bn
from bn_core import sheets
from bn_core.data import limits, workbooks
from bn_core.data.bins import binned, cuts_of, even_cuts, range_names, typed_cuts
from bn_core.data.coding import cases_for
from bn_core.data.grids import grid
from bn_core.data.views import case_rows, histogram

TIDY = "Røyk,Dose,Pain\nYes,1.5,None\nNo,2,Mild\nYes,,None\nNo,0.25,Mild\n"
CASES = {"Røyk": ["Yes", "No", "Yes", "No"], "Dose": ["1.5", "2", None, "0.25"], "Pain": ["None", "Mild"] * 2}


@pytest.fixture
def read(tmp_path):
    """Return the cases as lists, with None where missing, and the warnings as one text."""

    def reader(content, net=None, name="cases.csv"):
        (path := tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        with warnings.catch_warnings(record=True, action="always") as caught:
            data = bn.read_data(path, net)
        cells = data.astype(object).where(data.notna(), None)
        return cells.to_dict("list"), " ".join(str(warning.message) for warning in caught)

    return reader


@pytest.mark.parametrize(
    ("content", "remark"),
    [
        (TIDY, ""),
        (TIDY.replace(",", "\t").encode("utf-16"), ""),
        (TIDY.replace(",", ";").replace(".", ",").replace("\n", "\r\n").encode("cp1252"), ""),
        (TIDY.replace(",", " , ").replace("\n", "\r").encode("utf-8-sig"), ""),
        (TIDY.replace("1.5", '"1,5"').replace("0.25", '"0,25"').replace(",,", ",NA,"), ""),
        (TIDY.replace("\n", ",,\n").replace("Yes,,", "YES,*,"), ""),
        (TIDY + "Total,3.75,\n", "totals or notes in row 6"),
        (TIDY + "\nSource: the clinic\nSee the codebook\n", "totals or notes in rows 7 and 8"),
        ("Trial, spring, Oslo\n\n" + TIDY, "Took row 3 as the header"),
        ("Trial, spring\n\n" + TIDY, "Took row 3 as the header"),
        ("Trial,,\n,,\n" + TIDY.replace("\nNo", "\n,,\nNo"), "Skipped 2 empty rows"),
        (TIDY.replace("Yes,,", "Røyk,Dose,Pain\nYes,?,"), "comes again, in row 4"),
        ("".join(f"{i or ''},{line}\n" for i, line in enumerate(TIDY.split())), "Set Column 1 aside"),
        (TIDY + "Source: the clinic\n", "totals or notes in row 6"),
        (f"```csv\n{TIDY}```\n", "totals or notes in row 7"),
        (TIDY.replace("Pain\n", "Pain\n,mg,\n"), "Skipped row 2, which belongs to the header"),
        (TIDY.replace("Pain\n", "Pain\n---,:---,---:\n").replace(",", " | "), "Skipped row 2"),
        (TIDY.replace(",,", ",.,"), ""),
        (TIDY.replace(",,", ",#REF!,"), ""),
        ("Patient,,Outcome\n" + TIDY, "Took row 2 as the header"),
    ],
)
def test_files_as_people_save_them(read, content, remark):
    cases, remarks = read(content)
    assert cases == CASES
    assert remark in remarks if remark else not remarks


@pytest.mark.parametrize("count", [1, 2, 3, 4])
@pytest.mark.parametrize("names", [["1", "2", "3", "4"], ["7", "7.1", "30", "2"], ["Mazda RX4", "Valiant", "b", "c"]])
@pytest.mark.parametrize(("separator", "corner"), [(" ", []), ("\t", []), (",", []), (";", []), (",", ['""'])])
@pytest.mark.parametrize("filename", ["cases.csv", "cases.txt"])
def test_r_writes_row_names_with_no_heading(read, count, names, separator, corner, filename):
    rows = ['"Yes" 1.5 "None"', '"No" 2 "Mild"', '"Yes" NA "None"', '"No" 0.25 "Mild"'][:count]
    lines = [[*corner, '"Røyk"', '"Dose"', '"Pain"'], *([f'"{names[i]}"', *row.split()] for i, row in enumerate(rows))]
    cases, remarks = read("".join(separator.join(line) + "\n" for line in lines), name=filename)
    assert cases == {name: cells[:count] for name, cells in CASES.items()}
    assert remarks == "Set Column 1 aside: it names the cases, as an ID does."


@pytest.mark.parametrize(
    ("text", "cases"),
    [
        ('"A"\n"1" "x"\n"2" "y"\n', {"A": ["x", "y"]}),
        ('"A" "B"\n"x" "z z"\n"y" "w"\n', {"A": ["x", "y"], "B": ["z z", "w"]}),
        ("A B\n1 x 5\n2 y 6\n", {"A": ["x", "y"], "B": ["5", "6"]}),
        ("A\tB\nAnn\tx\t5\nBo\tx\t6\n", {"A": ["x", "x"], "B": ["5", "6"]}),
        ("A,B\n1,x,\n2,y,\n", {"A": ["1", "2"], "B": ["x", "y"]}),
        ("A;B\n1,5;x\n2,5;y\n", {"A": ["1.5", "2.5"], "B": ["x", "y"]}),
        ("Trial\nA,B\nx,y\nz,w\n", {"A": ["x", "z"], "B": ["y", "w"]}),
        ('"A" "B, b"\n"1" "x" "5, 6"\n"2" "y" "7"\n', {"A": ["x", "y"], "B, b": ["5, 6", "7"]}),
        ("A,B\n<5,5+\n7,1\n8,2\n9,2\n", {"A": ["<5", "7", "8", "9"], "B": ["5+", "1", "2", "2"]}),
        ("A,B\nAge?,Score?\n{a},{b}\n7,1\n8,2\n9,2\n", {"A": ["7", "8", "9"], "B": ["1", "2", "2"]}),
        ("0,1,2\n0,1,1\n", {"0": ["0"], "1": ["1"], "2": ["1"]}),
        ("A,B\nx,lots\ny,1\nz,2\nw,2\n", {"A": ["x", "y", "z", "w"], "B": ["lots", "1", "2", "2"]}),
    ],
)
def test_row_names_and_units_are_told_from_their_likenesses(read, text, cases):
    assert read(text, name="cases.txt")[0] == cases


def test_a_text_file_may_be_separated_by_spaces(read):
    assert read(TIDY.replace(",,", ",*,").replace(",", "  "), name="cases.txt")[0] == CASES


def test_a_workbook_with_a_title_booleans_and_whole_numbers(read):
    net = bn.Network([bn.Node("Ill", ["true", "false"]), bn.Node("Grade", ["1", "2", "NA"])])
    book = sheets.xlsx_file("Cases", [["Results"], [], ["ill", "Grade"], [True, 2.0], [False, "NA"], [None, 1]])
    assert read(book, net, "cases.xlsx")[0] == {"Ill": ["true", "false", None], "Grade": ["2", "NA", "1"]}


def test_spellings_follow_the_model_or_else_the_commonest(read):
    text = "Rain,Hat\nt,yes\nFALSE,YES\nT,YES\n"
    cases, remarks = read(text, bn.example("sprinkler"))
    assert cases == {"Rain": ["T", "F", "T"], "Hat": ["YES"] * 3}
    assert remarks == "The model has no node for Hat."


def test_states_that_differ_only_in_case_stay_apart_if_the_model_has_both(read):
    assert read("Gene\nAa\naa\nAA\n", bn.Network([bn.Node("Gene", ["AA", "Aa", "aa"])]))[0] == {
        "Gene": ["Aa", "aa", "AA"]
    }


def test_a_short_row_is_kept_and_named(read):
    cases, remarks = read("A,B\nx,y\nx\nz,y\n")
    assert cases["B"] == ["y", None, "y"]
    assert "row 3" in remarks


@pytest.mark.parametrize(("text", "number"), [("A;B\n1,234;x\n", "1.234"), ("A\tB\n1,234\tx\n", "1234")])
def test_an_ambiguous_comma_is_never_guessed_silently(read, text, number):
    cases, remarks = read(text)
    assert cases["A"] == [number]
    assert f"1,234 was read as {number}" in remarks


@pytest.mark.parametrize("count", [40, 6000])
def test_measurements_ids_and_typos(read, count):
    heights = np.random.default_rng(0).normal(170, 9, count).round(4).tolist()
    rows = [f"P{i};{i + 100};{h};{'17o' if i == 7 else h}".replace(".", ",") for i, h in enumerate(heights)]
    cases, remarks = read("\n".join(["Who;Serial;Height;Span", *rows]))
    assert cases == {"Height": heights}
    assert "Set Who aside" in remarks
    assert "Set Serial aside" in remarks
    assert "'17o', in row 9, is not a number" in remarks


def test_a_model_bins_numbers_by_its_own_ranges(read):
    net = bn.Network([bn.Node("Age", range_names((18, 64.5)))])
    assert read("Age\n17.9\n18\n64.5\n", net)[0] == {"Age": ["< 18", "18 to 64.5", "≥ 64.5"]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("A,B\n", "no cases"),
        ("Dose\n1,5\n2,5\n", "Row 2 has 2 cells"),
        ("No,Dose\n1,1,5\n2,2,5\n", "Row 2 has 3 cells"),
        ("x,1\ny,2\nx,3\n", "Row 1 looks like a case"),
        ("5.1,3\n4.9,2\n", "Row 1 looks like a case"),
        ("A,A\nx,y\n", "repeats A"),
        ("x,y\nx,z\nw,y\n", "Row 1 looks like a case"),
        ("A,B\nx,y\n\nx,y,z\nx,y\n", "Row 4 has 3 cells"),
        ('A,B\nx,y\n"x,y\nx,y\n', "Row 3 has a quotation mark"),
        (b"\xd0\xcf\x11\xe0\0\0", "neither text nor an xlsx"),
        (b"PK\x03\x04 cut short", "damaged"),
        ("Title\n\nRain,Sprinkler\nT,F\n\nmaybe,F\n", "Rain has no state 'maybe', which is in row 6"),
    ],
)
def test_faults_are_named_with_their_place(read, content, message):
    with pytest.raises(bn.Error, match=message):
        read(content, bn.example("sprinkler"))


def test_limits_and_absent_files(read, monkeypatch, tmp_path):
    with pytest.raises(bn.FormatError, match="no such file"):
        bn.read_data(tmp_path / "absent.csv")
    with pytest.raises(bn.TooLarge, match="2,000 columns"):
        read(",".join(f"c{i}" for i in range(2001)) + "\n")
    monkeypatch.setattr(limits, "MAX_ROWS", 1500)
    for rows in 1501, 5000:
        with pytest.raises(bn.TooLarge, match="1,500 rows"):
            read("A,B\n" + "x,y\n" * rows)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("length", range(20, 26))
def test_a_long_file_is_decoded_a_stretch_at_a_time(read, monkeypatch, encoding, length):
    monkeypatch.setattr(limits, "MAX_ROW_LENGTH", length)
    text = "A,B\r\n" + "x,y\r\n" * 9 + 'ø,"å\r\n€"\r\n' * 9
    assert read(text.encode(encoding)) == ({"A": ["x"] * 9 + ["ø"] * 9, "B": ["y"] * 9 + ["å\r\n€"] * 9}, "")
    for endless in "x," * 100, '"\n",' * 100:
        with pytest.raises(bn.TooLarge, match=f"more than {length} characters"):
            read((text + endless).encode(encoding))


def edited_workbook(part, old, new):
    source = zipfile.ZipFile(io.BytesIO(sheets.xlsx_file("Cases", [["A", "B"], [1, 2]])))
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as edited:
        for name in source.namelist():
            edited.writestr(name, source.read(name).replace(old, new) if part in name else source.read(name))
    return file.getvalue()


@pytest.mark.parametrize(
    ("part", "old", "new", "message"),
    [
        ("sheet1", b"<sheetData>", b" " * 10**6, "more than 1 MB"),
        ("sheet1", b"</sheetData>", b'<row><c r="XFD1"/></row>' * 100, "more than 1 MB"),
        ("sheet1", b"</sheetData>", b'<row r="2000000000"/>', "1,500 rows"),
        ("sheet1", b"</sheetData>", b"<row>" + b"<c/>" * 20_000 + b"</row>", "5,000 parts"),
        ("styles", b"</fonts>", b"<font/>" * 20_000, "5,000 parts"),
    ],
    ids=["padding", "far columns", "far row", "long row", "styles"],
)
def test_a_small_workbook_cannot_ask_for_much(read, monkeypatch, part, old, new, message):
    monkeypatch.setattr(limits, "MAX_UNPACKED", 10**6)
    monkeypatch.setattr(limits, "MAX_ROWS", 1500)
    monkeypatch.setattr(workbooks, "MAX_TAGS", 5000)
    assert read(edited_workbook(part, old, old))[0] == {"A": ["1"], "B": ["2"]}
    with pytest.raises(bn.TooLarge, match=message):
        read(edited_workbook(part, old, new + old))


def test_a_workbook_can_be_stopped_while_it_is_being_opened():
    def stop(_):
        raise ValueError("stopped")

    with pytest.raises(ValueError, match="stopped"):
        grid(sheets.xlsx_file("Cases", [["A"], [1]]), "cases.xlsx", stop)


def test_a_download_is_safe_and_reads_back(read):
    net = bn.Network([bn.Node("=A", ["=1+1", "-5", 'a "b", c', "NA"], table=[0.25] * 4)])
    data = bn.sample(net, 60, seed=1, missing=0.2)
    file = sheets.csv_file(case_rows(cases_for(net, data)))
    assert b'"=' not in file
    assert read(file, net)[0] == {"=A": [None if pd.isna(cell) else cell for cell in data["=A"]]}


@given(st.lists(st.integers(-(10**6), 10**6), min_size=2).filter(lambda xs: len(set(xs)) > 1), st.integers(-5, 3))
def test_bins_agree_with_pandas_and_their_names_hold_the_cuts(whole, power):
    cuts = even_cuts(numbers := np.array(whole) * 10.0**power)
    codes = binned(numbers, cuts).codes
    assert codes.tolist() == pd.cut(numbers, [-np.inf, *cuts, np.inf], right=False).codes.tolist()
    assert len(set(codes)) > 1
    assert cuts_of(range_names(cuts)) == cuts
    assert sum(histogram(numbers)[0]) == len(numbers)


def test_a_cut_that_is_not_a_number_is_named():
    with pytest.raises(bn.ModelError, match="'old' is not a number"):
        typed_cuts("18; old")
