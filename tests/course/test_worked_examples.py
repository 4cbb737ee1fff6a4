"""The syllabus's figures, and the claims of the Two predictors and Logistic pages."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

import lmassume
from lmassume.course.exhibits import planes as plane_figures
from lmassume.course.exhibits.logistic import putts, putts_fit
from lmassume.figures.plot import SEVERITY_STEPS
from lmassume.files.examples import examples
from lmassume.simulation import logistic, planes
from lmassume.simulation.draws import of_seed
from lmassume.simulation.setup import Setup


def test_the_first_diamonds():
    rows = lmassume.augment(lmassume.fit("price ~ carat", examples()["diamonds"].frame())).head(3)
    expected = [
        [2397, 0.73, 3403, -1006, 0.00102, 1530, 0.000221, -0.658],
        [3300, 0.70, 3162, 138, 0.00104, 1530, 0.00000426, 0.0903],
        [713, 0.31, 30.7, 682, 0.00213, 1530, 0.000213, 0.447],
    ]
    assert_allclose(
        rows[["price", "carat", ".fitted", ".resid", ".hat", ".sigma", ".cooksd", ".std.resid"]], expected, rtol=5e-3
    )


def test_the_putts():
    assert putts(3).table[-1] == ["Log odds", "1.60", "1.04", "0.26", "−0.05", "−0.72"]
    assert_allclose(putts_fit().solution.coefficients, [3.2568, -0.5661], atol=5e-5)


@pytest.mark.parametrize("slug", planes.gallery())
def test_a_specimens_plane_is_its_fit_and_its_bounds_hold_95_percent(slug):
    chosen = planes.gallery()[slug]
    cloud = plane_figures.specimen(chosen, 1).plots[0].frame(-1)
    marks = {mark.name: mark for mark in cloud.marks}
    points, plane, (low, high) = cloud.marks[-1], marks["Fit"], cloud.marks[:2]
    coefficients = np.linalg.lstsq(np.c_[np.ones(planes.N), points.x, points.depth], points.y)[0]
    assert_allclose(plane.y, coefficients @ np.array([1 + 0 * plane.x, plane.x, plane.depth]), atol=1e-8)

    population = chosen.experiment(np.ones(1)).population.newcomers
    for corner in (6, 36, 68):
        place = {"x": np.full(5000, low.x[corner]), "x2": np.full(5000, low.depth[corner])}
        fixed = replace(population, predictors=replace(population.predictors, draw=lambda _, place=place: place))
        y = fixed.draw(of_seed(corner, 5000))["y"]
        assert np.mean((low.y[corner] < y) & (y < high.y[corner])) < 0.965
        assert np.mean((low.y[corner] <= y) & (y <= high.y[corner])) > 0.935


def test_only_a_hierarchical_model_ignores_the_origin():
    def change(formula):
        here, there = (planes.twisted(formula, 1, SEVERITY_STEPS[-1:], origin).solution.sigma for origin in (0, 25))
        return abs(here - there).item()

    assert change("y ~ x * x2") < 1e-10
    assert change("y ~ x + x:x2") > 1


def test_ridge_helps_under_collinearity_and_dropping_biases():
    found = planes.scoreboard(Setup("two-predictors"), ((1 - 1e-4) ** 0.5,), 1000)
    assert found.plain.total.item() == pytest.approx(0.89, rel=0.07)
    assert found.ridge.total.min() < 0.523
    assert found.dropped.bias.item() == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize(
    ("slug", "remedied", "words"),
    [
        ("straight", False, ["holds", "holds"]),
        ("curved", False, ["breaks", "breaks"]),
        ("curved", True, ["holds", "holds"]),
        ("clustered", False, ["holds", "breaks"]),
        ("clustered", True, ["holds", "holds"]),
    ],
)
def test_logistic_consequences(slug, remedied, words):
    assert [verdict.word for verdict in logistic.consequences(slug, 1.0, remedied)] == words
