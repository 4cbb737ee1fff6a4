"""Judge a study from its description."""

import random

import streamlit as st

from lmassume.course.record import RIGHT, WRONG
from lmassume.course.study_designs import StudyStory, study_stories
from lmassume.ui import controls
from lmassume.ui.pages.practice import rounds
from lmassume.ui.pages.practice.rounds import Mark, Round
from lmassume.ui.text import card, say

_QUESTIONS = (
    ("Are the rows' errors plausibly independent?", ("not independent", "independent")),
    (
        "Are the rows a random sample of the population that the study wants to describe?",
        ("not a random sample", "a random sample"),
    ),
)


_DRAFTS, _ANSWERS = ("independent", "random"), {"yes": "Yes", "no": "No"}


def _story(asked: Round) -> StudyStory:
    stories = study_stories()
    random.Random(asked.series).shuffle(stories)  # None repeats until all have been asked.
    return stories[asked.number % len(stories)]


def mark(asked: Round) -> list[Mark]:
    if not (isinstance(asked.guess, list) and len(asked.guess) == len(_QUESTIONS)):
        return []
    story, guesses = _story(asked), [guess == "yes" for guess in asked.guess]
    return [
        (words[truth], words[guess], RIGHT if guess == truth else WRONG)
        for (_, words), truth, guess in zip(_QUESTIONS, (story.independent, story.random_sample), guesses, strict=True)
    ]


def show(asked: Round, following: Round) -> None:
    story, marks = _story(asked), mark(asked)
    with st.container(key="prose"):
        with st.container(border=True):
            say(story.study)
        for (truth, _, own), reason in zip(marks, (story.why_independent, story.why_random_sample), strict=False):
            st.html(card(f"Answer: {truth}", own, reason))
        with controls.row("judgements") as row:
            if marks:
                rounds.next_button(row, following, *_DRAFTS)
            else:
                for (text, _), draft in zip(_QUESTIONS, _DRAFTS, strict=True):
                    row.radios(text, draft, _ANSWERS)
                rounds.check_button(row, asked, *_DRAFTS)
