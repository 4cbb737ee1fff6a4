"""The four panels of R's plot.lm, for one fit or for a batch of frames."""

import numpy as np

from lmassume.diagnosis.checks import identical_rows
from lmassume.figures.plot import Axis, Mark, Plot, guide, level_line
from lmassume.model.fit import Fit
from lmassume.stats.arrays import Array, group_means, ranks, stack, standardise
from lmassume.stats.influence import cook_contour
from lmassume.stats.lowess import lowess
from lmassume.stats.shape import normal_scores, quartile_line

STANDARDISED = Axis("Standardised residual", (-3.2, 3.2))
ZERO = level_line(0)
# With fewer distinct x than this, lowess swings between them, so the group means stand in for it.
FEWEST_TO_SMOOTH = 5
_CONTOUR_HATS = np.geomspace(1e-6, 1, 120)


def observations(fit: Fit, x: Array, y: Array, extremity: Array | None = None) -> Mark:
    """One point for each row; as in R, the three most extreme are labelled."""
    if extremity is None:
        return Mark("points", x, y, rows=fit.sample.rows)
    count = min(3, fit.sample.n)
    flagged = np.argpartition(np.where(np.isnan(extremity), -1, np.abs(extremity)), -count)[..., -count:]
    return Mark("points", x, y, rows=fit.sample.rows, flagged=flagged)


def smoothers(x: Array, *curves: Array) -> list[Mark]:
    y = stack([x, *curves], axis=-2)[..., 1:, :]
    if not (finite := np.isfinite(y)).all():
        if len(curves) > 1:
            return [smoothers(x, curve)[0] for curve in curves]
        usable = finite.reshape(-1, y.shape[-1]).all(0)
        x, y = x[..., usable], y[..., usable]
    if y.shape[-1] < 2:
        return [Mark("line", x[..., :0], x[..., :0], "smoother")] * len(curves)
    groups = standardise(x.reshape(-1, x.shape[-1])[-1]).round(9)
    if len(np.unique(groups[:200])) < FEWEST_TO_SMOOTH and len(np.unique(groups)) < FEWEST_TO_SMOOTH:
        places, heights, name = group_means(x, groups), group_means(y, groups), "Group means"
    else:
        (places, heights), name = lowess(x, y), ""
    return [Mark("line", places, heights[..., number, :], "smoother", name) for number in range(len(curves))]


def _in_units(fit: Fit, title: str) -> str:
    return f"{title} ({fit.unit})" if fit.unit else title


def residual_axis(fit: Fit) -> Axis:
    reach = 3.2 * float(np.nan_to_num(fit.solution.sigma).min())
    return Axis("Weighted residual" if fit.is_weighted else _in_units(fit, "Residual"), (-reach, reach))


def along_fitted(fit: Fit) -> tuple[Plot, Plot]:
    """Residuals vs Fitted and Scale-Location, whose smoothers share their weights."""
    root, axis = np.sqrt(np.abs(fit.standardised)), Axis(_in_units(fit, "Fitted value"))
    trend, spread = smoothers(fit.fitted, fit.residuals, root)
    return Plot(
        "Residuals vs Fitted", axis, residual_axis(fit),
        (ZERO, observations(fit, fit.fitted, fit.residuals, fit.residuals), trend),
        "linearity", "Healthy: the smoother stays near zero.",
    ), Plot(
        "Scale-Location", axis, Axis("√|standardised residual|", (0, 1.8)),
        (observations(fit, fit.fitted, root, root), spread),
        "constant variance", "Healthy: a level smoother, an even band.",
    )  # fmt: skip


def normal_qq(fit: Fit) -> Plot:
    values = fit.standardised
    usable = ~np.isnan(values).reshape(-1, fit.sample.n).any(0)
    marks: tuple[Mark, ...] = ()
    if count := int(usable.sum()):
        scores, ends = np.full(values.shape, np.nan), np.array([-6.0, 6.0])
        scores[..., usable] = normal_scores(count)[ranks(values[..., usable])]
        line = guide(ends, quartile_line(values[..., usable], ends), thin=False)
        marks = (line, observations(fit, scores, values, values))
    hint = "Healthy: on the line, looser at the ends."
    return Plot("Normal Q-Q", Axis("Theoretical quantile"), STANDARDISED, marks, "normality", hint)


def _constant_leverage(fit: Fit) -> Plot:
    groups = identical_rows(fit) + 1.0
    marks = (ZERO, observations(fit, groups, fit.standardised, fit.standardised), *smoothers(groups, fit.standardised))
    axis = Axis("Factor level combination", (0.5, groups.max() + 0.5))
    hint = "Every row has the same leverage. Healthy: groups of like spread."
    return Plot("Residuals vs Factor Levels", axis, STANDARDISED, marks, "influence", hint)


def against_leverage(fit: Fit) -> Plot:
    if fit.standardised.ndim == 1 and np.ptp(fit.hat) < 1e-10 * fit.hat.mean():
        return _constant_leverage(fit)
    axis = Axis("Leverage", (0, 0))
    if fit.is_robust:
        marks = (ZERO, observations(fit, fit.hat, fit.standardised, fit.standardised))
        return Plot(
            "Residuals vs Leverage",
            axis,
            STANDARDISED,
            marks,
            "influence",
            "A robust fit discounts far rows: no contours.",
        )
    rank = np.asarray(fit.solution.basis.rank.max())
    contours = [
        guide(_CONTOUR_HATS, sign * cook_contour(distance, _CONTOUR_HATS, rank), labels=(f"{distance:g}",))
        for distance in (0.5, 1)
        for sign in (1, -1)
    ]
    points = observations(fit, fit.hat, fit.standardised, fit.cooks_distance)
    return Plot(
        "Residuals vs Leverage", axis, STANDARDISED,
        (ZERO, *contours, points, *smoothers(fit.hat, fit.standardised)),
        "influence", "Healthy: no Cook contour (dashed) is passed.",
    )  # fmt: skip


def four_panels(fit: Fit) -> list[Plot]:
    against_fitted, scale_location = along_fitted(fit)
    return [against_fitted, normal_qq(fit), scale_location, against_leverage(fit)]
