"""The one least-squares solver: Gram-Schmidt on centred columns, for a whole batch at once.

Everything later works in the orthonormal basis. A quantity of the model (a coefficient, the mean at some x) is a
row of the design; its *loadings* say how it depends on the *effects*, the coordinates of y in that basis.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lmassume.stats.arrays import Array, average, column, ratio, sum_of_squares

Whitener = Callable[[Array], Array]

# A column is aliased when this little of its centred length is new, or when what is new is only rounding.
RANK_TOLERANCE = 1e-10
ROUNDING = 1e-14


def unchanged(values: Array) -> Array:
    return values


def weighted(weights: Array) -> Whitener:
    root = np.sqrt(weights)
    return lambda values: values * root


@dataclass(frozen=True)
class Basis:
    """`vectors = transform @ whiten(columns - centres)`, with a row of zeros for each aliased column."""

    vectors: Array
    transform: Array
    centres: Array
    kept: Array
    whiten: Whitener
    intercept: bool

    @cached_property
    def rank(self) -> Array:
        return np.asarray(self.kept.sum(-1))

    @cached_property
    def hat(self) -> Array:
        hat = np.einsum("...ji,...ji->...i", self.vectors, self.vectors)
        return np.where(hat > 1 - RANK_TOLERANCE, 1.0, hat)

    def centred(self, rows: Array) -> Array:
        return np.asarray(rows - rows[..., :1] * self.centres[..., None, :])

    def loadings(self, rows: Array) -> Array:
        """For design rows shaped (..., m, p)."""
        return np.asarray(self.centred(rows) @ self.transform.mT)

    def solve(self, y: Array) -> "Solution":
        level = average(y) if self.intercept else np.zeros(1)
        response = self.whiten(y - level)
        effects = np.matvec(self.vectors, response)
        explained = np.vecmat(effects, self.vectors)
        if self.intercept:
            effects[..., :1] += level / self.transform[..., 0, :1]
        return Solution(self, effects, np.subtract(response, explained, out=explained))


@dataclass(frozen=True)
class Solution:
    """A fitted linear model. In a weighted or generalised fit the residuals are the whitened ones."""

    basis: Basis
    effects: Array
    residuals: Array

    @property
    def n(self) -> int:
        return int(self.residuals.shape[-1])

    @cached_property
    def df(self) -> Array:
        return np.asarray(self.n - self.basis.rank)

    @cached_property
    def rss(self) -> Array:
        return sum_of_squares(self.residuals)

    @cached_property
    def sigma(self) -> Array:
        return np.asarray(np.sqrt(ratio(self.rss, self.df)))

    @cached_property
    def exact(self) -> Array:
        """Whether the residuals are only rounding error, so that no diagnostic means anything."""
        return np.asarray((self.df == 0) | (self.rss <= (10 * ROUNDING) ** 2 * sum_of_squares(self.effects)))

    def at(self, rows: Array) -> Array:
        """The fitted value of design rows shaped (..., m, p)."""
        return np.asarray(np.matvec(self.basis.centred(rows), np.vecmat(self.effects, self.basis.transform)))

    @cached_property
    def coefficients(self) -> Array:
        """NaN for an aliased column."""
        return np.where(self.basis.kept, self.at(np.eye(self.effects.shape[-1])), np.nan)


def orthogonalise(columns: Sequence[Array], n: int, *, intercept: bool = True, whiten: Whitener = unchanged) -> Basis:
    """As in R, a column that adds nothing to the ones before it is left out, in each sample on its own."""
    means = [np.zeros(1), *map(average, columns)] if intercept else [np.zeros(1)] * len(columns)
    design = [np.ones(n), *columns] if intercept else columns
    whitened = [whiten(values - mean) for values, mean in zip(design, means, strict=True)]
    batch, p = np.broadcast_shapes(*(values.shape[:-1] for values in whitened)), len(whitened)
    vectors, transform = np.empty((*batch, p, n)), np.zeros((*batch, p, p))
    centres, kept = np.zeros((*batch, p)), np.empty((*batch, p), dtype=bool)
    unit = np.sqrt(sum_of_squares(whitened[0]))
    for j, rest in enumerate(whitened):
        centres[..., j] = means[j][..., 0]
        recipe, earlier = transform[..., j, :], vectors[..., :j, :]
        recipe[..., j] = 1
        length = np.sqrt(sum_of_squares(rest))
        floor = np.maximum(RANK_TOLERANCE * length, ROUNDING * unit * np.abs(centres[..., j]))
        for _ in range(2 if j else 0):
            overlap = np.matvec(earlier, rest)
            if (np.abs(overlap) <= ROUNDING * column(length)).all():
                break
            rest = rest - np.vecmat(overlap, earlier)
            recipe -= np.vecmat(overlap, transform[..., :j, :])
            before, length = length, np.sqrt(sum_of_squares(rest))
            # Only heavy cancellation loses orthogonality, and a second pass restores it.
            if (length > 0.5 * before).all():
                break
        kept[..., j] = independent = length > floor
        scale = column(ratio(independent, length, 0))
        np.multiply(rest, scale, out=vectors[..., j, :])
        recipe *= scale
    return Basis(vectors, transform, centres, kept, whiten, intercept)


def solve(columns: Sequence[Array], y: Array, *, intercept: bool = True, whiten: Whitener = unchanged) -> Solution:
    return orthogonalise(columns, y.shape[-1], intercept=intercept, whiten=whiten).solve(y)


def solve_in_basis(basis: Basis, y: Array, *extra: Array, whiten: Whitener = unchanged) -> Solution:
    """Regress on the basis vectors themselves, so that the coefficients are effects."""
    return solve([*np.moveaxis(basis.vectors, -2, 0), *extra], y, intercept=False, whiten=whiten)
