"""Errors that are not normal. All but the ceiling keep their mean and variance."""

import numpy as np
from scipy import special

from lmassume.simulation.draws import Draws
from lmassume.simulation.faults.base import GradedFault
from lmassume.simulation.population import Data
from lmassume.stats.arrays import Array
from lmassume.stats.shape import normal_density


class Skewed(GradedFault):
    def errors(self, data: Data, draws: Draws) -> Array:
        safe = np.where(self.s > 1e-8, self.s, 1)
        return np.where(self.s > 1e-8, np.expm1(safe * draws.z - safe**2 / 2) / np.sqrt(np.expm1(safe**2)), draws.z)


class HeavyTails(GradedFault):
    def errors(self, data: Data, draws: Draws) -> Array:
        return np.asarray(draws.z * np.exp(0.15 * self.s * draws.z**2) * (1 - 0.6 * self.s) ** 0.75)


class LightTails(GradedFault):
    def errors(self, data: Data, draws: Draws) -> Array:
        s, flat = self.s, np.sqrt(3) * (2 * special.ndtr(draws.z) - 1)
        variance = (1 - s) ** 2 + s**2 + 2 * s * (1 - s) * np.sqrt(3 / np.pi)
        return np.asarray(((1 - s) * draws.z + s * flat) / np.sqrt(variance))


class TwoHumps(GradedFault):
    def errors(self, data: Data, draws: Draws) -> Array:
        return np.asarray((draws.z + 3 * self.s * np.sign(draws.w)) / np.sqrt(1 + 9 * self.s**2))


class Ceiling(GradedFault):
    """The top is three SDs above the line's high end. Severity lifts the scores until two in five reach it."""

    hides_effect = True

    @property
    def top(self) -> float:
        return self.setting.middle + self.setting.half_rise + 3 * self.setting.noise

    def centre(self, straight: Array, data: Data) -> Array:
        y_sd = np.hypot(self.setting.half_rise / 3**0.5, self.setting.noise)
        return np.asarray(straight + (1 - (1 - self.s) ** 2) * (self.top - self.setting.middle - y_sd / 4))

    def recorded(self, y: Array, data: Data, draws: Draws) -> Array:
        return np.asarray(np.minimum(y, self.top))

    def expected(self, centre: Array) -> Array:
        room = (self.top - centre) / self.setting.noise
        return np.asarray(centre - self.setting.noise * (normal_density(room, 0, 1) - room * special.ndtr(-room)))
