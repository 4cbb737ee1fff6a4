import csv
import io

import numpy as np
import pandas as pd
import pytest

from lmassume.files.readers import load_table
from lmassume.files.spreadsheet import to_csv


def cells(frame):
    return list(csv.reader(io.StringIO(to_csv(frame).decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize("dtype", ["str", "object", "category"])
@pytest.mark.parametrize("formula", ["=1+1", "+A1", "-A1", "@SUM(A1)", "  =1", "\t1", "-2+3"])
def test_formulas_stay_text_in_cells_and_names(formula, dtype):
    assert cells(pd.DataFrame({formula: [formula]}, dtype=dtype)) == [["'" + formula]] * 2


def test_a_formula_after_another_separator_stays_text():
    assert cells(pd.DataFrame({"x": ["a;=1+1"]}))[1] == ["a;'=1+1"]


def test_harmless_cells_and_repeated_names_are_unchanged():
    frame = pd.DataFrame([[-1.5, "-2", "a-b"], [np.nan, None, "é, è"]], columns=["x", "x", 3], index=[7, 7])
    assert cells(frame) == [["x", "x", "3"], ["-1.5", "-2", "a-b"], ["", "", "é, è"]]


def test_a_download_reads_back_exactly():
    rng = np.random.default_rng(4)
    frame = pd.DataFrame({"x": rng.normal(size=500) * 10.0 ** rng.integers(-200, 200, 500), "n": range(-250, 250)})
    pd.testing.assert_frame_equal(load_table(to_csv(frame)).frame, frame, check_exact=True)
