"""The Durbin-Watson test against positive autocorrelation: exact below 100 rows and normal from there, as in lmtest."""

import numpy as np
from scipy import special

from lmassume.stats.arrays import Array, column, ratio, sum_of_squares
from lmassume.stats.least_squares import Solution

EXACT_BELOW = 100


def _chance_of_negative(weights: Array) -> Array:
    """P(sum of weights times independent chi-squares < 0).

    Inverts the moment generating function along a line through its saddle point, so tiny p-values keep their digits.
    """
    lowest = weights.min(-1, keepdims=True)
    scaled = weights / np.maximum(-lowest, 1e-12)
    shares = 1 - 0.6 ** np.arange(0.25, 14)
    heights = -np.log1p(shares[:, None] * scaled[..., None, :]).sum(-1) / 2 - np.log(shares)
    share = column(shares[heights.argmin(-1)])
    steps = 0.2 * (np.arange(90) + 0.5)
    stretch = np.minimum(share, 1 - share)
    t = stretch * np.sinh(steps)
    tangent = column(t) * (scaled / (1 + share * scaled))[..., None, :]
    size = np.exp(column(heights.min(-1)) - np.log1p(tangent**2).sum(-1) / 4)
    integrand = (size * np.exp(0.5j * np.arctan(tangent).sum(-1)) / (1 - 1j * t / share)).real
    chance = 0.2 / np.pi * (integrand * stretch * np.cosh(steps)).sum(-1)
    return np.where(lowest[..., 0] < 0, np.clip(chance, 0, 1), 0)


def _exact(solution: Solution, statistic: Array) -> Array:
    vectors = solution.basis.vectors
    steps = np.diff(np.eye(solution.n) - vectors.mT @ vectors)
    # The smallest eigenvalues are the model's own directions, which the residuals do not have.
    in_residuals = np.arange(solution.n) >= column(solution.basis.rank)
    return _chance_of_negative(in_residuals * (np.linalg.eigvalsh(steps @ steps.mT) - column(statistic)))


def _approximate(solution: Solution, statistic: Array) -> Array:
    steps, n, df = np.diff(solution.basis.vectors), solution.n, solution.df
    bends, inner = np.diff(steps, prepend=0, append=0), steps @ steps.mT
    trace = 2 * (n - 1) - np.trace(inner, axis1=-2, axis2=-1)
    trace_of_square = 2 * (3 * n - 4) - 2 * sum_of_squares(bends).sum(-1) + sum_of_squares(inner).sum(-1)
    variance = 2 * (trace_of_square - trace**2 / df) / (df * (df + 2))
    return np.asarray(special.ndtr((statistic - trace / df) / np.sqrt(variance)))


def durbin_watson(solution: Solution) -> tuple[Array, Array]:
    statistic = ratio(sum_of_squares(np.diff(solution.residuals)), solution.rss, 2)
    return statistic, (_exact if solution.n < EXACT_BELOW else _approximate)(solution, statistic)
