"""What leaving each observation out would do, in closed form. All are NaN for a row of leverage one."""

import numpy as np

from lmassume.stats.arrays import Array, average, column, median, ratio, sum_of_squares
from lmassume.stats.least_squares import Solution, solve_in_basis, weighted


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


def dfbetas(solution: Solution) -> Array:
    """For one fit, rows by coefficients: how far each row moves each one, in standard errors of the fit without it."""
    loadings = solution.basis.loadings(np.eye(len(solution.effects)))
    pull = ratio(solution.basis.vectors.T @ loadings.T, np.sqrt(sum_of_squares(loadings)))
    return np.asarray(
        pull * column(ratio(solution.residuals, leave_one_out_sigma(solution) * (1 - solution.basis.hat)))
    )


def pulling_together(solution: Solution, distances: Array, most: int = 4) -> list[int]:
    """For one fit: the rows past a Cook's distance of 0.5, and then those that add much to the worst one's pull."""
    distances = np.nan_to_num(distances)
    if distances.max() <= 0.5:
        return []
    vectors, chosen, reach = solution.basis.vectors.T, [int(distances.argmax())], np.sqrt(distances.max())
    while len(chosen) < min(most, int(solution.df) // 8):
        sets = np.array([[*chosen, row] for row in np.argsort(-distances)[:20] if row not in chosen])
        own = vectors[sets]
        errors = np.matvec(np.linalg.pinv(np.eye(sets.shape[1]) - own @ own.mT), solution.residuals[sets])
        joint = np.sqrt(sum_of_squares(np.vecmat(errors, own)) / solution.basis.rank) / solution.sigma
        if joint.max() < reach + 0.5:
            break
        chosen, reach = sets[joint.argmax()].tolist(), joint.max()
    return list(dict.fromkeys([*chosen, *np.argsort(-distances)[: (distances > 0.5).sum()].tolist()]))


def distances_from_the_bulk(solution: Solution) -> Array:
    """For one fit: each row's residual from a fit to the two thirds that agree best, as in least trimmed squares.

    A few rows can drag the line to themselves, so the search starts from the central rows as well as the closest.
    """
    vectors, residuals = solution.basis.vectors, solution.residuals
    off_centre = np.abs(vectors - median(vectors))
    scaled = ratio(off_centre, median(off_centre) + 0.1 * average(off_centre), 0)
    sizes = np.stack([np.abs(residuals), solution.basis.hat, sum_of_squares(scaled.T)])
    for share in (0.5, 2 / 3, 2 / 3):
        count = int(solution.basis.rank + share * solution.df)
        inside = sizes <= np.sort(sizes)[:, count, None] * (1 + 1e-9)
        bulk = solve_in_basis(solution.basis, residuals, whiten=weighted(1.0 * inside))
        sizes = np.abs(residuals - np.nan_to_num(bulk.coefficients) @ vectors)
    best = int(sum_of_squares(np.sort(sizes)[:, :count]).argmin())
    leverage = sum_of_squares(vectors.T @ bulk.basis.transform[best].T)
    return np.asarray(sizes[best] / np.sqrt(1 + leverage * ~inside[best]))
