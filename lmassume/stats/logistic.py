"""Logistic regression by iteratively reweighted least squares."""

import numpy as np
from scipy import special

from lmassume.stats.arrays import Array, column
from lmassume.stats.estimators import Estimate, Regression
from lmassume.stats.inference import spherical
from lmassume.stats.least_squares import solve, unchanged, weighted


def probability(logit: Array) -> Array:
    return np.asarray(np.clip(special.expit(logit), 1e-15, 1 - 1e-15))


def empirical_logit(successes: Array, failures: Array, correction: float = 0.5) -> Array:
    """The correction keeps a group with no successes, or no failures, finite."""
    return np.asarray(np.log((successes + correction) / (failures + correction)))


def deviances(share: Array, trials: Array, fitted: Array) -> Array:
    return np.asarray(2 * trials * (special.rel_entr(share, fitted) + special.rel_entr(1 - share, 1 - fitted)))


def logistic(regression: Regression) -> Estimate:
    """`y` is the share of successes and `weights` the number of trials. It starts and stops where R's glm does."""
    share, rows = regression.y, regression.rows()
    trials = np.ones(1) if regression.weights is None else regression.weights
    logit = empirical_logit(trials * share, trials * (1 - share))
    deviance = deviances(share, trials, probability(logit)).sum(-1)
    moving = np.ones(deviance.shape, dtype=bool)
    for _ in range(25):
        fitted = probability(logit)
        variance = fitted * (1 - fitted)
        working = logit - regression.offset + (share - fitted) / variance
        solution = solve(
            regression.columns, working, intercept=regression.intercept, whiten=weighted(trials * variance)
        )
        proposal = solution.at(rows) + regression.offset
        step = np.abs(proposal - logit).max(-1)
        before, deviance = deviance, deviances(share, trials, probability(proposal)).sum(-1)
        moving = moving & (np.abs(deviance - before) >= 1e-8 * (np.abs(deviance) + 0.1))
        if not moving.any():
            break
        logit = np.where(column(moving), proposal, logit)
    uncertainty = spherical(solution, np.ones(1)[0], np.asarray(np.inf))
    found = {"deviance": deviance, "last step": step}
    return Estimate(solution, uncertainty, lambda _: np.full(1, np.nan), found)


def is_separated(regression: Regression, estimate: Estimate) -> bool:
    """Whether some direction puts no success below zero and no failure above it, so that no finite fit is best."""
    if estimate.parameters["last step"] < 0.01:  # Separated rows gain about one in log odds at every step.
        return False
    from scipy.optimize import linprog

    share = regression.y
    rows = regression.solve(unchanged).basis.vectors.T * np.sqrt(share.size)
    signed = np.concatenate([rows[share > 0], -rows[share < 1]])
    best = linprog(-signed.sum(0), A_ub=-signed, b_ub=np.zeros(len(signed)), bounds=(-1, 1))
    return bool(best.fun is not None and -best.fun > 1e-5)
