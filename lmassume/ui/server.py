"""The pages, and what the server needs beside them."""

import gc
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from importlib import import_module
from typing import Any

import streamlit as st
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from streamlit import net_util

from lmassume.paths import ASSETS
from lmassume.ui.lab.routes import routes
from lmassume.ui.session import enter, page_file
from lmassume.ui.static_files import OWN, StaticFiles, base_path

# Path and title; the first is the home page.
PAGES = {
    "lab": "Lab",
    "consequences": "Consequences",
    "lessons": "Lessons",
    "two-predictors": "Two predictors",
    "logistic": "Logistic",
    "practice": "Practice",
    "data": "Real data",
    "teach": "Teach",
}
_SLOW_IMPORTS = ("pandas", "pyarrow", "scipy.stats", "lmassume.api.tables")


@cache
def _page_style() -> str:
    sheets = (OWN / "page.css", ASSETS / "templates" / "tables.css")
    return f"<style>{''.join(sheet.read_text(encoding='utf-8') for sheet in sheets)}</style>"


@st.fragment(run_every="24h")
def _rerun_on_reconnecting() -> None:
    """A browser that reconnects reruns the page only if it has a timer. Another replica needs that to rebuild it."""


def show_page() -> None:
    pages = [
        st.Page(page_file(path), title=title, url_path=path, default=path == "lab") for path, title in PAGES.items()
    ]
    page = st.navigation(pages, position="top")
    st.set_page_config(page_title=f"{page.title} · lmassume", page_icon=str(ASSETS / "logo.svg"), layout="wide")
    st.html(_page_style())
    _rerun_on_reconnecting()
    enter(page.url_path)
    page.run()


def _import_ahead() -> None:
    for name in _SLOW_IMPORTS:
        import_module(name)
    gc.freeze()  # The collector need never walk the libraries again.


@asynccontextmanager
async def _lifespan(_: st.App) -> AsyncIterator[None]:
    # Starlette would spool a large upload to disk.
    MultiPartParser.spool_max_size = 2 * st.get_option("server.maxUploadSize") * 2**20
    # Streamlit would ask a public service for this machine's address whenever a request came from another origin.
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
    # A quick job gives up Python's lock at every array operation, and would wait 5 ms each time behind a slow one.
    sys.setswitchinterval(0.0003)
    # The Lab needs none of these, so its first plot goes first.
    timer = threading.Timer(3, _import_ahead)
    timer.daemon = True
    timer.start()
    yield
    timer.cancel()


def app_options() -> dict[str, Any]:
    return {"routes": routes(base_path()), "middleware": [Middleware(StaticFiles)], "lifespan": _lifespan}
