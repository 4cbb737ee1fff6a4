"""Ways to fit a line other than plain least squares. Each is the one solver, called with other weights."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from lmassume.stats.arrays import Array, average, column, dot, median, ratio, stack, standardise, sum_of_squares
from lmassume.stats.inference import Uncertainty, classical, spherical
from lmassume.stats.least_squares import Solution, Whitener, solve, solve_in_basis, unchanged, weighted

HUBER_BEND, BISQUARE_CUT, MAD_OF_NORMAL = 1.345, 4.685, 0.6745
BOX_COX_POWERS = np.round(np.arange(-2, 2.01, 0.1), 1) + 0.0


@dataclass(frozen=True)
class Regression:
    """What an estimator is given."""

    columns: Sequence[Array]
    y: Array
    intercept: bool = True
    weights: Array | None = None
    # Only a logistic fit reads it. Any other is given `net`.
    offset: Array | float = 0.0

    def net(self) -> "Regression":
        return replace(self, y=self.y - self.offset, offset=0.0) if np.ndim(self.offset) else self

    def solve(self, whiten: Whitener | None = None) -> Solution:
        given = unchanged if self.weights is None else weighted(self.weights)
        return solve(self.columns, self.y, intercept=self.intercept, whiten=whiten or given)

    def rows(self) -> Array:
        return stack([np.ones(self.y.shape[-1])] * self.intercept + list(self.columns), axis=-1)


@dataclass(frozen=True)
class Estimate:
    solution: Solution
    uncertainty: Uncertainty
    # The error SD of a new observation, given its design rows.
    noise: Callable[[Array], Array]
    # What the estimator worked out on the way, by name, one number per sample.
    parameters: dict[str, Array] = field(default_factory=dict)
    # Given by a fit that discounts far rows, to which the deletion formulas and tests of least squares do not apply.
    robust_scale: Array | None = None


def _with_constant_noise(solution: Solution, **parameters: Array) -> Estimate:
    return Estimate(solution, classical(solution), lambda _: column(solution.sigma), parameters)


def least_squares(regression: Regression) -> Estimate:
    return _with_constant_noise(regression.solve())


def estimated_weights(regression: Regression) -> Estimate:
    """Model the log variance as a quadratic in the first fitted values, and reweight twice."""
    rows, first = regression.rows(), regression.solve()
    position, solution = first.at(rows), first
    centre = average(position)

    def powers(values: Array) -> list[Array]:
        return [values - centre, (values - centre) ** 2]

    def log_variance(values: Array) -> Array:
        return variance_model.at(stack([np.ones(1), *powers(values)], axis=-1))

    for _ in range(2):
        squares = (regression.y - solution.at(rows)) ** 2
        variance_model = solve(powers(position), np.log(np.maximum(squares, 1e-12 * average(squares))))
        solution = regression.solve(weighted(np.exp(-log_variance(position))))
    return Estimate(
        solution, classical(solution), lambda new: column(solution.sigma) * np.exp(log_variance(first.at(new)) / 2)
    )


def lag_one_correlation(residuals: Array) -> Array:
    return ratio(dot(residuals[..., 1:], residuals[..., :-1]), sum_of_squares(residuals))


def prais_winsten(rho: Array) -> Whitener:
    def whiten(values: Array) -> Array:
        later = (values[..., 1:] - column(rho) * values[..., :-1]) / column(np.sqrt(1 - rho**2))
        return np.concatenate([np.broadcast_to(values[..., :1], (*later.shape[:-1], 1)), later], axis=-1)

    return whiten


def autoregressive(regression: Regression) -> Estimate:
    """GLS with AR(1) errors. Residuals understate the correlation, so the estimate gets a small-sample correction."""
    first = regression.solve()
    raw = lag_one_correlation(first.residuals)
    rho = np.clip(raw + (2 + 4 * raw) / first.n, -0.99, 0.99)
    return _with_constant_noise(regression.solve(prais_winsten(rho)), rho=rho)


def _shifted(solution: Solution, shift: Array) -> Solution:
    """The same model with its effects moved off their least-squares values."""
    moved = np.vecmat(shift, solution.basis.vectors)
    return Solution(solution.basis, solution.effects + shift, solution.residuals - moved)


def _robust_scale(solution: Solution) -> Array:
    return median(np.abs(solution.residuals)) / MAD_OF_NORMAL


def _reweighted(solution: Solution, weigh: Callable[[Array], Array], steps: int = 50) -> Solution:
    """Iterate until the residuals settle. A sample that has settled stays put, whatever the rest of its batch does."""
    moving = np.ones(solution.rss.shape, dtype=bool)
    for _ in range(steps):
        weights = weigh(ratio(solution.residuals, _robust_scale(solution), 0))
        step = solve_in_basis(solution.basis, solution.residuals, whiten=weighted(weights)).coefficients
        shift = np.where(column(moving), np.nan_to_num(step), 0)
        moving = sum_of_squares(shift) > 1e-8 * solution.rss
        solution = _shifted(solution, shift)
        if not moving.any():
            break
    return solution


def _inside_cut(scaled: Array) -> Array:
    return np.asarray(np.maximum(1 - (scaled / BISQUARE_CUT) ** 2, 0))


def bisquare(regression: Regression) -> Estimate:
    """Tukey's M-estimate, started from Huber's, with Huber's small-sample standard errors."""
    start = _reweighted(regression.solve(), lambda scaled: HUBER_BEND / np.maximum(np.abs(scaled), HUBER_BEND))
    solution = _reweighted(start, lambda scaled: _inside_cut(scaled) ** 2)
    scale = _robust_scale(solution)
    inside = _inside_cut(ratio(solution.residuals, scale, 0))
    slope = inside * (5 * inside - 4)
    mean_slope = slope.mean(-1)
    correction = 1 + solution.basis.rank * slope.var(-1, ddof=1) / (solution.n * mean_slope**2)
    spread = np.sqrt(sum_of_squares(solution.residuals * inside**2) / solution.df) * correction / mean_slope
    return Estimate(solution, spherical(solution, spread, solution.df), lambda _: scale, robust_scale=scale)


