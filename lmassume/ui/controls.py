"""Controls that show a place in the browser's state, and change it there. The session keeps none of their values."""

import base64
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import streamlit as st

from lmassume.errors import InputError
from lmassume.ui import state
from lmassume.ui.component import mount
from lmassume.ui.site import href
from lmassume.ui.state import Change, Place


class Row:
    """Each method adds a control and returns its value. static/controls.js says what the options do."""

    def __init__(self) -> None:
        self.items: list[dict[str, Any]] = []

    def _add(self, kind: str, label: str, place: Place = "", value: Any = None, **options: Any) -> Any:
        self.items.append({"kind": kind, "label": label, "place": place, "value": value, **options})
        return value

    def _choice(self, kind: str, label: str, place: Place, labels: Mapping[str, str], **options: Any) -> str:
        """`value` overrides what is read, for a page that has its own rule."""
        default = options.pop("default", next(iter(labels), ""))
        value = options.pop("value", state.read(place, ""))
        chosen: str = self._add(
            kind, label, place, value if value in labels else default, options=list(labels.items()), **options
        )
        return chosen

    def buttons(self, label: str, place: Place, labels: Mapping[str, str], **options: Any) -> str:
        """One is always pressed. The label is for screen readers."""
        return self._choice("buttons", label, place, labels, **options)

    def menu(self, label: str, place: Place, labels: Mapping[str, str], **options: Any) -> str:
        return self._choice("menu", label, place, labels, **options)

    def radios(self, label: str, place: Place, labels: Mapping[str, str]) -> str:
        """Empty until one is chosen."""
        return self._choice("radios", label, place, labels, default="")

    def checks(self, label: str, place: Place, labels: Mapping[str, str], value: Sequence[str], **options: Any) -> None:
        self._add("checks", label, place, list(value), options=list(labels.items()), **options)

    def toggle(self, label: str, place: Place, default: bool = False, **options: Any) -> bool:
        return bool(self._add("toggle", label, place, state.read(place, str(int(default))) == "1", **options))

    def text(self, label: str, place: Place, value: str, **options: Any) -> None:
        """With `type`, a number or a range; with `rows`, several lines."""
        self._add("text", label, place, value, **options)

    def number(self, label: str, place: str, default: Any, low: float, high: float, **options: Any) -> Any:
        value = options.pop("value", state.read_number(place, default, low, high))
        attributes = {"type": "number", "min": low, "max": high, "step": 1 if isinstance(default, int) else "any"}
        self.text(label, place, str(value), attributes=attributes | options.pop("attributes", {}), **options)
        return value

    def severity(self, default: float, step: float, **options: Any) -> float:
        return float(
            self.number("Severity", "severity", default, 0, 1, attributes={"type": "range", "step": step}, **options)
        )

    def button(self, label: str, change: Change, **options: Any) -> None:
        self._add("button", label, change=change, **options)

    def new_sample(self, key: str = "seed") -> int:
        """Returns the seed, which each press raises by one."""
        self.button("New sample", state.step(key, 1), primary=True)
        return int(state.read_number(key, 1, 0, 10**9))

    def link(self, label: str, address: str) -> None:
        self._add("link", f"{label} →", address=href(address))

    def note(self, text: str, **options: Any) -> None:
        self._add("note", text, **options)

    def download(self, label: str, name: str, build: Callable[[], bytes], **options: Any) -> None:
        """The file is built only when asked for, from the state that came with the click."""
        self._add("button", label, change=[], download=label, **options)
        if state.visit().download == label:
            self.items[-1]["file"] = {"name": name, "content": base64.b64encode(build()).decode()}

    @contextmanager
    def popover(self, label: str) -> Iterator["Row"]:
        inner = Row()
        self._add("popover", label, items=inner.items)
        yield inner


def _mount(key: str, **data: Any) -> None:
    mount("controls", key, {"serial": state.visit().serial, "page": state.visit().page, **data})


@contextmanager
def row(key: str) -> Iterator[Row]:
    """The controls appear even if the work beside them is refused."""
    found = Row()
    try:
        yield found
    except InputError:
        _mount(key, items=found.items)
        raise
    _mount(key, items=found.items)


def settle(key: str, change: Change) -> None:
    """Has the browser make a change that the visitor did not choose, and so adds no step for Back."""
    with st.session_state["unseen"]:
        _mount(f"settle {key}", settle=change)


@contextmanager
def one_run() -> Iterator[None]:
    """Tells the browser when its state has been shown, even by a page that failed."""
    st.session_state["unseen"] = st.container(key="unseen")
    try:
        yield
    finally:
        # Streamlit stops a run with an exception of its own, which is no Exception.
        if isinstance(sys.exception(), Exception | None):
            with st.session_state["unseen"]:
                _mount("finished", finished=True)


def show_views(views: Mapping[str, tuple[str, Callable[[], None]]]) -> None:
    """A page's main choice: by slug, a label and what to show."""
    with row("views") as tabs:
        view = tabs.buttons("View", "view", {slug: label for slug, (label, _) in views.items()})
    views[view][1]()


def labels_of(catalogue: Mapping[str, Any]) -> dict[str, str]:
    return {slug: entry.label for slug, entry in catalogue.items()}
