"""Plots about one coefficient or term at a time."""

import numpy as np
import pandas as pd

from lmassume.figures.extra_panels import axis_of
from lmassume.figures.panels import ZERO, observations, smoothers
from lmassume.figures.plot import Axis, Mark, Plot, across, joined, level_line, upright_line
from lmassume.formula.terms import term_label
from lmassume.model.fit import Fit
from lmassume.stats.arrays import sum_of_squares

MOST_PLOTS = 12


def _slopes(fit: Fit) -> list[int]:
    return np.flatnonzero(fit.solution.basis.kept).tolist()[fit.regression.intercept :][:MOST_PLOTS]


def added_variables(fit: Fit) -> list[Plot]:
    """In a weighted or logistic fit, both axes are weighted."""
    basis, plots = fit.solution.basis, []
    for at in _slopes(fit):
        name, slope = fit.matrix.names[at], fit.solution.coefficients[at]
        loadings = basis.loadings(np.eye(len(basis.kept))[[at]])[0]
        x = loadings @ basis.vectors / sum_of_squares(loadings)
        y, ends = fit.solution.residuals + slope * x, across(x, 2)
        marks = (observations(fit, x, y, x * fit.solution.residuals), Mark("line", ends, slope * ends, "fit"))
        axes = Axis(f"{name}, beyond the other terms"), Axis(f"{fit.formula.response.text}, beyond them")
        plots.append(Plot(f"Added variable: {name}", *axes, marks, hint="The line's slope is the coefficient."))
    return plots


def partial_residuals(fit: Fit) -> list[Plot]:
    """One for each predictor that is in no interaction, with all of its terms together."""
    formula, rows, plots = fit.model.formula, fit.regression.rows(), []
    tangled = {
        name
        for term in formula.terms
        for node in term
        for name in node.names()
        if len(term) > 1 or len(set(node.names())) > 1
    }
    residuals = fit.regression.y - fit.fitted
    if not fit.family.has_noise:
        residuals = fit.solution.residuals / fit.solution.basis.whiten(np.ones(fit.sample.n))
    for name in [name for name in formula.predictors if name not in tangled][:MOST_PLOTS]:
        own = np.isin(fit.matrix.terms, [term_label(term) for term in formula.terms if name in term[0].names()])
        part, x = rows[:, own] @ np.nan_to_num(fit.solution.coefficients[own]), 1.0 * fit.sample[name]
        part -= part.mean() if formula.intercept else 0
        places, first = np.unique(x, return_index=True)
        shown = np.unique(np.linspace(0, len(places) - 1, 200).astype(int))
        line = Mark("line", places[shown], part[first[shown]], "fit")
        marks = (observations(fit, x, part + residuals), line, *smoothers(x, part + residuals))
        hint = "Healthy: the smoother follows the fit."
        plots.append(
            Plot(f"Partial residuals: {name}", axis_of(fit, name), Axis("Its part + residual"), marks, hint=hint)
        )
    return plots


def dfbetas(fit: Fit) -> list[Plot]:
    if fit.is_robust or "rho" in fit.estimate.parameters:
        return []
    order, usual = np.arange(1.0, fit.sample.n + 1), 2 / np.sqrt(fit.sample.n)
    return [
        Plot(
            f"DFBETAS: {fit.matrix.names[at]}",
            Axis("Row, in order"),
            Axis("Pull, in standard errors", (-usual, usual)),
            (ZERO, level_line(usual), level_line(-usual), observations(fit, order, *[fit.dfbetas[:, at]] * 2)),
            hint="About 1 row in 20 passes the dashed lines by chance.",
        )
        for at in _slopes(fit)
    ]


def intervals_by_method(table: pd.DataFrame, term: str) -> Plot:
    """The table is `tidy`'s, by method. An interval that includes zero is dashed."""
    table = table.dropna(subset="conf.low")
    centre, low, high = (table[name].to_numpy(float) for name in ("estimate", "conf.low", "conf.high"))
    height, has_zero = -np.arange(len(table), dtype=float), (low <= 0) & (high >= 0)
    marks = [
        Mark("line", joined(low[own], high[own]), joined(height[own], height[own]), "fit", dashed=dashed)
        for dashed, own in ((False, ~has_zero), (True, has_zero))
    ]
    middle = np.full(len(table), (low.min(initial=0) + high.max(initial=0)) / 2)
    labels = Mark("text", middle, height + 0.33, labels=tuple(table.index))
    return Plot(
        f"The interval for {term}, by method",
        Axis("Coefficient", (0, 0)),
        Axis("", (0.6 - len(table), 0.7), ticks=()),
        (upright_line(0), *marks, Mark("points", centre, height, "fit"), labels),
        hint="A dashed interval includes zero.",
    )
