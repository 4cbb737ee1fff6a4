"""Errors that rows share."""

from dataclasses import dataclass

import numpy as np

from lmassume.model.remedies import GROUPS
from lmassume.simulation.draws import Draws
from lmassume.simulation.faults.base import GradedFault
from lmassume.simulation.population import Data
from lmassume.stats.arrays import Array, autoregress, average


class _Serial(GradedFault):
    """x rises in the order of collection, unless a better design has shuffled it."""

    persists, is_serial = False, True

    def collected(self, draws: Draws) -> Draws:
        return draws if draws.randomised else draws.in_order_of_u()


class TimeSeries(_Serial):
    def errors(self, data: Data, draws: Draws) -> Array:
        rho = 0.9 * self.s
        shocks = np.sqrt(1 - rho**2) * draws.z
        shocks[..., 0] = draws.z[..., 0]
        return autoregress(shocks, rho)


@dataclass(frozen=True)
class Clusters(_Serial):
    size: int
    correlation: float

    def columns_for(self) -> dict[str, str]:
        return {GROUPS: "group"}

    def predictors(self, data: Data, draws: Draws) -> Data:
        n = draws.u.shape[-1]
        return data | {"group": np.arange(n) // min(self.size, n // 5) + 1}

    def errors(self, data: Data, draws: Draws) -> Array:
        rho = self.correlation * self.s
        return np.asarray(np.sqrt(1 - rho) * draws.z + np.sqrt(rho) * draws.w[..., data["group"] - 1])


class RandomWalks(GradedFault):
    """x and the errors each keep a share of their last value. x keeps its range, and the errors their variance."""

    persists, is_serial = False, True

    @property
    def _kept(self) -> Array:
        return np.asarray(1 - (1 - self.s) ** 2)

    def predictors(self, data: Data, draws: Draws) -> Data:
        if draws.randomised:
            return data
        x, walk = data["x"], autoregress(draws.u - 0.5, self._kept)
        shares = (walk - walk.min(-1, keepdims=True)) / np.ptp(walk, axis=-1, keepdims=True)
        return data | {"x": x.min(-1, keepdims=True) + np.ptp(x, axis=-1, keepdims=True) * shares}

    def errors(self, data: Data, draws: Draws) -> Array:
        variances = autoregress(np.ones(draws.z.shape[-1]), self._kept**2)
        return np.asarray(autoregress(draws.z, self._kept) / np.sqrt(average(variances)))
