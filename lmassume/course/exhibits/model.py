"""The lessons' figures about the model itself: its curves, its errors, its groups and its design matrix."""

from dataclasses import replace

import numpy as np
from scipy import stats

from lmassume.figures import scatter
from lmassume.figures.extra_panels import distribution
from lmassume.figures.panels import along_fitted, normal_qq, observations
from lmassume.figures.plot import SEVERITY, SEVERITY_STEPS, Axis, Exhibit, Mark, Plot, across, joined, strokes
from lmassume.formula.terms import parse
from lmassume.formula.variables import Factor
from lmassume.model.families import LINEAR
from lmassume.model.fit import Model
from lmassume.model.sample import Sample
from lmassume.simulation.draws import of_seed
from lmassume.simulation.population import Population
from lmassume.simulation.setup import Setup
from lmassume.stats.arrays import Array, ratio, sum_of_squares
from lmassume.stats.residual_tests import f_test
from lmassume.stats.shape import histogram, skewness
from lmassume.wording import figure, split_unit

_STANDS = np.array([0.1, 0.34, 0.58, 0.82])


def _densities(population: Population, x: Array) -> tuple[Array, Array]:
    """The values of y at each x and their density, without the outermost thousandths."""
    edges, density = histogram(np.sort(population.responses_at({"x": x}))[..., 2:-2], 48)
    for _ in range(2):
        padded = np.concatenate([0 * density[..., :1], density, 0 * density[..., :1]], axis=-1)
        density = (padded[..., :-2] + 2 * density + padded[..., 2:]) / 4
    return (edges[..., 1:] + edges[..., :-1]) / 2, density


def standing_curves(setup: Setup) -> Exhibit:
    """The density of y at four values of x, drawn sideways."""
    severities, example = SEVERITY_STEPS if setup.is_faulty else np.zeros(1), setup.example
    sample, population, stands = setup.sample(severities), setup.population(severities), example.x_at(_STANDS)
    y, density = _densities(population, stands)
    tallest = np.sqrt(density.max((-2, -1), keepdims=True) * density.max(-1, keepdims=True))
    feet = np.broadcast_to(stands[:, None], y.shape)
    x, along = feet + 0.16 * example.width * ratio(density, tallest, 0), across(example.x_at(np.array([0.005, 1])))

    def plot(title: str, axis: str, tilt: float) -> Plot:
        marks = (
            Mark("points", sample["x"], sample["y"] - tilt * sample["x"], rows=sample.rows),
            Mark("sheet", strokes(x), strokes(y - tilt * feet), "truth"),
            Mark("line", strokes(x), strokes(y - tilt * feet), "truth", "y at this x"),
            Mark("line", along, population.true_mean({"x": along}) - tilt * along, "truth", "True mean", dashed=True),
        )
        hint = "Each curve lies on its side; a flat one is enlarged."
        return Plot(title, Axis(example.xname), Axis(axis), marks, hint=hint)

    captions = {
        "valid": "Every curve is normal, has the same width, and is centred on one straight line.",
        "nonlinear": "The curves keep their shape, but their centres leave any straight line.",
        "heteroscedastic": "The centres stay on the line, but the widths differ.",
        "non-normal": "The means stay on the line and the variances stay equal, but the shape is not normal.",
        "correlated": "Every curve is just as it should be. What fails lies between them: neighbours stray together.",
    }
    levelled = f"{split_unit(example.yname)[0]} − {example.slope:g}x"
    plots = [
        plot("Curves standing on the line", example.yname, 0),
        plot("The same, with the slope taken out", levelled, example.slope),
    ]
    return Exhibit(plots, [captions.get(setup.scenario, setup.kind_entry.why)], SEVERITY if setup.is_faulty else None)


def errors_and_residuals(setup: Setup) -> Exhibit:
    fit = setup.fit()
    x, y = fit.sample["x"], fit.sample["y"]
    truth, base = setup.population().true_mean({"x": x}), scatter.data_and_fit(fit, setup.population())
    plots = [
        replace(base, title=title).plus(Mark("line", joined(x, x), joined(y, heights), "flagged", thin=True))
        for title, heights in (("Errors: from the true mean", truth), ("Residuals: from the fitted line", fit.fitted))
    ]
    means = f"The errors average {figure((y - truth).mean())}; the residuals average {fit.residuals.mean():z.2f}."
    return Exhibit(plots, [means])


