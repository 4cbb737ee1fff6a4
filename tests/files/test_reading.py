import io
import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lmassume.errors import DataWarning, InputError
from lmassume.files.readers import Column, ReadOptions, load_table, read_table

HEADER = "bird,coast,wing,weight,eggs\n"
ROWS = "Tern,Côte,27.5,1120.25,3\nSkua,Nord,41.25,1480.5,2\nAuk,Côte,19.75,690.5,1\nGull,Nord,44.5,1310.75,4\n"
CLEAN = HEADER + ROWS
BIRDS = pd.DataFrame(
    {
        "bird": ["Tern", "Skua", "Auk", "Gull"],
        "coast": ["Côte", "Nord", "Côte", "Nord"],
        "wing": [27.5, 41.25, 19.75, 44.5],
        "weight": [1120.25, 1480.5, 690.5, 1310.75],
        "eggs": [3, 2, 1, 4],
    }
)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
quick = settings(derandomize=True, deadline=None, max_examples=60, database=None)


def load(text, **options):
    return load_table(text.encode(), ReadOptions(**options))


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace("\n", ",\r\n").encode(),
        CLEAN.replace(",", " ; ").encode(),
        CLEAN.replace("27.5", "２７．５").encode(),
        CLEAN.replace(",", "  ").encode(),
        CLEAN.replace("ô", "o\u0302", 1).encode(),
        CLEAN.replace("Nord", ' "Nord" ').encode(),
        ("\n" + CLEAN + ",,,,\n\n").encode(),
    ],
)
def test_ways_of_saving_give_the_clean_table_and_no_note(data):
    table = load_table(data)
    pd.testing.assert_frame_equal(table.frame, BIRDS)
    assert table.notes == ()


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("Seabirds, spring\n\n" + CLEAN, "line 1, “Seabirds, spring”"),
        ("Who,,Size,,Nest\n" + CLEAN, "line 1, “Who, Size, Nest”"),
        ("sep=,\n" + CLEAN, "names the separator"),
        (HEADER + ",,cm,g,\n" + ROWS, "line 2, “cm, g”"),
        (CLEAN + "Total,,133,4602,10\n", "line 6, “Total"),
        (CLEAN + "Mean,,33.25,1150.5,2.5\nSD,,11.6,340,1.3\n\nSource: field notes\n", "(and 2 more)"),
        (CLEAN.replace("Auk", "\nAuk"), "empty line 4"),
        (CLEAN.replace("1120.25", '"1,120.25"'), "“1,120.25” was read as 1120.25"),
        (EUROPEAN, "commas as decimal marks"),
        (EUROPEAN.replace("1120", "1.120"), "“1.120,25” was read as 1120.25"),
        (EUROPEAN.replace("1120", "1\u202f120"), "“1 120,25” was read as 1120.25"),
    ],
)
def test_what_is_skipped_or_converted_gives_the_clean_table_and_a_note(text, note):
    table = load(text)
    pd.testing.assert_frame_equal(table.frame, BIRDS)
    assert note in " ".join(table.notes)


