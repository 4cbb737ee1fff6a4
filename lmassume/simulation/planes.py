"""Samples with two predictors, for the plane, the twist and the wobble."""

from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from lmassume.formula.terms import parse
from lmassume.model.families import LINEAR
from lmassume.model.fit import Fit, Model
from lmassume.model.sample import Sample
from lmassume.simulation import long_run, monte_carlo
from lmassume.simulation.draws import Draws, of_seed
from lmassume.simulation.experiment import Experiment
from lmassume.simulation.faults.mean import Collinearity
from lmassume.simulation.kinds import with_second
from lmassume.simulation.population import Data, Population
from lmassume.simulation.scenarios import every_kind
from lmassume.simulation.setup import Setup
from lmassume.stats.arrays import Array
from lmassume.stats.estimators import ridge
from lmassume.stats.least_squares import solve

# Fewer and noisier points than the Lab's, so that residuals can be seen in a cloud.
N, NOISE = 120, 6.0
X2_SPAN, X2_SLOPE = (0.0, 50.0), -0.5


@dataclass(frozen=True)
class Specimen:
    """One of the Lab's setups, with a second predictor added."""

    label: str
    setup: Setup
    note: str
    # How much of x2 is x.
    overlap: float = 0

    def experiment(self, severities: Array) -> Experiment:
        single = self.setup.population(severities)

        def draw(draws: Draws) -> Data:
            position = self.overlap * draws.u + (1 - self.overlap) * draws.u2
            return single.predictors.draw(draws) | {"x2": X2_SPAN[1] * position}

        def mean(data: Data) -> Array:
            return np.asarray(single.mean(data) + X2_SLOPE * (data["x2"] - np.mean(X2_SPAN)))

        predictors = replace(single.predictors, draw=draw, names=("x", "x2"))
        return Experiment(replace(single, predictors=predictors, mean=mean), self.setup.n)


@cache
def gallery() -> dict[str, Specimen]:
    """The valid models come first."""
    plain = Setup(n=N, noise=NOISE, intercept=15)

    def of_kind(scenario: str, kind: str) -> Setup:
        """Two groups lie as far apart as the ends of the others' line."""
        setup = replace(plain, scenario=scenario, kind=kind)
        return (
            setup if setup.example.width == plain.example.width else replace(setup, slope=2 * plain.example.half_rise)
        )

    found = {
        kind.slug: Specimen(f"{scenario.label}: {kind.label}", of_kind(scenario.slug, kind.slug), kind.why)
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


def twisting(severities: Array) -> Population:
    """x2 is spread evenly, and has a main effect, which sets the slices apart."""
    setup = Setup("two-predictors", "interaction", noise=NOISE / 2)
    predictors = with_second(lambda draws: TWIST_REACH * (2 * draws.u2 - 1))(setup.example)
    return replace(
        setup.population(severities),
        predictors=predictors,
        mean=lambda data: setup.example.line(data["x"]) - 4 * data["x2"],
    )


def twisted(formula: str, seed: int, severities: Array, origin: float = 0) -> Fit:
    """`origin` is where x is measured from."""
    sample = twisting(severities).draw(of_seed(seed, N))
    return Model(parse(formula, list(sample.variables)), LINEAR).fit(sample.with_values(x=sample["x"] - origin))


CORRELATIONS = np.array([0, 0.5, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99, 0.995, 0.999])
PENALTIES = np.geomspace(1e-3, 100, 16)
COLLINEAR = Setup("two-predictors", "collinear", n=50, noise=NOISE)
REPLICATES = 300


def collinear(seed: int) -> Fit:
    """The same draws at each correlation, which is the first axis."""
    setup = replace(COLLINEAR, seed=seed)
    return setup.fit(setup.sample(Collinearity.severity_for(CORRELATIONS)))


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


@cache
def scoreboard(
    setup: Setup = COLLINEAR, correlations: tuple[float, ...] = tuple(CORRELATIONS), replicates: int = REPLICATES
) -> Scoreboard:
    """Both predictors, x alone, and ridge, on the same samples."""
    experiment = setup.experiment(Collinearity.severity_for(np.array(correlations))[:, None])
    batches = [fit for fit, _ in monte_carlo.fits(experiment, replicates, long_run.SEED)]
    both = np.concatenate([fit.solution.coefficients[..., 1:] for fit in batches], axis=-2)
    alone = np.concatenate([solve([fit.sample["x"]], fit.sample["y"]).coefficients[..., 1] for fit in batches], axis=-1)
    shrunk = np.concatenate([ridge_path(fit.sample)[..., 0] for fit in batches], axis=-1)
    return Scoreboard(both, *(Errors(slopes - 1) for slopes in (both[..., 0], alone, shrunk)))
