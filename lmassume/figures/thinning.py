"""Fewer points for a large sample, without losing the ones that matter."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lmassume.figures.plot import Mark, Plot
from lmassume.stats.arrays import Array, ratio

MOST_DRAWN, _AT_RANDOM, _AT_EACH_END, _CELLS = 5000, 2000, 25, 30


def _must_keep(mark: Mark) -> Array:
    """The labelled points, the extremes on each axis, and a point from every occupied patch of the plot."""
    finite = np.flatnonzero(np.isfinite(mark.x) & np.isfinite(mark.y))
    if len(finite) <= 4 * _AT_EACH_END:
        return finite
    kept, cell = [] if mark.flagged is None else [mark.flagged], np.zeros(len(finite), dtype=np.intp)
    for values in (mark.x[finite], mark.y[finite]):
        order = np.argpartition(values, [_AT_EACH_END, -_AT_EACH_END])
        kept += [finite[order[:_AT_EACH_END]], finite[order[-_AT_EACH_END:]]]
        cell = cell * (_CELLS + 1) + (_CELLS * ratio(values - values.min(), np.ptp(values), 0)).astype(np.intp)
    tenant = np.full((_CELLS + 1) ** 2, -1)
    tenant[cell] = finite
    return np.concatenate([*kept, tenant[tenant >= 0]])


def thinned(plots: Sequence[Plot], n: int) -> tuple[list[Plot], str]:
    """The same rows in every plot, so that they stay linked, and a note that says so."""
    if n <= MOST_DRAWN:
        return list(plots), ""
    keep = np.zeros(n, dtype=bool)
    keep[np.random.default_rng(0).choice(n, _AT_RANDOM, replace=False)] = True
    for mark in (mark for plot in plots for mark in plot.marks if mark.rows is not None):
        keep[n - len(mark.x) :][_must_keep(mark)] = True  # A lagged plot lacks the first row.

    def thin(mark: Mark) -> Mark:
        if len(mark.x) < n - 1:
            return mark
        own = keep[n - len(mark.x) :] & (mark.shape != "line")  # A line through some of the rows would mislead.
        flagged = None if mark.flagged is None else (np.cumsum(own) - 1)[mark.flagged]
        return replace(
            mark, x=mark.x[own], y=mark.y[own], rows=None if mark.rows is None else mark.rows[own], flagged=flagged
        )

    note = (
        f"{keep.sum():,} of the {n:,} points are drawn: a random share, and every extreme or isolated one, so the "
        "tails look fuller than they are. Smoothers and tests use them all."
    )
    return [replace(plot, marks=tuple(map(thin, plot.marks))) for plot in plots], note
