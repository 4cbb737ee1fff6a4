"""Name the problem in an unnamed sample."""

from dataclasses import replace

import streamlit as st

from lmassume.course import mysteries
from lmassume.course.mysteries import NAMEABLE
from lmassume.diagnosis.evidence import where_to_look
from lmassume.figures import scatter
from lmassume.figures.extra_panels import PANELS
from lmassume.figures.panels import four_panels
from lmassume.figures.plot import Plot
from lmassume.lab import link
from lmassume.model.fit import Fit
from lmassume.simulation.setup import Setup
from lmassume.ui import controls, plots
from lmassume.ui.pages.practice import rounds
from lmassume.ui.pages.practice.rounds import Mark, Round
from lmassume.ui.text import card, say, text_table

SIZES = (100, 160, 250)


def _panels(fit: Fit, setup: Setup, revealed: bool) -> list[Plot]:
    found = dict(zip(("fitted", "qq", "scale", "leverage"), four_panels(fit), strict=True))
    found |= {slug: PANELS[slug].build(fit) for slug in ("histogram", "order", "lag")}
    symptom = setup.kind_entry.symptom if revealed else None
    for slug in symptom.seen_in if symptom else ():
        if slug in found:
            found[slug] = found[slug].spotlit()
    order = ("fitted", "qq", "histogram", "order", "scale", "leverage", "lag")
    return [
        replace(plot, hint="")
        for plot in (scatter.data_and_fit(fit, setup.population(), truth=revealed), *map(found.__getitem__, order))
    ]


def _setup(asked: Round) -> Setup:
    dice = asked.dice()
    return mysteries.mystery(dice, asked.level, dice.choice(SIZES), mysteries.kinds_of(list(NAMEABLE)))


def mark(asked: Round) -> list[Mark]:
    if asked.guess not in list(NAMEABLE):
        return []
    setup = _setup(asked)
    return [(setup.scenario, asked.guess, mysteries.mark_diagnosis(setup, setup.fit(), asked.guess).mark)]


def show(asked: Round, following: Round) -> None:
    setup, is_answered = _setup(asked), asked.guess in list(NAMEABLE)
    fit = setup.fit()
    plots.show(plots.packed(_panels(fit, setup, is_answered), columns=4, height=175), "mystery")
    if not is_answered:
        with controls.row("diagnoses") as row:
            row.note(f"What is wrong, if anything? ({asked.level.label.lower()})", strong=True)
            for slug, scenario in NAMEABLE.items():
                row.button(scenario.problem, asked.answer(slug))
        return
    marked, kind = mysteries.mark_diagnosis(setup, fit, asked.guess), setup.kind_entry
    said = NAMEABLE[asked.guess].problem.lower()
    title = f"{setup.scenario_entry.problem} ({kind.label.lower()}). You said: {said}."
    words, tests = st.columns([3, 2])
    with words:
        st.html(card(title, marked.mark, where_to_look(kind.symptom, fit)[0], marked.comment))
        with controls.row("next") as row:
            rounds.next_button(row, following)
            row.link("This sample in the Lab", link.address("lab", setup))
    with tests:
        text_table(["Looks for", "Test", "Alone", "Adjusted"], mysteries.own_tests(fit))
        say("One fault can set off another's test. Adjusting allows for running five.", quiet=True)
