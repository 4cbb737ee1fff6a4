"""The record's trip to the browser's storage and back. The server holds it only while the session lasts."""

import secrets

import streamlit as st

from lmassume.course.record import MOST_READ, VERSION, Try, read_tries
from lmassume.ui.component import mount


def _unsaved() -> list[Try]:
    found: list[Try] = st.session_state.setdefault("unsaved tries", [])
    return found


def tries() -> list[Try]:
    return [*st.session_state.get("saved tries", []), *_unsaved()]


def add(exercise: str, truth: str, guess: str, mark: str) -> None:
    _unsaved().append(Try(secrets.token_hex(5), exercise, truth, guess, mark))


def _heard_back() -> None:
    saved = st.session_state["saved tries"] = read_tries(st.session_state["record"].get("tries"))
    ids = {each.id for each in saved}
    _unsaved()[:] = [each for each in _unsaved() if each.id not in ids]


def keep_in_browser(*, with_buttons: bool) -> None:
    data = {
        "version": VERSION,
        "most": MOST_READ,
        "add": [each._asdict() for each in _unsaved()],
        "buttons": with_buttons,
    }
    mount("record", "record", data, on_tries_change=_heard_back)
