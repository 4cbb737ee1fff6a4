"""What the server needs beside the pages."""

import gc
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from typing import Any

import streamlit as st
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from streamlit import net_util

from lmassume.ui.lab_routes import routes
from lmassume.ui.static_files import StaticFiles, base_path

_SLOW_IMPORTS = ("pandas", "pyarrow", "scipy.stats", "lmassume.api.tables")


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
