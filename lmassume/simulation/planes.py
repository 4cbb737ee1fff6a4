"""Samples with two predictors, for the plane, the twist and the wobble."""

from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from lmassume.formula.terms import additive, parse
from lmassume.model.fit import Fit, Model
from lmassume.model.sample import Sample
from lmassume.simulation import processes
from lmassume.simulation.draws import X_MAX, of_seed
from lmassume.simulation.scenarios import SCENARIOS, every_kind
from lmassume.simulation.setup import Setup
from lmassume.stats.arrays import Array
from lmassume.stats.estimators import ridge
from lmassume.stats.least_squares import solve

# Fewer and noisier points than the Lab's, so that residuals can be seen in a cloud.
N, NOISE = 120, 6.0
PLANE = Model(additive("y", "x", "x2"))


@dataclass(frozen=True)
class Specimen:
    """One of the Lab's setups, with a second predictor of slope one added."""

    label: str
    setup: Setup
    note: str
    # How much of x2 is x.
    overlap: float = 0

    def fit(self, seed: int, severities: Array) -> Fit:
        draws = of_seed(seed, self.setup.n)
        sample = self.setup.draw(draws, severities)
        x2 = X_MAX * (self.overlap * draws.u + (1 - self.overlap) * draws.u2)
        return PLANE.fit(sample.with_values(x2=x2, y=sample["y"] + x2))


@cache
def gallery() -> dict[str, Specimen]:
    """The valid models come first."""
    plain = Setup(n=N, noise=NOISE)
    found = {
        kind.slug: Specimen(
            f"{scenario.label}: {kind.label}", replace(plain, scenario=scenario.slug, kind=kind.slug), kind.why
        )
        for scenario, kind in every_kind()
        if scenario.in_lab
    }
    odd = {
        "related": Specimen(
            "Valid: Related predictors", plain, "The model does not ask for unrelated predictors.", 0.7
        ),
        "noisy": Specimen("Valid: Large noise", replace(plain, noise=20), "A low R² breaks no assumption."),
    }
    return {slug: each for slug, each in found.items() if not each.setup.is_faulty} | odd | found


TWIST_REACH = 3
_TWISTING = replace(
    SCENARIOS["two-predictors"].kinds["interaction"],
    process=processes.interacting(lambda draws: TWIST_REACH * (2 * draws.u2 - 1)),
)


def twisted(formula: str, seed: int, severities: Array, origin: float = 0) -> Fit:
    """`origin` is where x is measured from. x2 gets a main effect, which sets the slices apart."""
    sample = _TWISTING.draw(of_seed(seed, N), severities, NOISE / 2)
    return Model(parse(formula, list(sample.variables))).fit(
        sample.with_values(x=sample["x"] - origin, y=sample["y"] - 4 * sample["x2"])
    )


CORRELATIONS = np.array([0, 0.5, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99, 0.995, 0.999])
PENALTIES = np.geomspace(1e-3, 100, 16)
COLLINEAR = Setup("two-predictors", "collinear", n=50, noise=NOISE)
REPLICATES = 300


def collinear(seeds: int | range, setup: Setup = COLLINEAR, correlations: Array = CORRELATIONS) -> Sample:
    """The same draws at each correlation, which is the first axis."""
    severities = processes.collinear_severity(correlations)
    return setup.draw(of_seed(seeds, setup.n), severities[:, None] if isinstance(seeds, range) else severities)


def ridge_path(sample: Sample) -> Array:
    """Both slopes at each penalty, which is the first axis."""
    return np.stack([ridge([sample["x"], sample["x2"]], sample["y"], penalty) for penalty in PENALTIES])


@dataclass(frozen=True)
class Errors:
    """Of the slope in x, whose truth is one. Replicates are the last axis."""

    values: Array

    @cached_property
    def bias(self) -> Array:
        return np.asarray(self.values.mean(-1))

    @cached_property
    def sd(self) -> Array:
        return np.asarray(self.values.std(-1))

    @property
    def total(self) -> Array:
        return np.asarray(np.hypot(self.bias, self.sd))


@dataclass(frozen=True)
class Scoreboard:
    slopes: Array
    plain: Errors
    dropped: Errors
    ridge: Errors


def score_repairs(sample: Sample) -> Scoreboard:
    slopes, alone = PLANE.fit(sample).solution.coefficients[..., 1:], solve([sample["x"]], sample["y"]).coefficients
    return Scoreboard(
        slopes, *(Errors(each - 1) for each in (slopes[..., 0], alone[..., 1], ridge_path(sample)[..., 0]))
    )


@cache
def long_run() -> Scoreboard:
    return score_repairs(collinear(range(REPLICATES)))
