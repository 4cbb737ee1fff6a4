"""Tables as R, pandas, survey tools and textbooks' authors write them."""

import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lmassume
from lmassume.files.readers import ReadOptions, load_table
from lmassume.files.readers.clean import clean_frame

TABLE = pd.DataFrame({"age": [31, 45, 27, 52, 38, 60], "pulse": [71.5, 80.25, 64.5, 88.5, 75.5, 90.25]})
NAMES = [f"case {letter}" for letter in "abcdef"]
ROWS = list(TABLE.itertuples(index=False))


def lines(form):
    return "".join(
        form.format(age=age, pulse=pulse, name=NAMES[at], at=at + 1) + "\n" for at, (age, pulse) in enumerate(ROWS)
    )


def load(text, **options):
    return load_table(text.encode(), ReadOptions(**options))


@pytest.mark.parametrize(
    ("text", "index"),
    [
        ('"age" "pulse"\n' + lines('"{name}" {age} {pulse}'), NAMES),
        ('"age"\t"pulse"\n' + lines('"{name}"\t{age}\t{pulse}'), NAMES),
        ('"age","pulse"\n' + lines('"{at}",{age},{pulse}'), range(1, 7)),
        ("    age pulse \n" + lines("10{at}  {age} {pulse}"), range(101, 107)),
        ('"";"age";"pulse"\n' + lines('"{name}";{age};{pulse}').replace(".", ","), NAMES),
        (TABLE.set_axis([4, 9, 9, 1, 0, 2]).to_csv(), [4, 9, 9, 1, 0, 2]),
        ("rownames,age,pulse\n" + lines("{name},{age},{pulse}"), NAMES),
    ],
)
def test_row_names_are_labels(text, index):
    frame = load(text).frame
    assert frame.index.tolist() == list(index)
    pd.testing.assert_frame_equal(frame.reset_index(drop=True), TABLE)


@pytest.mark.parametrize("first", ["a,a,b,b,c,c", "1.5,2.5,3,4,5,6"])
def test_a_first_column_of_groups_or_measurements_is_kept_without_a_name(first):
    assert list(load(TABLE.set_axis(first.split(",")).to_csv()).frame) == ["V1", "age", "pulse"]


@pytest.mark.parametrize(
    "text",
    [
        "age\tpulse\n" + lines("{age}   {pulse}"),
        "age pulse\n" + lines("\t{age} \t {pulse}\t"),
        "Pulse and age of six adults, at rest\nage  pulse\n" + lines(" {age}   {pulse}"),
        "Six adults\nage pulse\n" + lines("{age} {pulse}"),
        "age pulse\nyrs 1/min\n" + lines("{age} {pulse}"),
        "Six adults at rest\n\nage\t\tpulse\n" + lines("{age} {pulse}"),
        'age,pulse\nHow old are you?,Your pulse\n"{""ImportId"":""QID1""}","{""ImportId"":""QID2""}"\n'
        + lines("{age},{pulse}"),
        "age,pulse\nOpen-Ended Response,Response\n" + lines("{age},{pulse}"),
        "age,pulse\n" + lines("{age} yrs,{pulse}/min").replace("/min", "bpm"),
    ],
)
def test_they_give_the_plain_table(text):
    pd.testing.assert_frame_equal(load(text).frame, TABLE)


def test_wide_gaps_keep_words_together_and_a_ragged_spaced_table_is_refused():
    frame = load("Name  Age  Resting pulse\n" + lines("{name}  {age}   {pulse}")).frame
    assert (list(frame), frame["Name"].tolist()) == (["Name", "Age", "Resting pulse"], NAMES)
    for text, line in (
        ("a b c\n1 2 3\n4   6\n7 8 9\n", 3),
        ("  a b\nOhio 1 2\nNew York 3 4\nUtah 5 6\nIowa 7 8\n", 3),
        ("# a b\n1 2\n3 4\n", 1),
    ):
        with pytest.raises(lmassume.InputError, match=f"Spaces separate the cells, and line {line} has"):
            load(text)


def test_sizes_and_classes_are_no_numbers_with_a_unit():
    assert load("size,y\n2XL,1\n3XL,2\n").frame["size"].tolist() == ["2XL", "3XL"]


def test_a_level_that_nobody_chose_keeps_its_place():
    data = pd.DataFrame({"y": [1, 3, 2, 5, 4, 7, 6, 9], "k": [1, 2, 4, 5, 5, 4, 2, 1]})
    data.to_stata(file := io.BytesIO(), write_index=False, value_labels={"k": dict(enumerate("vwxyz", 1))})
    frame = load_table(file.getvalue()).frame
    slopes = [lmassume.tidy(lmassume.fit(f"y ~ as.numeric({k})", frame))["estimate"][1] for k in ("k", "factor(k)")]
    assert slopes == pytest.approx([-0.1, -0.15])


