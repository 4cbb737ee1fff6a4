"""A spread that changes along x."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import special

from lmassume.simulation.draws import Draws
from lmassume.simulation.faults.base import GradedFault
from lmassume.simulation.faults.mean import Growth
from lmassume.simulation.population import Data
from lmassume.stats.arrays import Array
from lmassume.stats.poisson import poisson_quantile

_POSITIONS, _SHARES = np.polynomial.legendre.leggauss(24)
# The share of the rows in the smaller of two groups.
SMALLER_SHARE = 0.2


@dataclass(frozen=True)
class Spread(GradedFault):
    """The error SD follows exp(s * log_spread(t)), scaled to leave the average variance as it was."""

    log_spread: Callable[[Array], Array]

    def errors(self, data: Data, draws: Draws) -> Array:
        average_variance = (np.exp(2 * self.s * self.log_spread(_POSITIONS)) * _SHARES / 2).sum(-1, keepdims=True)
        errors = self.s * self.log_spread(self.centred(data))
        errors -= np.log(average_variance) / 2
        np.exp(errors, out=errors)
        errors *= draws.z
        return np.asarray(errors)


class Multiplicative(Growth):
    """Growth with errors of at least 30% of the mean, so that the fan shows more than the bend."""

    @property
    def power(self) -> Array:
        return 1 - self.onset

    @property
    def spread(self) -> Array:
        widest = max(1, 0.3 * self.setting.middle / self.setting.noise)
        return np.asarray((1 + self.onset * (widest - 1)) * self.gain)


class Counts(GradedFault):
    """The errors blend into Poisson's, about a mean whose square root becomes straight.

    From the full severity y is a whole number, rounded without bias.
    """

    def _mean(self, straight: Array) -> Array:
        power, middle = 1 - self.onset / 2, self.setting.middle
        return np.asarray(middle * np.maximum(1 + power * (straight / middle - 1), 0) ** (1 / power))

    def recorded(self, y: Array, data: Data, draws: Draws) -> Array:
        noise, share = self.setting.noise, 1 - (1 - self.s) ** 2
        mean = self._mean(y - noise * draws.z)
        # The even part of the error fades out near a mean of zero, so that it takes no count below zero.
        even = noise + self.onset * (np.minimum(noise, mean / 2) - noise)
        blend = (1 - share) * (mean + even * draws.z) + share * poisson_quantile(mean, draws.z)
        whole = np.maximum(np.floor(blend + special.ndtr(draws.w)), 0)
        return np.asarray(np.where(self.onset < 1, blend, whole))

    def expected(self, centre: Array) -> Array:
        return self._mean(centre)

    def slope(self, nominal: float) -> float:
        return self.best_slope() if nominal else 0.0


class UnequalGroups(GradedFault):
    """The smaller group's SD is 4 to the power s times the other's; the average variance stays."""

    def errors(self, data: Data, draws: Draws) -> Array:
        times = 4.0**self.s
        usual = np.sqrt(1 - SMALLER_SHARE + SMALLER_SHARE * times**2)
        return np.asarray((1 + (times - 1) * data["x"]) / usual * draws.z)
