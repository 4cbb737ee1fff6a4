"""Inputs on which regression tools are known to give a wrong number or a crash."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import lmassume
from lmassume import DataWarning, InputError
from tests.support import r_table


@pytest.fixture
def data():
    return r_table().head(24)


def estimates(formula, data, **options):
    return lmassume.tidy(lmassume.fit(formula, data, **options)).set_index("term")["estimate"]


def checks(formula, data):
    return lmassume.check(lmassume.fit(formula, data)).set_index("test")


def test_a_row_of_leverage_one_has_no_influence_measures(data):
    data.loc[5, "g"] = "alone"
    with pytest.warns(DataWarning, match="row 5"):
        model = lmassume.fit("y ~ x + g", data)
    assert lmassume.augment(model)[".cooksd"].isna().tolist() == [row == 5 for row in range(24)]
    with pytest.raises(InputError, match="leverage one"):
        lmassume.tidy(model, se="HC3")


@pytest.mark.parametrize(("rows", "slope"), [(24, 3), (24, 0), (2, 3)], ids=["perfect", "constant", "saturated"])
def test_an_exact_fit_gets_coefficients_and_no_tests(data, rows, slope):
    with pytest.warns(DataWarning, match="exactly"):
        model = lmassume.fit("y ~ x", data.assign(y=0.1 + slope * data.x).head(rows))
    assert_allclose(lmassume.tidy(model)["estimate"], [0.1, slope], atol=1e-10)
    assert lmassume.check(model)["p.value"].isna().all()
    assert lmassume.check(model)["note"].str.startswith("Not applicable").all()
    assert "NA" in repr(model)


def test_an_aliased_term_is_named_and_changes_nothing_else(data):
    with pytest.warns(DataWarning, match="Dropped twin"):
        model = lmassume.fit("y ~ x + twin + z", data.assign(twin=2 * data.x - 1))
    assert_allclose(lmassume.tidy(model)["estimate"].dropna(), estimates("y ~ x + z", data))
    assert_allclose(lmassume.check(model)["p.value"], checks("y ~ x + z", data)["p.value"], rtol=1e-6)


def test_rows_are_dropped_first_and_only_for_the_models_columns(data):
    data.index = [f"plant {row}" for row in data.index]
    data.loc["plant 3", ["x", "g"]], data.loc["plant 4", "z"] = [np.nan, "alone"], np.nan
    with pytest.warns(DataWarning, match="Dropped 1 of 24 rows.*plant 3"):
        model = lmassume.fit("y ~ x + g", data)
    assert_allclose(lmassume.tidy(model)["estimate"], estimates("y ~ x + g", data.drop(index="plant 3")))
    assert lmassume.augment(model).index.equals(data.index.drop("plant 3"))


def test_timestamps_and_years_are_not_taken_for_aliases(data):
    data["step"] = np.arange(24)
    assert_allclose(estimates("y ~ t", data.assign(t=data.step + 1.7e9))["t"], estimates("y ~ step", data)["step"])
    cubic = lmassume.fit("y ~ year + I(year^2) + I(year^3)", data.assign(year=data.step + 2000))
    assert_allclose(lmassume.glance(cubic)["sigma"], lmassume.glance(lmassume.fit("y ~ poly(step, 3)", data))["sigma"])


@pytest.mark.parametrize("name", ["body mass", "Petal.Length", "class", "I", "2020", "größe", "a`b", "x + 1"])
def test_any_column_name_works(data, name):
    quoted = "`" + name.replace("`", "\\`") + "`"
    found = estimates(f"y ~ log({quoted})", data.rename(columns={"x": name}))
    assert_allclose(found, estimates("y ~ log(x)", data))


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("y ~ x + x^2", r"I\(x\^2\)"),
        ("y ~ dosse", "Did you mean dose"),
        ("y ~ x + (1 | site)", "mixed models"),
        ("y ~ x %in% g", "%in%"),
        ("y ~ x + y", "cannot also be a predictor"),
        ("y ~ __import__(x)", "cannot use"),
        ("log(sold) ~ x", "no finite value in rows 0, 1"),
        ("y ~ " + "x + " * 130 + "x", "500 characters"),
        ("y ~ " + "(" * 21 + "x" + ")" * 21, "20 levels"),
        ("y ~ (x + z + w + g)^4", "power 3"),
        ("y ~ poly(x, 11)", "1 to 10"),
        ("y ~ factor(x) * factor(z)", "200 columns"),
    ],
)
def test_a_bad_formula_gets_a_hint(data, formula, message):
    with pytest.raises(InputError, match=message):
        lmassume.fit(formula, data)


def test_limits_on_levels_and_cells():
    many = pd.DataFrame({"y": np.arange(200_000.0), "id": np.arange(200_000) % 101, "g": np.arange(200_000) % 60})
    with pytest.raises(InputError, match="100 levels"):
        lmassume.fit("y ~ factor(id)", many)
    with pytest.raises(InputError, match="10,000,000 cells"):
        lmassume.fit("y ~ factor(g)", many)


def test_shapiro_wilk_is_declined_past_5000_rows():
    row = checks("y ~ x", lmassume.simulate(n=5001)).loc["shapiro-wilk"]
    assert np.isnan(row["p.value"])
    assert "5,000" in row["note"]


@pytest.mark.parametrize("formula", ["late ~ x", "sold ~ g"], ids=["complete", "quasi"])
def test_separation_is_explained(formula):
    data = r_table()
    data["late"], data["sold"] = 1 * (data.x > 20), data.sold.mask(data.g == "top", 1)
    with pytest.warns(DataWarning, match="separated"):
        model = lmassume.fit(formula, data, family="binomial")
    assert lmassume.tidy(model).drop(columns="term").isna().all(axis=None)


def test_a_text_response_names_its_event():
    data = r_table()
    model = lmassume.fit("answer ~ x", data.assign(answer=data.sold.map({0: "no", 1: "Yes"})), family="binomial")
    assert_allclose(lmassume.tidy(model)["estimate"], estimates("sold ~ x", data, family="binomial"))
    assert "The event is answer = Yes" in repr(model)


def test_a_zero_weight_is_no_observation(data):
    data.loc[0, "w"] = 0
    with pytest.warns(DataWarning, match="weight is zero"):
        model = lmassume.fit("y ~ x", data, weights="w")
    assert lmassume.glance(model)["df.residual"].item() == 21


def test_a_stray_word_never_makes_a_factor(data):
    with pytest.raises(InputError, match=r"row 2 .*“\?”"):
        lmassume.fit("y ~ x", data.assign(x=data.x.astype("str").mask(data.index == 2, "?")))


def test_levene_needs_more_than_pairs(data):
    assert "three rows" in checks("y ~ factor(pair)", data.assign(pair=data.index // 2)).loc["levene", "note"]


def test_durbin_watson_says_which_order_it_used(data):
    assert "rows' own order" in checks("y ~ x", data).loc["durbin-watson", "note"]


def test_group_means_replace_the_smoother_on_few_fitted_values(data):
    assert "Group means" in [trace.name for trace in lmassume.plot(lmassume.fit("y ~ g", data)).data]


def test_a_model_prints_like_rs_summary(data):
    lines = repr(lmassume.fit("y ~ x + g", data)).splitlines()
    assert lines[:2] == ["Call:", "lm(formula = y ~ x + g)"]
    assert any(line.split() == ["Estimate", "Std.", "Error", "t", "value", "Pr(>|t|)"] for line in lines)
    assert "The baseline of g is “low”." in lines
