"""Judge a study from its description."""

import random

import streamlit as st

from lmassume.course.record import RIGHT, WRONG
from lmassume.course.study_designs import study_stories
from lmassume.ui.practice import rounds
from lmassume.ui.text import card, say

_QUESTIONS = (
    ("Are the rows' errors plausibly independent?", ("not independent", "independent")),
    (
        "Are the rows a random sample of the population that the study wants to describe?",
        ("not a random sample", "a random sample"),
    ),
)


def show() -> None:
    asked, stories = rounds.current("design"), study_stories()
    random.Random(asked.seed).shuffle(stories)  # None repeats until all have been asked.
    story = stories[asked.number % len(stories)]
    truths = ((story.independent, story.why_independent), (story.random_sample, story.why_random_sample))
    with st.container(key="prose"):
        with st.container(border=True):
            say(story.study)
        if asked.guess is None:
            guesses = [
                st.radio(text, ["Yes", "No"], None, key=asked.key(text), horizontal=True) for text, _ in _QUESTIONS
            ]
            rounds.submit_button(lambda: asked.answer([guess == "Yes" for guess in guesses]), *guesses)
            return
        marks = []
        for (_, words), (truth, reason), guess in zip(_QUESTIONS, truths, asked.guess, strict=True):
            marks.append((words[truth], words[guess], mark := RIGHT if guess == truth else WRONG))
            st.html(card(f"Answer: {words[truth]}", mark, reason))
        asked.mark(*marks)
        asked.next_button()