def two_histograms(setup: Setup) -> Exhibit:
    sample = setup.sample()
    y, errors = sample["y"], sample["y"] - setup.population().true_mean({"x": sample["x"]})
    plots = [
        distribution("Histogram of y", Axis("y"), y),
        distribution("Histogram of the errors", Axis("Error"), errors),
    ]
    return Exhibit(
        plots,
        [f"The skewness of y is {figure(float(skewness(y)))}, and of the errors {figure(float(skewness(errors)))}."],
    )


GROUPED = {"t": "t test", "anova": "ANOVA", "ancova": "ANCOVA"}


def groups_as_regression(design: str, seed: int) -> Exhibit:
    count, draws = 2 if design == "t" else 3, of_seed(seed, 48)
    codes, levels = np.arange(48) % count, tuple("ABC"[:count])
    covariate, slope = 50 * draws.u, 0.4 if design == "ancova" else 0
    y = 20 + np.array([0, 4, 9])[codes] + slope * covariate + 3 * draws.z
    sample = Sample({"y": y, "x": covariate, "group": Factor(codes, levels)}, np.arange(1, 49))
    fit = Model(parse("y ~ x + group" if design == "ancova" else "y ~ group", list(sample.variables)), LINEAR).fit(
        sample
    )
    groups, solution = [y[codes == code] for code in range(count)], fit.solution
    statistic = float(f_test(sum_of_squares(solution.effects[1:]), count - 1, solution.rss, solution.df)[0])
    x, axis = codes + 0.4 * (draws.u - 0.5), Axis("Group", (-0.5, count - 0.5), tuple(enumerate(levels)))
    if design == "ancova":
        x, axis = covariate, Axis("x")
        caption = "The formula y ~ x + group fits one line for each group, all parallel."
    elif design == "anova":
        caption = f"One-way ANOVA gives F = {stats.f_oneway(*groups).statistic:.2f}. "
        caption += f"The regression y ~ group gives F = {statistic:.2f}."
    else:
        caption = (
            f"The pooled two-sample t test gives |t| = {abs(stats.ttest_ind(groups[0], groups[1]).statistic):.2f}. "
        )
        caption += f"The slope in the regression y ~ group has |t| = {statistic**0.5:.2f}."
    ends = [np.flatnonzero(codes == code)[np.argsort(x[codes == code])[[0, -1]]] for code in range(count)]
    lines = Mark("line", strokes(x[ends]), strokes(fit.fitted[ends]), "fit", "Fit")
    data = Plot("Data and fit", axis, Axis("y"), (observations(fit, x, y), lines))
    return Exhibit([data, along_fitted(fit)[0], normal_qq(fit)], [caption])


DEGREES = {str(degree): f"Degree {degree}" for degree in (1, 2, 3, 5, 8)}


def polynomial(choice: str, seed: int) -> Exhibit:
    setup = Setup("nonlinear", severity=1.0, n=14, noise=4, seed=seed)
    degree, sample = int(choice), setup.sample()
    fit = Model(parse(f"y ~ poly(x, {degree})", ["x", "y"]), LINEAR).fit(sample)
    x = across(np.array([-8.0, 58]), 150)
    marks = (
        observations(fit, sample["x"], sample["y"]),
        scatter.fitted_line(fit, x, stretches=False),
        scatter.true_mean(fit, setup.population(), x),
    )
    powers = range(degree + 1)
    table = [
        ["Row", *("1" if not power else "x" + " ¹²³⁴⁵⁶⁷⁸"[power] * (power > 1) for power in powers)],
        *(
            [str(row), *(figure(value**power, 3) if power else "1" for power in powers)]
            for row, value in enumerate(sample["x"][:3], 1)
        ),
        ["⋮", *[""] * len(powers)],
    ]
    caption = f"The design matrix below has {degree + 1} columns, one for each coefficient."
    caption += " High powers differ hugely in size, so centre and scale x first, as poly(x) does." * (degree > 2)
    return Exhibit(
        [Plot("Data and fit", Axis("x"), Axis("y", (-20, 140)), marks), along_fitted(fit)[0]], [caption], table=table
    )
