"""The syllabus's figures, and the claims of the Two predictors and Logistic pages."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import lmassume
from lmassume.course.exhibits import planes as plane_figures
from lmassume.course.exhibits.logistic import putts, putts_fit
from lmassume.figures.packing import pack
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
def test_every_specimen_of_the_gallery_draws(slug):
    assert pack(plane_figures.specimen(planes.gallery()[slug], 1).plots)


@pytest.mark.parametrize("scenario", ["valid", "nonlinear", "heteroscedastic", "non-normal"])
def test_the_bounds_hold_95_percent_of_the_population(scenario):
    kind = Setup(scenario).kind_entry
    x, y = kind.draw_new(of_seed(1, 20_000), 1.0, 2).values()
    low, high = (kind.quantile(x, score + 0 * x, 1.0, 2) for score in (-1.96, 1.96))
    assert np.mean((low < y) & (y < high)) == pytest.approx(0.95, abs=0.006)


def test_only_a_hierarchical_model_ignores_the_origin():
    def change(formula):
        here, there = (planes.twisted(formula, 1, SEVERITY_STEPS[-1:], origin).solution.sigma for origin in (0, 25))
        return abs(here - there).item()

    assert change("y ~ x * x2") < 1e-10
    assert change("y ~ x + x:x2") > 1


def test_ridge_helps_under_collinearity_and_dropping_biases():
    found = planes.score_repairs(planes.collinear(range(1000), Setup("two-predictors"), np.sqrt([1 - 1e-4])))
    assert found.plain.total.item() == pytest.approx(0.89, rel=0.07)
    assert found.ridge.total.min() < 0.523
    assert found.dropped.bias.item() == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize(
    ("slug", "repaired", "words"),
    [
        ("straight", False, ["holds", "holds"]),
        ("curved", False, ["breaks", "breaks"]),
        ("curved", True, ["holds", "holds"]),
        ("clustered", False, ["holds", "breaks"]),
        ("clustered", True, ["holds", "holds"]),
    ],
)
def test_logistic_consequences(slug, repaired, words):
    assert [verdict.word for verdict in logistic.consequences(slug, 1.0, repaired)] == words
