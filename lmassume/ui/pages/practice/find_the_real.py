"""The line-up exercise."""

from dataclasses import replace

import streamlit as st

from lmassume.course import mysteries
from lmassume.course.mysteries import NAMEABLE, VALID
from lmassume.course.record import WRONG
from lmassume.diagnosis.null_residuals import RULES, SIZE, line_up
from lmassume.lab import link
from lmassume.model.fit import Fit
from lmassume.simulation.setup import Setup
from lmassume.ui import controls
from lmassume.ui.line_up import NONE, PANEL_LABELS, play
from lmassume.ui.pages.practice import rounds
from lmassume.ui.pages.practice.rounds import Mark, Round
from lmassume.ui.text import card

N, SHARE_VALID = 120, 0.25


_GUESSES = list(range(NONE, SIZE))


def _question(asked: Round) -> tuple[str, Setup, Fit, int]:
    """The panel, the real sample's setup, the line-up, and the real one's position in it."""
    panel, dice = asked.variant if asked.variant in PANEL_LABELS else next(iter(PANEL_LABELS)), asked.dice()
    scenarios = [VALID] if dice.random() < SHARE_VALID else [slug for slug in NAMEABLE if slug != VALID]
    setup = mysteries.mystery(dice, asked.level, N, mysteries.kinds_of(scenarios, panel))
    return panel, setup, *line_up(setup.fit(), dice.getrandbits(64))


def _marked(asked: Round, setup: Setup, position: int) -> mysteries.Marked:
    return mysteries.mark_line_up(setup, setup.fit(), asked.guess == position, asked.guess == NONE)


def mark(asked: Round) -> list[Mark]:
    if asked.guess not in _GUESSES:
        return []
    _, setup, _, position = _question(asked)
    guess = {NONE: "none stands out", position: "the real plot"}.get(asked.guess, "a valid plot")
    return [(setup.scenario, guess, _marked(asked, setup, position).mark)]


def show(asked: Round, following: Round) -> None:
    panel, setup, batch, position = _question(asked)
    with controls.row("line-up panel") as row:
        # Each panel has a question of its own.
        names = {
            (asked if slug == panel else replace(following, variant=slug)).name: label
            for slug, label in PANEL_LABELS.items()
        }
        row.menu("Panel", asked.exercise, names, value=asked.name)
        row.note(f"{RULES} Sometimes the real one is valid too. Click the plot that stands out, if any does.")
    guess = asked.guess if asked.guess in _GUESSES else None
    play(batch, position, panel, guess, asked.answer)
    if guess is None:
        return
    result, symptom = _marked(asked, setup, position), setup.kind_entry.symptom
    title = f"The real plot was number {position + 1}: {setup.scenario_entry.problem.lower()}."
    evidence = f"In it, {symptom.measure(setup.fit())[0]}." if symptom else ""
    chance = (
        "The one you picked shows how odd a valid sample can look." if result.mark == WRONG and guess != NONE else ""
    )
    st.html(card(title, result.mark, f"{evidence} {result.comment} {chance}"))
    with controls.row("next") as row:
        rounds.next_button(row, following)
        row.link("This sample in the Lab", link.address("lab", setup))
