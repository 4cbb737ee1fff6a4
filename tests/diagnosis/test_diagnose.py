"""The diagnosis names the fault that was put in, and agrees with the textbooks on their data."""

import io
import subprocess
from functools import cache

import numpy as np
import pandas as pd
import pytest

import lmassume
from lmassume.api.design import diagnosis_of
from lmassume.diagnosis.subject import StudyDesign
from lmassume.files.examples import examples
from lmassume.simulation.setup import Setup
from tests.support import program

pytestmark = pytest.mark.filterwarnings("ignore::lmassume.DataWarning")
NAMED = ["main", "also"]


@cache
def from_r(name):
    text = subprocess.check_output([program("Rscript"), "-e", f"write.csv({name})"], text=True)
    return pd.read_csv(io.StringIO(text), index_col=0)


def example(slug):
    return examples()[slug].frame().rename(index=lambda at: at + 1)


def findings(formula, data, **design):
    return lmassume.diagnose(lmassume.fit(formula, data), **design).set_index("topic")


def named(found):
    return found.index[found["status"].isin(NAMED)].tolist()


def plain(n, seed=0):
    dice = np.random.default_rng(seed)
    data = pd.DataFrame(dice.uniform(1, 5, (n, 3)), columns=[*"abc"])
    return data.assign(e=dice.normal(size=n), y=lambda d: 10 + 2 * d.a + d.b + d.e)


@pytest.mark.parametrize(
    ("scenario", "kind", "topic"),
    [
        *(("nonlinear", kind, "mean") for kind in ("quadratic", "saturating", "s-curve", "kink", "logarithmic")),
        *(("heteroscedastic", kind, "variance") for kind in ("fan", "bow-tie", "bulge", "two-groups")),
        *(("non-normal", kind, "shape") for kind in ("skewed", "bimodal")),
        *(("leverage", kind, "points") for kind in ("influential", "outlier")),
        ("correlated", "ar1", "design"),
    ],
)
def test_the_main_finding_is_the_labs_fault(scenario, kind, topic):
    samples = (lmassume.simulate(scenario, kind, 0.8, 200, seed) for seed in range(10))
    leads = [named(findings("y ~ x", data, in_order=scenario == "correlated"))[:1] for data in samples]
    assert leads.count([topic]) >= 9


@pytest.mark.parametrize("n", [12, 40, 300])
def test_valid_samples_are_seldom_given_a_fault(n):
    assert sum("main" in findings("y ~ a + b + c", plain(n, seed))["status"].values for seed in range(100)) <= 10


def test_it_names_the_predictor_and_a_second_fault_and_each_step_does_what_it_says():
    data = plain(400).assign(y=lambda d: 10 + d.a + (d.c - 3) ** 2 + np.exp(0.5 * (d.b - 3)) * d.e)
    found = findings("y ~ a + b + c", data)
    assert (sorted(named(found)), found.loc["mean", "terms"], found.loc["variance", "terms"]) == (
        ["mean", "variance"], ["c"], ["b"],
    )  # fmt: skip
    for finding in diagnosis_of(lmassume.fit("y ~ a + b + c", data), StudyDesign()).findings[:2]:
        assert Setup(*finding.alike)
        for step in finding.steps:
            assert step.remedy or finding.topic not in named(findings(step.formula, data))
    assert "I(c^2)" in found.loc["mean", "next"]


def test_rows_that_mask_each_other_are_found_by_their_labels():
    data = plain(60).set_axis([f"plot {at}" for at in range(60)])
    data.iloc[:5, [0, 4]] = np.array([9, 12]) + np.random.default_rng(1).normal(0, 0.2, (5, 2))
    assert lmassume.check(lmassume.fit("y ~ a + b", data)).set_index("test").loc["outlier", "p.value"] > 0.05
    found = findings("y ~ a + b", data)
    assert named(found) == ["points"]
    assert sorted(found.loc["points", "rows"]) == [f"plot {at}" for at in range(5)]


def test_anscombes_quartet():
    one, two, three, four = (findings(f"y{pair} ~ x{pair}", example("anscombe")) for pair in (1, 2, 3, 4))
    assert [named(each) for each in (one, two, three, four)] == [[], ["mean"], ["points"], ["points"]]
    assert (three.loc["points", "rows"], four.loc["points", "rows"]) == ([3], [8])


@pytest.mark.parametrize(
    ("table", "formula", "topic", "rows"),
    [
        ("MASS::forbes", "log(pres) ~ bp", "points", {12}),
        ("MASS::hills", "time ~ dist + climb", "points", {"Knock Hill", "Bens of Jura"}),
        ("MASS::Animals", "log(brain) ~ log(body)", "points", {"Dipliodocus", "Brachiosaurus", "Triceratops"}),
        ("as.data.frame(MASS::phones)", "calls ~ year", "points", set(range(15, 21))),
        ("MASS::Animals", "brain ~ body", "mean", set()),
        ("trees", "Volume ~ Girth + Height", "mean", set()),
        ("MASS::whiteside", "Gas ~ Temp + Insul", "mean", set()),
        ("MASS::cement", "y ~ .", "collinearity", set()),
    ],
)
def test_classic_data(table, formula, topic, rows):
    found = findings(formula, from_r(table))
    assert named(found)[0] == topic
    assert rows <= set(found.loc["points", "rows"])


@pytest.mark.parametrize("design", [{"group": "Chick"}, {"group": "Chick", "in_order": True}, {}])
def test_repeated_measures_get_cluster_errors_and_never_hc3(design):
    found = findings("weight ~ Time * factor(Diet)", from_r("ChickWeight"), **design)
    assert "design" in named(found)
    assert "“cluster”" in found.loc["design", "next"]
    assert not found["next"].str.contains("HC3").any()


