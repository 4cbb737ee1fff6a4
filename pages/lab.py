"""What does this violation look like, and what does it break?"""

import streamlit as st

from lmassume.ui import session
from lmassume.ui.lab import widget

widget.show(follow=st.session_state.get("lab details", False))

details = st.expander("Tables, data and code for this sample", key="lab details", on_change="rerun")
if details.open:
    from lmassume.ui.lab.details import show_details  # It needs pandas, which the first plot should not wait for.

    with details:
        show_details(session.current())
