"""Standard errors, intervals and tests, from a covariance matrix of the effects."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from lmassume.stats.arrays import Array, column, dot, group_sums, ratio
from lmassume.stats.least_squares import Solution


def t_quantile(level: float, df: Array | float) -> Array:
    """The multiplier of a two-sided interval."""
    # A batch nearly always shares one df, and the quantile is slow.
    shared = np.asarray(df).flat[0]
    return np.asarray(special.stdtrit(shared if np.all(df == shared) else df, 0.5 + level / 2))


def t_p_value(statistic: Array, df: Array | float) -> Array:
    return np.asarray(2 * special.stdtr(df, -np.abs(statistic)))


@dataclass(frozen=True)
class Uncertainty:
    """Inference by t statistics. The resampling methods replace `margins` and `p_value`."""

    covariance: Array
    df: Array

    def standard_error(self, loadings: Array) -> Array:
        return np.asarray(np.sqrt(np.maximum(dot(loadings @ self.covariance, loadings), 0)))

    def margin(self, spread: Array, level: float) -> Array:
        return np.asarray(column(t_quantile(level, self.df)) * spread)

    def margins(self, loadings: Array, level: float) -> tuple[Array, Array]:
        """What to add to an estimate to get each end of its interval."""
        margin = self.margin(self.standard_error(loadings), level)
        return -margin, margin

    def p_value(self, loadings: Array, gap: Array) -> Array:
        """Two-sided, for an estimate that lies `gap` above its null value."""
        return t_p_value(ratio(gap, self.standard_error(loadings)), column(self.df))

    def wald_test(self, effects: Array, chosen: Array) -> tuple[float, float]:
        """F and its p-value, for one fit, of the hypothesis that the chosen effects are all zero."""
        covariance, count = self.covariance[np.ix_(chosen, chosen)], len(chosen)
        if not count or not np.isfinite(covariance).all() or np.linalg.matrix_rank(covariance) < count:
            return np.nan, np.nan
        statistic = float(effects[chosen] @ np.linalg.solve(covariance, effects[chosen])) / count
        return statistic, float(special.fdtrc(count, self.df, statistic))


def spherical(solution: Solution, sigma: Array, df: Array) -> Uncertainty:
    return Uncertainty(column(column(sigma**2)) * np.eye(solution.effects.shape[-1]), df)


def classical(solution: Solution) -> Uncertainty:
    return spherical(solution, solution.sigma, solution.df)


def _scores(solution: Solution, residuals: Array) -> Array:
    return np.asarray(solution.basis.vectors * residuals[..., None, :])


def heteroscedasticity_consistent(solution: Solution, variant: int) -> Uncertainty:
    """HC0 to HC3."""
    room = 1 - solution.basis.hat
    shrinkage = (1.0, column(solution.df / solution.n), room, room**2)[variant]
    scores = _scores(solution, ratio(solution.residuals, np.sqrt(shrinkage)))
    return Uncertainty(scores @ scores.mT, solution.df)


def newey_west_lag(n: int) -> int:
    return int(4 * (n / 100) ** (2 / 9))


def newey_west(solution: Solution) -> Uncertainty:
    """Bartlett weights, without prewhitening or a small-sample factor."""
    scores, lags = _scores(solution, solution.residuals), newey_west_lag(solution.n)
    covariance = scores @ scores.mT
    for lag in range(1, lags + 1):
        lagged = scores[..., lag:] @ scores[..., :-lag].mT
        covariance += (1 - lag / (lags + 1)) * (lagged + lagged.mT)
    return Uncertainty(covariance, solution.df)


def clustered(solution: Solution, groups: Array, *, linear: bool = True) -> Uncertainty:
    """CR1, with t on one degree of freedom fewer than there are clusters. As in sandwich, only a linear model gets
    the factor for its own degrees of freedom.
    """
    scores = group_sums(_scores(solution, solution.residuals), groups)
    count = scores.shape[-1]
    factor = count / (count - 1) * (ratio(solution.n - 1, solution.df) if linear else 1)
    return Uncertainty(column(column(factor)) * (scores @ scores.mT), np.asarray(count - 1))
