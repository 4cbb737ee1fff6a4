"""Plots as a plotly figure, for notebooks and for files."""

import math
from collections.abc import Sequence
from html import escape
from typing import Any

import numpy as np
import plotly.graph_objects as go

from lmassume.figures.plot import PALETTE, Axis, Mark, Plot, joined
from lmassume.stats.arrays import Array

# From here on, WebGL draws points faster than SVG.
_MANY = 5000


def _text(text: object) -> str:
    """plotly reads tags in any label."""
    return escape(str(text), quote=False)


def _range(axis: Axis, arrays: list[Array]) -> list[float]:
    values = np.concatenate([np.array(axis.span or ()), *arrays])
    values = values[np.isfinite(values)]
    low, high = (values.min(), values.max()) if values.size else (0, 1)
    room = 0.06 * ((high - low) or abs(high) or 1)
    return [low - room, high + room]


def _outline(mark: Mark) -> tuple[Array, Array]:
    """Each unbroken stretch of a band, as a closed shape."""
    assert mark.top is not None
    x, y = [], []
    for part in np.split(np.arange(len(mark.x)), np.flatnonzero(np.isnan(mark.x))):
        own = part[~np.isnan(mark.x[part])]
        x += [mark.x[own], mark.x[own][::-1], np.full(1, np.nan)]
        y += [mark.top[own], mark.y[own][::-1], np.full(1, np.nan)]
    return np.concatenate(x), np.concatenate(y)


def _point_traces(mark: Mark, colour: str) -> list[dict[str, Any]]:
    symbol, size = "x" if mark.shape == "crosses" else "circle", 3 if len(mark.x) > _MANY else 6
    points: dict[str, Any] = {
        "mode": "markers",
        "marker": {"color": colour, "opacity": 0.6, "size": size, "symbol": symbol},
    }
    points["type"] = "scattergl" if len(mark.x) > _MANY else "scatter"
    if mark.rows is None:
        return [points]
    rows = mark.rows if mark.rows.dtype.kind in "iuf" else np.array([_text(row) for row in mark.rows])
    points |= {
        "customdata": rows,
        "hoverinfo": "all",
        "hovertemplate": "row %{customdata}<br>%{x:.4g}, %{y:.4g}<extra></extra>",
    }
    if mark.flagged is None:
        return [points]
    flagged = PALETTE["flagged"][0]
    labels = {"x": mark.x[mark.flagged], "y": mark.y[mark.flagged], "text": [str(row) for row in rows[mark.flagged]]}
    ring = {"symbol": "circle-open", "size": 9, "color": flagged}
    return [
        points,
        labels
        | {"mode": "markers+text", "textposition": "middle left", "marker": ring, "textfont": {"color": flagged}},
    ]


def _traces(mark: Mark, x_range: list[float], y_range: list[float]) -> list[dict[str, Any]]:
    colour = PALETTE[mark.role][0]
    line = {
        "color": colour,
        "width": 1 if mark.thin or mark.shape != "line" else 2,
        "dash": "dash" if mark.dashed else "solid",
    }
    x, y = mark.x, mark.y
    found: list[dict[str, Any]] = [{"mode": "lines", "line": line}]
    match mark.shape:
        case "points" | "crosses":
            found = _point_traces(mark, colour)
        case "text":
            found = [{"mode": "text", "text": [_text(label) for label in mark.labels]}]
        case "band":
            (x, y), found = _outline(mark), [found[0] | {"fill": "toself", "opacity": 0.6}]
        case "stems":
            x, y = joined(x, x), joined(0, y)
        case "line":
            x, y = (np.where(np.isinf(v), np.clip(v, low, high), v) for v, (low, high) in ((x, x_range), (y, y_range)))
            seen = np.flatnonzero((x <= x_range[1]) & (y_range[0] <= y) & (y <= y_range[1]))[-1:]
            if mark.labels and seen.size:
                label = {"x": x[seen], "y": y[seen], "text": list(mark.labels), "textfont": {"color": colour}}
                found.append(label | {"mode": "text", "textposition": "top left"})
    shared = {"type": "scatter", "x": x, "y": y, "name": _text(mark.name), "showlegend": False, "hoverinfo": "skip"}
    return [shared | trace for trace in found]


def _axis(axis: Axis, limits: list[float], domain: list[float], anchor: str) -> dict[str, Any]:
    layout = {"title": {"text": _text(axis.title), "standoff": 4}, "range": limits, "domain": domain, "anchor": anchor}
    if axis.ticks is not None:
        layout |= {
            "tickvals": [place for place, _ in axis.ticks],
            "ticktext": [_text(label) for _, label in axis.ticks],
        }
    return layout | {"zeroline": False, "gridcolor": "#eceef1", "showline": True, "linecolor": "#aab0b8"}


def to_plotly(plots: Sequence[Plot], columns: int, height: int = 330) -> Any:
    """`height` is that of one row of plots, in pixels."""
    rows, data, named = math.ceil(len(plots) / columns), [], set()
    layout: dict[str, Any] = {
        "height": height * rows + 40,
        "margin": {"t": 10, "b": 30, "l": 50, "r": 10},
        "annotations": [],
    }
    for index, plot in enumerate(plots):
        (row, column), number = divmod(index, columns), str(index + 1) if index else ""
        marks = [mark for mark in plot.marks if mark.stretches]
        x_range = _range(plot.x, [mark.x for mark in marks])
        y_range = _range(plot.y, [values for mark in marks for values in (mark.y, mark.top) if values is not None])
        across = [(column + 0.08) / columns, (column + 0.94) / columns]
        down = [1 - (row + 1 - (50 if plot.x.title else 15) / height) / rows, 1 - (row + 32 / height) / rows]
        layout[f"xaxis{number}"] = _axis(plot.x, x_range, across, f"y{number}")
        layout[f"yaxis{number}"] = _axis(plot.y, y_range, down, f"x{number}")
        title = {"text": _text(plot.title), "font": {"size": 15}, "showarrow": False, "xref": "paper", "yref": "paper"}
        layout["annotations"].append(title | {"x": across[0], "y": down[1], "xanchor": "left", "yanchor": "bottom"})
        for mark in plot.marks:
            traces = _traces(mark, x_range, y_range)
            traces[0]["showlegend"] = bool(mark.name) and mark.name not in named
            named.add(mark.name)
            data += [trace | {"xaxis": f"x{number}", "yaxis": f"y{number}"} for trace in traces]
    layout |= {
        "template": {"layout": {"plot_bgcolor": "white"}},
        "legend": {"orientation": "h", "y": 0, "yanchor": "top"},
    }
    return go.Figure(data, layout, _validate=False)  # Validation takes longer than a small fit; the tests do it.
