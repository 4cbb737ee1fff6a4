"""What a simulation's replicates add up to, each figure with its Monte Carlo error."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lmassume.simulation.experiment import Experiment
from lmassume.stats.arrays import Array, ratio

# Of the population's places along x: each region is a tenth of it.
REGIONS = {"low": slice(0, 2), "middle": slice(9, 11), "high": slice(18, 20)}
MEASURES = (
    *(f"slope.{name}" for name in ("bias", "sd", "se", "coverage", "rejection", "width")),
    *(f"mean.{name}" for name in ("bias.worst", "sd.worst", "coverage")),
    "prediction.coverage",
    *(f"prediction.coverage.{name}" for name in REGIONS),
    *(f"prediction.{name}" for name in ("miss.below", "miss.above", "width")),
)


class Measure(NamedTuple):
    value: float
    error: float


def is_rate(name: str) -> bool:
    return not {"coverage", "rejection", "miss"}.isdisjoint(name.split("."))


def average_of(values: Array) -> Measure:
    """Over replicates, which are independent; the places along x within one are not."""
    each = values @ np.full(values.shape[1], 1 / values.shape[1]) if values.ndim == 2 else values
    with np.errstate(invalid="ignore"):
        return Measure(float(values.mean()), float(each.std(ddof=1) / np.sqrt(len(each))))


def _spread_of(values: Array) -> Measure:
    variance = average_of((values - values.mean()) ** 2)
    return Measure(float(values.std(ddof=1)), float(ratio(variance.error, 2 * np.sqrt(variance.value), 0)))


@dataclass(frozen=True)
class Study:
    """What each replicate gave. A score that the model does not produce is absent."""

    experiment: Experiment
    replicates: int
    scores: dict[str, Array]
    # Whether the mean that is scored is that of a power of y, turned back.
    is_transformed: bool = False

    @property
    def true_slope(self) -> float:
        return self.experiment.population.true_slope

    @property
    def places(self) -> Array:
        population = self.experiment.population
        return population.grid[population.predictors.along or population.predictors.names[0]]

    @cached_property
    def measures(self) -> dict[str, Measure]:
        scores, found = self.scores, {}
        if "slope" in scores:
            found["slope.bias"] = average_of(scores["slope"] - self.true_slope)
            found["slope.sd"] = _spread_of(scores["slope"])
            found["slope.se"] = average_of(scores["slope.se"])
            found["slope.coverage"] = average_of(scores["slope.hit"])
            found["slope.rejection"] = average_of(scores["slope.rejected"])
            found["slope.width"] = average_of(scores["slope.width"])
        if np.isfinite(errors := scores["mean.error"][:, self.worst_place]).all():
            found["mean.bias.worst"], found["mean.sd.worst"] = average_of(errors), _spread_of(errors)
        if "mean.hit" in scores:
            found["mean.coverage"] = average_of(scores["mean.hit"])
        if "below" in scores:
            hits = ~(scores["below"] | scores["above"])
            found["prediction.coverage"] = average_of(hits)
            found |= {f"prediction.coverage.{name}": average_of(hits[:, part]) for name, part in REGIONS.items()}
            found["prediction.miss.below"] = average_of(scores["below"])
            found["prediction.miss.above"] = average_of(scores["above"])
            found["prediction.width"] = average_of(scores["prediction.width"])
        return found

    @cached_property
    def yardsticks(self) -> Array:
        """What an error in the line's height is set against: its SD, or half the scatter if that is more.

        With many rows the SD is so small that an error which no plot could show would exceed it.
        """
        population = self.experiment.population
        with np.errstate(invalid="ignore", over="ignore"):
            spreads = self.scores["mean.error"].std(0)
        return np.asarray(np.maximum(spreads, population.scatter / 2) if population.family.has_noise else spreads)

    @cached_property
    def worst_place(self) -> int:
        """Where on the grid the fitted mean's bias is largest beside its yardstick."""
        with np.errstate(invalid="ignore"):
            return int(np.argmax(np.abs(self.scores["mean.error"].mean(0)) / self.yardsticks))
