"""A line-up's plots, stripped of all that could give the real one away."""

from dataclasses import replace

import numpy as np

from lmassume.figures.extra_panels import PANELS
from lmassume.figures.plot import Axis, Plot
from lmassume.model.fit import Fit
from lmassume.stats.arrays import Array

LINE_UP_PANELS = {slug: panel for slug, panel in PANELS.items() if not panel.needs_groups and slug != "against-x"}


def _shared(axis: Axis, arrays: list[Array]) -> Axis:
    values = np.concatenate([np.array(axis.span or ()), *arrays], axis=None)
    values = values[np.isfinite(values)]
    return Axis("", (float(values.min()), float(values.max())), ())


def line_up_plots(batch: Fit, panel: str) -> list[Plot]:
    whole = LINE_UP_PANELS[panel].build(batch)
    marks = tuple(
        replace(mark, rows=None, flagged=None, name="", labels=()) for mark in whole.marks if mark.shape != "text"
    )
    shown = [mark for mark in marks if mark.stretches]
    x = _shared(whole.x, [mark.x for mark in shown])
    y = _shared(whole.y, [mark.y if mark.top is None else mark.top for mark in shown])
    return [Plot(str(number + 1), x, y, marks).frame(number) for number in range(len(batch.residuals))]
