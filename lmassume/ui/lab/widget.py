"""The Lab on its page. The browser owns the link, and tells the session when the visitor turns to something else."""

import streamlit as st

from lmassume.lab import link
from lmassume.lab.catalogue import catalogue
from lmassume.ui import session
from lmassume.ui.component import mount
from lmassume.ui.text import TONES


def _adopt_link() -> None:
    session.remember(link.from_text(str(st.session_state["lab"].get("link", "")))[0])


def show(*, follow: bool) -> None:
    """With `follow`, the session hears of every change at once."""
    data = {"catalogue": catalogue() | {"tones": TONES}, "link": link.to_query(session.current()), "follow": follow}
    mount("lab", "lab", data, on_link_change=_adopt_link)
