"""A plane through a cloud: the gallery of simulated models, the iris flowers, and the twist of an interaction."""

from dataclasses import replace

import numpy as np

from lmassume.diagnosis.evidence import where_to_look
from lmassume.figures import space
from lmassume.figures.extra_panels import EXTRA_PANELS
from lmassume.figures.panels import ZERO, along_fitted, four_panels, residual_axis, smoothers
from lmassume.figures.plot import SEVERITY, SEVERITY_STEPS, Axis, Exhibit, Mark, Plot, Role
from lmassume.model.fit import Fit
from lmassume.simulation import planes
from lmassume.simulation.draws import of_seed
from lmassume.simulation.planes import TWIST_REACH, Specimen
from lmassume.simulation.population import Population
from lmassume.stats.arrays import Array
from lmassume.stats.influence import mahalanobis_squared
from lmassume.stats.least_squares import solve
from lmassume.wording import figure

X_SPAN = (0.0, 50.0)


def bounds(population: Population) -> tuple[Mark, Mark]:
    """The two surfaces between which 95% of the population lies."""
    spans = population.predictors.span, planes.X2_SPAN

    def bound(share: float, name: str) -> Mark:
        def heights(x: Array, x2: Array) -> Array:
            # Neighbouring cells share their corners.
            corners, which = np.unique([x, x2], axis=1, return_inverse=True)
            y = np.sort(population.responses_at({"x": corners[0], "x2": corners[1]}))
            return np.asarray(y[..., which, int(share * y.shape[-1])])

        # From just inside the range, since a logarithm has no value at zero.
        inside = (spans[0][0] + np.ptp(spans[0]) / 200, spans[0][1])
        return space.surface(heights, inside, spans[1], (12, 1), role="truth", name=name)

    return bound(0.025, "Bounds of 95% of the population"), bound(0.975, "")


def specimen(chosen: Specimen, seed: int) -> Exhibit:
    setup = chosen.setup
    experiment = chosen.experiment(SEVERITY_STEPS if setup.is_faulty else np.zeros(1))
    fit, population = experiment.fit(experiment.draw(of_seed(seed, setup.n))), experiment.population
    panels = four_panels(fit)
    if population.fault.is_serial:
        panels[3] = EXTRA_PANELS["order"].build(fit)
    looks = where_to_look(setup.kind_entry.symptom, fit)
    return Exhibit(
        [
            space.cloud(
                fit, "The data and the fitted plane", (population.predictors.span, planes.X2_SPAN), *bounds(population)
            ),
            *panels,
        ],
        looks,
        SEVERITY if setup.is_faulty else None,
    )


def iris(fit: Fit) -> Exhibit:
    x, depth = fit.regression.columns
    distances = mahalanobis_squared(solve([x, depth, fit.regression.y], fit.regression.y))
    farthest = np.argsort(-distances)[:2]
    plot = space.cloud(fit, "150 iris flowers", ((x.min(), x.max()), (depth.min(), depth.max())), flagged=farthest)
    caption = (
        f"Flowers {' and '.join(map(str, fit.sample.rows[farthest]))} have the largest Mahalanobis distances "
        f"({' and '.join(map(figure, np.sqrt(distances[farthest])))}): they lie farthest from the centre of the cloud, "
        "allowing for its tilt. The clumps are species, which this model leaves out."
    )
    return Exhibit([plot, *four_panels(fit)], [caption])


TWIST_MODELS = {
    "y ~ x + x2": "Additive",
    "y ~ x * x2": "With the interaction",
    "y ~ x + x:x2": "Interaction without x2's main effect",
}
_SIDES: tuple[tuple[int, Role, str], ...] = ((-1, "second", "x2 below 0"), (1, "flagged", "x2 above 0"))


def _by_side(fit: Fit) -> Plot:
    marks = [ZERO]
    for sign, role, name in _SIDES:
        own = np.sign(fit.sample["x2"]) == sign
        x, residuals = fit.sample["x"][own], fit.residuals[..., own]
        marks.append(
            Mark("points" if sign < 0 else "crosses", x, residuals, role, name, rows=fit.sample.rows[own], thin=True)
        )
        marks.append(replace(smoothers(x, residuals)[0], role=role))
    hint = "Healthy: the two smoothers do not cross in an X."
    return Plot("Residuals vs x, by x2", Axis("x"), residual_axis(fit), tuple(marks), "additivity", hint)


def twist(formula: str, seed: int) -> Exhibit:
    fit, x2 = planes.twisted(formula, seed, SEVERITY_STEPS), np.array([-TWIST_REACH, TWIST_REACH], dtype=float)
    truth = planes.twisting(SEVERITY_STEPS).true_mean
    ends, heights = np.array(X_SPAN), space.fitted_heights(fit)
    lines = tuple(
        Mark("line", ends, heights(ends, np.full(2, at)), role, f"x2 = {figure(at, 1)}", dashed=sign < 0)
        for at, (sign, role, _) in zip(x2, _SIDES, strict=True)
    )
    fitted, true = (
        (at(np.ones(2), x2) - at(np.zeros(2), x2)) for at in (heights, lambda x, x2: truth({"x": x, "x2": x2}))
    )
    slopes = (Mark("line", x2, fitted, "fit", "Fit"), Mark("line", x2, true, "truth", "Truth", dashed=True))
    plots = [
        space.cloud(fit, "The data and the fitted surface", (X_SPAN, (x2[0], x2[1]))),
        Plot(
            "Two slices of the fit", Axis("x"), Axis("y", (-35, 120)), lines, hint="Parallel lines mean no interaction."
        ),
        Plot("The slope in x", Axis("x2"), Axis("Slope", (1, 3)), slopes, hint="Level means no interaction."),
        _by_side(fit),
        along_fitted(fit)[1],
    ]
    moved = planes.twisted(formula, seed, SEVERITY_STEPS, origin=25)
    captions = [
        f"The true slope in x runs from {low:.2f} to {high:.2f}. The residual SD is {sigma:.2f} with x measured from "
        f"0, and {other:.2f} with x measured from 25; the true error SD is {planes.NOISE / 2:g}."
        for (low, high), sigma, other in zip(true, fit.solution.sigma, moved.solution.sigma, strict=True)
    ]
    return Exhibit(plots, captions, replace(SEVERITY, label="Strength of the interaction"))
