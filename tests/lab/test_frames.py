"""Every control of the Lab, at the ends of its ranges, gives plots and words."""

import json
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lmassume.figures.extra_panels import EXTRA_PANELS
from lmassume.lab.frames import frames, lab_verdicts
from lmassume.model.remedies import REMEDIES
from lmassume.simulation.scenarios import every_kind


def header(**query):
    packed = frames(query)
    found = json.loads(packed[4 : 4 + int.from_bytes(packed[:4], "little")])
    assert (len(found["plots"]), found["notes"]) == (6, [])
    assert "nan" not in " ".join(found["look"] + found["fitted"])
    return found | {"size": len(packed)}


@pytest.mark.parametrize("n", ["10", "250", "2000"])
@pytest.mark.parametrize(("scenario", "kind"), every_kind(), ids=lambda entry: entry.slug)
def test_every_kind_stays_under_250_kb(scenario, kind, n):
    for severity in "01":
        assert header(scenario=scenario.slug, kind=kind.slug, n=n, severity=severity)["size"] < 250_000


@pytest.mark.parametrize("n", ["10", "2000"])
@pytest.mark.parametrize("panel", EXTRA_PANELS)
def test_every_panel_and_switch(panel, n):
    found = header(
        scenario="correlated", kind="eyes", n=n, panel=panel, bands="1", envelope="1", omit="2", move="1:70:3"
    )
    assert found["panel"] == panel


@pytest.mark.parametrize("remedy", REMEDIES)
@pytest.mark.parametrize(
    "scenario",
    ["nonlinear&kind=growth", "correlated&kind=classes", "leverage", "valid&kind=discrete-x", "two-predictors"],
)
def test_every_remedy_works_or_says_why_on_ten_points(scenario, remedy):
    query = dict(pair.split("=") for pair in f"scenario={scenario}&n=10&severity=1&remedy={remedy}".split("&"))
    found, judged = header(**query, bands="1"), lab_verdicts(query)
    assert len(judged["verdicts"]) == 3
    assert "nan" not in json.dumps(judged)
    assert "refusal" not in found or {each["word"] for each in judged["verdicts"]} == {"not scored"}


@pytest.mark.parametrize(("scenario", "kind"), every_kind(), ids=lambda entry: entry.slug)
def test_a_point_dragged_outside_the_range_of_x_is_described(scenario, kind):
    assert header(scenario=scenario.slug, kind=kind.slug, n="30", move="6:-20:900")["look"][0].startswith(
        "After your edits, row 6"
    )


SIZES = st.sampled_from(["", "0", "1", "-3", "1e-9", "-1e-7", "0.004", "250", "1e6", "1e12", "-1e12", "1e300", "nan"])


@settings(max_examples=300)
@given(
    st.sampled_from(every_kind()),
    st.fixed_dictionaries(
        {
            "setting": st.sampled_from(["classic", "story"]),
            "severity": st.sampled_from(["0.05", "0.6", "1"]),
            "remedy": st.sampled_from(["", "", "log-y", "box-cox", "log-x", "wls", "robust", "gls", "polynomial"]),
        },
        optional=dict.fromkeys(["intercept", "slope", "xmin", "xmax", "noise"], SIZES),
    ),
)
def test_any_numbers_give_finite_plots_and_words(entry, numbers):
    query = numbers | {"scenario": entry[0].slug, "kind": entry[1].slug, "n": "12"}
    packed = frames(query)
    found = json.loads(packed[4 : (end := 4 + int.from_bytes(packed[:4], "little"))])
    words = json.dumps([found["look"], found["fitted"], found["story"], lab_verdicts(query)], ensure_ascii=False)
    assert not re.search(r"\b(nan|NA|inf)\b|∞", words)
    points = next(mark for mark in found["plots"][0]["marks"] if mark["shape"] == "points")
    start, count, length, _ = points["arrays"]["y"]
    assert np.isfinite(np.frombuffer(packed[end:], "<f4")[start : start + count * length]).all()
