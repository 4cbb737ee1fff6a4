"""One unusual row."""

from dataclasses import dataclass

import numpy as np

from lmassume.simulation.draws import Draws
from lmassume.simulation.faults.base import GradedFault
from lmassume.simulation.population import Data
from lmassume.stats.arrays import Array


@dataclass(frozen=True)
class OnePoint(GradedFault):
    """The row nearest a position moves along the line by so many ranges, and off it by so many fault units."""

    nearest: float
    along: float = 0
    off: float = 0

    persists = False

    def _chosen(self, draws: Draws) -> Array:
        return np.asarray(np.arange(draws.u.shape[-1]) == np.abs(draws.u - self.nearest).argmin(-1, keepdims=True))

    def predictors(self, data: Data, draws: Draws) -> Data:
        if not self.along:
            return data
        return data | {"x": data["x"] + self.along * self.setting.width * self.s * self._chosen(draws)}

    def errors(self, data: Data, draws: Draws) -> Array:
        return np.asarray(draws.z + self.off * self.setting.fault_size * self.s * self._chosen(draws))
