"""Two models side by side: the pinned one, or else the one before the remedy, and the present one."""

from dataclasses import replace

import streamlit as st

from lmassume.api.display import model_tables
from lmassume.errors import InputError
from lmassume.figures import real_data
from lmassume.figures.thinning import thinned
from lmassume.ui import controls, plots, state
from lmassume.ui.pages.data.analysis import Analysis
from lmassume.ui.pages.data.builder import pin, pin_place
from lmassume.ui.pages.data.diagnosis import headline
from lmassume.ui.pages.data.recipe import resolve
from lmassume.ui.pages.data.source import Source
from lmassume.ui.text import notify, say


def _pinned(source: Source) -> Analysis | None:
    """Its recipe is fitted to the table as that is now."""
    if not (stored := state.read(pin_place(source), {})):
        return None
    recipe, dropped = resolve(stored, source)
    try:
        if dropped:
            raise InputError(next(iter(dropped.values())))
        _ = (found := Analysis(source, recipe, "before")).plain
    except InputError as error:
        notify([f"The pinned model cannot be fitted to this table. {error}"])
        return None
    return found


def _show_side(analysis: Analysis) -> None:
    fit = analysis.model.fit

    def draw() -> tuple[bytes, list[str]]:
        found = thinned([real_data.overview(fit)] if fit.flaw else real_data.panels(fit), fit.sample.n)[0]
        return plots.packed(found, columns=2, height=150), list(model_tables(analysis.model).values())[:2]

    scene, tables = analysis.once("side", draw)
    plots.show(scene, f"compare {analysis.name}")
    st.html(headline(analysis.findings))
    st.html("<br>".join(tables))


def _show_both(now: Analysis) -> None:
    source = now.source
    if before := _pinned(source):
        title = "Pinned"
    elif now.model is not now.plain:
        before, title = Analysis(source, replace(now.recipe, remedy=""), "before"), "Before the remedy"
    else:
        say("Pin this model, then change the formula or pick a remedy, to see the two side by side.")
        return
    for place, when, analysis in zip(st.columns(2, gap="large"), (title, "Now"), (before, now), strict=True):
        with place:
            say(f"{when}: {analysis.title}")
            _show_side(analysis)
    say(
        "R² and AIC compare two models only if both have the same response, on the same scale, and the same rows.",
        quiet=True,
    )


def show(now: Analysis) -> None:
    source = now.source
    _show_both(now)
    with controls.row("pin") as row:
        row.button("Pin this model", pin(source, now.recipe), help="Keep it, to compare the next one beside it.")
        if state.read(pin_place(source)):
            row.button("Unpin", state.forget(pin_place(source)))
