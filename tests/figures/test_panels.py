"""The four panels as R's plot.lm draws them."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import lmassume
from lmassume.figures.envelope import with_envelopes
from lmassume.figures.panels import four_panels
from lmassume.figures.real_data import main_plots
from lmassume.stats.shape import box
from tests.support import R, r_table


def mark(plot, **wanted):
    return next(each for each in plot.marks if wanted.items() <= vars(each).items())


@pytest.fixture(params=R["panels"], ids=lambda case: case["table"])
def case(request):
    return request.param


@pytest.fixture
def fit(case):
    return lmassume.fit("y ~ x", r_table(case["table"])).fit


def test_smoothers_follow_r(case, fit):
    against_fitted, _, scale_location, leverage = four_panels(fit)
    for plot, name in ((against_fitted, "trend"), (scale_location, "spread"), (leverage, "leverage")):
        line = mark(plot, role="smoother")
        assert_allclose(np.interp(case[name]["x"], line.x, line.y), case[name]["y"], atol=1e-6)


def test_normal_qq(case, fit):
    plot = four_panels(fit)[1]
    line, (intercept, slope) = mark(plot, shape="line"), case["line"]
    assert_allclose(mark(plot, shape="points").x, case["scores"], atol=1e-10)
    assert_allclose(line.y, intercept + slope * line.x)


def test_the_three_most_extreme_are_labelled(case, fit):
    plots = four_panels(fit)
    assert set(mark(plots[0], shape="points").flagged + 1) == set(case["largest"])
    assert set(mark(plots[3], shape="points").flagged + 1) == set(case["influential"])


def test_cook_contours(fit):
    for distance in (0.5, 1):
        contour = mark(four_panels(fit)[3], labels=(f"{distance:g}",))
        hat, residual = contour.x[:-1], contour.y[:-1]
        assert_allclose(residual**2 * hat / (2 * (1 - hat)), distance)


def test_box_plot(case, fit):
    assert_allclose(box(fit.residuals), case["box"])


def test_the_plotly_figure_has_the_four_titles(fit):
    figure = lmassume.plot(lmassume.fit("y ~ x", r_table()))
    titles = ["Residuals vs Fitted", "Normal Q-Q", "Scale-Location", "Residuals vs Leverage"]
    assert [note.text for note in figure.layout.annotations] == titles


def test_thinning_keeps_the_extremes_and_says_so():
    fit = lmassume.fit("y ~ x", lmassume.simulate("non-normal", "heavy", n=30_000)).fit
    plots, note = main_plots(fit, "histogram")
    drawn = mark(plots[1], shape="points")
    assert len(drawn.y) < 5000
    assert set(np.sort(fit.residuals)[np.r_[:20, -20:0]]) <= set(drawn.y)
    assert f"{len(drawn.y):,} of the 30,000" in note


def test_the_valid_range_holds_95_percent_of_valid_samples_at_each_place():
    inside = []
    for seed in range(120):
        fit = lmassume.fit("y ~ x", lmassume.simulate(n=40, seed=seed)).fit
        trend, qq, spread, _ = with_envelopes(four_panels(fit), fit)
        curves = (mark(trend, role="smoother").y, np.sort(fit.standardised), mark(spread, role="smoother").y)
        bands = (mark(plot, shape="band") for plot in (trend, qq, spread))
        inside.append([np.mean((band.y < y) & (y < band.top)) for band, y in zip(bands, curves, strict=True)])
    assert_allclose(np.mean(inside, axis=0), 0.95, atol=0.025)
