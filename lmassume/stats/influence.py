"""What leaving each observation out would do, in closed form. All are NaN for a row of leverage one."""

import numpy as np

from lmassume.stats.arrays import Array, column, ratio
from lmassume.stats.least_squares import Solution


def standardised_residuals(solution: Solution) -> Array:
    sigma = np.where(solution.exact, np.nan, solution.sigma)
    return ratio(solution.residuals, column(sigma) * np.sqrt(1 - solution.basis.hat))


def leave_one_out_sigma(solution: Solution) -> Array:
    rss = column(solution.rss) - ratio(solution.residuals**2, 1 - solution.basis.hat)
    return np.asarray(np.sqrt(ratio(np.maximum(rss, 0), column(solution.df - 1))))


def studentised_residuals(solution: Solution) -> Array:
    """Infinite where all the other rows fit exactly."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.asarray(standardised_residuals(solution) * column(solution.sigma) / leave_one_out_sigma(solution))


def cooks_distance(solution: Solution, standardised: Array | None = None) -> Array:
    """A logistic fit passes its own standardised residuals."""
    residuals = standardised_residuals(solution) if standardised is None else standardised
    hat = solution.basis.hat
    return ratio(residuals**2 * hat, column(solution.basis.rank) * (1 - hat))


def cook_contour(distance: float, hat: Array, rank: Array) -> Array:
    """The standardised residual at which a point of this leverage reaches that Cook's distance."""
    return np.asarray(np.sqrt(distance * column(rank) * (1 - hat) / hat))


def mahalanobis_squared(solution: Solution) -> Array:
    """Each row's distance from the centre of the columns, which the hat values already hold."""
    return np.asarray((solution.n - 1) * (solution.basis.hat - 1 / solution.n))
