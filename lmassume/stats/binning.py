"""The one way to cut observations into bins along some values."""

import numpy as np

from lmassume.stats.arrays import Array, pick, standardise


def bin_numbers(values: Array, count: int) -> Array:
    """Each observation's bin, from 0 with none empty: up to `count` bins of about equal size.

    The cuts are R's quantiles. Tied values stay together, and a few distinct values get a bin each.
    """
    n, rounded = values.shape[-1], standardise(values).round(9)
    order = np.argsort(rounded)
    ordered = pick(rounded, order)
    distinct = np.cumsum(np.diff(ordered, prepend=ordered[..., :1]) > 0, axis=-1)
    opens_bin = np.zeros((*values.shape[:-1], n + 1), dtype=np.intp)
    np.put_along_axis(opens_bin, distinct[..., (n - 1) * np.arange(1, count) // count] + 1, 1, axis=-1)
    in_order = np.where(distinct[..., -1:] < count, distinct, pick(np.cumsum(opens_bin, axis=-1), distinct))
    numbers = np.empty_like(order)
    np.put_along_axis(numbers, order, in_order, axis=-1)
    return numbers


def bin_means(values: Array, bins: Array, weights: Array | None = None) -> Array:
    """For one sample."""
    return np.bincount(bins, values if weights is None else weights * values) / np.bincount(bins, weights)
