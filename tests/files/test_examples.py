import re

import numpy as np
import pandas as pd
import pytest

from lmassume.files.examples import examples
from lmassume.files.readers import load_table
from lmassume.paths import ASSETS


@pytest.mark.parametrize("example", examples().values(), ids=examples())
def test_an_example_is_a_clean_file_with_the_columns_that_it_names(example):
    table = load_table((ASSETS / "data" / example.file).read_bytes())
    pd.testing.assert_frame_equal(example.frame(), table.frame, check_exact=True)
    assert table.notes == ()
    text = " ".join([example.formula, example.group or "", *(other.formula for other in example.alternatives)])
    assert set(re.findall(r"[A-Za-z][\w.]*", text)) - {"log", "sqrt", "I"} <= set(table.frame)


def test_diamonds_come_first_and_are_the_rows_that_r_picks():
    first = next(iter(examples().values()))
    frame = first.frame()
    assert (first.slug, len(frame)) == ("diamonds", 1000)
    assert frame["price"].head(3).tolist() == [2397, 3300, 713]
    line = np.polyfit(frame["carat"], frame["price"], 1)
    assert np.polyval(line, frame["carat"].head(3)) == pytest.approx([3403, 3162, 30.7], rel=2e-3)


def test_anscombes_pairs_share_one_line():
    quartet = examples()["anscombe"]
    frame = quartet.frame()
    pairs = [other.formula.split(" ~ ") for other in quartet.alternatives]
    lines = [np.polyfit(frame[x], frame[y], 1) for y, x in pairs]
    np.testing.assert_allclose(lines, [[0.5, 3]] * 4, atol=0.005)


def test_changing_a_frame_leaves_the_example_alone():
    frame = examples()["cars"].frame()
    frame["dist"] = 0
    assert examples()["cars"].frame()["dist"].sum() == 2149
