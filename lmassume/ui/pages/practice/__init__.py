"""Can I spot it myself? An answer stays on the server until the guess is in."""

from functools import partial

import streamlit as st

from lmassume.course.record import Try
from lmassume.ui import controls, state
from lmassume.ui.pages.practice import diagnose, find_the_real, forecast, judge_design, rounds, standing
from lmassume.ui.pages.practice.rounds import Exercise, Round

_EXERCISES = {
    "diagnose": Exercise("Diagnose it", diagnose.show, diagnose.mark),
    "line-up": Exercise("Line-up", find_the_real.show, find_the_real.mark),
    "forecast": Exercise("Predict and repair", forecast.show, forecast.mark),
    "design": Exercise("Judge the design", judge_design.show, judge_design.mark),
}
# Guesses are kept so that Back can show their feedback again. Their marks stay on the record for good.
_MOST_GUESSES = 200


def _all_tries() -> list[Try]:
    """The record, with the marks of any guess that it lacks, even one given just before the visitor left the page."""
    tries, names = rounds.recorded_tries(), list(state.read(rounds.GUESSES, {}))
    known, fresh = {each.id for each in tries}, []
    for asked in filter(None, map(Round.named, names[-_MOST_GUESSES:])):
        if asked.exercise in _EXERCISES and asked.try_id() not in known:
            fresh += asked.tries(_EXERCISES[asked.exercise].mark(asked))
    if fresh:
        old = state.forget(*((*rounds.GUESSES, name) for name in names[:-_MOST_GUESSES]))
        controls.settle("record", state.merge(rounds.TRIES, [each._asdict() for each in fresh]) + old)
    return tries + fresh


def _ask(slug: str, tries: list[Try]) -> None:
    _EXERCISES[slug].show(*rounds.current(slug, tries))


def show() -> None:
    st.title("Can I spot it myself?")
    tries = _all_tries()
    views = {slug: (exercise.label, partial(_ask, slug, tries)) for slug, exercise in _EXERCISES.items()}
    controls.show_views(
        views | {"record": ("My record", partial(standing.show, controls.labels_of(_EXERCISES), tries))}
    )
