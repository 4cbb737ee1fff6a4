"""Predict the damage and pick the remedy, before the simulation says."""

from dataclasses import replace

import streamlit as st

from lmassume.course import forecasts, mysteries
from lmassume.course.record import WRONG
from lmassume.figures import scatter
from lmassume.figures.extra_panels import PANELS
from lmassume.simulation import long_run
from lmassume.simulation.scenarios import SCENARIOS
from lmassume.simulation.settings import STORY
from lmassume.simulation.setup import Setup
from lmassume.simulation.verdicts import BREAKS, GOALS, HOLDS, STRAINED, WIDE
from lmassume.ui import controls, plots
from lmassume.ui.pages.consequences.remedies import scoreboard
from lmassume.ui.pages.practice import rounds
from lmassume.ui.pages.practice.rounds import Mark, Round
from lmassume.ui.progress import simulate_each
from lmassume.ui.text import card, say, show_cards

N = 120
_PARTS = ("estimate", "interval", "prediction")
_DRAFTS, _NONE = (*_PARTS, "remedy"), "none"


def _setups(asked: Round) -> list[Setup]:
    """The plain fit, then each remedy on offer."""
    kinds = mysteries.kinds_of([slug for slug, each in SCENARIOS.items() if each.in_lab and each.has_severity])
    return forecasts.candidates(replace(mysteries.mystery(asked.dice(), asked.level, N, kinds), setting=STORY))


def _labels(setups: list[Setup]) -> dict[str, str]:
    return {each.remedy or _NONE: each.remedy_entry.label if each.remedy_entry else "No remedy" for each in setups}


def _is_answered(asked: Round, setups: list[Setup]) -> bool:
    guess = asked.guess
    return isinstance(guess, list) and len(guess) == len(_DRAFTS) and guess[-1] in list(_labels(setups))


def _ask(asked: Round, labels: dict[str, str]) -> None:
    with controls.row("forecasts") as row:
        for goal, part in zip(GOALS, _PARTS, strict=True):
            words = [HOLDS, STRAINED, BREAKS] if goal == GOALS[0] else [HOLDS, STRAINED, BREAKS, WIDE]
            row.radios(goal, part, {word: word for word in words})
        row.radios("The best remedy", _DRAFTS[-1], labels)
        rounds.check_button(row, asked, *_DRAFTS)
    say(
        "“Strained” is a modest failure, such as a 95% interval that catches about 90%. "
        "Pick “No remedy” if none is needed, or if none of these helps.",
        quiet=True,
    )


def mark(asked: Round) -> list[Mark]:
    if not _is_answered(asked, setups := _setups(asked)):
        return []
    simulate_each(long_run.summary_or_reason, setups)
    *words, remedy = asked.guess
    marks = [
        (f"{part}: {word}", forecasts.mark_damage(str(word), verdict.word))
        for part, word, verdict in zip(_PARTS, words, long_run.summary(setups[0]).verdicts, strict=True)
    ]
    chosen = forecasts.mark_remedy(remedy.removeprefix(_NONE), forecasts.best_remedies(setups))
    return [(setups[0].scenario, *each) for each in (*marks, (f"repair: {_labels(setups)[remedy]}", chosen))]


def _reveal(asked: Round, setups: list[Setup]) -> None:
    (*words, remedy), (*marks, last) = asked.guess, (each[2] for each in mark(asked))
    cards = [
        card(f"{verdict.goal}: {verdict.word}", own, f"You said: {word}. {verdict.evidence}")
        for word, own, verdict in zip(words, marks, long_run.summary(setups[0]).verdicts, strict=True)
    ]
    best, labels = forecasts.best_remedies(setups), _labels(setups)
    winners = labels[_NONE] if "" in best else " or ".join(labels[slug] for slug in best)
    hint = "The table says why." if last == WRONG else ""
    show_cards([*cards, card(f"Best remedy: {winners}", last, f"You said: {labels[remedy]}.", hint)])


def show(asked: Round, following: Round) -> None:
    setups = _setups(asked)
    setup, fit = setups[0], setups[0].fit()
    kind = setup.kind_entry
    st.markdown(
        f"**{setup.scenario_entry.label}: {kind.label.lower()}**, at severity {setup.severity:g}. {setup.story}"
    )
    found = [
        scatter.data_and_fit(fit, setup.population()),
        *(PANELS[slug].build(fit) for slug in ("fitted", "qq", kind.panel)),
    ]
    plots.show(plots.packed([replace(plot, hint="") for plot in found], height=170), "forecast")
    if not _is_answered(asked, setups):
        _ask(asked, _labels(setups))
        return
    _reveal(asked, setups)
    with controls.row("next") as row:
        rounds.next_button(row, following, *_DRAFTS)
    scoreboard(setups)
