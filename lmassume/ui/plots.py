"""Plots on a page, drawn by the same player as the Lab's."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from lmassume.figures.packing import pack
from lmassume.figures.plot import Exhibit, Plot
from lmassume.ui.component import mount
from lmassume.ui.state import Change
from lmassume.ui.text import text_table


@dataclass(frozen=True)
class Picks:
    """What a click on each plot changes. With `row`, the row level with the pointer goes to that key of the address."""

    page: str
    changes: Sequence[Change]
    row: str = ""


def packed(
    plots: Sequence[Plot],
    *,
    columns: int | None = None,
    height: int = 250,
    captions: Sequence[str] = (),
    steady: str = "",
    **options: Any,
) -> bytes:
    """The axes hold still between updates that have the same `steady`. static/gallery.js has the other options."""
    return pack(plots, columns=columns or len(plots), height=height, captions=list(captions), steady=steady, **options)


def packed_exhibit(exhibit: Exhibit, place: str = "step", **options: Any) -> bytes:
    """Its slider's position goes to this key of the address."""
    return packed(exhibit.plots, slider=exhibit.slider, place=place, captions=exhibit.captions, **options)


def show(scene: bytes, key: str, table: Sequence[Sequence[str]] = ()) -> None:
    mount("gallery", key, scene)
    if table:
        text_table(table[0], table[1:])


def show_exhibit(exhibit: Exhibit, key: str, **options: Any) -> None:
    show(packed_exhibit(exhibit, **options), key, exhibit.table)
