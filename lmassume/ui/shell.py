"""What every page shares: the top bar, and the browser's state on its way in."""

from functools import cache
from importlib import import_module
from urllib.parse import urlsplit

import streamlit as st

from lmassume.course.record import MOST_READ
from lmassume.lab import link
from lmassume.paths import ASSETS
from lmassume.ui import controls, state
from lmassume.ui.component import mount
from lmassume.ui.site import HOME, PAGES
from lmassume.ui.static_files import OWN, base_path
from lmassume.ui.text import notify, refusals_shown

_UNSAVED = (
    "What this browser has stored cannot be read by this version, or it does not allow storage. It was left as it "
    "is, and your changes will last only until you reload."
)


@cache
def _page_style() -> str:
    sheets = (OWN / "page.css", ASSETS / "templates" / "tables.css")
    return f"<style>{''.join(sheet.read_text(encoding='utf-8') for sheet in sheets)}</style>"


@st.fragment(run_every="24h")
def _rerun_on_reconnecting() -> None:
    """A browser that reconnects sends its state again only if the page has a timer."""


def _first_visit() -> state.Visit:
    """Until the browser has spoken, there is only the address that the page was loaded from."""
    path = urlsplit(st.context.url or "").path.removeprefix(base_path()).strip("/")
    return state.Visit(path or HOME, st.query_params.to_dict())


def show_page() -> None:
    st.html(_page_style())
    first = _first_visit()
    data = {
        "pages": {path: vars(page) for path, page in PAGES.items()},
        "setupKeys": [*link.KEYS, "mystery", "hidden"],
        "mostEntries": MOST_READ,
        "first": {"page": first.page, "query": first.query},
    }
    sent = mount("shell", "shell", data, on_visit_change=lambda: None).get("visit")
    state.begin(visit := state.Visit(**sent) if sent else first)
    _rerun_on_reconnecting()
    page = PAGES.get(visit.page, PAGES[HOME])
    st.set_page_config(page_title=f"{page.title} · lmassume", page_icon=str(ASSETS / "logo.svg"), layout="wide")
    with controls.one_run(), st.container(key=f"page-{visit.page}"), refusals_shown():
        if visit.page not in PAGES:
            notify([f"There is no page called “{visit.page[:40]}”. Choose one from the bar above."])
        elif sent or not page.slots:
            notify([_UNSAVED] if set(visit.unsaved) & set(page.slots) else [])
            import_module(f"lmassume.ui.pages.{visit.page.replace('-', '_')}").show()
