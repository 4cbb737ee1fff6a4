"""The shape of a distribution, against the normal one."""

from functools import lru_cache

import numpy as np
from numpy.polynomial.polynomial import polyval
from scipy import special

from lmassume.stats.arrays import Array, average, column, dot, ratio, standardise, sum_of_squares


def skewness(values: Array) -> Array:
    scaled = standardise(values)
    return np.asarray(dot(scaled * scaled, scaled) / values.shape[-1])


def excess_kurtosis(values: Array) -> Array:
    return np.asarray(sum_of_squares(standardise(values) ** 2) / values.shape[-1] - 3)


def normal_density(x: Array, mean: Array | float, sd: Array | float) -> Array:
    return np.asarray(np.exp(-(((x - mean) / sd) ** 2) / 2) / (sd * np.sqrt(2 * np.pi)))


def normal_scores(n: int) -> Array:
    """Where R's qqnorm puts the sorted values."""
    offset = 3 / 8 if n <= 10 else 1 / 2
    return np.asarray(special.ndtri((np.arange(1, n + 1) - offset) / (n + 1 - 2 * offset)))


def quartile_line(values: Array, at: Array) -> Array:
    """R's qqline: the line through the first and third quartiles."""
    lower, upper = np.quantile(values, [0.25, 0.75], axis=-1, keepdims=True)
    return np.asarray((lower + upper) / 2 + (upper - lower) / (2 * special.ndtri(0.75)) * at)


def histogram(values: Array, bins: int) -> tuple[Array, Array]:
    """Edges and densities."""
    low, width = values.min(-1, keepdims=True), np.ptp(values, axis=-1, keepdims=True) / bins
    index = np.minimum(ratio(values - low, width, 0).astype(np.intp), bins - 1).reshape(-1, values.shape[-1])
    counts = np.bincount((index + bins * np.arange(len(index))[:, None]).ravel(), minlength=bins * len(index))
    return low + width * np.arange(bins + 1), ratio(counts.reshape(*low.shape[:-1], bins), width * values.shape[-1])


def box(values: Array) -> Array:
    """Whisker, hinge, median, hinge and whisker along the last axis, by Tukey's rules as in R's boxplot."""
    ordered, n = np.sort(values), values.shape[-1]
    hinge = (n + 3) // 2 / 2 - 1
    depths = np.array([hinge, (n - 1) / 2, n - 1 - hinge])
    middle = (ordered[..., np.floor(depths).astype(int)] + ordered[..., np.ceil(depths).astype(int)]) / 2
    reach = 1.5 * (middle[..., 2:] - middle[..., :1])
    low = np.where(values >= middle[..., :1] - reach, values, np.inf).min(-1, keepdims=True)
    high = np.where(values <= middle[..., 2:] + reach, values, -np.inf).max(-1, keepdims=True)
    return np.concatenate([low, middle, high], axis=-1)


@lru_cache(maxsize=16)
def _shapiro_weights(n: int) -> Array:
    """Royston's (1992) approximation."""
    if n == 3:
        return np.array([-(0.5**0.5), 0, 0.5**0.5])
    scores = special.ndtri((np.arange(1, n + 1) - 0.375) / (n + 0.25))
    corrections = [
        polyval(n**-0.5, [0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633]),
        polyval(n**-0.5, [0, 0.221157, -0.147981, -2.071190, 4.434685, -2.706056]),
    ][0 if n > 5 else 1 :]
    ends = len(corrections)
    outer, inner = scores[-ends:] / np.linalg.norm(scores) + corrections, scores[ends:-ends]
    return np.concatenate([-outer[::-1], inner * np.sqrt((1 - 2 * outer @ outer) / (inner @ inner)), outer])


def shapiro_wilk(values: Array) -> tuple[Array, Array]:
    """W and its p-value, for 3 to 5,000 values. scipy's does one sample at a time, and is slow to import."""
    n, centred = values.shape[-1], np.sort(values) - average(values)
    statistic = np.minimum(ratio(dot(centred, _shapiro_weights(n)) ** 2, sum_of_squares(centred)), 1 - 1e-16)
    if n == 3:
        return statistic, np.maximum(6 / np.pi * np.arcsin(np.sqrt(statistic)) - 2, 0)
    score = np.log1p(-statistic)
    if n <= 11:
        score = -np.log(np.maximum(0.459 * n - 2.273 - score, 1e-300))
        mean = polyval(n, [0.5440, -0.39978, 0.025054, -0.0006714])
        log_sd = polyval(n, [1.3822, -0.77857, 0.062767, -0.0020322])
    else:
        mean = polyval(np.log(n), [-1.5861, -0.31082, -0.083751, 0.0038915])
        log_sd = polyval(np.log(n), [-0.4803, -0.082676, 0.0030302])
    return statistic, special.ndtr((mean - score) / np.exp(log_sd))


def gain_over_normal(values: Array) -> float:
    """For one sample: twice the gain in log-likelihood of the best of Johnson's curves, on a grid.

    Each is normal after a transformation: a logit between two bounds (skewed or short tails), or an asinh (long tails).
    """
    scaled, n = standardise(values), len(values)
    gaps = column(np.geomspace(0.6 / np.sqrt(n), 30, 7))
    below, above = (scaled - scaled.min() + gaps)[:, None], (scaled.max() - scaled + gaps)[None]
    logs_below, logs_above = np.log(below), np.log(above)
    stretch = np.log(below[..., 0] + above[..., 0]) - logs_below.mean(-1) - logs_above.mean(-1)
    bounded = 2 * stretch - np.log((logs_below - logs_above).var(-1))
    places = np.quantile(scaled, [0.03, 0.1, 0.25, 0.5, 0.75, 0.9, 0.97])
    widths = max(places[4] - places[2], 0.01) * np.array([0.25, 0.5, 1, 2])[:, None, None]
    moved = scaled - column(places)
    lengths = np.sqrt(moved**2 + widths**2)
    unbounded = -2 * np.log(lengths).mean(-1) - np.log(np.log(moved + lengths).var(-1))
    return float(n * max(bounded.max(), unbounded.max(), 0))