@pytest.mark.parametrize(
    ("text", "expected", "note"),
    [
        ("mass\n12,5\n3\n4,25\n", {"mass": [12.5, 3, 4.25]}, "decimal marks"),
        ("1.5,2\n3,4\n", {"V1": [1.5, 3], "V2": [2, 4]}, "looks like data"),
        ("Site,Bay\nPlot,Low\n\nx,y\n1,2\n3,5\n", {"x": [1, 3], "y": [2, 5]}, "line 1"),
        (",y\na,2\na,4\n", {"V1": ["a", "a"], "y": [2, 4]}, "no name"),
        ("x,x,x.1\n1,2,3\n", {"x": [1], "x.2": [2], "x.1": [3]}, "“x.2”"),
        ("a;b\n1,234;2,5\n2,345;3\n", {"a": [1.234, 2.345], "b": [2.5, 3]}, "decimal marks"),
        ("a\tb\n1.234\t2\n980\t3\n", {"a": [1.234, 980], "b": [2, 3]}, "could mean 1.234 or 1234"),
        ("cost,b\n$5.50,2\n-$3,4\n", {"cost": [5.5, -3], "b": [2, 4]}, "without its $"),
        ("x,y\n1,2\n3\n4,5\n", {"x": [1, 3, 4], "y": [2, np.nan, 5]}, "too few cells on line 3"),
        ("x,y\n1,n/a\n3,4\n", {"x": [1, 3], "y": [np.nan, 4]}, "“n/a” on line 2"),
        ("x,y\n1,1e999\n3,4\n5,6\n", {"x": [1, 3, 5], "y": ["1e999", "4", "6"]}, "“1e999” on line 2"),
        ("x,y\nlost,a\n3,b\n4,c\n", {"x": ["lost", "3", "4"], "y": ["a", "b", "c"]}, "“lost” on line 2"),
        ("g,y\nlow,1\nLow,2\n", {"g": ["low", "Low"], "y": [1, 2]}, "“Low” on line 3"),
        ("d,y\n01/02/2024,1\n", {"d": ["01/02/2024"], "y": [1]}, "holds dates"),
        ("x,y\n1,2\n2,2\n4,1\n7,5\n", {"x": [1, 2, 4, 7], "y": [2, 2, 1, 5]}, "line 5, which equals the sum"),
        ("g,y\na,1\nSubtotal,1\nb,2\n", {"g": ["a", "Subtotal", "b"], "y": [1, 1, 2]}, "Kept line 3"),
    ],
)
def test_awkward_tables(text, expected, note):
    table = load(text)
    pd.testing.assert_frame_equal(table.frame, pd.DataFrame(expected), check_exact=True)
    assert note in " ".join(table.notes)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("land,2019,2020\na,1,2\nb,3,4\n", {"land": ["a", "b"], "2019": [1, 3], "2020": [2, 4]}),
        ("g,y\nAverage,1\nGood,2\nAverage,3\n", {"g": ["Average", "Good", "Average"], "y": [1, 2, 3]}),
        ("who,y\nAda,1\nMax,2\n", {"who": ["Ada", "Max"], "y": [1, 2]}),
        ("who,y\nAda,NA\nBo,2\nCy,\n", {"who": ["Ada", "Bo", "Cy"], "y": [np.nan, 2, np.nan]}),
        ("y,tags\n1.234,a;b\n+2.345,c;d\n", {"y": [1.234, 2.345], "tags": ["a;b", "c;d"]}),
        ("id,y\n9007199254740993,2\n", {"id": [9007199254740993], "y": [2]}),
        ("x,y\n1,−2\n3,−4\n", {"x": [1, 3], "y": [-2, -4]}),
    ],
)
def test_data_that_only_look_awkward_are_left_alone(text, expected):
    table = load(text)
    pd.testing.assert_frame_equal(table.frame, pd.DataFrame(expected), check_exact=True)
    assert table.notes == ()


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "every cell is empty"),
        (b"x,y\n", "no rows of data"),
        (b'x,y\n1,"1,234"\n2,980\n', "“1,234” on line 2 of column “y” could mean 1.234 or 1234"),
        (b"x;y\n1;1.234\n2;980\n", "Set the decimal mark"),
        (b"x,y\n1,2\n3,4,5\n6,7\n", "3 cells on line 3"),
        (b"x,y\n1,2,5\n3,4,5\n6,7,25\n", "3 cells on line 2"),
        (b'x,y\n1,2\n3,"4\n5,6\n', "Line 3 has a quotation mark"),
        (b"%PDF-1.7\n1 0 obj\n", "not readable text"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "save it as .xlsx"),
    ],
)
def test_refusals_name_the_cause(data, message):
    with pytest.raises(InputError, match=message):
        load_table(data)


