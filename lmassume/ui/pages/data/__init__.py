"""Is my own model all right? An upload lives in its visitor's session alone: no disk, no shared cache, no link."""

import streamlit as st

from lmassume.ui import controls
from lmassume.ui.pages.data import builder, results
from lmassume.ui.pages.data.analysis import Analysis
from lmassume.ui.pages.data.source import choose_source
from lmassume.ui.text import notify, say


def show() -> None:
    st.title("Is my own model all right?")
    if not (source := choose_source()):
        return
    analysis = Analysis(source, builder.model_controls(source))
    notify(analysis.notes)
    with controls.row("data views") as row:
        view = results.choose_view(row)
        builder.alternatives(row, source, analysis.recipe)
    view(analysis)
    if example := source.example:
        say(f"Source: {example.source} Licence: {example.licence}.", quiet=True)
