"""The lessons' figures about the model itself: its curves, its errors, its groups and its design matrix."""

from dataclasses import replace

import numpy as np
from scipy import stats

from lmassume.figures import scatter
from lmassume.figures.extra_panels import distribution
from lmassume.figures.panels import along_fitted, normal_qq, observations
from lmassume.figures.plot import SEVERITY, SEVERITY_STEPS, Axis, Exhibit, Mark, Plot, across, joined, strokes
from lmassume.formula.terms import parse
from lmassume.model.fit import Model
from lmassume.model.sample import Factor, Sample
from lmassume.simulation.draws import of_seed
from lmassume.simulation.processes import SLOPE
from lmassume.simulation.setup import Setup
from lmassume.stats.arrays import ratio, sum_of_squares
from lmassume.stats.residual_tests import f_test
from lmassume.stats.shape import normal_density, skewness
from lmassume.wording import figure

_STANDS = np.array([5.0, 17, 29, 41])
_SCORES = np.linspace(-3, 3, 61)


def standing_curves(setup: Setup) -> Exhibit:
    """The density of y at four values of x, drawn sideways."""
    severities = SEVERITY_STEPS if setup.is_faulty else np.zeros(1)
    sample, shape = setup.sample(severities.tolist()), (len(_STANDS), len(_SCORES))
    assert sample.truth
    at, scores = np.repeat(_STANDS, len(_SCORES)), np.tile(_SCORES, len(_STANDS))
    y = setup.population.quantile(at, scores, severities, setup.noise).reshape(-1, *shape)
    density = ratio(normal_density(_SCORES, 0, 1), np.asarray(np.gradient(y, _SCORES, axis=-1)))
    x = (
        _STANDS[:, None]
        + 8 * density / density.max((-2, -1), keepdims=True) ** 0.5 / density.max(-1, keepdims=True) ** 0.5
    )
    along, feet = across(np.array([0.0, 50])), np.broadcast_to(_STANDS[:, None], shape)

    def plot(title: str, axis: str, tilt: float) -> Plot:
        assert sample.truth
        marks = (
            Mark("points", sample["x"], sample["y"] - tilt * sample["x"], rows=sample.rows),
            Mark("sheet", strokes(x), strokes(y - tilt * feet), "truth"),
            Mark("line", strokes(x), strokes(y - tilt * feet), "truth", "y at this x"),
            Mark("line", along, sample.truth.mean({"x": along}) - tilt * along, "truth", "True mean", dashed=True),
        )
        return Plot(title, Axis("x"), Axis(axis), marks, hint="Each curve lies on its side; a flat one is enlarged.")

    captions = {
        "valid": "Every curve is normal, has the same width, and is centred on one straight line.",
        "nonlinear": "The curves keep their shape, but their centres leave any straight line.",
        "heteroscedastic": "The centres stay on the line, but the widths differ.",
        "non-normal": "The means stay on the line and the variances stay equal, but the shape is not normal.",
        "correlated": "Every curve is just as it should be. What fails lies between them: neighbours stray together.",
    }
    plots = [plot("Curves standing on the line", "y", 0), plot("The same, with the slope taken out", "y − 2x", SLOPE)]
    return Exhibit(plots, [captions.get(setup.scenario, setup.population.why)], SEVERITY if setup.is_faulty else None)


def errors_and_residuals(setup: Setup) -> Exhibit:
    fit = setup.fit()
    assert fit.sample.truth
    x, y = fit.sample["x"], fit.sample["y"]
    truth, base = fit.sample.truth.mean({"x": x}), scatter.data_and_fit(fit)
    plots = [
        replace(base, title=title).plus(Mark("line", joined(x, x), joined(y, heights), "flagged", thin=True))
        for title, heights in (("Errors: from the true mean", truth), ("Residuals: from the fitted line", fit.fitted))
    ]
    means = f"The errors average {figure((y - truth).mean())}; the residuals average {fit.residuals.mean():z.2f}."
    return Exhibit(plots, [means])


def two_histograms(setup: Setup) -> Exhibit:
    sample = setup.sample()
    assert sample.truth
    y, errors = sample["y"], sample["y"] - sample.truth.mean({"x": sample["x"]})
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
    y = 20 + np.array([0, 4, 9])[codes] + 0.4 * draws.x * (design == "ancova") + 3 * draws.z
    sample = Sample({"y": y, "x": draws.x, "group": Factor(codes, levels)}, np.arange(1, 49))
    fit = Model(parse("y ~ x + group" if design == "ancova" else "y ~ group", list(sample.variables))).fit(sample)
    groups, solution = [y[codes == code] for code in range(count)], fit.solution
    statistic = float(f_test(sum_of_squares(solution.effects[1:]), count - 1, solution.rss, solution.df)[0])
    x, axis = codes + 0.4 * (draws.u - 0.5), Axis("Group", (-0.5, count - 0.5), tuple(enumerate(levels)))
    if design == "ancova":
        x, axis = draws.x, Axis("x")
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
    degree, sample = int(choice), Setup("nonlinear", severity=1.0, n=14, noise=4, seed=seed).sample()
    fit = Model(parse(f"y ~ poly(x, {degree})", ["x", "y"])).fit(sample)
    x = across(np.array([-8.0, 58]), 150)
    marks = (
        observations(fit, sample["x"], sample["y"]),
        scatter.fitted_line(fit, x, stretches=False),
        scatter.true_mean(fit, x),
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
