"""Repeat a study many times, and measure what its inference gets right."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lmassume.errors import InputError
from lmassume.model.fit import Fit, Interval
from lmassume.simulation import draws as drawing
from lmassume.simulation.draws import X_MAX
from lmassume.simulation.setup import Setup
from lmassume.stats.arrays import CHUNK, Array
from lmassume.stats.resampling import Plan

# The middles of twenty strips of x. Bias is read there, and intervals at a random x within each strip.
GRID = (np.arange(20) + 0.5) * X_MAX / 20
REGIONS = {"low": slice(0, 2), "middle": slice(9, 11), "high": slice(18, 20)}

MOST_REPLICATES, FEWEST_REPLICATES, RESAMPLES = 2000, 500, 199
# In rows times plain fits: what a simulation usually gets, and what it may never pass.
USUAL_WORK, MOST_WORK = 3_000_000, 40_000_000


class Measure(NamedTuple):
    value: float
    error: float


def replicates_for(setup: Setup) -> int:
    """As many as the usual budget allows; refuses a setup whose fewest would still take too long."""
    remedy = setup.cure
    work = setup.n * (remedy.cost * (setup.n if remedy.pairwise else 1) if remedy else 1)
    if work * FEWEST_REPLICATES > MOST_WORK:
        raise InputError("Simulating this remedy hundreds of times would take too long at this n. Choose a smaller n.")
    return int(np.clip(min(USUAL_WORK // work, 1_000_000 // setup.n) // 100 * 100, FEWEST_REPLICATES, MOST_REPLICATES))


def _held_at(fit: Fit, x: Array) -> dict[str, Array]:
    """These x, with any other predictor held where the truth says."""
    at = fit.sample.truth.slope_at if fit.sample.truth else {}
    return {name: np.full(len(x), at.get(name, 0.0)) for name in fit.model.formula.predictors} | {"x": x}


def slope_row(fit: Fit) -> Array:
    """The design row whose fitted value is the change in y for one more unit of x."""
    return np.diff(fit.rows_for(_held_at(fit, np.array([0.0, 1.0]))), axis=-2)


def fits(setup: Setup, replicates: int, seed: int) -> Iterator[tuple[Fit, drawing.Draws]]:
    """Cache-sized batches of fits, each with the draws for its new observations."""
    sizes = np.diff([*range(0, replicates, max(1, CHUNK // setup.n)), replicates]).tolist()
    for number, (draws, new) in enumerate(drawing.in_chunks(seed, sizes, setup.n, len(GRID))):
        sample = setup.draw(draws)
        yield replace(setup.model(sample), plan=Plan(RESAMPLES, number)).fit(sample), new


def score_slope(fit: Fit, true_slope: float, level: float) -> dict[str, Array]:
    row = slope_row(fit)
    slope = fit.interval(row, level)
    return {
        "slope": slope.centre[:, 0],
        "slope.se": fit.uncertainty.standard_error(fit.solution.basis.loadings(row))[:, 0],
        "slope.hit": ((slope.low <= true_slope) & (true_slope <= slope.high))[:, 0],
        "slope.width": (slope.high - slope.low)[:, 0],
    }


def score_mean(fit: Fit, at: Mapping[str, Array], mean: Interval) -> dict[str, Array]:
    assert fit.sample.truth
    true_mean, on_grid = fit.sample.truth.mean(at), _held_at(fit, GRID)
    scores = {
        "mean.error": fit.on_original_scale(fit.solution.at(fit.rows_for(on_grid))) - fit.sample.truth.mean(on_grid)
    }
    if not np.isnan(mean.low).all():
        scores["mean.hit"] = (mean.low <= true_mean) & (true_mean <= mean.high)
    return scores


def _score_bands(fit: Fit, new: Mapping[str, Array], setup: Setup) -> dict[str, Array]:
    at = {name: new[name] for name in fit.model.formula.predictors}
    mean, prediction = fit.bands(fit.rows_for(at), setup.level)
    scores = {} if fit.power else score_mean(fit, at, mean)  # Undoing a power of y gives a median, not the mean.
    if not setup.cure or setup.cure.predicts_rows:
        scores["below"], scores["above"] = new["y"] < prediction.low, new["y"] > prediction.high
        # Undoing a negative power can send an end, or both, to infinity.
        scores["prediction.width"] = (prediction.high - np.where(prediction.low < np.inf, prediction.low, 0)).mean(-1)
    return scores


def average_of(values: Array) -> Measure:
    """Over replicates, which are independent; the places along x within one are not."""
    each = values @ np.full(values.shape[1], 1 / values.shape[1]) if values.ndim == 2 else values
    with np.errstate(invalid="ignore"):
        return Measure(float(values.mean()), float(each.std(ddof=1) / np.sqrt(len(each))))


def _spread_of(values: Array) -> Measure:
    variance = average_of((values - values.mean()) ** 2)
    return Measure(float(values.std(ddof=1)), variance.error / (2 * np.sqrt(variance.value)))


@dataclass(frozen=True)
class Study:
    """What each replicate gave. A score that the model does not produce is absent."""

    setup: Setup
    replicates: int
    true_slope: float
    scores: dict[str, Array]

    @cached_property
    def measures(self) -> dict[str, Measure]:
        scores, found = self.scores, {}
        if "slope" in scores:
            found["slope.bias"] = average_of(scores["slope"] - self.true_slope)
            found["slope.sd"] = _spread_of(scores["slope"])
            found["slope.se"] = average_of(scores["slope.se"])
            found["slope.coverage"] = average_of(scores["slope.hit"])
            found["slope.width"] = average_of(scores["slope.width"])
        if "mean.error" in scores:
            errors = scores["mean.error"][:, self.worst_place]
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
    def worst_place(self) -> int:
        """Where on the grid the fitted mean's bias is largest beside its spread."""
        errors = self.scores["mean.error"]
        return int(np.argmax(np.abs(errors.mean(0)) / errors.std(0)))


MEASURES = (
    *(f"slope.{name}" for name in ("bias", "sd", "se", "coverage", "width")),
    *(f"mean.{name}" for name in ("bias.worst", "sd.worst", "coverage")),
    "prediction.coverage",
    *(f"prediction.coverage.{name}" for name in REGIONS),
    *(f"prediction.{name}" for name in ("miss.below", "miss.above", "width")),
)


def true_slope_of(setup: Setup) -> float:
    return setup.population.process.slope(np.array([setup.severity]), setup.noise)


def p_values_of_truth(setup: Setup, replicates: int, seed: int) -> Array:
    """Each replicate's test of a null hypothesis that is true."""
    found, truth = [], true_slope_of(setup)
    for fit, _ in fits(setup, replicates, seed):
        row = slope_row(fit)
        found.append(fit.uncertainty.p_value(fit.solution.basis.loadings(row), fit.solution.at(row) - truth)[:, 0])
    return np.concatenate(found)


def joined(chunks: list[dict[str, Array]]) -> dict[str, Array]:
    return {name: np.concatenate([chunk[name] for chunk in chunks]) for name in chunks[0]}


def run(setup: Setup, replicates: int, seed: int) -> Study:
    chunks: list[dict[str, Array]] = []
    true_slope = true_slope_of(setup)
    for fit, new_draws in fits(setup, replicates, seed):
        scores = _score_bands(fit, setup.population.draw_new(new_draws, setup.severity, setup.noise), setup)
        if not setup.cure or setup.cure.keeps_slope:
            scores |= score_slope(fit, true_slope, setup.level)
        chunks.append(scores)
    return Study(setup, replicates, true_slope, joined(chunks))
