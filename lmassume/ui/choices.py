"""Widgets that pick one entry of a catalogue by its slug."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from lmassume.ui import session
from lmassume.ui.text import refusals_shown


def _kept_valid(key: str, labels: Mapping[Any, str]) -> None:
    if st.session_state.get(key, ...) not in labels:
        st.session_state[key] = next(iter(labels))


def buttons(label: str, labels: Mapping[Any, str], key: str, **options: Any) -> Any:
    """A row of buttons with one always pressed. The label is for screen readers."""
    _kept_valid(key, labels)
    options.update(label_visibility="collapsed", wrap=True)
    return st.segmented_control(label, list(labels), format_func=labels.__getitem__, key=key, required=True, **options)


def linked_view(labels: Mapping[str, str], key: str, name: str = "view") -> str:
    """A page's main choice, kept in the address bar so that it can be linked to."""
    first = next(iter(labels))
    if (linked := first if session.went_back_to_start() else session.arriving_query().get(name)) in labels:
        st.session_state[key] = linked
    view: str = buttons(name.capitalize(), labels, key, persist_state="session")
    session.write_query({} if view == first else {name: view})
    return view


def show_views(views: Mapping[str, tuple[str, Callable[[], None]]], key: str) -> str:
    view = linked_view({slug: label for slug, (label, _) in views.items()}, key)
    with refusals_shown():
        views[view][1]()
    return view


def menu(label: str, labels: Mapping[Any, str], key: str, **options: Any) -> Any:
    _kept_valid(key, labels)
    return st.selectbox(label, list(labels), format_func=labels.__getitem__, key=key, **options)


def labels_of(catalogue: Mapping[str, Any]) -> dict[str, str]:
    return {slug: entry.label for slug, entry in catalogue.items()}
