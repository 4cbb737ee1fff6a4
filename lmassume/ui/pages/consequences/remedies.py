"""A remedy on the sample on show, and a scoreboard of remedies on the same draws."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from lmassume.errors import InputError
from lmassume.figures.panels import four_panels
from lmassume.simulation import long_run
from lmassume.simulation.setup import Setup
from lmassume.ui import plots
from lmassume.ui.progress import simulate_each
from lmassume.ui.scoreboard import show_scoreboard
from lmassume.ui.text import notify, say


def _before_and_after(setup: Setup) -> None:
    if not setup.remedy_entry:
        say("Pick a remedy above to see this sample's panels before and after it.")
        return
    try:
        fits = {"Before": replace(setup, remedy="").fit(), "After": setup.fit()}
    except InputError as error:
        notify([str(error)])
        return
    say(setup.remedy_entry.does)
    scene = [
        replace(plot, title=f"{when}: {plot.title}", checks="", hint="")
        for when, fit in fits.items()
        for plot in four_panels(fit)
    ]
    plots.show(plots.packed(scene, columns=4, height=180), "before and after")
    if fits["After"].model.changes_only_intervals:
        say("The panels are the same: this remedy keeps the line and changes only the intervals.", quiet=True)


def scoreboard(setups: Sequence[Setup]) -> None:
    why = setups[0].why if setups[0].is_faulty else ""
    show_scoreboard([each.remedy_entry for each in setups], simulate_each(long_run.summary_or_reason, setups), why)


def show(setup: Setup) -> None:
    _before_and_after(setup)
    st.subheader("Scoreboard")
    say("Every remedy faces the same simulated samples. Some are here because they tempt, and fail.")
    setups = [replace(setup, remedy=slug) for slug in dict.fromkeys(["", setup.remedy, *setup.kind_entry.remedies])]
    scoreboard(setups)
    say("Slower remedies get the first 500 or more of those samples; ± gives two Monte Carlo errors.", quiet=True)