def test_only_na_is_missing_among_words_and_it_has_a_switch():
    text = "region,sugar\nNA,None\nEU,null\nNA,Some\n"
    table = load(text)
    assert [column.missing for column in table.columns] == [2, 0]
    assert "“NA” in 2 of its cells" in table.notes[0]
    assert load(text, na_is_missing=False).frame["region"].tolist() == ["NA", "EU", "NA"]


def test_kinds_overrule_the_reader():
    text = "id,x,day\n007,1.5,1970-01-03\n008,lost,1971-01-01\n009,2,\n"
    assert [column.kind for column in load(text).columns] == ["number", "text", "date"]
    table = load(text, kinds=(("id", "text"), ("x", "number"), ("day", "number")))
    expected = pd.DataFrame({"id": ["007", "008", "009"], "x": [1.5, np.nan, 2], "day": [2, 365, np.nan]})
    pd.testing.assert_frame_equal(table.frame, expected)
    note = "Column “x” has “lost” on line 3 in place of a number, read as missing."
    assert table.columns[1] == Column("x", "number", 1, note)


def test_layout_options_overrule_the_reader():
    assert load("x\ty\n1\t1,234\n", decimal=",").frame["y"][0] == 1.234
    assert load("x\ty\n1\t1,234\n", decimal=".").frame["y"][0] == 1234
    assert load(CLEAN + "Total,,133,4602,10\n", keep_rows=True).frame["eggs"].tolist() == [3, 2, 1, 4, 10]
    assert list(load("dose,1,2\na,3,4\n", header_line=1).frame) == ["dose", "1", "2"]
    assert load(CLEAN, header_line=0).frame.shape == (5, 5)
    assert load(CLEAN, separator=";").frame.shape == (4, 1)
    table = load("Birds\n" + EUROPEAN)
    assert (table.separator, table.decimal, table.header_line, table.sheets) == (";", ",", 2, ())


@pytest.mark.parametrize(
    "options", [{"separator": "ab"}, {"header_line": 99}, {"kinds": (("wing", "colour"),)}, {"kinds": (("z", "text"),)}]
)
def test_impossible_options_are_refused(options):
    with pytest.raises(InputError):
        load(CLEAN, **options)


def test_read_table_warns_of_each_note_and_of_nothing_else(tmp_path):
    path = tmp_path / "birds.csv"
    path.write_bytes(CLEAN.encode())
    with warnings.catch_warnings(action="error"):
        pd.testing.assert_frame_equal(read_table(path), BIRDS)
    with pytest.warns(DataWarning) as caught:
        read_table(io.BytesIO(("Birds\n" + EUROPEAN).encode("cp1252")))
    assert tuple(str(warning.message) for warning in caught) == load("Birds\n" + EUROPEAN).notes
    for source in (tmp_path / "absent.csv", io.StringIO(CLEAN), None):
        with pytest.raises(InputError, match="Cannot read"):
            read_table(source)


@quick
@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1), st.sampled_from(".,"))
def test_floats_round_trip_exactly(values, decimal):
    text = "x;y\n" + "".join(f"{value!r};0.5\n" for value in values)
    assert load(text.replace(".", decimal)).frame["x"].tolist() == values


PIECES = [*',,;\t\n\n\n\r" .-$%\0é', "1", "25", "1,234", "1e5", "x", "NA", "Total", "2024-02-30", "sep=;", "٣"]


@settings(quick, max_examples=150)
@given(st.binary() | st.lists(st.sampled_from(PIECES), min_size=5).map(lambda pieces: "".join(pieces).encode()))
def test_any_bytes_give_a_table_or_an_input_error(data):
    try:
        table = load_table(data)
    except InputError:
        return
    assert list(table.frame) == [column.name for column in table.columns]
    assert table.has_row_names or table.frame.index.equals(pd.RangeIndex(len(table.frame)))
    assert set(map(str, table.frame.dtypes)) <= {"int64", "float64", "str"}
