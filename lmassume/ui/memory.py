"""One visitor's latest results, kept so that a click elsewhere on the page does not redo them."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import streamlit as st

from lmassume.errors import InputError

_Result = TypeVar("_Result")


def latest(slot: str, key: Hashable, compute: Callable[[], _Result]) -> _Result:
    """Each slot holds one result, or the refusal that came in its place."""
    slots: dict[str, tuple[Hashable, Any, str]] = st.session_state.setdefault("latest results", {})
    if slot not in slots or slots[slot][0] != key:
        slots.pop(slot, None)
        try:
            slots[slot] = key, compute(), ""
        except InputError as error:
            slots[slot] = key, None, str(error)
    if refusal := slots[slot][2]:
        raise InputError(refusal)
    result: _Result = slots[slot][1]
    return result
