"""A mean that is not the straight line, or the flat plane, that is fitted."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from lmassume.simulation.draws import Draws
from lmassume.simulation.faults.base import EVERYWHERE, GradedFault, tilt
from lmassume.simulation.population import Data
from lmassume.stats.arrays import Array, average, column

_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(16)


@dataclass(frozen=True)
class Curve(GradedFault):
    """The shape, a function of position, loses its own straight part, so the best line stays the setting's."""

    shape: Callable[[Array], Array]

    @cached_property
    def _straight_part(self) -> tuple[Array, Array, Array]:
        """Its rise and level, and the SD of what is left."""
        rise = tilt(self.shape(EVERYWHERE))
        rest = self.shape(EVERYWHERE) - rise * EVERYWHERE
        return rise, rest.mean(), rest.std()

    def centre(self, straight: Array, data: Data) -> Array:
        position, (rise, level, size) = self.setting.position(data["x"]), self._straight_part
        bend = self.shape(position) - level - rise * position
        return np.asarray(straight + 3 * self.setting.fault_unit * self.s**2 / size * bend)


class Logarithm(GradedFault):
    """A power of x that falls from 1 to the logarithm, with the setting's line as its best line."""

    def _power_of(self, x: Array) -> Array:
        return np.asarray(special.boxcox(np.maximum(x / self.setting.xmax, 1e-12), 1 - self.onset))

    @cached_property
    def _level_and_rise(self) -> tuple[Array, Array]:
        heights = self._power_of(self.setting.x_at(EVERYWHERE))
        return average(heights), tilt(heights)

    def centre(self, straight: Array, data: Data) -> Array:
        (level, rise), setting = self._level_and_rise, self.setting
        curve = setting.slope * setting.width * self.gain / rise * (self._power_of(data["x"]) - level)
        return np.asarray(straight - setting.line(data["x"]) + setting.middle + curve)

    def slope(self, nominal: float) -> float:
        return float(nominal * self.gain.item())


class Growth(GradedFault):
    """The inverse of a Box-Cox transformation, about the line's middle."""

    @property
    def power(self) -> Array:
        return np.asarray(1 - self.s**2)

    @property
    def spread(self) -> Array:
        """Of the errors before the transformation, in SDs of the noise."""
        return np.ones(1)

    def _grown(self, straight: Array, power: Array) -> Array:
        change = straight / self.setting.middle - 1
        if not power.any():
            return np.asarray(self.setting.middle * np.exp(change + power))
        base = 1 + power * change
        raised = np.copysign(np.abs(base) ** (1 / np.where(power > 0, power, 1)), base)
        return self.setting.middle * (raised if np.all(power > 0) else np.where(power > 0, raised, np.exp(change)))

    def errors(self, data: Data, draws: Draws) -> Array:
        return np.asarray(self.spread * draws.z)

    def recorded(self, y: Array, data: Data, draws: Draws) -> Array:
        return self._grown(y, self.power)

    def expected(self, centre: Array) -> Array:
        scattered = column(centre) + self.setting.noise * column(self.spread) * _NODES
        return np.asarray(self._grown(scattered, column(self.power)) @ _WEIGHTS / _WEIGHTS.sum())

    def slope(self, nominal: float) -> float:
        return self.best_slope() if nominal else 0.0


class Interaction(GradedFault):
    """The slope in x depends on x2, and is scored where x2 is 1."""

    @property
    def _twist(self) -> Array:
        return 3.75 * self.setting.fault_unit * self.s

    def centre(self, straight: Array, data: Data) -> Array:
        return np.asarray(straight + self._twist * data["x2"] * self.centred(data))

    def slope(self, nominal: float) -> float:
        return float(nominal + 2 * self._twist.item() / self.setting.width)


class Collinearity(GradedFault):
    """x and x2 straddle one value and share its slope. The VIF is 10 to the power 4s."""

    @staticmethod
    def severity_for(correlation: Array) -> Array:
        return np.asarray(-np.log10(1 - correlation**2) / 4)

    def predictors(self, data: Data, draws: Draws) -> Data:
        correlation = np.sqrt(1 - 10.0 ** (-4 * self.s))
        apart = self.setting.width / 12**0.5 * np.sqrt((1 - correlation) / (1 + correlation)) * draws.w
        return {"x": data["x"] + apart, "x2": data["x"] - apart}

    def centre(self, straight: Array, data: Data) -> Array:
        return np.asarray(straight + self.setting.slope / 2 * (data["x2"] - data["x"]))

    def slope(self, nominal: float) -> float:
        return nominal / 2
