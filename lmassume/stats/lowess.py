"""Cleveland's lowess with R's defaults: two thirds of the points, three robustness steps, interpolation within 1%."""

import numpy as np

from lmassume.stats.arrays import CHUNK, Array, average, median, pick, ratio

SPAN, ROBUSTNESS_STEPS, INTERPOLATE_WITHIN = 2 / 3, 3, 0.01


def _anchors(x: Array) -> list[int]:
    """The sorted points that get a local fit of their own: each is the last within reach of the one before."""
    anchors, last = [0], len(x) - 1
    if len(x) > 2000:  # Looking up only the anchors beats looking up every point.

        def after(i: int) -> int:
            reach, ties = x.searchsorted([x[i] + INTERPOLATE_WITHIN, x[i]], side="right")
            return int(max(reach - 1, ties))
    else:
        reach = x.searchsorted(x + INTERPOLATE_WITHIN, side="right")
        after = np.maximum(reach - 1, x.searchsorted(x, side="right")).tolist().__getitem__
    while (following := after(anchors[-1])) <= last:
        anchors.append(following)
    return anchors


def _tricube(x: Array, centres: Array) -> Array:
    """Weights shaped (designs, anchors, points), falling to zero at each anchor's farthest neighbour."""
    n = x.shape[-1]
    neighbours = max(2, min(n, int(SPAN * n + 1e-7)))
    weights = np.empty((*centres.shape, n))
    for points, anchors, out in zip(x, centres, weights, strict=True):
        middles = (points[: n - neighbours] + points[neighbours:]) / 2
        first = middles.searchsorted(anchors)
        radius = np.maximum(anchors - points[first], points[first + neighbours - 1] - anchors)
        closeness, step = 1 / np.maximum(radius, 1e-90), max(1, CHUNK // n)
        for start in range(0, len(anchors), step):
            rows = slice(start, start + step)
            distance = np.abs(points - anchors[rows, None])
            distance *= closeness[rows, None]
            block = np.multiply(distance, distance, out=out[rows])
            distance *= block
            np.subtract(1, distance, out=distance)
            np.maximum(distance, 0, out=distance)
            np.multiply(distance, distance, out=block)
            block *= distance
    return weights


def _local_lines(weights: Array, x: Array, centres: Array, y: Array, trust: Array, otherwise: Array) -> Array:
    """The height of each anchor's weighted line. All the sums come from one matrix product."""
    designs, curves, n = y.shape
    terms = np.empty((designs, 5, curves, n))
    terms[:, 0] = trust
    for target, source, factor in ((1, 0, x), (2, 1, x), (3, 0, y), (4, 1, y)):
        np.multiply(terms[:, source], factor, out=terms[:, target])
    sums = (terms.reshape(designs, -1, n) @ weights.mT).reshape(designs, 5, curves, -1).swapaxes(0, 1)
    mean_x, mean_xx, mean_y, mean_xy = sums[1:] / np.maximum(sums[0], 1e-300)
    variance = mean_xx - mean_x**2
    slope = (mean_xy - mean_x * mean_y) / np.where(variance > 1e-6, variance, np.inf)
    return np.where(sums[0] > 0, mean_y + slope * (centres - mean_x), otherwise)


def _smooth_sorted(x: Array, y: Array) -> tuple[Array, Array]:
    """For x shaped (designs, n), sorted and of width one, and y shaped (designs, curves, n)."""
    found = [_anchors(row) for row in x]
    longest = max(map(len, found))
    anchors = np.array([row + row[-1:] * (longest - len(row)) for row in found])
    centres, y_at_anchors = pick(x, anchors), pick(y, anchors[:, None])
    position = np.array([np.interp(row, row[own], np.arange(len(own))) for row, own in zip(x, found, strict=True)])
    left = position.astype(np.intp)[:, None] + longest * np.arange(y.size // y.shape[-1]).reshape(len(y), -1, 1)
    fraction = (position - np.floor(position))[:, None]

    weights, trust = _tricube(x, centres), np.ones(1)
    heights = _local_lines(weights, x[:, None], centres[:, None], y, trust, y_at_anchors)
    for _ in range(ROBUSTNESS_STEPS):
        rises = np.diff(heights, append=heights[..., -1:])
        misses = np.abs(y - heights.take(left) - fraction * rises.take(left))
        cut = 6 * median(misses)
        settled = cut <= 1e-7 * average(misses)
        renewed = np.maximum(1 - (misses / np.where(settled, 1, cut)) ** 2, 0) ** 2
        trust = np.where(settled, trust, renewed) if settled.any() else renewed
        heights = _local_lines(weights, x[:, None], centres[:, None], y, trust, y_at_anchors)
    return centres, heights


def lowess(x: Array, y: Array) -> tuple[Array, Array]:
    """The corners of the smoothed curves: y is shaped (..., curves, n), and its curves share x, shaped (..., n).

    In a batch, a curve with fewer corners repeats its last.
    """
    n = x.shape[-1]
    low, width = x.min(-1, keepdims=True), np.ptp(x, axis=-1, keepdims=True)
    scaled = ratio(x - low, width, 0).reshape(-1, n)
    if np.abs(scaled - scaled[0]).max() < 1e-11:  # One design, stretched: the whole batch shares its weights.
        scaled = scaled[:1]
    order = np.argsort(scaled)
    scaled = pick(scaled, order)
    # Every neighbourhood holds the median, so sums about it do not cancel.
    middle = scaled[:, n // 2, None]
    centres, heights = _smooth_sorted(scaled - middle, pick(y.reshape(len(order), -1, n), order[:, None]))
    corners = (centres + middle).reshape(*(x.shape[:-1] if len(order) > 1 else ()), -1)
    return low + corners * width, heights.reshape(*y.shape[:-1], -1)
