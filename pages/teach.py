"""How do I run a lecture or set homework with this?"""

import streamlit as st

from lmassume.ui import choices
from lmassume.ui.teach import VIEWS

st.title("Run a lecture, or set homework")
with st.container(key="prose"):
    choices.show_views(VIEWS, "teach view")
