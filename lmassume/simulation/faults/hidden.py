"""Faults that the fit absorbs, so that the residuals cannot name them."""

import numpy as np
from scipy import special

from lmassume.model.remedies import NEW_PREDICTOR
from lmassume.simulation.draws import Draws
from lmassume.simulation.faults.base import GradedFault
from lmassume.simulation.population import Data
from lmassume.stats.arrays import Array


class Confounder(GradedFault):
    """A cause of y that has a correlation of 0.7 with x."""

    hides_effect = True

    def columns_for(self) -> dict[str, str]:
        return {NEW_PREDICTOR: "hidden"}

    def _usual_value(self, data: Data) -> Array:
        return 0.7 * 3**0.5 * self.centred(data)

    def predictors(self, data: Data, draws: Draws) -> Data:
        return data | {"hidden": self._usual_value(data) + np.sqrt(0.51) * draws.w}

    def centre(self, straight: Array, data: Data) -> Array:
        hidden = data["hidden"] if "hidden" in data else self._usual_value(data)
        return np.asarray(straight + self.setting.fault_unit * self.s * hidden)


class Selection(GradedFault):
    """The lowest outcomes at each x are never sampled, and more of them at low x."""

    persists = False

    def errors(self, data: Data, draws: Draws) -> Array:
        missing = 0.8 * self.s * (1 - draws.u)
        return np.asarray(-special.ndtri((1 - missing) * special.ndtr(-draws.z)))


class Offset(GradedFault):
    persists = False

    def errors(self, data: Data, draws: Draws) -> Array:
        return np.asarray(draws.z + 2.5 * self.setting.fault_size * self.s)


class NoisyX(GradedFault):
    """The share s/2 of x's variance is error of measurement, unrelated to the real x that y follows.

    The real x is drawn from the measured one, so that the mean stays straight and the plots stay clean.
    """

    hides_effect = True

    @property
    def _reliability(self) -> Array:
        return 1 - self.s / 2

    def centre(self, straight: Array, data: Data) -> Array:
        setting = self.setting
        return np.asarray(straight - (1 - self._reliability) * (setting.line(data["x"]) - setting.middle))

    def errors(self, data: Data, draws: Draws) -> Array:
        unseen_sd = np.sqrt(self._reliability * (1 - self._reliability) / 12) * self.setting.width
        return np.asarray(draws.z + self.setting.slope * unseen_sd / self.setting.noise * draws.w)
