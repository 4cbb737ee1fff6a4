"""The lessons, the lecture and the bank of studies, which instructors edit."""

import re
from urllib.parse import parse_qsl

import pytest

from lmassume.course import study_designs
from lmassume.course.exhibits import lesson_figures
from lmassume.course.lecture import lecture
from lmassume.course.lessons import Figure, Lesson, Link, Prediction, lessons
from lmassume.course.text import setup_of, with_figures
from lmassume.entries import entries
from lmassume.errors import InputError
from lmassume.figures.packing import pack
from lmassume.simulation import long_run
from lmassume.simulation.setup import Setup
from lmassume.ui.site import PAGES
from lmassume.wording import percent

BLOCKS = [block for lesson in lessons().values() for block in lesson.blocks()]


@pytest.mark.parametrize("block", [block for block in BLOCKS if isinstance(block, Link)], ids=lambda block: block.label)
def test_a_link_opens_the_setup_that_its_label_names(block):
    path, _, query = block.address.partition("?")
    assert path in PAGES
    if "scenario" in dict(parse_qsl(query)):
        for name in setup_of(query).label.split(" + "):
            assert name.lower() in block.label.lower()


@pytest.mark.parametrize(
    "block", [block for block in BLOCKS if isinstance(block, Figure)], ids=lambda block: block.name
)
def test_every_choice_of_a_figure_draws(block):
    choices = lesson_figures.choices_of(block)
    assert len(set(choices.values())) == len(choices)
    for choice in choices:
        exhibit = lesson_figures.draw(block, choice, 2)
        assert pack(exhibit.plots)
        assert all(caption and "nan" not in caption.split() for caption in exhibit.captions)


def test_every_lesson_asks_for_a_prediction_and_every_quoted_figure_is_simulated():
    for lesson in lessons().values():
        assert any(isinstance(block, Prediction) for block in lesson.blocks())
        assert "[[" not in with_figures(lesson.text)
    coverage = long_run.summary(Setup("correlated", n=40)).measures["slope.coverage"].value
    assert with_figures("[[slope.coverage: scenario=correlated&n=40]]") == percent(coverage)


def test_the_lecture_fills_fifty_minutes():
    times = [int(minute) for step in lecture() for minute in step.minutes.split("–")]
    assert (times[0], times[1:-1:2], times[-1]) == (0, times[2::2], 50)
    assert all(step.link.partition("?")[0] in PAGES and "[[" not in with_figures(step.see) for step in lecture())


def test_the_bank_has_the_two_classic_votes():
    stories = {story.id: story for story in study_designs.study_stories()}
    assert len(stories) >= 20
    assert (stories["applicants"].independent, stories["eye-drops"].independent) == (True, False)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("independent = false", 'independent = "no"', "true or false"),
        ("independent = false", "independent = no", "line"),
        ("independent = false", "", "independent must be given"),
        ("independent = false", "independant = false", "independant"),
        ('id = "ice-cream"', 'id = "eye-drops"', "same id"),
    ],
)
def test_a_mistake_in_the_bank_names_its_entry(tmp_path, old, new, message):
    (file := tmp_path / "designs.toml").write_text(study_designs.FILE.read_text(encoding="utf-8").replace(old, new, 1))
    with pytest.raises(InputError, match=f"entry “eye-drops”.*{message}"):
        entries(study_designs.StudyStory, file)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('```figure\nname = "panels"\nsetups = ["scenario=fan"]\n```', "mine.md, figure block 1: The link's scenario"),
        ('```predict\nquestion = "?"\noptions = ["a"]\nanswer = 2\nbecause = "."\n```', "answer must be from 1 to 1"),
        ("[[slope.cover: n=30]]", "the measure must be one of"),
        ("[[slope.coverage: sevrity=1]]", "sevrity is not a key"),
    ],
)
def test_a_mistake_in_a_lesson_is_named(tmp_path, body, message):
    (tmp_path / "mine.md").write_text(f"# Mine\n\n{body}\n")
    with pytest.raises(InputError, match=re.escape(message)):
        [with_figures(block) for block in Lesson(tmp_path / "mine.md").blocks()]
