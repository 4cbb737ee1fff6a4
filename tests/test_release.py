"""What users stored with the first release must open as it did. reference/release-1/ has what that release gave."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from lmassume.course.homework import homework
from lmassume.course.mysteries import LEVELS
from lmassume.lab import link
from tests.support import ROOT

FOLDER = ROOT / "tests" / "reference" / "release-1"
SAMPLES = pd.read_csv(FOLDER / "samples.csv", dtype="str").to_dict("records")
MYSTERIES = json.loads((FOLDER / "mysteries.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("row", SAMPLES, ids=lambda row: f"{row['kind']} {row['n']}")
def test_a_link_keeps_its_sample(row):
    """A moment is the mean of a column times the row's number, so it pins the order too."""
    setup, notes = link.from_query(row)
    sample = setup.sample()
    assert notes == []
    for name in "xy":
        assert_allclose(np.mean(sample.rows * sample[name]), float(row[f"{name}_moment"]), rtol=1e-9)


@pytest.mark.parametrize(("token", "query"), MYSTERIES.items(), ids=MYSTERIES.values())
def test_a_mystery_link_keeps_its_setup(token, query):
    assert link.from_query({"mystery": token}) == link.from_text(query)
    assert link.mystery(link.from_text(query)[0]) == token


def test_a_private_key_keeps_its_homework():
    expected = pd.read_csv(FOLDER / "homework.csv")
    scenarios = ["valid", "nonlinear", "heteroscedastic", "non-normal", "correlated", "leverage"]
    made = homework(expected["student"].tolist(), scenarios, LEVELS[0], "first-release-key", "")
    pd.testing.assert_frame_equal(pd.read_csv(io.BytesIO(made.answer_key))[expected.columns], expected, rtol=1e-5)
