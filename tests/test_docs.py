"""The manual's examples are run, and its recipe is followed."""

import doctest
import re
import shutil
import subprocess
import sys

import pytest

from lmassume.course.exhibits import lesson_figures
from lmassume.course.lessons import Figure, Lesson, Link, Prediction, lessons
from lmassume.course.text import setup_of, with_figures
from lmassume.diagnosis.checks import CHECKS
from lmassume.files.examples import examples
from lmassume.model.remedies import REMEDIES
from lmassume.simulation.scenarios import every_kind
from tests.support import ROOT


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


def test_the_librarys_examples():
    failed, tried = doctest.testfile(str(ROOT / "docs" / "library.md"), module_relative=False, encoding="utf-8")
    assert (failed, tried > 10) == (0, True)


def test_the_methods_name_every_entry_of_the_catalogues():
    for slug in (*REMEDIES, *CHECKS, *(kind.slug for _, kind in every_kind())):
        assert f"`{slug}`" in page("methods")


@pytest.mark.parametrize("query", re.findall(r"`/[a-z-]*\?([^`]+)`", page("instructors")))
def test_the_topic_map_leads_somewhere(query):
    assert setup_of(query)
    for key, known in (("lesson", lessons()), ("example", examples())):
        assert set(re.findall(f"{key}=([a-z-]+)", query)) <= set(known)


def test_the_sample_lesson(tmp_path):
    (tmp_path / "new.md").write_text("# New\n" + page("instructors").split("````")[1].removeprefix("markdown"))
    text, link, prediction, figure = Lesson(tmp_path / "new.md").blocks()
    assert (type(link), type(prediction), type(figure)) == (Link, Prediction, Figure)
    assert re.search(r"slope \d+% of", with_figures(text))
    assert len(lesson_figures.draw(figure, figure.setups[0], 1).plots) == 2


ON_THE_PAGES = """
from tests.pages import page_text
from lmassume.course.mysteries import NAMEABLE, kinds_of
from lmassume.lab import frames
from lmassume.lab.catalogue import catalogue

assert "funnel" in catalogue()["scenarios"]["heteroscedastic"]["kinds"]
assert b"as widely at the far left" in frames.frames({"scenario": "heteroscedastic", "kind": "funnel"})
assert "funnel" in kinds_of(list(NAMEABLE))["heteroscedastic"]

assert "at Practice = " in page_text("consequences", scenario="heteroscedastic", kind="funnel", setting="story")
"""


def test_the_recipe_adds_a_kind_everywhere(tmp_path):
    for folder in ("lmassume", "assets"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copytree(ROOT / "tests", tmp_path / "tests")
    file, group = tmp_path / "lmassume" / "simulation" / "scenarios.py", "_HETEROSCEDASTIC = _kinds("
    entry = page("architecture").split("```python")[1].split("```")[0]
    file.write_text(file.read_text(encoding="utf-8").replace(group, f"{group}{entry},"), encoding="utf-8")
    stories = tmp_path / "assets" / "stories.toml"
    story = page("architecture").split("```toml")[1].split("```")[0]
    stories.write_text(stories.read_text(encoding="utf-8") + story, encoding="utf-8")
    done = subprocess.run([sys.executable, "-c", ON_THE_PAGES], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
