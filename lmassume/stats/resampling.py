"""Bootstrap and randomisation inference. Resamples are a new leading batch axis for the one solver."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lmassume.stats.arrays import CHUNK, Array, column, dot, ratio, sum_of_squares
from lmassume.stats.inference import Uncertainty, classical, heteroscedasticity_consistent
from lmassume.stats.least_squares import Solution, solve_in_basis, weighted


@dataclass(frozen=True)
class Plan:
    resamples: int = 999
    seed: int = 0

    def run(self, solution: Solution, resample: Callable[[np.random.Generator, tuple[int, ...]], Array]) -> Array:
        """Call `resample` on cache-sized blocks; it draws an array of the given shape, which a batch shares."""
        generator, step = np.random.default_rng(self.seed), max(1, CHUNK // solution.residuals.size)
        shape = (*[1] * (solution.residuals.ndim - 1), solution.n)
        sizes = np.diff([*range(0, self.resamples, step), self.resamples])
        return np.concatenate([resample(generator, (int(size), *shape)) for size in sizes])


def central_range(draws: Array, level: float, axis: int) -> tuple[Array, Array]:
    """By the (n + 1) rule, under which a further draw falls inside with the stated probability."""
    quantile = np.nanquantile if np.isnan(draws).any() else np.quantile
    low, high = quantile(draws, [0.5 - level / 2, 0.5 + level / 2], axis=axis, method="weibull")
    return low, high


def _tail_share(draws: Array, observed: Array) -> Array:
    """The two-sided p-value of `observed` among draws along the first axis."""
    slack = 1e-10 * np.abs(observed)  # A resample that reproduces the data must count as a tie.
    tail = np.minimum((draws >= observed - slack).sum(0), (draws <= observed + slack).sum(0))
    return np.asarray(np.minimum(1, 2 * (tail + 1) / (np.isfinite(draws).sum(0) + 1)))


@dataclass(frozen=True)
class Bootstrap(Uncertainty):
    """Percentile intervals. `shifts` holds how far each resample moved the effects."""

    shifts: Array

    def margins(self, loadings: Array, level: float) -> tuple[Array, Array]:
        return central_range(np.matvec(loadings, self.shifts), level, axis=0)

    def p_value(self, loadings: Array, gap: Array) -> Array:
        return _tail_share(np.matvec(loadings, self.shifts), -gap)


def _bootstrap(solution: Solution, shifts: Array) -> Bootstrap:
    centred = np.moveaxis(np.nan_to_num(shifts - np.nanmean(shifts, axis=0)), 0, -1)
    usable = np.isfinite(shifts[..., :1]).sum(0)
    return Bootstrap(centred @ centred.mT / column(usable - 1), solution.df, shifts)


def pairs_bootstrap(solution: Solution, plan: Plan) -> Bootstrap:
    """Resample whole rows. A resample that cannot estimate every coefficient is set aside."""

    def resample(generator: np.random.Generator, shape: tuple[int, ...]) -> Array:
        picks = generator.integers(solution.n, size=(shape[0], solution.n)) + solution.n * column(np.arange(shape[0]))
        counts = np.bincount(picks.ravel(), minlength=picks.size).reshape(shape)
        refit = solve_in_basis(solution.basis, solution.residuals, whiten=weighted(counts))
        return np.where(column(refit.basis.rank == solution.basis.rank), np.nan_to_num(refit.coefficients), np.nan)

    return _bootstrap(solution, plan.run(solution, resample))


def wild_bootstrap(solution: Solution, plan: Plan) -> Bootstrap:
    """Flip the sign of each residual at random, leaving it at its own x."""

    def resample(generator: np.random.Generator, shape: tuple[int, ...]) -> Array:
        signs = np.where(generator.random(shape) < 0.5, -1.0, 1.0)
        return np.asarray(np.matvec(solution.basis.vectors, signs * solution.residuals))

    return _bootstrap(solution, plan.run(solution, resample))


@dataclass(frozen=True)
class Randomisation(Uncertainty):
    """Freedman and Lane's test: shuffle the residuals of the model in which the null hypothesis holds.

    With one predictor and a null slope of zero, that is shuffling y. The interval shuffles at the estimate.
    """

    solution: Solution
    plan: Plan
    studentised: bool

    def _statistic(self, values: Array, direction: Array) -> Array:
        vectors = self.solution.basis.vectors
        residuals = values - np.vecmat(np.matvec(vectors, values), vectors)
        if self.studentised:
            variance = sum_of_squares(residuals * ratio(direction, 1 - self.solution.basis.hat))
        else:
            variance = sum_of_squares(residuals) * sum_of_squares(direction) / self.df
        return ratio(dot(values, direction), np.sqrt(variance))

    def _shuffled(self, loadings: Array, gap: Array) -> Array:
        """The t statistic of each quantity under each shuffle."""

        def shuffles_of(quantity: int) -> Array:
            direction = np.vecmat(loadings[..., quantity, :], self.solution.basis.vectors)
            under_null = ratio(gap[..., quantity], sum_of_squares(direction))
            residuals = self.solution.residuals + column(under_null) * direction

            def resample(generator: np.random.Generator, shape: tuple[int, ...]) -> Array:
                orders = np.argsort(generator.random((shape[0], shape[-1])))
                return self._statistic(np.moveaxis(np.take(residuals, orders, axis=-1), -2, 0), direction)

            return self.plan.run(self.solution, resample)

        return np.stack([shuffles_of(quantity) for quantity in range(loadings.shape[-2])], axis=-1)

    def margins(self, loadings: Array, level: float) -> tuple[Array, Array]:
        error = self.standard_error(loadings)
        low, high = central_range(np.nan_to_num(self._shuffled(loadings, np.zeros_like(error))), level, axis=0)
        return -high * error, -low * error

    def p_value(self, loadings: Array, gap: Array) -> Array:
        return _tail_share(self._shuffled(loadings, gap), ratio(gap, self.standard_error(loadings)))


def randomisation(solution: Solution, plan: Plan, *, studentised: bool) -> Randomisation:
    usual = heteroscedasticity_consistent(solution, 3) if studentised else classical(solution)
    return Randomisation(usual.covariance, usual.df, solution, plan, studentised)
