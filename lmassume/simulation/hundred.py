"""A hundred samples, each with a link of its own, and the slope's interval in each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from lmassume.model.fit import Interval
from lmassume.simulation.draws import of_seed
from lmassume.simulation.monte_carlo import slope_row
from lmassume.simulation.setup import RANGES, Setup
from lmassume.stats.arrays import Array

COUNT = 100


@dataclass(frozen=True)
class Hundred:
    seeds: Sequence[int]
    intervals: Interval
    truth: float

    @property
    def missed(self) -> Array:
        return np.asarray((self.intervals.low > self.truth) | (self.intervals.high < self.truth))


@lru_cache(maxsize=256)
def _hundred(setup: Setup) -> Hundred:
    seeds = [(setup.seed + step) % int(RANGES["seed"].high + 1) for step in range(COUNT)]
    experiment = setup.experiment()
    fit, population = experiment.fit(experiment.draw(of_seed(seeds, setup.n))), experiment.population
    ends = (values[:, 0] for values in fit.interval(slope_row(fit, population), setup.level))
    return Hundred(seeds, Interval(*ends), population.true_slope)


def hundred(setup: Setup) -> Hundred:
    """The first is the sample on show, without any edits."""
    return _hundred(replace(setup.long_run(), seed=setup.seed))
