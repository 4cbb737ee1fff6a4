"""Poisson counts from normal draws, so that a count follows its mean without being drawn again."""

import numpy as np
from scipy import special

from lmassume.stats.arrays import Array

# Below this mean the probabilities are summed. Above it an expansion is good to about a thousandth of a count.
_SMALL = 6


def _by_summing(mean: Array, share: Array) -> Array:
    count, term = np.zeros(mean.shape), np.exp(-mean)
    left = share - term
    for value in range(1, 10 * _SMALL):
        if not (beyond := left > 0).any():
            break
        count += beyond
        term *= mean / value
        left -= term
    return count


def poisson_quantile(mean: Array, score: Array) -> Array:
    """The count that lies as far into its distribution as `score` does into a standard normal.

    scipy's exact quantile is a hundred times slower. The expansion is Cornish and Fisher's.
    """
    mean, score = np.broadcast_arrays(mean, score)
    root, square = np.sqrt(np.maximum(mean, _SMALL)), score * score
    third = (-8 / 405 + square * (7 / 810 + square / 270)) / root - score * (1 / 36 + square / 72)
    counts = np.maximum(np.floor(mean + root * score + 1 / 3 + square / 6 + third / root), 0)
    small = mean < _SMALL
    counts[small] = _by_summing(mean[small], special.ndtr(score[small]))
    return np.asarray(counts)
