"""Plots on a page, drawn by the same player as the Lab's."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Literal

import streamlit as st

from lmassume.figures.packing import pack
from lmassume.figures.plot import Plot
from lmassume.ui.component import mount


@dataclass(frozen=True)
class Slider:
    """Steps through the plots' frames in the browser, with no trip to the server."""

    label: str
    steps: Sequence[str]
    start: int = 0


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
    return pack(plots, slider=slider and asdict(slider), captions=list(captions), **options)


def show(scene: bytes, key: str, on_pick: Callable[[int], None] | None = None) -> None:
    def picked() -> None:
        if on_pick and isinstance(choice := st.session_state[key].get("pick"), int):
            on_pick(choice)

    mount("gallery", key, scene, on_pick_change=picked)