def test_the_advice_knows_the_remedy_in_force():
    chicks = lmassume.fit("weight ~ Time * factor(Diet)", from_r("ChickWeight"))
    assert (
        "allows for this"
        in lmassume.diagnose(lmassume.remedy(chicks, "cluster", "Chick")).set_index("topic").next.design
    )
    lake = lmassume.fit("level ~ year", example("lake-huron"))
    assert "“gls”" in lmassume.diagnose(lake, in_order=True)["next"][0]
    fan = lmassume.fit("y ~ x", lmassume.simulate("heteroscedastic"))
    assert not named(lmassume.diagnose(lmassume.remedy(fan, "wls")))


@pytest.mark.parametrize("rho", [-0.7, 0.7])
def test_dependence_of_either_sign_within_interleaved_groups(rho):
    data = plain(240).assign(g=np.arange(240) % 3)
    for at in range(3, 240):
        data.loc[at, "e"] += rho * data.e[at - 3]
    found = findings("y ~ a", data.assign(y=data.a + data.e), in_order=True, group="g").loc["design"]
    assert found["status"] == "main"
    assert f"within each g {'alternate' if rho < 0 else 'resemble'}" in found["text"]


def test_responses_that_need_another_kind_of_model():
    assert "Poisson" in findings("count ~ spray", example("insect-sprays")).loc["variance", "text"]
    found = findings("am ~ wt", example("mtcars").assign(am=lambda d: d.am + 1))
    assert named(found) == ["shape"]
    assert "factor(am) ~ wt" in found.loc["shape", "next"]


def test_a_logistic_models_bend():
    data = plain(600).assign(y=lambda d: 1 * (d.e < (d.b - 3) ** 2 - 1))
    found = lmassume.diagnose(lmassume.fit("y ~ a + b", data, family="binomial")).iloc[0]
    assert (found["topic"], found["status"], found["terms"]) == ("mean", "main", ["b"])


def test_a_logistic_models_miscoded_row_is_no_bend_and_overdispersion_is_named():
    dice, leads = np.random.default_rng(0), []
    for _ in range(10):
        x = dice.normal(size=100)
        made = dice.binomial(50, 1 / (1 + np.exp(-x - dice.normal(size=100))))
        data = pd.DataFrame(
            {"x": x, "far": [9, *x[1:]], "y": [0, *(1 * (dice.logistic(size=99) < 2 * x[1:]))], "k": made}
        )
        for formula in ("y ~ far", "cbind(k, 50 - k) ~ x"):
            leads.append(named(lmassume.diagnose(lmassume.fit(formula, data, family="binomial")).set_index("topic")))
    assert [each[0] for each in leads] == ["points", "variance"] * 10


def test_size_counts_and_one_wild_row_is_found_among_many():
    data = plain(40_000).assign(y=lambda d: d.y + 0.09 * (d.a - 3) ** 2)
    found = findings("y ~ a + b", data)
    assert (named(found), found.loc["mean", "status"]) == ([], "small")
    data.loc[31_415, "y"] = 500
    assert findings("y ~ a + b", data).loc["points", ["status", "rows"]].tolist() == ["main", [31_415]]


@pytest.mark.parametrize("seed", range(6))
def test_neither_the_order_of_the_rows_nor_the_units_matter(seed):
    data = plain(80, seed).assign(g=list("uvwx") * 20, y=lambda d: d.y + (seed % 3) * d.e**2)
    other = data.sort_values("y").assign(y=lambda d: 1e6 * d.y, a=lambda d: d.a / 1e4)
    for formula in ("y ~ g", "y ~ a + g"):
        assert findings(formula, data)["status"].to_dict() == findings(formula, other)["status"].to_dict()


@pytest.mark.parametrize("n", [2, 3, 4, 5, 7, 12, 40])
@pytest.mark.parametrize("formula", ["y ~ 1", "y ~ 0 + a", "y ~ a + I(2 * a)", "y ~ a * g", "k ~ a", "k ~ g"])
def test_any_model_gets_six_findings_and_at_most_one_is_main(n, formula):
    data = plain(n).assign(g=(["u", "v", "u"] * n)[:n], k=lambda d: (d.e > 1) * 3 + (d.e > 0), h=np.arange(n) // 2)
    for design in [{}, {"in_order": True, "group": "h" if n > 2 else None}]:
        found = findings(formula, data, **design)
        assert sorted(found.index) == ["collinearity", "design", "mean", "points", "shape", "variance"]
        assert (found["status"] == "main").sum() <= 1
        assert not (found["text"] + found["next"]).str.contains(r"\bNA\b|nan|delete").any()


def test_it_prints_in_words_and_names_stay_text():
    data = plain(100).assign(y=lambda d: d.y + d.a**2).rename(columns={"a": "<b>"})
    found = lmassume.diagnose(lmassume.fit("y ~ `<b>`", data))
    assert repr(found).startswith("The form of the mean: main finding\n    The mean bends along <b>")
    assert "along &lt;b&gt;" in found._repr_html_()
    assert type(found[["topic"]]) is pd.DataFrame


@pytest.mark.parametrize(("group", "message"), [("gg", "no column named"), ("c", "cannot mark groups")])
def test_a_bad_group_is_refused(group, message):
    with pytest.raises(lmassume.InputError, match=message):
        findings("y ~ a", plain(30), group=group)
