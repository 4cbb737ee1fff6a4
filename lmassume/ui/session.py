"""The setup that a visitor carries from page to page, kept in step with the address bar."""

from collections.abc import Mapping
from pathlib import Path
from urllib.parse import parse_qsl, urljoin

import streamlit as st

from lmassume.errors import InputError
from lmassume.lab import link
from lmassume.paths import APP_ROOT
from lmassume.simulation.settings import STORY
from lmassume.simulation.setup import Setup


def page_file(path: str) -> str:
    return str(APP_ROOT / "pages" / f"{path.replace('-', '_')}.py")


def link_to_address(address: str, label: str) -> None:
    """Opens another page without a reload. The address is a page's path and a query, as in "lab?n=30"."""
    path, _, query = address.partition("?")
    if not Path(page_file(path)).is_file():
        raise InputError(f"The link “{label}” leads to “{path}”, which is not a page.")
    st.page_link(page_file(path), label=f":blue[{label} →]", query_params=parse_qsl(query))


def link_to(path: str, label: str, setup: Setup) -> None:
    link_to_address(link.address(path, setup), label)


def app_address() -> str:
    """The home page, as the visitor's browser knows it."""
    return urljoin(st.context.url or "", ".")


def current() -> Setup:
    setup: Setup = st.session_state.get("setup", Setup(setting=STORY))
    return setup


def remember(setup: Setup) -> None:
    st.session_state["setup"] = setup


def enter(page: str) -> None:
    """Call it first in every run."""
    st.session_state["new page"] = st.session_state.get("page") != page
    st.session_state["page"] = page


def _has_arrived() -> bool:
    return bool(st.session_state["new page"] or st.query_params.to_dict() != st.session_state.get("written query"))


def arriving_query() -> dict[str, str]:
    """The address bar's query if it is not the one last written: a link was opened, or Back was pressed."""
    return st.query_params.to_dict() if _has_arrived() else {}


def went_back_to_start() -> bool:
    """To this page's own address, without a query."""
    return _has_arrived() and not st.session_state["new page"] and not st.query_params


def write_query(query: Mapping[str, str]) -> None:
    """All keys at once. Each write is a step for Back to undo, so an address that has just arrived is left alone."""
    if not (arriving_query() or went_back_to_start()) and st.query_params.to_dict() != query:
        st.query_params.from_dict(query)
    st.session_state["written query"] = st.query_params.to_dict()
