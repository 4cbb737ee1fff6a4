"""The one owner of state is the browser. A page reads what it holds, and describes changes for it to make.

The browser sends all of its state whenever that changes, so a new session shows what the old one did.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import streamlit as st

# A key of the address, or a path into a slot of the browser's storage.
Place = str | tuple[str, ...]
# Steps for static/browser.js to take, in order. Changes are joined with +.
Change = list[tuple[str, Place, Any]]


@dataclass(frozen=True)
class Slot:
    """A JSON object in the browser's storage, under "lmassume." and its name. The changelog lists the versions."""

    area: Literal["localStorage", "sessionStorage"]
    version: int = 1
    # Whether Back undoes a change to it.
    undoable: bool = False
    # Whether a change in another tab shows here at once.
    followed: bool = False


SLOTS = {
    "record": Slot("localStorage", followed=True),
    "answers": Slot("localStorage", followed=True),
    "lessons": Slot("localStorage", followed=True),
    "bookmark": Slot("localStorage"),
    "models": Slot("sessionStorage", undoable=True),
    "homework": Slot("sessionStorage"),
    "places": Slot("sessionStorage"),
}


@dataclass(frozen=True)
class Visit:
    page: str
    query: Mapping[str, str] = field(default_factory=dict)
    stored: Mapping[str, Any] = field(default_factory=dict)
    # It rises with each state that the browser sends, and is 0 before the first.
    serial: int = 0
    # The name of the file that the visitor has just asked for.
    download: str = ""
    # Slots that the browser could not read or write, and holds in memory for now.
    unsaved: tuple[str, ...] = ()


def begin(found: Visit) -> None:
    """Call it first in every run."""
    if "visit" not in st.session_state or visit().page != found.page:
        st.session_state["arrival"] = found.serial
    st.session_state["visit"] = found


def visit() -> Visit:
    found: Visit = st.session_state["visit"]
    return found


def arrival() -> int:
    """The serial of the state that brought this session to the page on show."""
    return int(st.session_state["arrival"])


def read(place: Place, default: Any = None) -> Any:
    """What is there, unless it is absent or not of the default's type."""
    value: Any = visit().query if isinstance(place, str) else visit().stored
    for key in (place,) if isinstance(place, str) else place:
        value = value.get(key) if isinstance(value, Mapping) else None
    return value if value is not None and (default is None or isinstance(value, type(default))) else default


def read_number(place: str, default: Any, low: float, high: float) -> Any:
    """Of the default's type, which says whether it must be whole."""
    try:
        value = type(default)(read(place, ""))
    except ValueError:
        return default
    return value if low <= value <= high else default


def put(place: Place, value: Any) -> Change:
    return [("put", place, value)]


def put_all(query: Mapping[str, str]) -> Change:
    return [("put", key, value) for key, value in query.items()]


def forget(*places: Place) -> Change:
    return [("put", place, None) for place in places]


def put_once(place: Place, value: Any) -> Change:
    """Unless something is there already."""
    return [("once", place, value)]


def step(key: str, start: int, by: int = 1) -> Change:
    """The browser counts, so no click is lost while the page is on its way."""
    return [("step", key, [start, by])]


def gather(place: Place, source: Place | list[Place]) -> Change:
    """Copies what the browser holds at that moment, which the page may not have seen yet."""
    return [("gather" if isinstance(source, list) else "copy", place, source)]


def merge(place: Place, entries: list[dict[str, str]]) -> Change:
    """Adds to a list those entries whose id it lacks."""
    return [("merge", place, entries)]
