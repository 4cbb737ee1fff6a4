"""Generated code is run for real, and a user's text stays text in it and in the report."""

import contextlib
import io
import json
import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import lmassume
from lmassume.api.code import LINE, Scripts
from lmassume.api.display import model_title
from lmassume.files.examples import examples
from lmassume.model.remedies import GROUPS, REMEDIES
from tests.support import COEFFICIENTS, r_table, run_r

NAME, LEVEL = 'a"); stop(1) # <img src=x> \\ é', "=1+1</script>\"'"
# The remedies whose R code gives less than the whole table. Any other must give all of it.
ESTIMATES_ONLY = ("pairs-bootstrap", "wild-bootstrap", "permutation", "studentised-permutation", "theil-sen")
PARTIAL = dict.fromkeys(ESTIMATES_ONLY, ("estimate",)) | {"robust": ("estimate", "std.error", "statistic")}


def awkward_model():
    data = r_table().rename(columns={"x": NAME})
    quoted = NAME.replace("\\", "\\\\")
    return lmassume.fit(f"y ~ `{quoted}` * g", data.assign(g=data.g.replace({"top": LEVEL, "Mid": "NA"})), weights="w")


def report(model, folder, **options):
    lmassume.report(model, folder / "report.html", **options)
    return (folder / "report.html").read_text(encoding="utf-8")


def assert_code_repeats(model, folder, own_file=None, left_out=()):
    expected, scripts = lmassume.tidy(model)[COEFFICIENTS], Scripts(model, "d.csv", left_out)
    (folder / "d.csv").write_bytes(own_file or scripts.data_file())
    in_r = run_r(f'{scripts.in_r()}writeLines(names(influential), "rows.txt")', folder)
    if not (model.fit.model.estimator or model.fit.model.prepare):
        flagged = lmassume.augment(model)[".cooksd"].nlargest(3).index.astype(str).tolist()
        assert (folder / "rows.txt").read_text(encoding="utf-8").splitlines() == flagged
    assert list(in_r) == list(PARTIAL.get(model.remedy and model.remedy.slug, COEFFICIENTS))
    for name in in_r:
        # R stops iterating at about five digits, and a tiny p-value magnifies that, so its logarithm is compared.
        scale, tolerance = (np.log, 3e-4) if name == "p.value" else (np.asarray, 1e-4)
        assert_allclose(scale(in_r[name]), scale(expected[name]), rtol=tolerance, equal_nan=False, err_msg=name)
    with contextlib.chdir(folder):
        exec(scripts.in_python(), names := {})
    assert_allclose(lmassume.tidy(names["m"])[COEFFICIENTS], expected)


@pytest.mark.parametrize("slug", [slug for slug, remedy in REMEDIES.items() if not remedy.redesign])
def test_the_code_repeats_each_remedy(slug, tmp_path):
    column = "site" if REMEDIES[slug].asks_for == GROUPS else "z" if slug == "add-predictor" else None
    plain = lmassume.fit("y ~ x + g" if slug == "interaction" else "y ~ x", r_table())
    assert_code_repeats(lmassume.remedy(plain, slug, column), tmp_path)


@pytest.mark.parametrize("slug", [None, "hc3", "cluster"])
@pytest.mark.parametrize(
    ("formula", "options"),
    [
        ("y ~ x + g", {"weights": "w"}),
        ("sold ~ x + g", {"family": "binomial"}),
        ("cbind(made, missed) ~ z + g", {"family": "binomial"}),
    ],
    ids=["weighted", "binary", "counts"],
)
def test_the_code_repeats_weighted_and_logistic_fits(formula, options, slug, tmp_path):
    model = lmassume.fit(formula, r_table(), **options)
    if slug:
        model = lmassume.remedy(model, slug, "site" if slug == "cluster" else None)
    assert_code_repeats(model, tmp_path)


def test_names_and_levels_stay_text_in_code(tmp_path):
    assert_code_repeats(awkward_model(), tmp_path)


@pytest.mark.filterwarnings("ignore::lmassume.DataWarning")
@pytest.mark.parametrize("formula", ["y ~ I(big * large) + CO₂ + g + flag", "y ~ 1"])
@pytest.mark.parametrize("labels", [LINE, "name", None])
def test_the_code_runs_on_the_students_own_file_too(formula, labels, tmp_path):
    """It has other columns in another order, gaps, left-out rows, and whole numbers whose product overflows in R."""
    table = r_table().rename(columns={"z": "CO₂"}).assign(name=[f"Plot {at}, east" for at in range(60)])
    table = table.assign(big=(1e5 * table.x).astype(int), large=50_000 + table.index**2, flag=table.sold == 1)
    table.loc[4, "y"] = table.loc[9, "g"] = None
    own = table.iloc[:, ::-1].set_axis(range(117, 177)).to_csv(index=labels is None).encode()
    frame = lmassume.read_table(io.BytesIO(own))
    if labels:
        frame.index = pd.RangeIndex(2, 62, name=LINE) if labels == LINE else pd.Index(frame[labels])
    model = lmassume.fit(formula, frame.drop(index=(left_out := frame.index[[0, 7]].tolist())))
    for file in (own, None):
        assert_code_repeats(model, tmp_path, file, left_out)


