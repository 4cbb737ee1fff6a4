"""A plot as plain data, defined once. The browser's player draws it, and `to_plotly` exports it.

An array with a leading axis holds one row for each frame; an array without one stands still.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from lmassume.stats.arrays import Array, stack

# One colour for each meaning, on a light and on a dark page. They differ for colour-blind readers too.
PALETTE = {
    "data": ("#55657a", "#a9b6c8"),
    "fit": ("#0064b0", "#5db4f5"),
    "truth": ("#00805c", "#3fd6a4"),
    "smoother": ("#d05000", "#ff9147"),
    "flagged": ("#a8317c", "#f58fd0"),
    "reference": ("#6f7682", "#929aa8"),
    "second": ("#9a6a00", "#f0c04a"),
}
Role = Literal["data", "fit", "truth", "smoother", "flagged", "reference", "second"]
Shape = Literal["points", "crosses", "stems", "line", "band", "sheet", "text"]

# Far past any axis: a guide drawn between these runs from edge to edge.
EDGES = np.array([-np.inf, np.inf])


@dataclass(frozen=True)
class Mark:
    """A line breaks at NaN, and a sheet fills each of its pieces. A band fills from `y` to `top`.

    Text writes one of `labels` at each place.
    """

    shape: Shape
    x: Array
    y: Array
    role: Role = "data"
    # Its entry in the legend.
    name: str = ""
    top: Array | None = None
    depth: Array | None = None
    # The row of each point, which links it across plots, and the positions of those to label.
    rows: Array | None = None
    flagged: Array | None = None
    labels: tuple[str, ...] = ()
    dashed: bool = False
    thin: bool = False
    # Whether the axes must grow to show all of it.
    stretches: bool = True

    def arrays(self) -> dict[str, Array]:
        return {name: value for name, value in vars(self).items() if isinstance(value, np.ndarray)}

    def frame(self, number: int) -> "Mark":
        still: dict[str, Any] = {name: values[number] for name, values in self.arrays().items() if values.ndim > 1}
        return replace(self, **still)


@dataclass(frozen=True)
class Axis:
    title: str
    # Always in view, whatever the marks need.
    span: tuple[float, float] | None = None
    ticks: tuple[tuple[float, str], ...] | None = None


@dataclass(frozen=True)
class Plot:
    title: str
    x: Axis
    y: Axis
    marks: tuple[Mark, ...]
    # The assumption that it checks, and a line on how to read it.
    checks: str = ""
    hint: str = ""
    # A third axis makes it a cloud that the reader can turn.
    depth: Axis | None = None

    def plus(self, *marks: Mark) -> "Plot":
        return replace(self, marks=(*self.marks, *marks))

    def spotlit(self) -> "Plot":
        marks = tuple(replace(mark, role="flagged") if mark.role == "data" else mark for mark in self.marks)
        return replace(self, marks=marks, checks="← look here")

    def frame(self, number: int) -> "Plot":
        return replace(self, marks=tuple(mark.frame(number) for mark in self.marks))


@dataclass(frozen=True)
class Slider:
    """Steps through the plots' frames in the browser, with no trip to the server."""

    label: str
    steps: Sequence[str]
    start: int = 0


SEVERITY_STEPS = np.arange(11) / 10
SEVERITY = Slider("Severity", [f"{step:.1f}" for step in SEVERITY_STEPS], start=8)


@dataclass(frozen=True)
class Exhibit:
    """Plots that belong together, with a caption for each frame or one for all."""

    plots: Sequence[Plot]
    captions: Sequence[str] = ()
    slider: Slider | None = None
    # Its first row holds the headings.
    table: Sequence[Sequence[str]] = ()


def _as_frames(versions: Sequence[Mark]) -> Mark:
    def padded(name: str) -> Array:
        rows = [version.arrays()[name] for version in versions]
        return np.stack(
            [np.pad(1.0 * row, (0, max(map(len, rows)) - len(row)), constant_values=np.nan) for row in rows]
        )

    arrays: dict[str, Any] = {name: padded(name) for name in versions[0].arrays()}
    return replace(versions[0], **arrays)


def as_frames(versions: Sequence[Plot]) -> Plot:
    """One plot whose frames are these. Their marks must match, but may differ in length."""
    return replace(versions[0], marks=tuple(map(_as_frames, zip(*(plot.marks for plot in versions), strict=True))))


def guide(x: Array, y: Array, **style: Any) -> Mark:
    return replace(Mark("line", x, y, "reference", dashed=True, thin=True, stretches=False), **style)


def level_line(y: float, **style: Any) -> Mark:
    return guide(EDGES, np.full(2, y), **style)


def upright_line(x: float, **style: Any) -> Mark:
    return guide(np.full(2, x), EDGES, **style)


def joined(*corners: Array | float) -> Array:
    """One coordinate of many separate strokes, each through these corners."""
    broken = stack([*map(np.asarray, corners), np.asarray(np.nan)], axis=-1)
    return broken.reshape(*broken.shape[:-2], -1)


def strokes(corners: Array) -> Array:
    """The same, from an array shaped (..., strokes, corners)."""
    return joined(*np.moveaxis(corners, -1, 0))


def bars(edges: Array, heights: Array, role: Role = "data", name: str = "") -> Mark:
    left, right, flat = edges[..., :-1], edges[..., 1:], np.zeros(heights.shape[-1])
    return Mark("band", joined(left, right), joined(flat, flat), role, name, top=joined(heights, heights))


def between(low: Array, high: Array, count: int = 60) -> Array:
    """Evenly spaced places, for ends shaped (..., 1)."""
    return np.asarray(low + (high - low) * np.linspace(0, 1, count))


def across(values: Array, count: int = 60) -> Array:
    return between(values.min(-1, keepdims=True), values.max(-1, keepdims=True), count)


def percent_axis(title: str, low: float = 0, high: float = 100) -> Axis:
    return Axis(f"{title} (%)", (low, high))
