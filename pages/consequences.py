"""How bad is it over many samples, and which remedy helps?"""

from dataclasses import replace

import streamlit as st

from lmassume.errors import InputError
from lmassume.lab import link
from lmassume.simulation import long_run
from lmassume.simulation.settings import STORY
from lmassume.simulation.setup import Setup
from lmassume.ui import choices, session
from lmassume.ui.consequences import damage, detection, overview, remedies
from lmassume.ui.setup_controls import adopt_link, setup_controls
from lmassume.ui.text import notify, say

VIEWS = {
    "damage": ("The damage", damage.show),
    "detection": ("Detection against damage", detection.show),
    "remedies": ("Remedies", remedies.show),
    "overview": ("What breaks what", overview.show),
}

st.title("How bad is it, and what helps?")
st.session_state.setdefault("setup", Setup("heteroscedastic", severity=1.0, setting=STORY))
if query := adopt_link():
    st.session_state["consequences view"] = query.get("view")
setup = setup_controls()
view = choices.buttons("View", {slug: label for slug, (label, _) in VIEWS.items()}, "consequences view")
session.write_query(link.to_query(setup) | ({} if view == "damage" else {"view": view}))
if reason := long_run.refusals(setup).get(setup.remedy):
    notify([f"{reason} The plain fit is shown."])
    setup = replace(setup, remedy="")
say(setup.story, quiet=True)
try:
    VIEWS[view][1](setup)
except InputError as error:
    notify([str(error)])
