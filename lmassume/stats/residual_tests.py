"""Tests that ask whether anything is left in the residuals. Each gives a statistic and a p-value, or NaN."""

from collections.abc import Sequence

import numpy as np
from scipy import special

from lmassume.stats.arrays import Array, average, group_means, group_sums, ratio, standardise, sum_of_squares
from lmassume.stats.inference import t_p_value
from lmassume.stats.influence import studentised_residuals
from lmassume.stats.least_squares import Basis, Solution, solve, solve_in_basis

Outcome = tuple[Array, Array]


def f_test(gain: Array, extra_df: Array | int, rss: Array, df: Array | int) -> Outcome:
    statistic = ratio(ratio(np.maximum(gain, 0), extra_df), ratio(rss, df))
    return statistic, special.fdtrc(extra_df, df, statistic)


def deviance_test(gain: Array, extra_df: Array) -> Outcome:
    return gain, np.where(extra_df > 0, special.chdtrc(np.maximum(extra_df, 1), np.maximum(gain, 0)), np.nan)


def added_columns(solution: Solution, columns: Sequence[Array]) -> Outcome:
    wider = solve_in_basis(solution.basis, solution.residuals, *map(solution.basis.whiten, columns))
    return f_test(solution.rss - wider.rss, solution.df - wider.df, wider.rss, wider.df)


def reset(solution: Solution, fitted: Array, *, intercept: bool) -> Outcome:
    """Ramsey's test, with the square and the cube of the fitted values."""
    scaled = standardise(fitted) if intercept else fitted
    return added_columns(solution, [scaled * scaled, scaled * scaled * scaled])


def breusch_pagan(solution: Solution, columns: Sequence[Array]) -> Outcome:
    """Koenker's studentised form, which does not rely on normal errors."""
    squares = solution.residuals**2
    auxiliary, total = solve(columns, squares), sum_of_squares(squares - average(squares))
    varies = (total > 1e-20 * sum_of_squares(squares)) & (auxiliary.basis.rank > 1)
    statistic = solution.n * np.maximum(1 - ratio(auxiliary.rss, total * varies), 0)
    return statistic, special.chdtrc(auxiliary.basis.rank - 1, statistic)


def white(solution: Solution, fitted: Array) -> Outcome:
    scaled = standardise(fitted)
    return breusch_pagan(solution, [scaled, scaled * scaled])


def bonferroni_outlier(solution: Solution) -> Outcome:
    """The largest studentised residual, with its p-value multiplied by the number of rows that could have been it."""
    residuals = studentised_residuals(solution)
    sizes = np.where(np.isnan(residuals), -1, np.abs(residuals))
    largest = np.take_along_axis(residuals, sizes.argmax(-1, keepdims=True), axis=-1)[..., 0]
    return largest, np.minimum((sizes >= 0).sum(-1) * t_p_value(largest, solution.df - 1), 1)


def levene(values: Array, groups: Array) -> Outcome:
    """Median-centred, for one sample whose groups are numbered from 0."""
    sizes = np.bincount(groups)
    ordered, starts = values[np.lexsort((values, groups))], np.cumsum(sizes) - sizes
    medians = (ordered[starts + (sizes - 1) // 2] + ordered[starts + sizes // 2]) / 2
    distances = np.abs(values - medians[groups])
    within = sum_of_squares(distances - group_means(distances, groups)[groups])
    total = sum_of_squares(distances - average(distances))
    return f_test(total - within, len(sizes) - 1, within * (within > 1e-20 * total), len(values) - len(sizes))


def pure_error(solution: Solution, groups: Array, spent: int | None = None) -> Outcome:
    """The model against one mean for each group, numbered from 0. Unless its rows are identical, say how many of
    those means the model has `spent` already.
    """
    root, count = solution.basis.whiten(np.ones(solution.n)), int(groups.max()) + 1
    means = group_sums(root * solution.residuals, groups) / group_sums(root**2, groups)
    pure = sum_of_squares(solution.residuals - root * means[..., groups])
    pure = pure * (pure > 1e-20 * solution.rss)
    return f_test(solution.rss - pure, count - (spent or solution.basis.rank), pure, solution.n - count)


def holm(p_values: Array) -> Array:
    """Adjust a family of p-values; NaN stays NaN and is not counted."""
    order, adjusted = np.argsort(p_values), np.empty_like(p_values)
    multipliers = np.isfinite(p_values).sum() - np.arange(len(p_values))
    adjusted[order] = np.minimum(np.maximum.accumulate(p_values[order] * multipliers), 1)
    return adjusted


def _generalised_vif(covariance: Array, columns: Array) -> float:
    """Fox and Monette's inflation factor for the chosen columns, from the covariance of all the slopes."""
    scale = np.sqrt(np.diag(covariance))
    correlation = covariance / np.outer(scale, scale)
    inside, outside, whole = (
        np.linalg.slogdet(correlation[np.ix_(part, part)]).logabsdet for part in (columns, ~columns, columns | True)
    )
    return float(np.exp(inside + outside - whole))


def variance_inflations(basis: Basis, owners: Sequence[str]) -> dict[str, tuple[float, int]]:
    """For each owner of some columns after the intercept, its factor and df; infinite if they are all aliased."""
    slopes, kept = basis.transform[:, 1:][:, basis.kept[1:]], np.array(owners)[basis.kept[1:]]
    covariance, columns = slopes.T @ slopes, {owner: kept == owner for owner in owners}
    return {
        owner: (_generalised_vif(covariance, own) if own.any() else np.inf, int(own.sum()))
        for owner, own in columns.items()
    }
