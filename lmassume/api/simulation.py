"""Simulated data and their consequences, as tables."""

from typing import Any

import numpy as np
import pandas as pd

from lmassume.simulation import monte_carlo
from lmassume.simulation.setup import RANGES, Range, Setup

_RANGES = RANGES | {"n": Range(10, 1_000_000, whole=True), "reps": Range(2, 1_000_000, whole=True)}


def _checked(**numbers: Any) -> dict[str, Any]:
    return {name: _RANGES[name].check(name, value) for name, value in numbers.items()}


def sample_table(setup: Setup) -> pd.DataFrame:
    """A confounder is included only once a remedy has added it to the model."""
    sample = setup.sample()
    names = [name for name in ("x", "y", "x2", "group") if name in sample.variables]
    names += ["hidden"] * ("hidden" in sample.variables and setup.remedy == "add-predictor")
    return pd.DataFrame({name: sample[name] for name in names})


def simulate(
    scenario: str = "valid",
    kind: str | None = None,
    severity: float = 0.6,
    n: int = 250,
    seed: int = 1,
    noise: float = 2.0,
) -> pd.DataFrame:
    """The sample that the Lab shows for these settings: x, y, and any group or x2."""
    return sample_table(Setup(scenario, kind or "", **_checked(severity=severity, n=n, seed=seed, noise=noise)))


def consequences(
    scenario: str = "valid",
    kind: str | None = None,
    severity: float = 0.6,
    n: int = 250,
    reps: int = 2000,
    seed: int = 1,
    remedy: str | None = None,
    noise: float = 2.0,
    level: float = 0.95,
) -> pd.DataFrame:
    """Bias, coverage and width over `reps` samples, each with its Monte Carlo error.

    Rates are fractions. A measure that the remedy's model does not estimate is NaN.
    """
    numbers = _checked(severity=severity, n=n, noise=noise, level=level)
    setup = Setup(scenario, kind or "", remedy=remedy or "", **numbers)
    found = monte_carlo.run(setup, *_checked(reps=reps, seed=seed).values()).measures
    values = np.array([found.get(name, (np.nan, np.nan)) for name in monte_carlo.MEASURES])
    return pd.DataFrame(values, index=pd.Index(monte_carlo.MEASURES, name="measure"), columns=["value", "mc.error"])
