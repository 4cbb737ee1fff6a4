"""Small operations along the observation axis."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# Arrays of about this many numbers stay in the processor's cache.
CHUNK = 60_000


def column(values: Array | float) -> Array:
    """One number per sample, shaped to broadcast against that sample's observations."""
    return np.asarray(values)[..., None]


def average(values: Array) -> Array:
    return column(np.einsum("...i->...", values) / values.shape[-1])


def dot(left: Array, right: Array) -> Array:
    return np.asarray(np.vecdot(left, right))


def sum_of_squares(values: Array) -> Array:
    return dot(values, values)


def ratio(top: Array | float, bottom: Array | float, otherwise: float = np.nan) -> Array:
    """`top / bottom`, and `otherwise` where the bottom is not positive."""
    positive = np.asarray(bottom) > 0
    return np.where(positive, top / np.where(positive, bottom, 1), otherwise)


def standardise(values: Array) -> Array:
    centred = values - average(values)
    return ratio(centred, np.sqrt(average(centred * centred)), 0)


def median(values: Array) -> Array:
    # Sorting is vectorised in numpy, and several times as fast as `np.median`'s partition.
    ordered, n = np.sort(values), values.shape[-1]
    return column(ordered[..., (n - 1) // 2] + ordered[..., n // 2]) / 2


def pick(values: Array, index: Array) -> Array:
    """`values[index]` for each sample, when either may lack the other's batch axes."""
    if values.ndim == 1:
        return np.asarray(values[index])
    if index.size == index.shape[-1]:
        return np.take(values, index.ravel(), axis=-1)
    return np.take_along_axis(values, index, axis=-1)


def stack(columns: Sequence[Array], axis: int) -> Array:
    return np.stack(np.broadcast_arrays(*columns), axis=axis)


def ranks(values: Array) -> Array:
    """0 for the smallest value, and so on; ties go by position."""
    order = np.argsort(values, kind="stable")
    result = np.empty_like(order)
    np.put_along_axis(result, order, np.arange(values.shape[-1]), axis=-1)
    return result


def group_sums(values: Array, groups: Array) -> Array:
    """Sums within the groups that one row of labels gives, in the order of the sorted labels."""
    order = np.argsort(groups, kind="stable")
    starts = np.unique(groups[order], return_index=True)[1]
    return np.add.reduceat(values[..., order], starts, axis=-1)


def group_means(values: Array, groups: Array) -> Array:
    return ratio(group_sums(values, groups), np.unique(groups, return_counts=True)[1])


def autoregress(shocks: Array, rho: Array) -> Array:
    """The series e[i] = rho * e[i - 1] + shocks[i], by doubling the lag instead of looping over rows."""
    series, lag = np.asarray(shocks + 0 * rho), 1
    while lag < series.shape[-1]:
        series[..., lag:] += rho * series[..., :-lag]
        rho, lag = rho * rho, 2 * lag
    return series
