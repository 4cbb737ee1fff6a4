"""Marks for a plot with two predictors: the cloud, its surfaces and its residuals."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from lmassume.figures.plot import Axis, Mark, Plot, joined, strokes
from lmassume.model.fit import Fit
from lmassume.stats.arrays import Array

Heights = Callable[[Array, Array], Array]
Span = tuple[float, float]


def surface(heights: Heights, x: Span, depth: Span, cells: tuple[int, int] = (6, 4), **style: Any) -> Mark:
    steps = np.meshgrid(np.arange(cells[0]), np.arange(cells[1]))
    outline = ((0, 1, 1, 0, 0), (0, 0, 1, 1, 0))
    across, back = (
        np.interp(step.reshape(-1, 1) + np.array(corner), (0, count), span)
        for step, corner, count, span in zip(steps, outline, cells, (x, depth), strict=True)
    )
    up = heights(across.ravel(), back.ravel())
    corners = (across, back, up.reshape(*up.shape[:-1], *across.shape))
    across, back, up = map(strokes, corners)
    return replace(Mark("sheet", across, up, "fit", depth=back), **style)


def fitted_heights(fit: Fit) -> Heights:
    first, second = fit.model.formula.predictors
    return lambda x, depth: fit.solution.at(fit.rows_for({first: x, second: depth}))


def cloud(fit: Fit, title: str, spans: tuple[Span, Span], *more: Mark, flagged: Array | None = None) -> Plot:
    """The points, each tied to the fitted surface by its residual."""
    names: Sequence[str] = fit.model.formula.predictors
    (x, depth), y = (fit.sample[name] for name in names), fit.regression.y
    marks = (
        *more,
        surface(fitted_heights(fit), *spans, name="Fit"),
        Mark("line", joined(x, x), joined(y, fit.fitted), name="Residuals", depth=joined(depth, depth), thin=True),
        Mark("points", x, y, depth=depth, rows=fit.sample.rows, flagged=flagged),
    )
    hint, response = "Drag the cloud, or use the arrow keys, to turn it.", Axis(fit.model.formula.response.text)
    return Plot(title, Axis(names[0], spans[0]), response, marks, hint=hint, depth=Axis(names[1], spans[1]))
