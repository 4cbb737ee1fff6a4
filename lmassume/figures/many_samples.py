"""What happens over many samples, always beside the valid baseline."""

from collections.abc import Sequence

import numpy as np

from lmassume.figures.plot import Axis, Mark, Plot, Role, across, bars, joined, level_line, percent_axis, upright_line
from lmassume.simulation.hundred import COUNT, Hundred
from lmassume.simulation.measures import REGIONS, Measure, Study
from lmassume.simulation.sweeps import Point, own_test
from lmassume.stats.arrays import Array, group_means
from lmassume.stats.shape import histogram, normal_density
from lmassume.wording import level_percent

BASELINE = "Valid model"


def stacked_intervals(found: Hundred, title: str, chosen: int | None = None, reach: float = 0) -> Plot:
    order, (centre, low, high), missed = np.arange(1.0, COUNT + 1), found.intervals, found.missed
    marks = [
        Mark("line", joined(low[~missed], high[~missed]), joined(order[~missed], order[~missed]), "fit", thin=True),
        Mark("line", joined(low[missed], high[missed]), joined(order[missed], order[missed]), "flagged"),
        Mark("crosses", centre[missed], order[missed], "flagged", rows=order[missed]),
        Mark("points", centre, order, "fit", rows=order, flagged=None if chosen is None else np.array([chosen])),
        upright_line(found.truth, role="truth", thin=False),
    ]
    if chosen is not None:
        marks.append(Mark("line", np.array([low[chosen], high[chosen]]), order[[chosen, chosen]], "second"))
    hint, count = "The true slope is dashed; a cross marks each miss.", f"{missed.sum()} of {COUNT} miss"
    return Plot(
        title, Axis("Slope", (found.truth - reach, found.truth + reach)), Axis("Sample"), tuple(marks), count, hint
    )


def _steps(edges: Array, heights: Array) -> Mark:
    return Mark("line", np.repeat(edges, 2)[1:-1], np.repeat(heights, 2), "reference", BASELINE, thin=True)


def sampling_distribution(study: Study, baseline: Study) -> Plot:
    errors, valid = (each.scores["slope"] - each.true_slope for each in (study, baseline))
    marks = [bars(*histogram(errors, 36), name="Actual slopes"), _steps(*histogram(valid, 24))]
    if np.isfinite(claimed := study.measures["slope.se"].value):
        x = across(np.array([-4, 4]) * claimed, 80)
        marks.append(Mark("line", x, normal_density(x, 0, claimed), "fit", "What the SE implies"))
    hint = "If all is well, the bars fill the curve."
    return Plot(
        "The slope's sampling distribution",
        Axis("Estimated − true slope"),
        Axis("Density", (0, 0)),
        (*marks, upright_line(0, role="truth")),
        hint=hint,
    )


def null_p_values(p_values: Array, valid: Array) -> Plot:
    edges = np.linspace(0, 1, 21)
    actual, flat = (100 * np.histogram(values, edges)[0] / len(values) for values in (p_values, valid))
    marks = (bars(edges, actual), bars(edges[:2], actual[:1], "flagged", "False alarms"), _steps(edges, flat))
    hint = "Testing the true slope. If all is well, every bar is near 5%."
    return Plot(
        "p-values when the null is true", Axis("p-value", (0, 1)), percent_axis("Samples", 0, 12), marks, hint=hint
    )


def _rate_along_x(study: Study, hits: Array, role: Role, name: str, *, dashed: bool = False) -> tuple[Mark, Mark]:
    """With a band of two Monte Carlo errors. Places that share an x are pooled."""
    x, rate = np.unique(study.places), group_means(hits.mean(0), study.places)
    margin = 2 * np.sqrt(rate * (1 - rate) / len(hits))
    band = Mark("band", x, 100 * (rate - margin), role, top=100 * (rate + margin))
    return band, Mark("line", x, 100 * rate, role, name, dashed=dashed, thin=role == "reference")


