"""The entry point: `streamlit run app.py`."""

import streamlit as st

from lmassume.ui.server import app_options
from lmassume.ui.shell import show_page


def main() -> None:
    show_page()


app = st.App(main, **app_options())

if __name__ == "__main__":
    main()
