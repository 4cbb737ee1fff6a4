"""Plots for a yes/no response, where single residuals say little and groups of them say much."""

import numpy as np

from lmassume.figures.extra_panels import cooks_distance
from lmassume.figures.panels import ZERO, against_leverage
from lmassume.figures.plot import Axis, Mark, Plot, across
from lmassume.figures.scatter import fitted_line
from lmassume.model.fit import Fit
from lmassume.stats.arrays import Array
from lmassume.stats.binning import bin_means, bin_numbers
from lmassume.stats.logistic import empirical_logit, probability


class Bins:
    """The share of successes in each bin along some values."""

    def __init__(self, fit: Fit, along: Array, count: int | None = None) -> None:
        self.numbers = bin_numbers(along, count or int(np.clip(fit.sample.n**0.5, 4, 40)))
        self.weights = fit.regression.weights
        self.trials = np.bincount(self.numbers, self.weights)
        self.place, self.share = self.mean(along), self.mean(fit.regression.y)

    def mean(self, values: Array) -> Array:
        return bin_means(values, self.numbers, self.weights)

    def logits(self, correction: float = 0.5) -> Array:
        return empirical_logit(self.trials * self.share, self.trials * (1 - self.share), correction)


def binned_residuals(fit: Fit, count: int | None = None, along: tuple[Axis, Array] | None = None) -> Plot:
    """Against the fitted probability, unless `along` gives another axis and its values."""
    chance = probability(fit.fitted)
    axis, values = along or (Axis("Fitted probability"), chance)
    bins = Bins(fit, values, count)
    expected, margin = bins.mean(chance), 2 * np.sqrt(bins.mean(chance * (1 - chance)) / bins.trials)
    marks = (
        ZERO,
        Mark("band", bins.place, -margin, "reference", "±2 standard errors", top=margin),
        Mark("points", bins.place, bins.share - expected),
    )
    hint = "Healthy: no pattern, and about 19 in 20 inside the band."
    title = f"Binned residuals vs {axis.title}" if along else "Binned residuals"
    return Plot(title, axis, Axis("Observed − fitted share"), marks, "" if along else "straight logit", hint)


def calibration(fit: Fit) -> Plot:
    bins, ends = Bins(fit, probability(fit.fitted)), np.array([0.0, 1.0])
    marks = (Mark("line", ends, ends, "fit", "Agreement"), Mark("points", bins.place, bins.share))
    hint = "Each point is the share of successes in one group."
    return Plot("Observed vs Fitted", Axis("Fitted probability"), Axis("Observed share"), marks, hint=hint)


def empirical_logits(fit: Fit, name: str | None = None, count: int | None = None, correction: float = 0.5) -> Plot:
    """Against one predictor, or else against the fitted log odds."""
    bins = Bins(fit, fit.sample[name] if name else fit.fitted, count)
    x = across(bins.place)
    heights = fit.solution.at(fit.rows_for({name: x})) if name else x
    marks = (Mark("line", x, heights, "fit", "Fit"), Mark("points", bins.place, bins.logits(correction)))
    hint = "Healthy: the groups scatter about the fit, with no bend."
    return Plot(
        "Empirical logits",
        Axis(name or "Fitted log odds"),
        Axis("Log odds in the group"),
        marks,
        "straight logit",
        hint,
    )


def shares(fit: Fit, name: str, count: int | None = None) -> Plot:
    bins = Bins(fit, fit.sample[name], count)
    marks = (fitted_line(fit, across(fit.sample[name]), name), Mark("points", bins.place, bins.share))
    hint = "Each point is the share of successes in one group."
    return Plot("The probability scale", Axis(name), Axis("Probability", (0, 1)), marks, hint=hint)


def logistic_panels(fit: Fit) -> list[Plot]:
    return [binned_residuals(fit), empirical_logits(fit), cooks_distance(fit), against_leverage(fit)]
