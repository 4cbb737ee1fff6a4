"""The line-up exercise."""

import streamlit as st

from lmassume.course import mysteries
from lmassume.course.mysteries import NAMEABLE, VALID
from lmassume.course.record import WRONG
from lmassume.diagnosis.null_residuals import RULES, line_up
from lmassume.ui import choices, session
from lmassume.ui.line_up import NONE, PANEL_LABELS, play
from lmassume.ui.practice import rounds
from lmassume.ui.text import card, say

N, SHARE_VALID = 120, 0.25


def show() -> None:
    asked = rounds.current("line-up")
    with st.container(horizontal=True, vertical_alignment="center", wrap=True):
        options = {"label_visibility": "collapsed", "width": 220, "persist_state": "session"}
        panel = choices.menu("Panel", PANEL_LABELS, "practice panel", on_change=asked.advance, **options)
        say(f"{RULES} Sometimes the real one is valid too. Click the plot that stands out, if any does.")
    dice = asked.dice()
    scenarios = [VALID] if dice.random() < SHARE_VALID else [slug for slug in NAMEABLE if slug != VALID]
    setup = mysteries.mystery(dice, asked.level, N, mysteries.kinds_of(scenarios, panel))
    fit = setup.fit()
    batch, position = line_up(fit, dice.getrandbits(64))
    play(batch, position, panel, asked.guess, asked.answer)
    if asked.guess is None:
        return
    found, passed = asked.guess == position, asked.guess == NONE
    result, symptom = mysteries.mark_line_up(setup, fit, found, passed), setup.kind_entry.symptom
    asked.mark(
        (setup.scenario, "none stands out" if passed else "the real plot" if found else "a valid plot", result.mark)
    )
    title = f"The real plot was number {position + 1}: {setup.scenario_entry.problem.lower()}."
    evidence = f"In it, {symptom.measure(fit)[0]}." if symptom else ""
    chance = "The one you picked shows how odd a valid sample can look." * (result.mark == WRONG and not passed)
    st.html(card(title, result.mark, f"{evidence} {result.comment} {chance}"))
    with st.container(horizontal=True, vertical_alignment="center"):
        asked.next_button()
        session.link_to("lab", "This sample in the Lab", setup)