@dataclass(frozen=True)
class _RankUncertainty(Uncertainty):
    """Sen's interval and Kendall's test, which exist for the slope alone."""

    x: Array
    residuals: Array

    def margins(self, loadings: Array, level: float) -> tuple[Array, Array]:
        _, low, high = _pairwise_slopes(self.x, self.residuals, level)
        is_slope = loadings[..., 0] == 0
        return np.where(is_slope, column(low), np.nan), np.where(is_slope, column(high), np.nan)

    def p_value(self, loadings: Array, gap: Array) -> Array:
        from scipy.stats import kendalltau

        under_null = self.residuals + gap[..., -1:] * self.x
        # Rounding restores the ties in y that adding the slope back blurs.
        found = kendalltau(*np.broadcast_arrays(self.x, standardise(under_null).round(10)), axis=-1).pvalue
        return np.where(loadings[..., 0] == 0, column(found), np.nan)


def _pairwise_slopes(x: Array, y: Array, level: float) -> Array:
    """The median slope and the two ends of its interval."""
    from scipy.stats import theilslopes  # scipy.stats takes most of a second to import.

    y, x = np.broadcast_arrays(y, x)
    found = theilslopes(y, x, alpha=level, axis=-1)
    return np.array([found.slope, found.low_slope, found.high_slope])


def theil_sen(regression: Regression) -> Estimate:
    """The median of all pairwise slopes, through the median residual."""
    (x,), first = regression.columns, regression.solve()
    slope = column(_pairwise_slopes(x, regression.y, 0.95)[0])
    line = slope * x + median(regression.y - slope * x)
    solution = _shifted(first, first.basis.solve(line).effects - first.effects)
    unknown = spherical(solution, np.full(solution.rss.shape, np.nan), solution.df)
    uncertainty = _RankUncertainty(unknown.covariance, unknown.df, x, solution.residuals)
    scale = _robust_scale(solution)
    return Estimate(solution, uncertainty, lambda _: scale, robust_scale=scale)


def box_cox_profile(regression: Regression) -> Array:
    """The log-likelihood of each of `BOX_COX_POWERS`, along the last axis, up to a constant."""
    basis, logs = regression.solve().basis, np.log(regression.y)
    logs = logs - average(logs)  # Dividing y by its geometric mean makes the sums of squares comparable.
    rss = [basis.solve(np.expm1(power * logs) / power if power else logs).rss for power in BOX_COX_POWERS]
    return np.asarray(-logs.shape[-1] / 2 * np.log(stack(rss, axis=-1)))


def ridge(columns: Sequence[Array], y: Array, penalty: Array) -> Array:
    """Slopes shrunk by `penalty` times their squares on the standardised scale, as extra rows of the design."""
    centred, count = [values - average(values) for values in columns], len(columns)

    def extended(values: Array, extra: Array) -> Array:
        batch = np.broadcast_shapes(values.shape[:-1], extra.shape[:-1])
        return np.concatenate([np.broadcast_to(part, (*batch, part.shape[-1])) for part in (values, extra)], axis=-1)

    design = [
        extended(values, np.sqrt(column(penalty) * average(values**2)) * unit)
        for values, unit in zip(centred, np.eye(count), strict=True)
    ]
    return solve(design, extended(y - average(y), np.zeros(count)), intercept=False).coefficients
