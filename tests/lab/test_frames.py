"""Every control of the Lab, at the ends of its ranges, gives plots and words."""

import json

import pytest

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
