"""Every figure that a lesson can ask for by name."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from lmassume.course.exhibits import model
from lmassume.course.lessons import Figure
from lmassume.course.text import setup_of
from lmassume.diagnosis.evidence import where_to_look
from lmassume.errors import InputError
from lmassume.figures import many_samples, scatter
from lmassume.figures.extra_panels import PANELS, distribution
from lmassume.figures.plot import SEVERITY, SEVERITY_STEPS, Axis, Exhibit, across
from lmassume.simulation import long_run
from lmassume.simulation.hundred import hundred
from lmassume.simulation.setup import Setup
from lmassume.wording import percent


def _panels(setup: Setup, slugs: Sequence[str]) -> Exhibit:
    if unknown := [slug for slug in slugs if slug not in PANELS and slug != "data"]:
        raise InputError(f"A panel must be data, {', '.join(PANELS)}; got “{unknown[0]}”.")
    severities = SEVERITY_STEPS if setup.is_faulty else None
    fit, population = setup.fit(setup.sample(severities)), setup.population(severities)
    plots = [scatter.data_and_fit(fit, population) if slug == "data" else PANELS[slug].build(fit) for slug in slugs]
    return Exhibit(plots, where_to_look(setup.kind_entry.symptom, fit), SEVERITY if setup.is_faulty else None)


def _intervals(setup: Setup) -> Exhibit:
    found = long_run.summary(setup).verdicts
    data = scatter.data_and_fit(setup.fit(), setup.population(), level=setup.level)
    plots = [
        replace(data, title="One sample"),
        many_samples.stacked_intervals(hundred(setup), "The slope in 100 samples"),
        many_samples.along_x(long_run.study(setup), long_run.study(setup.baseline()))[-2],
    ]
    return Exhibit(plots, [f"In the long run: {found[1].evidence} Prediction: {found[2].evidence}"])


def _central_limit(setup: Setup) -> Exhibit:
    study, one = long_run.study(setup), replace(setup, n=2000).sample()
    shown = {
        "Single errors": one["y"] - setup.population().true_mean({"x": one["x"]}),
        "The slope's error": study.scores["slope"] - study.true_slope,
        "The error in the line's height": study.scores["mean.error"].mean(-1),
    }
    plots = [
        distribution(title, Axis("In SDs, cut off at ±6", (-4, 4)), np.clip(values / values.std(), -6, 6))
        for title, values in shown.items()
    ]
    slope, mean, below, above = (
        percent(study.measures[name].value, 0 if "miss" in name else 1)
        for name in ("slope.coverage", "mean.coverage", "prediction.miss.below", "prediction.miss.above")
    )
    caption = (
        f"Over {study.replicates:,} samples of {setup.n:,}, intervals catch the slope {slope} of the time and the "
        f"mean {mean}. "
        f"New points fall below the prediction interval {below} of the time, and above it {above}."
    )
    return Exhibit(plots, [caption])


def _with_and_without(setup: Setup) -> Exhibit:
    sample = setup.sample(SEVERITY_STEPS)
    fit, moved = setup.fit(sample), int(np.abs(sample["y"][-1] - sample["y"][0]).argmax())
    without = replace(setup, omit=(moved + 1,)).fit(sample)
    line = scatter.fitted_line(
        without, across(sample["x"]), role="second", name=f"Without row {moved + 1}", dashed=True
    )
    plots = [
        scatter.data_and_fit(fit, setup.population(), truth=False).plus(line),
        PANELS["leverage"].build(fit),
        PANELS["cook"].build(fit),
    ]
    slopes = zip(fit.solution.coefficients[:, 1], without.solution.coefficients[:, 1], strict=True)
    captions = [
        f"The slope is {slope:.2f} with row {moved + 1} and {other:.2f} without it. {look}"
        for (slope, other), look in zip(slopes, where_to_look(setup.kind_entry.symptom, fit), strict=True)
    ]
    return Exhibit(plots, captions, SEVERITY)


_OF_A_SETUP: dict[str, Callable[[Setup], Exhibit]] = {
    "curves": model.standing_curves,
    "errors": model.errors_and_residuals,
    "histograms": model.two_histograms,
    "intervals": _intervals,
    "central-limit": _central_limit,
    "with-and-without": _with_and_without,
}
_WITH_OWN_CHOICES = {
    "groups": (model.GROUPED, model.groups_as_regression),
    "polynomial": (model.DEGREES, model.polynomial),
}


def choices_of(figure: Figure) -> dict[str, str]:
    """Each setup is named by what sets it apart from the others."""
    if figure.name in _WITH_OWN_CHOICES:
        return _WITH_OWN_CHOICES[figure.name][0]
    setups = {query: setup_of(query) for query in figure.setups or [""]}
    if len({setup.label for setup in setups.values()}) < len(setups):
        return {query: f"n = {setup.n:,}" for query, setup in setups.items()}
    return {query: setup.label for query, setup in setups.items()}


def has_sample(figure: Figure) -> bool:
    return figure.name != "central-limit"


def draw(figure: Figure, choice: str, seed: int) -> Exhibit:
    if figure.name in _WITH_OWN_CHOICES:
        return _WITH_OWN_CHOICES[figure.name][1](choice, seed)
    setup = setup_of(choice)
    setup = replace(setup, seed=setup.seed + (seed - 1) * (100 if figure.name == "intervals" else 1))
    if figure.name == "panels":
        return _panels(setup, figure.panels or ("fitted", "qq", "scale", "leverage"))
    if figure.name not in _OF_A_SETUP:
        raise InputError(f"A figure must be panels, {', '.join(_OF_A_SETUP | _WITH_OWN_CHOICES)}; got “{figure.name}”.")
    return _OF_A_SETUP[figure.name](setup)
