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
from lmassume.ui import plots
from lmassume.ui.consequences.progress import simulate_each
from lmassume.ui.consequences.remedies import scoreboard
from lmassume.ui.practice import rounds
from lmassume.ui.practice.rounds import Round
from lmassume.ui.text import card, say, show_cards

N = 120
_PARTS = ("estimate", "interval", "prediction")


def _remedy_label(setup: Setup) -> str:
    return setup.remedy_entry.label if setup.remedy_entry else "No remedy"


def _ask(asked: Round, labels: dict[str, str]) -> None:
    guesses = []
    with st.container(horizontal=True, gap="medium"):
        for goal in GOALS:
            words = [HOLDS, STRAINED, BREAKS] + [WIDE] * (goal != GOALS[0])
            guesses.append(st.radio(f"**{goal}**", words, None, key=asked.key(goal)))
        guesses.append(st.radio("**The best remedy**", list(labels), None, labels.__getitem__, key=asked.key("remedy")))
    rounds.submit_button(lambda: asked.answer(guesses), *guesses)
    say(
        "“Strained” is a modest failure, such as a 95% interval that catches about 90%. "
        "Pick “No remedy” if none is needed, or if none of these helps.",
        quiet=True,
    )


def _reveal(asked: Round, setups: list[Setup], labels: dict[str, str]) -> None:
    simulate_each(long_run.summary_or_reason, setups)
    (*words, remedy), best, cards, marks = asked.guess, forecasts.best_remedies(setups), [], []
    for part, word, verdict in zip(_PARTS, words, long_run.summary(setups[0]).verdicts, strict=True):
        marks.append((f"{part}: {word}", mark := forecasts.mark_damage(word, verdict.word)))
        cards.append(card(f"{verdict.goal}: {verdict.word}", mark, f"You said: {word}. {verdict.evidence}"))
    marks.append((f"repair: {labels[remedy]}", mark := forecasts.mark_remedy(remedy, best)))
    winners = " or ".join(labels[slug] for slug in ([""] if "" in best else best))
    cards.append(
        card(f"Best remedy: {winners}", mark, f"You said: {labels[remedy]}.", "The table says why." * (mark == WRONG))
    )
    asked.mark(*((setups[0].scenario, *each) for each in marks))
    show_cards(cards)
    asked.next_button()
    scoreboard(setups)


def show() -> None:
    asked = rounds.current("forecast")
    kinds = mysteries.kinds_of([slug for slug, each in SCENARIOS.items() if each.in_lab and each.has_severity])
    setup = replace(mysteries.mystery(asked.dice(), asked.level, N, kinds), setting=STORY)
    fit, kind, setups = setup.fit(), setup.kind_entry, forecasts.candidates(setup)
    st.markdown(
        f"**{setup.scenario_entry.label}: {kind.label.lower()}**, at severity {setup.severity:g}. {setup.story}"
    )
    found = [
        scatter.data_and_fit(fit, setup.population()),
        *(PANELS[slug].build(fit) for slug in ("fitted", "qq", kind.panel)),
    ]
    plots.show(plots.packed([replace(plot, hint="") for plot in found], height=170), "forecast")
    labels = {each.remedy: _remedy_label(each) for each in setups}
    if asked.guess is None:
        _ask(asked, labels)
    else:
        _reveal(asked, setups, labels)
