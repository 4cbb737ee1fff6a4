"""A setup's long run. It does not depend on the seed, so all visitors share it, in bounded caches."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from lmassume.errors import InputError
from lmassume.model.remedies import REMEDIES
from lmassume.simulation import monte_carlo
from lmassume.simulation.measures import Measure, Study
from lmassume.simulation.setup import Setup
from lmassume.simulation.verdicts import Names, Verdict, judge
from lmassume.stats.arrays import Array

# The long run has a seed of its own, so that a verdict does not change with the sample on show.
SEED = 20_270_101


@lru_cache(maxsize=48)
def _study(setup: Setup) -> Study:
    experiment = setup.experiment()
    return monte_carlo.run(experiment, monte_carlo.replicates_for(experiment), SEED)


def study(setup: Setup) -> Study:
    """Every replicate's scores, about half a megabyte."""
    return _study(setup.long_run())


@lru_cache(maxsize=256)
def _null_p_values(setup: Setup) -> Array:
    experiment = setup.experiment()
    return monte_carlo.p_values_of_truth(experiment, monte_carlo.replicates_for(experiment), SEED)


def null_p_values(setup: Setup) -> Array:
    return _null_p_values(setup.long_run())


@dataclass(frozen=True)
class Summary:
    verdicts: tuple[Verdict, ...]
    measures: dict[str, Measure]
    replicates: int
    # The sign of the lowest x and of the lowest y in any replicate.
    lowest_signs: tuple[float, float]


def summarised(found: Study, names: Names, measures: dict[str, Measure]) -> Summary:
    x, y = np.sign(found.scores["lowest"].min(0)).tolist()
    return Summary(judge(found, names), measures, found.replicates, (x, y))


@lru_cache(maxsize=4096)
def _summary(setup: Setup) -> Summary:
    return summarised(found := _study(setup), setup.example, found.measures)


def summary(setup: Setup) -> Summary:
    """Small enough to keep for thousands of setups."""
    return _summary(setup.long_run())


def summary_or_reason(setup: Setup) -> Summary | str:
    """For a list of remedies, of which some may not apply."""
    try:
        return summary(setup)
    except InputError as error:
        return str(error)


@lru_cache(maxsize=4096)
def _refusals(plain: Setup, lowest_signs: tuple[float, float]) -> dict[str, str]:
    """Each remedy is posed on a batch of one sample, whose x and y reach as low as the long run's."""
    sample, found = plain.sample(), {}
    x, y = (np.abs(sample[name]).reshape(1, -1) for name in "xy")
    for values, sign in zip((x, y), lowest_signs, strict=True):
        if sign <= 0:
            values[0, values.argmin()] = sign
    probe = sample.with_values(x=x, y=y)
    for slug, remedy in REMEDIES.items():
        experiment = replace(plain.experiment(), remedy=remedy)
        try:
            monte_carlo.replicates_for(experiment)
            experiment.model(probe).pose(probe)
        except InputError as error:
            found[slug] = str(error)
    return found


def refusals(setup: Setup) -> dict[str, str]:
    """Why each remedy that cannot apply to this setup cannot, without running any of them."""
    return _refusals(setup.baseline().long_run(), summary(replace(setup, remedy="")).lowest_signs)