def along_x(study: Study, baseline: Study) -> list[Plot]:
    found, valid, level, plots = study.scores, baseline.scores, study.experiment.level, []
    population = study.experiment.population
    axis = Axis(population.titles["x"], population.predictors.span)

    def coverage(title: str, hits: Array, valid_hits: Array) -> Plot:
        marks = (
            level_line(100 * level),
            *_rate_along_x(baseline, valid_hits, "reference", BASELINE),
            *_rate_along_x(study, hits, "fit", "This setup"),
        )
        hint = f"Promised: {level_percent(level)}. Shading is the Monte Carlo margin."
        return Plot(title, axis, percent_axis("Caught", 100 * level - 15), marks, hint=hint)

    if "mean.hit" in found:
        plots.append(coverage("Intervals for the mean", found["mean.hit"], valid["mean.hit"]))
    if "below" in found:
        plots.append(coverage("Prediction intervals", *(~(each["below"] | each["above"]) for each in (found, valid))))
        tail = 50 * (1 - level)
        marks = (
            *_rate_along_x(baseline, valid["above"], "reference", BASELINE),
            *_rate_along_x(study, found["above"], "fit", "Above the interval"),
            *_rate_along_x(study, found["below"], "second", "Below the interval", dashed=True),
        )
        shares, hint = percent_axis("New points", 0, 3 * tail), f"Each tail should hold {tail:.3g}%."
        plots.append(Plot("Prediction misses by tail", axis, shares, marks, hint=hint))
    return plots


def _series(x: Array, rates: Sequence[Measure], role: Role, name: str = "", *, dashed: bool = False) -> list[Mark]:
    """With a band of two Monte Carlo errors."""
    y, error = 100 * np.array(rates).T
    band = Mark("band", x, y - 2 * error, role, top=y + 2 * error)
    return [band, Mark("line", x, y, role, name, dashed=dashed), Mark("points", x, y, role)]


def detection_and_damage(points: Sequence[Point], by_size: bool) -> list[Plot]:
    setups, level = [point.setup for point in points], points[0].setup.level
    x = np.array([np.log(setup.n) if by_size else setup.severity for setup in setups])
    sizes = tuple(zip(x.tolist(), (str(setup.n) for setup in setups), strict=True))
    axis = Axis("n", ticks=sizes) if by_size else Axis("Severity")

    def each(name: str) -> list[Measure]:
        return [point.summary.measures[name] for point in points]

    def misses(*names: str) -> list[Measure]:
        """Of whichever of these coverages is lowest."""
        return [Measure(1 - value, error) for value, error in map(min, zip(*map(each, names), strict=True))]

    worse_tail = map(max, zip(each("prediction.miss.below"), each("prediction.miss.above"), strict=True))
    fires = _series(x, [point.detected for point in points], "flagged")
    confidence = [
        *_series(x, misses("slope.coverage"), "fit", "Slope"),
        *_series(x, misses("mean.coverage"), "second", "Mean", dashed=True),
    ]
    prediction = [
        *_series(x, misses(*(f"prediction.coverage.{region}" for region in REGIONS)), "fit", "Worst region of x"),
        *_series(
            x,
            [Measure(2 * value, 2 * error) for value, error in worse_tail],
            "second",
            "Worse tail, doubled",
            dashed=True,
        ),
    ]
    hint, nominal = "The thin line is a valid model; shading is the Monte Carlo margin.", 100 - 100 * level
    missed, test = percent_axis("Missed", 0, nominal + 10), own_test(setups[0]).name
    return [
        Plot(
            f"Detection: the {test} test",
            axis,
            percent_axis("Samples with p < 0.05"),
            (level_line(5), *fires),
            hint=hint,
        ),
        Plot("Damage: confidence intervals", axis, missed, (level_line(nominal), *confidence)),
        Plot("Damage: prediction intervals", axis, missed, (level_line(nominal), *prediction)),
    ]
