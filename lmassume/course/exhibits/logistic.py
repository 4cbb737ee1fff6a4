"""The Logistic page's exhibits: the golf putts, and simulated outcomes in bins."""

from dataclasses import replace

import numpy as np
from scipy import special

from lmassume.figures import logistic
from lmassume.figures.plot import Axis, Exhibit, Mark, Plot, Slider, across, as_frames, bars
from lmassume.figures.scatter import fitted_line, true_mean
from lmassume.formula.terms import parse
from lmassume.model.families import LOGISTIC
from lmassume.model.fit import Fit, Model
from lmassume.model.sample import Sample
from lmassume.simulation.population import Population
from lmassume.wording import figure

PUTTS = {
    "length": np.arange(3.0, 8),
    "made": np.array([84.0, 88, 61, 61, 44]),
    "missed": np.array([17.0, 31, 47, 64, 90]),
}
PUTT_STEPS = ("Counts", "Proportions", "Odds", "Log odds", "The fitted line")
BIN_COUNTS = (3, 4, 5, 6, 8, 10, 12, 15, 20, 30, 40)


def putts_fit() -> Fit:
    return Model(parse("cbind(made, missed) ~ length", list(PUTTS)), LOGISTIC).fit(Sample(PUTTS, np.arange(1, 6)))


def putts(step: int) -> Exhibit:
    """Each step adds a row to the table, and shows its plot beside the one before."""
    (length, made, missed), fit = PUTTS.values(), putts_fit()
    share, odds, axis = made / (made + missed), made / missed, Axis("Length of putt (feet)", (2.5, 7.5))
    intercept, slope = fit.solution.coefficients

    def dots(title: str, y: Axis, values: np.ndarray) -> Plot:
        return Plot(title, axis, y, (Mark("points", length, values),))

    edges = np.arange(2.5, 8)
    counts = (bars(edges, made + missed, name="Tried"), bars(edges, made, "fit", "Made"))
    plots = [
        Plot("Counts", axis, Axis("Putts", (0, 170)), counts),
        dots("Proportions", Axis("Proportion made", (0, 1)), share),
        dots("Odds", Axis("Made ÷ missed", (0, 5)), odds),
        dots("Empirical logits", Axis("Log odds"), np.log(odds)),
    ]
    wide = across(np.array([0.0, 12.0]))
    fitted = [
        plots[3].plus(Mark("line", edges, intercept + slope * edges, "fit", "Fit")),
        replace(plots[1], title="The same fit, as a probability").plus(fitted_line(fit, wide, "length")),
    ]
    captions = (
        "Each of 587 putts was made or missed. One putt says little, so we group them by length.",
        "A proportion stays between 0 and 1, so a straight line cannot describe it at every length.",
        "Odds are made ÷ missed. They have no ceiling, but cannot fall below zero, and they curve.",
        "The log of the odds, the logit, can be any number. Here it falls along a line, as logistic regression "
        "assumes.",
        f"Maximum likelihood gives log odds = {figure(intercept, 5)} − {figure(-slope, 4)} × length: each extra foot "
        f"multiplies the odds by {np.exp(slope):.2f}. On the probability scale the same line is an S-curve.",
    )
    rows = [
        ("Length (feet)", length, 0),
        ("Made", made, 0),
        ("Missed", missed, 0),
        ("Proportion made", share, 3),
        ("Odds", odds, 2),
        ("Log odds", np.log(odds), 2),
        ("Fitted log odds", fit.fitted, 2),
    ]
    table = [[name, *(f"{value:.{digits}f}".replace("-", "−") for value in values)] for name, values, digits in rows]
    return Exhibit(
        fitted if step == 4 else plots[max(0, step - 1) : step + 1], [captions[step]], table=table[: step + 3]
    )


def binned(fit: Fit, population: Population) -> Exhibit:
    truth = true_mean(fit, population, across(fit.sample["x"]))
    on_logit_scale = replace(truth, y=special.logit(truth.y), name="Truth")
    plots = [
        as_frames([logistic.empirical_logits(fit, "x", count) for count in BIN_COUNTS]).plus(on_logit_scale),
        as_frames([logistic.shares(fit, "x", count) for count in BIN_COUNTS]).plus(replace(truth, name="Truth")),
        as_frames([logistic.binned_residuals(fit, count) for count in BIN_COUNTS]),
    ]
    return Exhibit(plots, slider=Slider("Bins", list(map(str, BIN_COUNTS)), start=6))