def test_tabs_still_separate_cells_that_hold_spaces():
    frame = load("who is it\tnet pay\n" + lines("{name}\t{at} {age}0")).frame
    assert (frame["who is it"].tolist(), frame["net pay"][0]) == (NAMES, 1310)


@pytest.mark.parametrize("mark", [".", "..", "*", "?", "#NULL!", "<NA>"])
def test_marks_for_missing_however_many(mark):
    table = load(f"x,g,y\n{mark},a,1\n{mark},{mark},2\n{mark},b,4\n7,a,3\n")
    assert [column.missing for column in table.columns] == [3, 1, 0]
    assert table.frame["x"].dtype == float
    assert sum(f"“{mark}” on line" in note for note in table.notes) == 2


@pytest.mark.parametrize(
    ("values", "code"), [("4 -999 7 9", -999), ("40 -9 7 90", -9), ("4 99 7 9", 99), ("80 99 71 45", None)]
)
def test_a_likely_code_is_pointed_out_and_can_be_made_missing(values, code):
    text = "x,y\n" + "".join(f"{value},1\n" for value in values.split())
    assert load(text).columns[0].code == code
    if code:
        assert f"{code} on line 3" in load(text).notes[0]
        assert lmassume.read_table(io.BytesIO(text.encode()), missing={"x": code})["x"].isna().sum() == 1


@pytest.mark.parametrize("form", ["{}:30", "<{}", "{} kg", "{}-99"])
def test_near_numbers_never_become_dummies_unsaid(form):
    data = pd.DataFrame({"x": [form.format(at % 15) for at in range(45)], "y": np.sin(np.arange(45))})
    with pytest.raises(lmassume.InputError, match="not plain numbers"):
        lmassume.fit("y ~ x", data)
    with pytest.warns(lmassume.DataWarning, match="each is treated as a group"):
        lmassume.fit("y ~ x", data[data.index % 15 < 3])


@pytest.mark.parametrize(
    ("name", "encoding"), [("CO₂", "utf-8"), ("m²", "utf-8"), ("été", "cp1252"), ("€906", "cp1252")]
)
def test_one_odd_character_is_read_as_it_was_written(name, encoding):
    assert load_table(f"x,g\n1,{name}\n2,b\n".encode(encoding)).frame["g"][0] == name


def test_a_stata_file_is_a_table_like_any_other():
    TABLE.assign(g=pd.Categorical([*"zzzaaa"], [*"za"])).to_stata(file := io.BytesIO(), write_index=False)
    table = load_table(file.getvalue(), ReadOptions(kinds=(("age", "text"),)))
    assert ([column.kind for column in table.columns], table.lines[0]) == (["text", "number", "text"], 1)
    assert lmassume.tidy(lmassume.fit("pulse ~ g", table.frame))["term"].tolist() == ["(Intercept)", "ga"]


CELLS = {
    "whole": ["1", "25", "-3", "007", "+4", " 5", "", "NA", "-999", "9007199254740993"],
    "real": ["1.5", ".5", "1.234", "2.", "1e5", "-0.0", "", "NA", "nan", "inf", "0x1F", "3"],
    "words": ["a", "b c", "Very Good", "TRUE", "FALSE", '"d"', "A", "Total", "Max", "NA", "n/a", "e5", "x1"],
}


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(st.data())
def test_the_short_way_gives_what_the_long_way_does(data):
    count, kinds = (
        data.draw(st.integers(1, 6)),
        data.draw(st.lists(st.sampled_from(list(CELLS)), min_size=2, max_size=4)),
    )
    pools = [data.draw(st.lists(st.sampled_from(CELLS[kind]), min_size=1, max_size=3)) for kind in kinds]
    rows = [[data.draw(st.sampled_from(pool)) for pool in pools] for _ in range(count)]
    text = data.draw(st.sampled_from(["\n", "\r\n"])).join(
        map(",".join, [["u", "v w", "y.z", "Q1"][: len(kinds)], *rows])
    )
    if clean_frame(text.encode()) is not None:
        short, long = load(text), load(text, decimal=".")
        pd.testing.assert_frame_equal(short.frame, long.frame, check_exact=True)
        assert (short.notes, short.columns, list(short.lines)) == (long.notes, long.columns, list(long.lines))


def test_an_ordinary_file_takes_the_short_way():
    assert clean_frame(TABLE.assign(who=NAMES).to_csv(index=False).encode()) is not None
