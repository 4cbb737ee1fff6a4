"""What carries over to a yes/no response?"""

import streamlit as st

from lmassume.ui import choices
from lmassume.ui.logistic import VIEWS

st.title("What carries over to a yes/no response?")
choices.show_views(VIEWS, "logistic view")
