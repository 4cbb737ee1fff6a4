"""Generated code is run for real, and a user's text stays text in it and in the report."""

import contextlib

import numpy as np
import pytest
from numpy.testing import assert_allclose

import lmassume
from lmassume.api import code
from lmassume.api.report import report
from lmassume.diagnosis.findings import PROBLEM, StudyDesign, read_model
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


def assert_code_repeats(model, folder):
    expected = lmassume.tidy(model)[COEFFICIENTS]
    (folder / "d.csv").write_bytes(code.data_file(model))
    in_r = run_r(code.r_code(model, "d.csv"), folder)
    assert list(in_r) == list(PARTIAL.get(model.remedy and model.remedy.slug, COEFFICIENTS))
    for name in in_r:
        # R stops iterating at about five digits, and a tiny p-value magnifies that, so its logarithm is compared.
        scale, tolerance = (np.log, 3e-4) if name == "p.value" else (np.asarray, 1e-4)
        assert_allclose(scale(in_r[name]), scale(expected[name]), rtol=tolerance, equal_nan=False, err_msg=name)
    with contextlib.chdir(folder):
        exec(code.python_code(model, "d.csv"), names := {})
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


def test_names_and_levels_stay_text_in_the_report():
    page = report(awkward_model(), "<img src=x>", StudyDesign()).decode()
    assert "<img src=x>" not in page
    assert "=1+1</script>" not in page
    assert "&lt;img src=x&gt;" in page


@pytest.mark.parametrize(
    ("scenario", "first"),
    [
        ("valid", None),
        ("correlated", "Study design"),
        ("leverage", "Unusual points"),
        ("nonlinear", "The mean"),
        ("heteroscedastic", "The variance"),
        ("non-normal", "The shape"),
    ],
)
def test_the_reading_finds_the_fault_and_links_to_its_scenario(scenario, first):
    findings = read_model(lmassume.fit("y ~ x", lmassume.simulate(scenario)).fit, StudyDesign(in_order=True))
    problems = {found.topic: found.alike.scenario for found in findings if found.status == PROBLEM}
    assert [found.topic for found in findings] == [
        "Study design",
        "Unusual points",
        "The mean",
        "The variance",
        "The shape",
    ]
    assert problems[first] == scenario if first else not problems


def reading_of(*scenario, seed):
    fit = lmassume.fit("y ~ x", lmassume.simulate(*scenario, severity=0.8, n=200, seed=seed)).fit
    return [found.topic for found in read_model(fit, StudyDesign()) if found.status == PROBLEM]


@pytest.mark.parametrize(
    ("scenario", "first"),
    [
        (("heteroscedastic", "fan"), "The variance"),
        (("heteroscedastic", "bow-tie"), "The variance"),
        (("leverage", "outlier"), "Unusual points"),
    ],
)
def test_the_reading_leads_with_the_real_fault(scenario, first):
    assert sum(reading_of(*scenario, seed=seed)[0] == first for seed in range(30)) >= 26


@pytest.mark.parametrize("remedy", ["robust", "theil-sen"])
def test_a_robust_fit_gets_no_least_squares_diagnostics(remedy):
    model = lmassume.remedy(lmassume.fit("y ~ x", lmassume.simulate("leverage", n=30)), remedy)
    rows = lmassume.augment(model)
    assert rows[[".cooksd", ".sigma"]].isna().all(axis=None)
    assert rows[".stud.resid"].min() == pytest.approx(-36 / 2, rel=0.35)
    assert lmassume.check(model)["p.value"].isna().all()
    assert b"SDs from the robust fit" in report(model, "Report", StudyDesign())


def test_a_logistic_report_asks_nothing_of_the_variance():
    page = report(lmassume.fit("sold ~ x + g", r_table(), family="binomial"), "Report", StudyDesign(group="site"))
    assert b"Binned residuals vs site" in page
    assert b"Residuals by g" not in page
