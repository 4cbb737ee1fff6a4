"""An instructor's own settings, and the numbers that override any setting."""

import os
import re

import pytest

import lmassume
from lmassume.lab import link
from lmassume.lab.catalogue import catalogue
from lmassume.simulation import long_run
from lmassume.simulation.settings import FILE_VARIABLE
from lmassume.ui import launch
from tests.support import ROOT

EXAMPLE = (ROOT / "docs" / "instructors.md").read_text(encoding="utf-8").split("```toml\n")[1].split("```")[0]


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setenv(FILE_VARIABLE, str(path := tmp_path / "course.toml"))
    path.write_text(EXAMPLE, encoding="utf-8-sig")
    return path


def test_the_manuals_setting_is_in_the_lab_the_links_and_the_library(file):
    assert catalogue()["settings"]["trees"] == "Trees"
    setup, notes = link.from_text("setting=trees&scenario=nonlinear")
    assert notes == []
    assert " m at Trunk width = " in long_run.summary(setup).verdicts[0].evidence
    assert lmassume.simulate(setting="trees").x.between(10, 80).all()


def test_an_edit_shows_without_a_restart(file):
    before = long_run.summary(link.from_text("setting=trees")[0])
    file.write_text(EXAMPLE.replace("slope = 0.3", "slope = 0.5"))
    os.utime(file, ns=(1, 1))
    assert "0.300" in before.verdicts[0].evidence
    assert "0.500" in long_run.summary(link.from_text("setting=trees")[0]).verdicts[0].evidence


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("slope = 0.3", "slope = 0,3", "entry “trees”: Expected newline"),
        ("slope = 0.3", 'slope = "0.3"', "slope must be given, as a number"),
        ("slope = 0.3", "slope = nan", "slope must be a number"),
        ("slope = 0.3", "slop = 0.3", "“slop” is not one of"),
        ("xmax = 80", "xmax = 10", "highest x must be clearly above the lowest"),
        ("noise = 3", "noise = 0", "noise must be a number"),
        ('id = "trees"', 'id = "story"', "an id must be"),
        ("[[entry]]", "[entry]", "must start with a line [[entry]]"),
    ],
)
def test_a_mistake_is_named_at_launch_and_in_a_link(file, old, new, message):
    file.write_text(EXAMPLE.replace(old, new))
    with pytest.raises(SystemExit, match=f"course.toml.*{re.escape(message)}"):
        launch.main([])
    assert message in link.from_text("setting=trees")[1][0]
    assert list(catalogue()["settings"]) == ["story", "classic"]


def test_a_missing_file_is_named(file):
    file.unlink()
    with pytest.raises(lmassume.InputError, match=r"course\.toml cannot be read"):
        lmassume.simulate(setting="trees")


def test_the_overrides_set_the_line_the_range_and_the_noise():
    data = lmassume.simulate(n=50_000, intercept=-40, slope=0.003, xmin=-2e4, xmax=1e4, noise=9)
    model = lmassume.fit("y ~ x", data)
    found = [*lmassume.tidy(model)["estimate"], lmassume.glance(model)["sigma"].item(), data.x.min(), data.x.max()]
    assert found == pytest.approx([-40, 0.003, 9, -2e4, 1e4], rel=0.01)


def test_a_kind_says_what_it_had_to_change():
    assert "the line was raised" in link.from_text("scenario=heteroscedastic&kind=multiplicative&slope=0")[0].story
