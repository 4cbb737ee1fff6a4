"""Is my own model all right?"""

import streamlit as st

from lmassume.ui.data import builder, results
from lmassume.ui.data.source import choose_source

st.title("Is my own model all right?")
if (source := choose_source()) and (analysis := results.analyse(source, builder.model_controls(source))):
    results.show_plots(analysis)
    results.show_views(analysis)
