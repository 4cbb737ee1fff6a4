"""The panels beyond R's four. One entry in `EXTRA_PANELS` appears in the Lab and on the Real data page."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lmassume.figures.panels import (
    ZERO,
    against_leverage,
    along_fitted,
    normal_qq,
    observations,
    residual_axis,
    smoothers,
)
from lmassume.figures.plot import Axis, Mark, Plot, across, bars, joined, level_line
from lmassume.formula.variables import Factor
from lmassume.model.fit import Fit
from lmassume.stats import shape
from lmassume.stats.arrays import column
from lmassume.stats.inference import t_quantile
from lmassume.wording import figure

_ROW_ORDER = Axis("Row, in order")


@dataclass(frozen=True)
class Panel:
    slug: str
    label: str
    build: Callable[[Fit], Plot]
    needs_groups: bool = False


def _positions(fit: Fit) -> np.ndarray:
    return np.arange(1.0, fit.sample.n + 1)


def by_order(fit: Fit) -> Plot:
    order = _positions(fit)
    marks = (ZERO, Mark("line", order, fit.residuals, thin=True), observations(fit, order, fit.residuals))
    hint = "Healthy: no long runs on one side of zero."
    return Plot("Residuals in order", _ROW_ORDER, residual_axis(fit), marks, "independence", hint)


def _neighbours(fit: Fit, title: str, x_title: str, paired: np.ndarray | bool) -> Plot:
    earlier, later = np.where(paired, fit.residuals[..., :-1], np.nan), fit.residuals[..., 1:]
    marks = (ZERO, Mark("points", earlier, later, rows=fit.sample.rows[..., 1:]))
    axis = residual_axis(fit)
    return Plot(title, Axis(x_title, axis.span), axis, marks, "independence", "Healthy: a round cloud with no tilt.")


def lagged(fit: Fit) -> Plot:
    return _neighbours(fit, "Lagged residuals", "Residual of the row before", True)


def within_pairs(fit: Fit) -> Plot:
    groups = fit.sample[fit.model.cluster or "group"]
    return _neighbours(fit, "Within pairs", "Residual of its partner in the group", np.diff(groups) == 0)


def axis_of(fit: Fit, name: str) -> Axis:
    if not isinstance(values := fit.sample.variables[name], Factor):
        return Axis(name)
    count = len(values.levels)
    return Axis(name, (-0.5, count - 0.5), tuple(enumerate(values.levels)) if count <= 12 else ())


def against(fit: Fit, name: str) -> Plot:
    values, x = fit.sample.variables[name], fit.sample[name]
    if not isinstance(values, Factor):
        marks = (ZERO, observations(fit, x, fit.residuals), *smoothers(x, fit.residuals))
        hint = "Healthy: centred on zero, of even width."
        axis = Axis(fit.sample.title(name))
        return Plot(f"Residuals vs {name}", axis, residual_axis(fit), marks, "linearity, variance", hint)
    scatter = (_positions(fit) * 0.618 % 1 - 0.5) * 0.4
    marks = (ZERO, observations(fit, x + scatter, fit.residuals))
    hint = "Healthy: each group centred on zero, of like spread."
    return Plot(f"Residuals by {name}", axis_of(fit, name), residual_axis(fit), marks, "variance, independence", hint)


def distribution(title: str, axis: Axis, values: np.ndarray, checks: str = "", hint: str = "") -> Plot:
    """A histogram under the normal curve of the same mean and SD."""
    edges, density = shape.histogram(values, int(np.clip(1.5 * values.shape[-1] ** 0.5, 5, 40)))
    mean, sd = values.mean(-1, keepdims=True), np.maximum(values.std(-1, ddof=1, keepdims=True), 1e-300)
    x = mean + sd * across(np.array([-3.2, 3.2]))
    curve = Mark("line", x, shape.normal_density(x, mean, sd), "reference", "Normal curve", dashed=True)
    return Plot(title, axis, Axis("Density", (0, 0)), (bars(edges, density), curve), checks, hint)


def histogram(fit: Fit) -> Plot:
    hint = "Healthy: one hump that follows the curve."
    return distribution("Histogram", residual_axis(fit), fit.residuals, "normality", hint)


def box_plot(fit: Fit) -> Plot:
    residuals = fit.residuals
    five = shape.box(residuals)
    walls, height = five[..., 1:4], np.array([0.3])
    strokes = [
        (joined(walls, walls), joined(np.full(3, -0.3), height)),
        (joined(five[..., [1, 1]], five[..., [3, 3]]), joined(*[np.array([-0.3, 0.3])] * 2)),
        (joined(five[..., [0, 3]], five[..., [1, 4]]), joined(np.zeros(2), 0)),
    ]
    beyond = np.where((residuals < five[..., :1]) | (residuals > five[..., 4:]), residuals, np.nan)
    moments = zip(np.ravel(shape.skewness(residuals)), np.ravel(shape.excess_kurtosis(residuals)), strict=True)
    labels = tuple(f"skewness {figure(skew)}, excess kurtosis {figure(kurtosis)}" for skew, kurtosis in moments)
    middle = column((residuals.min(-1) + residuals.max(-1)) / 2)
    marks = (
        *(Mark("line", x, y) for x, y in strokes),
        observations(fit, beyond, np.zeros(fit.sample.n)),
        Mark("text", middle, np.array([0.7]), labels=labels),
    )
    hint = "Healthy: symmetric, with both figures near 0."
    return Plot("Box plot", residual_axis(fit), Axis("", (-1, 1), ()), marks, "normality", hint)


def cooks_distance(fit: Fit) -> Plot:
    distance, order = fit.cooks_distance, _positions(fit)
    limits = (level_line(limit, labels=(f"{limit:g}",)) for limit in (0.5, 1))
    marks: tuple[Mark, ...] = (*limits, Mark("stems", order, distance), observations(fit, order, distance, distance))
    hint = "Healthy: all well under 0.5."
    if fit.is_robust:
        marks, hint = (), "It is not defined for a robust fit."
    return Plot("Cook's distance", _ROW_ORDER, Axis("Cook's distance", (0, 0)), marks, "influence", hint)


def studentised(fit: Fit) -> Plot:
    values = fit.studentised
    limit = float(t_quantile(1 - 0.05 / fit.sample.n, max(1, int(fit.solution.df.min()) - 1)))
    marks = (ZERO, level_line(limit), level_line(-limit), observations(fit, _positions(fit), values, values))
    axis, hint = Axis("Studentised residual", (-limit, limit)), "Healthy: all within the Bonferroni limits."
    return Plot("Studentised residuals", _ROW_ORDER, axis, marks, "outliers", hint)


EXTRA_PANELS = {
    panel.slug: panel
    for panel in (
        Panel("order", "Residuals in order", by_order),
        Panel("lag", "Lagged residuals", lagged),
        Panel("pairs", "Within pairs", within_pairs, needs_groups=True),
        Panel("against-x", "Residuals vs x", lambda fit: against(fit, fit.model.formula.predictors[0])),
        Panel("histogram", "Histogram", histogram),
        Panel("box", "Box plot", box_plot),
        Panel("cook", "Cook's distance", cooks_distance),
        Panel("studentised", "Studentised residuals", studentised),
    )
}
# R's four as well, for the places that ask for any panel by name.
PANELS = {
    panel.slug: panel
    for panel in (
        Panel("fitted", "Residuals vs Fitted", lambda fit: along_fitted(fit)[0]),
        Panel("qq", "Normal Q-Q", normal_qq),
        Panel("scale", "Scale-Location", lambda fit: along_fitted(fit)[1]),
        Panel("leverage", "Residuals vs Leverage", against_leverage),
        *EXTRA_PANELS.values(),
    )
}
