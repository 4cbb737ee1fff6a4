"""Links are stored in slides and notes, so the samples that they show are pinned here for good."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from lmassume.lab import link
from lmassume.simulation.setup import Move, Setup
from tests.support import ROOT

PINNED = {
    "": [44.48693956, 91.0839847, 12946.04652375],
    "scenario=heteroscedastic&kind=fan&severity=0.6&n=250&seed=7": [1.9430531, 4.44835296, 13482.31266454],
    "scenario=correlated&kind=classes&n=40&noise=3&seed=123456789": [1.1693346, 0.13487853, 2119.74099416],
    "scenario=hidden&severity=1&seed=0": [31.84808437, 64.38405246, 13452.74233769],
}


@pytest.mark.parametrize(("text", "expected"), PINNED.items())
def test_a_link_keeps_its_sample(text, expected):
    sample = link.from_text(text)[0].sample()
    assert_allclose([sample["x"][0], sample["y"][0], sample["y"].sum()], expected, atol=1e-7)


def test_a_mystery_link_keeps_its_setup():
    token = "YFhmh8UkUYrfu2TQj7kuRdr_4EfxIpnb_uLPG4U4ovtB0sPcd_mHYQ-tTyjZOf2853cJ7iIZd4yLhymeiIKR"
    assert link.from_query({"mystery": token}) == (Setup("non-normal", "heavy", 0.8, seed=42), [])
    assert "incomplete" in link.from_query({"mystery": token[:-5]})[1][0]


def test_edits_are_part_of_the_link():
    setup, notes = link.from_text("n=20&move=3:60:-5.5&omit=7,2")
    assert (setup.move, setup.omit, notes) == ((Move(3, 60, -5.5),), (2, 7), [])
    assert (setup.sample()["x"][2], setup.fit().sample.n) == (60, 18)


@pytest.mark.parametrize(
    "bad",
    [
        "n=5",
        "xmax=-1",
        "noise=0",
        "noise=1e-8",
        "slope=1e12",
        "intercept=inf",
        "setting=x",
        "xname=%00",
        "n=2.5",
        "severity=nan",
        "kind=fan",
        "remedy=x",
        "omit=0",
        "move=1:2",
        "seed=-1",
    ],
)
def test_a_bad_value_falls_back_with_a_note(bad):
    setup, notes = link.from_text(f"scenario=nonlinear&{bad}")
    assert setup == Setup("nonlinear")
    assert bad.partition("=")[0] in notes[0]


@given(
    st.dictionaries(
        st.sampled_from([*link.KEYS, "mystery"]), st.text() | st.from_regex(r"[-0-9.,:e]{1,12}", fullmatch=True)
    )
)
def test_any_query_gives_a_setup_that_round_trips(query):
    setup = link.from_query(query)[0]
    assert link.from_query(link.to_query(setup)) == (setup, [])


def test_numbers_that_make_sense_only_together_are_read_together():
    setup, notes = link.from_text("xmin=1e9&xmax=2e9&slope=1e-9&intercept=3&noise=0.001")
    assert (setup.example.middle, notes) == (4.5, [])


# The first sample of each story and each later kind: its sum of y.
PINNED_SUMS = json.loads((ROOT / "tests" / "reference" / "link-sums.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize(("text", "expected"), PINNED_SUMS.items())
def test_a_link_with_a_setting_keeps_its_sample(text, expected):
    assert link.from_text(text)[0].sample()["y"].sum() == pytest.approx(expected, rel=1e-9)
