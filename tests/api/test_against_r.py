"""The library against the numbers that tests/reference/make_fixtures.R got from R."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import lmassume
from tests.support import R, r_table


def close(actual, expected, rtol=1e-8):
    assert_allclose(np.asarray(actual, dtype=float), expected, rtol=rtol, atol=1e-11)


@pytest.fixture(params=R["linear"], ids=lambda case: f"{case['formula']} on {case['table']}")
def case(request):
    return request.param


@pytest.fixture
def model(case):
    return lmassume.fit(case["formula"], r_table(case["table"]), weights="w" if case["weighted"] else None)


def test_coefficients(case, model):
    table = lmassume.tidy(model)
    assert table["term"].tolist() == case["terms"]
    close(table.drop(columns="term"), case["tidy"])
    for variant, errors in case["robust"].items():
        close(lmassume.tidy(model, se=variant)["std.error"], errors)


def test_whole_model(case, model):
    names = ["r.squared", "adj.r.squared", "sigma", "statistic", "AIC", "BIC", "df.residual"]
    close(lmassume.glance(model).loc[0, names], case["glance"])
    if case["vif"]:
        close(lmassume.vif(model)["gvif"], case["vif"])


def test_rows(case, model):
    names = [".fitted", ".resid", ".hat", ".sigma", ".cooksd", ".std.resid", ".stud.resid"]
    close(lmassume.augment(model)[names], case["augment"])


def test_predictions(case, model):
    new = r_table(case["table"]).iloc[[1, 4, 7]]
    close(lmassume.predict(model, new, level=0.9), case["confidence"])
    close(lmassume.predict(model, new, interval="prediction", weights=1), case["prediction"])


@pytest.mark.parametrize("case", [case for case in R["linear"] if case["tests"]], ids=lambda case: case["formula"])
def test_formal_tests(case, model):
    found = lmassume.check(model).set_index("test")
    for name, expected in case["tests"].items():
        close(found.loc[name, ["statistic", "p.value"]], expected, rtol=1e-5)


@pytest.mark.parametrize(("formula", "name", "expected"), R["grouped"])
def test_tests_on_groups(formula, name, expected):
    found = lmassume.check(lmassume.fit(formula, r_table())).set_index("test")
    close(found.loc[name, ["statistic", "p.value"]], expected)


@pytest.mark.parametrize("glm", R["logistic"], ids=lambda glm: glm["formula"])
def test_logistic(glm):
    model = lmassume.fit(glm["formula"], r_table(), family="binomial")
    close(lmassume.tidy(model).iloc[:, 1:5], glm["tidy"], rtol=1e-6)
    close(lmassume.glance(model).loc[0, ["null.deviance", "deviance", "AIC"]], glm["glance"])
    close(lmassume.augment(model)[[".fitted", ".resid", ".hat", ".cooksd", ".std.resid"]], glm["augment"], rtol=1e-6)
    close(lmassume.tidy(lmassume.remedy(model, "cluster", "site"))["std.error"], glm["clustered"], rtol=1e-4)


@pytest.mark.parametrize("name", R["remedies"])
def test_remedies(name):
    expected = np.array(R["remedies"][name])
    model = lmassume.remedy(lmassume.fit("y ~ x", r_table()), name, "site" if "cluster" in name else None)
    # MASS::rlm stops iterating at a relative change of 1e-4.
    close(lmassume.tidy(model).iloc[:, 1 : 1 + expected.shape[1]], expected, rtol=1e-3 if name == "robust" else 1e-7)
