"""Plots on a page, drawn by the same player as the Lab's."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

import streamlit as st

from lmassume.figures.packing import pack
from lmassume.figures.plot import Exhibit, Plot, Slider
from lmassume.ui.component import mount
from lmassume.ui.text import text_table


def packed(
    plots: Sequence[Plot],
    *,
    columns: int | None = None,
    height: int = 250,
    slider: Slider | None = None,
    captions: Sequence[str] = (),
    picks: Literal["nearest", "plot"] | None = None,
    steady: str = "",
) -> bytes:
    """The axes hold still between updates that have the same `steady`."""
    options = {"columns": columns or len(plots), "height": height, "picks": picks, "steady": steady}
    return pack(plots, slider=slider, captions=list(captions), **options)


def show(scene: bytes, key: str, on_pick: Callable[[int], None] | None = None) -> None:
    def picked() -> None:
        if on_pick and isinstance(choice := st.session_state[key].get("pick"), int):
            on_pick(choice)

    mount("gallery", key, scene, on_pick_change=picked)


def show_exhibit(exhibit: Exhibit, key: str, **options: Any) -> None:
    show(packed(exhibit.plots, slider=exhibit.slider, captions=exhibit.captions, **options), key)
    if exhibit.table:
        text_table(exhibit.table[0], exhibit.table[1:])


def new_sample_button(key: str) -> int:
    """Returns the seed, which each press raises by one."""
    seed: int = st.session_state.get(f"{key} seed", 1) + st.button("New sample", key=f"{key} new", type="primary")
    st.session_state[f"{key} seed"] = seed
    return seed
