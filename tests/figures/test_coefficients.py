"""DFBETAS, added-variable and partial-residual plots, against R and car."""

import pytest
from numpy.testing import assert_allclose

import lmassume
from lmassume.figures import coefficients
from tests.support import R, r_table


def points(plot):
    return next(mark for mark in plot.marks if mark.shape == "points")


@pytest.mark.parametrize(
    ("name", "formula", "options"),
    [
        ("plain", "y ~ x + g", {}),
        ("weighted", "y ~ x + g", {"weights": "w"}),
        ("logistic", "sold ~ x", {"family": "binomial"}),
    ],
)
def test_dfbetas(name, formula, options):
    assert_allclose(lmassume.dfbetas(lmassume.fit(formula, r_table(), **options)), R["dfbetas"][name], atol=1e-6)


def test_added_variables():
    plots = coefficients.added_variables(lmassume.fit("y ~ x + z + g", r_table()).fit)
    for plot, expected in zip(plots, R["added_variables"], strict=True):
        assert_allclose(list(zip(points(plot).x, points(plot).y, strict=True)), expected, atol=1e-8)


def test_partial_residuals():
    plots = coefficients.partial_residuals(lmassume.fit("y ~ poly(x, 2) + z + g", r_table()).fit)
    assert_allclose([points(plot).y for plot in plots], R["partial_residuals"], atol=1e-8)
    (only,) = coefficients.partial_residuals(lmassume.fit("y ~ x * g + z", r_table()).fit)
    assert only.x.title == "z"
