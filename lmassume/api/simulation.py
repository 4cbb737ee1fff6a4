"""Simulated data and their consequences, as tables."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from lmassume.entries import Range
from lmassume.errors import DataWarning
from lmassume.model.remedies import NEW_PREDICTOR
from lmassume.simulation import monte_carlo
from lmassume.simulation.measures import MEASURES
from lmassume.simulation.setup import OVERRIDES, RANGES, Setup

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


def consequences(
    scenario: str = "valid",
    kind: str | None = None,
    severity: float = 0.6,
    n: int = 250,
    reps: int = 2000,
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
) -> pd.DataFrame:
    """Bias, coverage and width over `reps` samples, each with its Monte Carlo error.

    Rates are fractions. A measure that the remedy's model does not estimate is NaN.
    """
    line = _overrides(noise=noise, intercept=intercept, slope=slope, xmin=xmin, xmax=xmax)
    numbers = _checked(severity=severity, n=n, level=level)
    setup = _warned(Setup(scenario, kind or "", remedy=remedy or "", setting=setting, **numbers, **line))
    found = monte_carlo.run(setup.experiment(), *_checked(reps=reps, seed=seed).values()).measures
    values = np.array([found.get(name, (np.nan, np.nan)) for name in MEASURES])
    return pd.DataFrame(values, index=pd.Index(MEASURES, name="measure"), columns=["value", "mc.error"])