@pytest.mark.filterwarnings("ignore::lmassume.DataWarning")
def test_the_code_keeps_the_rows_that_a_term_learns_from_and_quoted_text_stays_text(tmp_path):
    data = r_table().assign(y=lambda d: d.y.mask(d.index > 50), g=lambda d: d.g.replace({"top": LEVEL}))
    formula = f"y ~ scale(x) + offset(z) + relevel(g, ref = {json.dumps(LEVEL)})"
    assert_code_repeats(lmassume.remedy(lmassume.fit(formula, data), "cluster", "site"), tmp_path)


def test_a_file_keeps_its_row_numbers_when_one_is_left_out():
    data = r_table().set_axis(range(1, 61))
    whole, short = (Scripts(lmassume.fit("y ~ x", rows), "d.csv").data_file() for rows in (data, data.drop(index=2)))
    assert list(pd.read_csv(io.BytesIO(whole))) == ["y", "x"]
    assert pd.read_csv(io.BytesIO(short))["(row)"].tolist()[:2] == [1, 3]


@pytest.mark.parametrize("formula", ["y ~ x", "y ~ dose", "y ~ dose + g", "y ~ sold + g"])
def test_the_printed_bins_are_ours_even_with_ties(formula, tmp_path):
    model = lmassume.fit(formula, r_table())
    found, scripts = lmassume.check(model).set_index("test").loc["levene"], Scripts(model, "d.csv")
    bins = re.search(r"resid\(m\), (.*)\)\. Median", found["note"])[1]
    (tmp_path / "d.csv").write_bytes(scripts.data_file())
    levene = f"g <- {bins}\nresult <- anova(lm(abs(resid(m) - ave(resid(m), g, FUN = median)) ~ g))[1, 5]"
    assert run_r(scripts.in_r() + levene, tmp_path).iloc[0, 0] == pytest.approx(found["p.value"])


def test_the_outlier_test_and_leaving_out_each_name_their_own_row():
    model = lmassume.fit(
        "Petal.Length ~ Petal.Width + Sepal.Length", examples()["iris"].frame().set_axis(range(1, 151))
    )
    assert "row 135" in lmassume.check(model).set_index("test").loc["outlier", "note"]
    with pytest.warns(lmassume.DataWarning, match="left out row 115"):
        lmassume.remedy(model, "leave-out")


def test_models_that_differ_have_different_titles():
    plain = lmassume.fit("sold ~ x", data := r_table())
    others = [lmassume.fit("sold ~ x", data, weights="w"), lmassume.fit("sold ~ x", data, family="binomial")]
    others += [lmassume.remedy(plain, "cluster", column) for column in ("site", "dose")]
    assert len({model_title(model) for model in [plain, *others]}) == 5


def test_names_and_levels_stay_text_in_the_report(tmp_path):
    page = report(awkward_model(), tmp_path, title="<img src=x>")
    assert "<img src=x>" not in page
    assert "=1+1</script>" not in page
    assert "&lt;img src=x&gt;" in page


def test_the_report_says_what_is_wrong_and_whether_it_matters(tmp_path):
    page = report(lmassume.fit("y ~ x", lmassume.simulate("heteroscedastic")), tmp_path)
    for text in ("Unequal variance: main finding", "The conclusion holds", "In data like yours", "Added variable: x"):
        assert text in page


def test_the_report_of_separated_data_has_no_diagnosis(tmp_path):
    with pytest.warns(lmassume.DataWarning):
        model = lmassume.fit("y ~ x", pd.DataFrame({"x": range(20), "y": [0] * 10 + [1] * 10}), family="binomial")
    assert "separated" in (page := report(model, tmp_path))
    assert "no clear sign" not in page


@pytest.mark.parametrize("remedy", ["robust", "theil-sen"])
def test_a_robust_fit_gets_no_least_squares_diagnostics(remedy, tmp_path):
    model = lmassume.remedy(lmassume.fit("y ~ x", lmassume.simulate("leverage", n=30)), remedy)
    rows = lmassume.augment(model)
    assert rows[[".cooksd", ".sigma"]].isna().all(axis=None)
    assert rows[".stud.resid"].min() == pytest.approx(-36 / 2, rel=0.35)
    assert lmassume.check(model)["p.value"].isna().all()
    assert "Unusual rows: allowed for" in report(model, tmp_path)


def test_a_logistic_report_asks_nothing_of_the_variance(tmp_path):
    page = report(lmassume.fit("sold ~ x + g", r_table(), family="binomial"), tmp_path, group="site")
    assert "Binned residuals vs site" in page
    assert "Residuals by g" not in page
