"""What changes with a plane, an interaction, collinearity?"""

import streamlit as st

from lmassume.ui import choices
from lmassume.ui.two_predictors import VIEWS

st.title("What changes with two predictors?")
choices.show_views(VIEWS, "two predictors view")
