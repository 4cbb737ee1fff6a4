"""Ways in which errors can fail to be independent and equally spread, each fitted by restricted likelihood (REML)."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lmassume.stats.arrays import Array, autoregress, average, column, dot, group_sums, median, ratio, sum_of_squares
from lmassume.stats.least_squares import Basis, Solution, solve_in_basis


class Pattern(ABC):
    """A covariance of the errors. Its parameters may have a leading axis, to try several values at once."""

    @abstractmethod
    def whiten(self, values: Array) -> Array:
        """Takes the pattern out."""

    @abstractmethod
    def colour(self, values: Array) -> Array:
        """Puts it in."""

    @property
    @abstractmethod
    def log_determinant(self) -> Array: ...

    def row_variances(self, before: Array) -> Array:
        """Of each row's error, once coloured."""
        return before


@dataclass(frozen=True)
class Spread(Pattern):
    """Each row has an SD of its own."""

    sd: Array

    def whiten(self, values: Array) -> Array:
        return np.asarray(values / self.sd)

    def colour(self, values: Array) -> Array:
        return np.asarray(values * self.sd)

    @property
    def log_determinant(self) -> Array:
        return np.asarray(2 * np.log(self.sd).sum(-1))

    def row_variances(self, before: Array) -> Array:
        return np.asarray(before * self.sd**2)


@dataclass(frozen=True)
class Shared(Pattern):
    """Each group, numbered from 0, adds a random multiple of `along`, with this variance beside a row's own."""

    groups: Array
    along: Array
    variance: Array

    @cached_property
    def lengths(self) -> Array:
        return np.bincount(self.groups, self.along**2)

    def _stretched(self, values: Array, power: float) -> Array:
        multiples = ratio(group_sums(values * self.along, self.groups), self.lengths, 0)
        change = (1 + column(self.variance) * self.lengths) ** power - 1
        return np.asarray(values + (change * multiples)[..., self.groups] * self.along)

    def whiten(self, values: Array) -> Array:
        return self._stretched(values, -0.5)

    def colour(self, values: Array) -> Array:
        return self._stretched(values, 0.5)

    @property
    def log_determinant(self) -> Array:
        return np.asarray(np.log1p(column(self.variance) * self.lengths).sum(-1))

    def row_variances(self, before: Array) -> Array:
        return np.asarray(before + self.variance * self.along**2)


@dataclass(frozen=True)
class Carried(Pattern):
    """AR(1) within each series: a share `rho` of an error carries over to that series' next row."""

    series: Array
    rho: Array

    @cached_property
    def _order(self) -> Array:
        return np.argsort(self.series, kind="stable")

    @cached_property
    def previous(self) -> Array:
        """The position of the row before, or -1 at the start of a series."""
        order, found = self._order, np.full(len(self.series), -1)
        found[order[1:]] = np.where(np.diff(self.series[order]) == 0, order[:-1], -1)
        return found

    def whiten(self, values: Array) -> Array:
        rho = column(self.rho) * (self.previous >= 0)
        return np.asarray((values - rho * values[..., self.previous]) / np.sqrt(1 - rho**2))

    def colour(self, values: Array) -> Array:
        shocks = values * np.sqrt(1 - self.rho**2 * (self.previous >= 0))
        places, joined = np.arange(len(self.series)), autoregress(shocks[..., self._order], self.rho)
        starts = np.maximum.accumulate(np.where(self.previous[self._order] < 0, places, 0))
        if starts.any():  # Each series forgets what the one before it left.
            joined -= (starts > 0) * self.rho ** (places - starts + 1) * joined[..., starts - 1]
        return np.asarray(joined[..., np.argsort(self._order)])

    @property
    def log_determinant(self) -> Array:
        return np.asarray((self.previous >= 0).sum() * np.log(1 - self.rho**2))


def allowing_for(solution: Solution, pattern: Pattern) -> tuple[Array, Solution]:
    """Twice the gain in restricted log-likelihood, and the fit with the pattern taken out."""
    refit = solve_in_basis(solution.basis, solution.residuals, whiten=pattern.whiten)
    scales = np.where(refit.basis.kept, np.diagonal(refit.basis.transform, axis1=-2, axis2=-1), 1)
    misfit = solution.df * np.log(np.maximum(refit.rss / solution.rss, 1e-30))
    return 2 * np.log(scales).sum(-1) - misfit - pattern.log_determinant, refit


def log_variances(solution: Solution, along: Basis, start: Array | None = None) -> tuple[Array, Array]:
    """The log variance as a combination of `along`, with the line held still, and roughly the gain that it gives."""

    def smoothed(values: Array) -> Array:
        return np.asarray(np.vecmat(np.matvec(along.vectors, values), along.vectors))

    room, squares = 1 - solution.basis.hat, solution.residuals**2 / solution.sigma**2
    own = ratio(squares, room, 1)
    logs = smoothed(np.log(own + 0.01 * median(own) + 1e-8)) if start is None else start
    for _ in range(6):
        left = squares * np.exp(-logs)
        # The cap keeps one wild row from throwing a step far past the answer.
        logs = logs + smoothed(np.minimum(left / average(left) * room.mean(), 15) - room)
        logs = np.clip(logs - average(logs), -14, 14)
    gain = -solution.df * np.log(dot(squares, np.exp(-logs)) / solution.df) - dot(room, logs)
    return logs, gain


def fit_spread(solution: Solution, along: Basis, logs: Array) -> tuple[Spread, float, Solution]:
    """From a first guess, by turns with the line."""
    tried = []
    for _ in range(3):
        gain, refit = allowing_for(solution, spread := Spread(np.exp(logs / 2)))
        tried.append((spread, float(gain), refit))
        logs = np.clip(logs + log_variances(refit, along, np.zeros(1))[0], -14, 14)
    return max(tried, key=lambda each: each[1])


def rough_share(solution: Solution, groups: Array, along: Array) -> tuple[float, float]:
    """The gain and the variance of the likeliest `Shared`, with the line held still."""
    lengths = np.bincount(groups, along**2)
    tried = Shared(groups, along, ratio(np.geomspace(0.05, 1e5, 40), lengths.mean(), 0))
    squares = ratio(np.bincount(groups, along * solution.residuals) ** 2, lengths, 0)
    left = 1 - dot(1 - 1 / (1 + column(tried.variance) * lengths), squares) / solution.rss
    gains = -solution.df * np.log(np.maximum(left, 1e-30)) - tried.log_determinant
    return float(gains.max()), float(tried.variance[gains.argmax()])


def fit_share(solution: Solution, groups: Array, along: Array) -> tuple[Shared, float]:
    # The line has absorbed part of what the groups share, so the first guess is low.
    variances = rough_share(solution, groups, along)[1] * np.array([1, 1.4, 2, 4])
    gains = allowing_for(solution, Shared(groups, along, variances))[0]
    return Shared(groups, along, variances[gains.argmax()]), float(gains.max())


def fit_carry(solution: Solution, series: Array) -> tuple[Carried, float]:
    previous = Carried(series, np.zeros(())).previous
    later, earlier = solution.residuals[previous >= 0], solution.residuals[previous[previous >= 0]]
    raw = ratio(2 * dot(later, earlier), sum_of_squares(later) + sum_of_squares(earlier), 0)
    tried = np.clip(raw + np.arange(4) * (1 + 2 * raw) / solution.df, -0.995, 0.995)
    gains = allowing_for(solution, Carried(series, tried))[0]
    return Carried(series, tried[gains.argmax()]), float(gains.max())
