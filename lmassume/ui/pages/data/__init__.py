"""Is my own model all right? An upload lives in its visitor's session alone: no disk, no shared cache, no link."""

import streamlit as st

from lmassume.ui.pages.data import builder, results
from lmassume.ui.pages.data.source import choose_source


def show() -> None:
    st.title("Is my own model all right?")
    if (source := choose_source()) and (analysis := results.analyse(source, builder.model_controls(source))):
        results.show_plots(analysis)
        results.show_views(analysis)
