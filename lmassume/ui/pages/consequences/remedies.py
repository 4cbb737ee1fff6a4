"""A remedy on the sample on show, and a scoreboard of remedies on the same draws."""

from collections.abc import Sequence
from dataclasses import replace
from html import escape

import streamlit as st

from lmassume.errors import InputError
from lmassume.figures.panels import four_panels
from lmassume.simulation import long_run, verdicts
from lmassume.simulation.long_run import Summary
from lmassume.simulation.setup import Setup
from lmassume.simulation.verdicts import BREAKS, STRAINED
from lmassume.ui import plots
from lmassume.ui.pages.consequences.damage import with_error
from lmassume.ui.progress import simulate_each
from lmassume.ui.text import badge, markup_table, notify, say

_COLUMNS = (
    ("slope.bias", "slope.sd"),
    ("slope.coverage", "slope.width", "mean.coverage"),
    ("prediction.coverage", "prediction.coverage.high", "prediction.width"),
)
_NAMES = {
    "slope.bias": "bias", "slope.sd": "SD", "slope.coverage": "slope caught", "slope.width": "width",
    "mean.coverage": "mean caught", "prediction.coverage": "caught", "prediction.width": "width",
    "prediction.coverage.high": "at high x",
}  # fmt: skip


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


def _row(setup: Setup, found: Summary | str) -> list[str]:
    name = f"<b>{escape(setup.remedy_entry.label if setup.remedy_entry else 'No remedy')}</b>"
    if isinstance(found, str):
        return [name, "–", "–", "–", f"Cannot apply. {escape(found)}"]
    cells = [
        "<br>".join(
            [
                badge(verdict.word),
                *(
                    f"<small class=figure>{_NAMES[key]} {with_error(key, found.measures[key])}</small>"
                    for key in keys
                    if key in found.measures
                ),
            ]
        )
        for verdict, keys in zip(found.verdicts, _COLUMNS, strict=True)
    ]
    failed = [verdict.evidence for verdict in found.verdicts if verdict.word in {STRAINED, BREAKS}]
    why = (
        (setup.remedy_entry.limit if failed else setup.remedy_entry.does)
        if setup.remedy_entry
        else setup.why * setup.is_faulty
    )
    return [name, *cells, f"{escape(why)}<br><small>{escape(failed[-1] if failed else '')}</small>"]


def scoreboard(setups: Sequence[Setup]) -> None:
    markup_table(
        ["Remedy", *verdicts.GOALS, "Why"], map(_row, setups, simulate_each(long_run.summary_or_reason, setups))
    )


def show(setup: Setup) -> None:
    _before_and_after(setup)
    st.subheader("Scoreboard")
    say("Every remedy faces the same simulated samples. Some are here because they tempt, and fail.")
    setups = [replace(setup, remedy=slug) for slug in dict.fromkeys(["", setup.remedy, *setup.kind_entry.remedies])]
    scoreboard(setups)
    say("Slower remedies get the first 500 or more of those samples; ± gives two Monte Carlo errors.", quiet=True)
