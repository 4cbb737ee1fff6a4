"""The band that valid samples would give, drawn behind the first three panels."""

from dataclasses import replace

import numpy as np

from lmassume.diagnosis.null_residuals import valid_fits
from lmassume.figures.plot import Mark, Plot
from lmassume.model.fit import Fit
from lmassume.stats.arrays import Array, column
from lmassume.stats.influence import standardised_residuals
from lmassume.stats.lowess import lowess
from lmassume.stats.resampling import central_range
from lmassume.stats.shape import normal_scores

SAMPLES = 199


def _band(x: Array, curves: Array, scale: Array | float = 1.0, name: str = "") -> Mark:
    low, high = central_range(curves, 0.95, axis=-2)
    return Mark("band", x, scale * low, "truth", name, top=scale * high)


def with_envelopes(panels: list[Plot], fit: Fit) -> list[Plot]:
    valid = valid_fits(fit, SAMPLES, np.random.default_rng(0))
    standardised = np.nan_to_num(standardised_residuals(valid))
    curves = np.concatenate([valid.residuals, np.sqrt(np.abs(standardised))], axis=-2)
    if curves.ndim < fit.fitted.ndim + 1:  # One design for every frame: smooth once, then stretch to each.
        first, low, width = fit.fitted[0], fit.fitted.min(-1, keepdims=True), np.ptp(fit.fitted, axis=-1, keepdims=True)
        places, heights = lowess((first - first.min()) / np.ptp(first), curves)
        places = low + width * places
    else:
        places, heights = lowess(fit.fitted, curves)
    bands = (
        _band(places, heights[..., :SAMPLES, :], column(fit.solution.sigma)),
        _band(normal_scores(fit.sample.n), np.sort(standardised), name="Valid: 95%, pointwise"),
        _band(places, heights[..., SAMPLES:, :]),
    )
    behind = [replace(plot, marks=(band, *plot.marks)) for band, plot in zip(bands, panels, strict=False)]
    return [*behind, *panels[3:]]
