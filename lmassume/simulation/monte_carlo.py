"""The one Monte Carlo loop: repeat an experiment many times, and score what its inference gets right."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from lmassume.errors import InputError
from lmassume.model.fit import Fit, Interval
from lmassume.model.response import Power
from lmassume.simulation.draws import Draws, in_chunks
from lmassume.simulation.experiment import Experiment
from lmassume.simulation.measures import Study
from lmassume.simulation.population import PLACES, Population
from lmassume.stats.arrays import CHUNK, Array
from lmassume.stats.resampling import Plan

MOST_REPLICATES, FEWEST_REPLICATES, RESAMPLES = 2000, 500, 199
# In rows times plain fits: what a simulation usually gets, and what it may never pass.
USUAL_WORK, MOST_WORK = 3_000_000, 40_000_000

Scores = dict[str, Array]


def replicates_for(experiment: Experiment) -> int:
    """As many as the usual budget allows; refuses an experiment whose fewest would still take too long."""
    n, remedy = experiment.n, experiment.remedy
    work = n * (remedy.cost * (n if remedy.pairwise else 1) if remedy else 1)
    if work * FEWEST_REPLICATES > MOST_WORK:
        raise InputError("It is too slow to simulate at this n. Choose a smaller one.")
    return int(np.clip(min(USUAL_WORK // work, 1_000_000 // n) // 100 * 100, FEWEST_REPLICATES, MOST_REPLICATES))


def fits(experiment: Experiment, replicates: int, seed: int) -> Iterator[tuple[Fit, Draws]]:
    """Cache-sized batches of fits, each with the draws for its new observations."""
    sizes = np.diff([*range(0, replicates, max(1, CHUNK // experiment.n)), replicates]).tolist()
    for number, (draws, new) in enumerate(in_chunks(seed, sizes, experiment.n, PLACES)):
        sample = experiment.draw(draws)
        yield replace(experiment.model(sample), plan=Plan(RESAMPLES, number)).fit(sample), new


def slope_row(fit: Fit, population: Population) -> Array:
    """The design row whose fitted value is the change in y for one more unit of x, with the rest held still."""
    name, span = population.predictors.names[0], np.array(population.predictors.span, dtype=float)
    ends = {other: values[[0, 0]] for other, values in population.grid.items()} | {name: span}
    return np.asarray(
        np.diff(fit.rows_for({name: ends[name] for name in fit.model.formula.predictors}), axis=-2) / np.ptp(span)
    )


def _catches(interval: Interval, value: Array | float) -> Array:
    return np.asarray((interval.low <= value) & (value <= interval.high))


def _score_slope(fit: Fit, population: Population, level: float) -> Scores:
    row = slope_row(fit, population)
    slope = fit.interval(row, level)
    return {
        "slope": slope.centre[:, 0],
        "slope.se": fit.uncertainty.standard_error(fit.solution.basis.loadings(row))[:, 0],
        "slope.hit": _catches(slope, population.true_slope)[:, 0],
        "slope.rejected": ((slope.low > 0) | (slope.high < 0))[:, 0],
        "slope.width": (slope.high - slope.low)[:, 0],
    }


def _typical_responses(population: Population) -> Callable[[Fit], Array]:
    """What a fit to a power of y estimates on the grid: the mean of that power, turned back into y."""

    @cache
    def responses(names: tuple[str, ...]) -> Array:
        y = population.responses_at(population.predictors.known(population.grid, names))
        # A tail below zero that no sample reached would have no power.
        return np.where(y > 0, y, np.where(y == 0, 1e-300, np.nan))

    @cache
    def under(exponent: float, names: tuple[str, ...]) -> Array:
        power = Power(np.asarray(exponent))
        return power.undo(np.nanmean(power.apply(responses(names)), axis=-1))

    def typical(fit: Fit) -> Array:
        assert fit.power
        names = tuple(fit.model.formula.predictors)
        return np.array([under(exponent, names) for exponent in fit.power.exponent.ravel().tolist()])

    return typical


def _score_mean(fitted: Array, truth: Array, interval: Interval, target: Array) -> Scores:
    """Bias is read on the grid. `target` is what the interval should catch."""
    scores = {"mean.error": fitted - truth}
    if not np.isnan(interval.low).all():
        scores["mean.hit"] = _catches(interval, target)
    return scores


def _score_prediction(interval: Interval, y: Array) -> Scores:
    # Undoing a negative power can send an end, or both, to infinity.
    width = interval.high - np.where(interval.low < np.inf, interval.low, 0)
    return {"below": y < interval.low, "above": y > interval.high, "prediction.width": width.mean(-1)}


def run(experiment: Experiment, replicates: int, seed: int) -> Study:
    population, remedy, level = experiment.population, experiment.remedy, experiment.level
    typical, chunks = _typical_responses(population), []
    for fit, new_draws in fits(experiment, replicates, seed):
        new = population.newcomers.draw(new_draws)
        places = {name: new[name] for name in new.variables}
        at, grid = (
            population.predictors.known(each, fit.model.formula.predictors) for each in (places, population.grid)
        )
        mean, prediction = fit.bands(fit.rows_for(at), level, new[fit.model.weights] if fit.model.weights else 1.0)
        if fit.power:
            on_grid, truth = fit.bands(fit.rows_for(grid), level)[0], typical(fit)
            scores = _score_mean(on_grid.centre, truth, on_grid, truth)
        else:
            fitted = fit.on_original_scale(fit.solution.at(fit.rows_for(grid)))
            scores = _score_mean(fitted, population.true_mean(grid), mean, population.true_mean(at))
        if population.family.has_noise and (remedy is None or remedy.predicts_rows):
            scores |= _score_prediction(prediction, new["y"])
        if np.isfinite(population.true_slope) and (remedy is None or remedy.keeps_slope):
            scores |= _score_slope(fit, population, level)
        chunks.append(scores | {"lowest": np.array([[fit.sample[name].min() for name in "xy"]])})
    joined = {name: np.concatenate([chunk[name] for chunk in chunks]) for name in chunks[0]}
    return Study(experiment, replicates, joined, is_transformed=fit.power is not None)


def p_values_of_truth(experiment: Experiment, replicates: int, seed: int) -> Array:
    """Each replicate's test of a null hypothesis that is true."""
    found, population = [], experiment.population
    for fit, _ in fits(experiment, replicates, seed):
        row = slope_row(fit, population)
        gap = fit.solution.at(row) - population.true_slope
        found.append(fit.uncertainty.p_value(fit.solution.basis.loadings(row), gap)[:, 0])
    return np.concatenate(found)
