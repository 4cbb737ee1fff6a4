"""The data with the fitted line, the true mean and the bands."""

from dataclasses import replace
from typing import Any

import numpy as np

from lmassume.figures.plot import Axis, Mark, Plot, across
from lmassume.model.fit import Fit
from lmassume.model.sample import Sample
from lmassume.simulation.population import Population
from lmassume.stats.arrays import Array, average
from lmassume.wording import level_percent


def _along(fit: Fit, name: str, x: Array) -> dict[str, Array]:
    """Any other predictor is held at its mean."""
    return {other: average(fit.sample[other]) + 0 * x for other in fit.model.formula.predictors} | {name: x}


def fitted_line(fit: Fit, x: Array, predictor: str = "x", **style: Any) -> Mark:
    heights = fit.on_original_scale(fit.solution.at(fit.rows_for(_along(fit, predictor, x))))
    label = "Fit" if len(fit.model.formula.predictors) < 2 else "Fit, others at their mean"
    return replace(Mark("line", x, heights, "fit", label), **style)


def true_mean(fit: Fit, population: Population, x: Array) -> Mark:
    return Mark("line", x, population.true_mean(_along(fit, "x", x)), "truth", "True mean", dashed=True)


def _real_effect(fit: Fit, population: Population, x: Array) -> Mark:
    """Through the middle of the true mean, so that the two slopes can be compared."""
    middle = average(x)
    heights = population.true_mean(_along(fit, "x", middle)) + population.slope * (x - middle)
    return Mark("line", x, heights, "truth", "Real effect of x", thin=True, stretches=False)


def interval_bands(fit: Fit, x: Array, level: float, name: str = "x") -> tuple[Mark, ...]:
    mean, new = fit.bands(fit.rows_for(_along(fit, name, x)), level)
    percent = level_percent(level)
    return (
        Mark("band", x, mean.low, "fit", f"{percent} confidence", top=mean.high, stretches=False),
        Mark("line", x, new.low, "fit", f"{percent} prediction", dashed=True, thin=True, stretches=False),
        Mark("line", x, new.high, "fit", dashed=True, thin=True, stretches=False),
    )


def _axes(population: Population) -> tuple[Axis, Axis]:
    """Wide enough to hold still from one sample to the next."""
    span, titles = population.predictors.span, population.titles
    ends = population.mean(dict.fromkeys(population.predictors.names, np.array(span)))
    heights = float(ends.min() - 2.5 * population.noise), float(ends.max() + 2.5 * population.noise)
    levels = np.unique(population.grid["x"]).tolist()
    ticks = tuple((level, f"{level:g}") for level in levels) if len(levels) == 2 else None
    return Axis(titles["x"], span, ticks), Axis(titles["y"], heights)


def data_and_fit(
    fit: Fit,
    population: Population,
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
        fitted_line(fit, x),
    ]
    if truth:
        marks.append(true_mean(fit, population, x))
    if truth and population.fault.hides_effect:
        marks.append(_real_effect(fit, population, x[..., [0, -1]]))
    return Plot("Data and fitted line", *_axes(population), tuple(marks), hint=hint)


def left_out(sample: Sample, rows: tuple[int, ...]) -> Mark:
    out = sample.take(np.array(rows) - 1)
    return Mark("crosses", out["x"], out["y"], "flagged", "Left out", rows=out.rows)
