"""Can I spot it myself?"""

import streamlit as st

from lmassume.ui import choices
from lmassume.ui.practice import diagnose, find_the_real, forecast, judge_design, memory, standing

EXERCISES = {
    "diagnose": ("Diagnose it", diagnose.show),
    "line-up": ("Line-up", find_the_real.show),
    "forecast": ("Predict and repair", forecast.show),
    "design": ("Judge the design", judge_design.show),
}

st.title("Can I spot it myself?")
with st.container():
    labels = {slug: label for slug, (label, _) in EXERCISES.items()}
    view = choices.show_views(EXERCISES | {"record": ("My record", lambda: standing.show(labels))}, "practice view")
memory.keep_in_browser(with_buttons=view == "record")
