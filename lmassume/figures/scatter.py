"""The data with the fitted line, the true mean and the bands."""

from dataclasses import replace
from typing import Any

import numpy as np

from lmassume.figures.plot import Axis, Mark, Plot, across
from lmassume.model.fit import Fit
from lmassume.model.sample import Sample
from lmassume.stats.arrays import Array, average
from lmassume.wording import level_percent


def _along(fit: Fit, name: str, x: Array) -> dict[str, Array]:
    """Any other predictor is held at its mean."""
    return {other: average(fit.sample[other]) + 0 * x for other in fit.model.formula.predictors} | {name: x}


def fitted_line(fit: Fit, x: Array, predictor: str = "x", **style: Any) -> Mark:
    heights = fit.on_original_scale(fit.solution.at(fit.rows_for(_along(fit, predictor, x))))
    label = "Fit" if len(fit.model.formula.predictors) < 2 else "Fit, others at their mean"
    return replace(Mark("line", x, heights, "fit", label), **style)


def true_mean(fit: Fit, x: Array) -> Mark:
    assert fit.sample.truth
    return Mark("line", x, fit.sample.truth.mean(_along(fit, "x", x)), "truth", "True mean", dashed=True)


def interval_bands(fit: Fit, x: Array, level: float, name: str = "x") -> tuple[Mark, ...]:
    mean, new = fit.bands(fit.rows_for(_along(fit, name, x)), level)
    percent = level_percent(level)
    return (
        Mark("band", x, mean.low, "fit", f"{percent} confidence", top=mean.high, stretches=False),
        Mark("line", x, new.low, "fit", f"{percent} prediction", dashed=True, thin=True, stretches=False),
        Mark("line", x, new.high, "fit", dashed=True, thin=True, stretches=False),
    )


def data_and_fit(
    fit: Fit,
    sample: Sample | None = None,
    *,
    truth: bool = True,
    level: float | None = None,
    hint: str = "",
    flagged: Array | None = None,
) -> Plot:
    """For simulated data. `sample` holds rows that the fit may have left out or averaged."""
    sample = sample or fit.sample
    x = across(sample["x"])
    marks = [
        *(interval_bands(fit, x, level) if level else ()),
        Mark("points", sample["x"], sample["y"], rows=sample.rows, flagged=flagged),
    ]
    marks += [fitted_line(fit, x), *([true_mean(fit, x)] if truth else [])]
    return Plot("Data and fitted line", Axis("x", (0, 50)), Axis("y", (0, 100)), tuple(marks), hint=hint)


def left_out(sample: Sample, rows: tuple[int, ...]) -> Mark:
    out = sample.take(np.array(rows) - 1)
    return Mark("crosses", out["x"], out["y"], "flagged", "Left out", rows=out.rows)
