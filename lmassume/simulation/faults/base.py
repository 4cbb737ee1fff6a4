"""What the Lab's faults have in common."""

from dataclasses import dataclass

import numpy as np

from lmassume.simulation.draws import evenly
from lmassume.simulation.population import Data, Fault
from lmassume.simulation.settings import Setting
from lmassume.stats.arrays import Array, average

# Positions from 0 to 1, close enough together to average over.
EVERYWHERE = evenly(2000).u
# A kind that one remedy cures exactly is fully that kind from the usual severity up. Beyond it, it only grows.
FULL_SEVERITY = 0.6


@dataclass(frozen=True)
class GradedFault(Fault):
    """Sized to a setting, and absent at severity zero. Several severities make a batch of one sample's frames."""

    setting: Setting
    s: Array

    def centred(self, data: Data) -> Array:
        """x, from -1 to 1 over its range."""
        return np.asarray((data["x"] - self.setting.x_at(np.asarray(0.5))) * (2 / self.setting.width))

    @property
    def onset(self) -> Array:
        """From 0 to 1 as severity rises to `FULL_SEVERITY`."""
        return np.asarray(np.minimum(self.s / FULL_SEVERITY, 1) ** 2)

    @property
    def gain(self) -> Array:
        return np.asarray(1 + np.maximum(self.s - FULL_SEVERITY, 0))

    def best_slope(self) -> float:
        """Of the mean of what is recorded, for one severity."""
        heights = self.expected(self.setting.line(self.setting.x_at(EVERYWHERE)))
        return float(tilt(heights).item() / self.setting.width)


def tilt(heights: Array) -> Array:
    """The best line's rise over the whole range, for heights at `EVERYWHERE`."""
    return np.asarray(average((EVERYWHERE - 0.5) * heights) / np.var(EVERYWHERE))
