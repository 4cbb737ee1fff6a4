"""What a remedy changes beyond the table of coefficients."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import lmassume
from tests.support import r_table, run_r


@pytest.mark.parametrize(("remedy", "undo"), [("log-y", np.exp), ("sqrt-y", np.square)])
@pytest.mark.parametrize("interval", ["confidence", "prediction"])
def test_a_power_of_y_predicts_in_the_units_of_y(remedy, undo, interval):
    written = lmassume.fit(f"{remedy[:-2]}(y) ~ x", r_table())
    model = lmassume.remedy(lmassume.fit("y ~ x", r_table()), remedy)
    assert_allclose(lmassume.predict(model, interval=interval), undo(lmassume.predict(written, interval=interval)))
    assert repr(model) == repr(written)


def test_box_cox_predicts_in_the_units_of_y_and_keeps_its_power_under_a_second_remedy():
    data = r_table()
    model = lmassume.remedy(lmassume.fit("y ~ x", data), "box-cox")
    for second in ("hc3", "polynomial"):
        both = lmassume.remedy(model, second)
        assert both.fit.formula.response == model.fit.formula.response
        assert np.median(np.abs(lmassume.predict(both)["fit"] / data.y - 1)) < 0.05


@pytest.mark.parametrize("remedy", ["hc3", "newey-west", "cluster", "wild-bootstrap", "studentised-permutation"])
def test_with_one_predictor_the_overall_test_is_the_slopes(remedy):
    plain = lmassume.fit("z ~ w", r_table())
    model = lmassume.remedy(plain, remedy, "site" if remedy == "cluster" else None)
    overall, slope = lmassume.glance(model).iloc[0], lmassume.tidy(model).iloc[1]
    assert_allclose([overall["p.value"], overall["statistic"]], [slope["p.value"], slope["statistic"] ** 2])
    assert overall["p.value"] != lmassume.glance(plain)["p.value"].item()
    assert repr(model).endswith(f"p-value: {slope['p.value']:.3g}")


def test_the_overall_test_is_rs_wald_test(tmp_path):
    r_table().to_csv(tmp_path / "d.csv")
    code = """d <- read.csv("d.csv"); m <- lm(z ~ w + g, d)
    test <- lmtest::waldtest(m, vcov = sandwich::vcovHC(m, "HC3"))
    result <- cbind(c(test$F[2], test$`Pr(>F)`[2]))"""
    found = lmassume.glance(lmassume.remedy(lmassume.fit("z ~ w + g", r_table()), "hc3"))
    assert_allclose(found.loc[0, ["statistic", "p.value"]], run_r(code, tmp_path).iloc[:, 0])


def test_quantile_predictions_follow_the_weights():
    data = lmassume.simulate(n=20_000, noise=1).assign(w=[1.0, 100.0] * 10_000)
    data["y"] = 2 * data.x + (data.y - 2 * data.x) / np.sqrt(data.w)
    model = lmassume.remedy(lmassume.fit("y ~ x", data, weights="w"), "quantile-prediction")
    widths = lmassume.predict(model, data.head(2), interval="prediction", weights=[1, 100]).eval("upr - lwr")
    assert_allclose(widths, [3.92, 0.392], rtol=0.03)
