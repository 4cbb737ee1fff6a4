"""Simulated data and their consequences, as tables."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from lmassume.api.foreign import as_model
from lmassume.api.stakes import Stakes
from lmassume.api.worded import Worded
from lmassume.diagnosis.subject import StudyDesign
from lmassume.entries import Range
from lmassume.errors import DataWarning, InputError
from lmassume.model.remedies import NEW_PREDICTOR, Remedy, find_remedy
from lmassume.simulation import monte_carlo
from lmassume.simulation.measures import MEASURES, Measure
from lmassume.simulation.setup import OVERRIDES, RANGES, Setup
from lmassume.simulation.verdicts import judge

_RANGES = RANGES | {"n": Range(10, 1_000_000, whole=True), "reps": Range(2, 1_000_000, whole=True)}


def _checked(**numbers: Any) -> dict[str, Any]:
    return {name: _RANGES[name].check(name, value) for name, value in numbers.items()}


def _overrides(**numbers: float | None) -> dict[str, Any]:
    return _checked(**{name: value for name, value in numbers.items() if value is not None})


def _warned(setup: Setup) -> Setup:
    if any(getattr(setup, key) not in (None, getattr(setup.example, key)) for key in OVERRIDES):
        warnings.warn(setup.adjustment, DataWarning, stacklevel=3)
    return setup


def sample_table(setup: Setup) -> pd.DataFrame:
    """A confounder is included only once a remedy has added it to the model."""
    sample, experiment = setup.sample(), setup.experiment()
    unmeasured = {experiment.population.fault.columns_for().get(NEW_PREDICTOR)} - {experiment.column}
    return pd.DataFrame({name: sample[name] for name in ("x", "y", *sample.variables) if name not in unmeasured})


def simulate(
    scenario: str = "valid",
    kind: str | None = None,
    severity: float = 0.6,
    n: int = 250,
    seed: int = 1,
    noise: float | None = None,
    *,
    setting: str = "classic",
    intercept: float | None = None,
    slope: float | None = None,
    xmin: float | None = None,
    xmax: float | None = None,
) -> pd.DataFrame:
    """The sample that the Lab shows for these values: x, y, and any group or x2.

    `setting` is "classic", "story" or an instructor's own; the noise and the last four override its numbers.
    """
    line = _overrides(noise=noise, intercept=intercept, slope=slope, xmin=xmin, xmax=xmax)
    numbers = _checked(severity=severity, n=n, seed=seed)
    return sample_table(_warned(Setup(scenario, kind or "", setting=setting, **numbers, **line)))


def _measures_table(found: Mapping[str, Measure]) -> pd.DataFrame:
    values = np.array([found.get(name, (np.nan, np.nan)) for name in MEASURES])
    return pd.DataFrame(values, index=pd.Index(MEASURES, name="measure"), columns=["value", "mc.error"])


def _of_model(stakes: Stakes, remedy: Remedy | None, reps: int | None, seed: int) -> pd.DataFrame:
    likeness = stakes.likeness
    study = likeness.study(remedy, stakes.level, reps, seed)
    verdicts = [(f"{each.goal}: {each.word}", each.evidence) for each in judge(study, likeness)]
    paragraphs = [("", likeness.headline(study)), *verdicts, ("", likeness.assumptions)]
    return Worded.of(_measures_table(likeness.measures(study)), paragraphs)


def consequences(
    scenario: Any = "valid",
    kind: str | None = None,
    severity: float = 0.6,
    n: int = 250,
    reps: int | None = None,
    seed: int = 1,
    remedy: str | None = None,
    noise: float | None = None,
    level: float = 0.95,
    *,
    setting: str = "classic",
    intercept: float | None = None,
    slope: float | None = None,
    xmin: float | None = None,
    xmax: float | None = None,
    term: str | None = None,
    in_order: bool = False,
    group: str | None = None,
) -> pd.DataFrame:
    """Bias, coverage and width over `reps` samples, each with its Monte Carlo error.

    Rates are fractions. A measure that the remedy's model does not estimate is NaN. In place of a scenario, give a
    fitted model: the samples are then like its data, and the slope is `term`. `in_order` and `group` are `diagnose`'s.
    """
    reps, seed = None if reps is None else _checked(reps=reps)["reps"], _checked(seed=seed)["seed"]
    if not isinstance(scenario, str):
        model = as_model(scenario)
        stakes = Stakes.of(model, StudyDesign(in_order=in_order, group=group), term or kind, level)
        return _of_model(stakes, find_remedy(remedy) if remedy else model.remedy, reps, seed)
    if term or in_order or group:
        raise InputError("term, in_order and group are for a fitted model, not for a scenario.")
    line = _overrides(noise=noise, intercept=intercept, slope=slope, xmin=xmin, xmax=xmax)
    numbers = _checked(severity=severity, n=n, level=level)
    setup = _warned(Setup(scenario, kind or "", remedy=remedy or "", setting=setting, **numbers, **line))
    return _measures_table(monte_carlo.run(setup.experiment(), reps or monte_carlo.MOST_REPLICATES, seed).measures)
