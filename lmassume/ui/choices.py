"""Widgets that pick one entry of a catalogue by its slug."""

from collections.abc import Mapping
from typing import Any

import streamlit as st


def _kept_valid(key: str, labels: Mapping[Any, str]) -> None:
    if st.session_state.get(key, ...) not in labels:
        st.session_state[key] = next(iter(labels))


def buttons(label: str, labels: Mapping[Any, str], key: str, **options: Any) -> Any:
    """A row of buttons with one always pressed. The label is for screen readers unless asked for."""
    _kept_valid(key, labels)
    options.setdefault("label_visibility", "collapsed")
    return st.segmented_control(label, list(labels), format_func=labels.__getitem__, key=key, required=True, **options)


def menu(label: str, labels: Mapping[Any, str], key: str, **options: Any) -> Any:
    _kept_valid(key, labels)
    return st.selectbox(label, list(labels), format_func=labels.__getitem__, key=key, **options)


def labels_of(catalogue: Mapping[str, Any]) -> dict[str, str]:
    return {slug: entry.label for slug, entry in catalogue.items()}
