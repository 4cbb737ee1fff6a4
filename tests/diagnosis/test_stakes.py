"""Whether a fault matters: the other analyses, and the simulation on the student's own predictors."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import lmassume
from lmassume.model.remedies import REMEDIES
from lmassume.stats.error_patterns import Carried, Shared, Spread
from tests.support import r_table

pytestmark = pytest.mark.filterwarnings("ignore::lmassume.DataWarning")
N = 400
X, GROUPS = np.linspace(-1.7, 1.7, N), np.arange(N) // 8
COVARIANCES = {
    "valid": (np.eye(N), {}),
    "fan": (np.diag(np.exp(2 * X)), {}),
    "series": (0.6 ** np.abs(np.subtract.outer(range(N), range(N))), {"in_order": True}),
    "groups": (np.eye(N) + np.equal.outer(GROUPS, GROUPS), {"group": "g"}),
}


def model_with(covariance, seed):
    dice = np.random.default_rng(seed)
    y = 20 + X + np.linalg.cholesky(covariance) @ dice.normal(size=N)
    return lmassume.fit("y ~ z + x", pd.DataFrame({"x": X, "z": dice.normal(size=N), "g": GROUPS, "y": y}))


@pytest.mark.parametrize("name", COVARIANCES)
def test_the_simulated_coverage_is_that_of_the_true_covariance(name):
    covariance, design = COVARIANCES[name]
    truth = 2 * stats.norm.cdf(1.96 * np.sqrt(np.trace(covariance) / N * (X @ X) / (X @ covariance @ X))) - 1
    found = [lmassume.consequences(model_with(covariance, seed), term="x", **design) for seed in range(5)]
    assert np.mean([each.loc["slope.coverage", "value"] for each in found]) == pytest.approx(truth, abs=0.035)
    assert "cannot see confounding or a biased sample" in " ".join(repr(found[0]).split())


@pytest.mark.parametrize(("name", "remedy"), [("fan", "hc3"), ("series", "gls"), ("groups", "cluster")])
def test_the_right_remedy_restores_it_whether_named_or_in_force(name, remedy):
    covariance, design = COVARIANCES[name]
    model = model_with(covariance, 1)
    found = lmassume.consequences(model, term="x", remedy=remedy, reps=1000, **design)
    assert found.loc["slope.coverage", "value"] == pytest.approx(0.945, abs=0.025)
    assert_allclose(lmassume.consequences(lmassume.remedy(model, remedy, design.get("group")), "x", reps=1000), found)


@pytest.mark.parametrize("options", [{"weights": "w"}, {}])
@pytest.mark.parametrize("formula", ["y ~ x + g", "y ~ 0 + x", "log(y) ~ poly(x, 2) * g"])
def test_the_simulated_standard_error_is_near_the_models_own(formula, options):
    data = r_table().assign(
        y=lambda d: 50 + d.x + np.random.default_rng(3).normal(size=len(d)) / d.w ** (len(options) / 2)
    )
    model = lmassume.fit(formula, data, **options)
    own = lmassume.tidy(model).iloc[-1]
    found = lmassume.consequences(model, term=own["term"], reps=400)
    assert found.loc["slope.se", "value"] == pytest.approx(own["std.error"], rel=0.1)


@pytest.mark.parametrize("slug", REMEDIES)
def test_every_remedy_is_simulated_or_refused_in_words(slug):
    model = lmassume.fit("y ~ x", r_table())
    try:
        found = lmassume.consequences(model, group="site", remedy=slug, reps=20)
    except lmassume.InputError:
        assert slug in {"add-predictor", "interaction", "better-design", "log-y", "sqrt-y", "box-cox"}
    else:
        assert np.isfinite(found.loc["mean.bias.worst", "value"])


def test_a_large_table_is_simulated_in_part_and_reported_whole():
    model = lmassume.fit("y ~ x", lmassume.simulate(n=50_000))
    found = lmassume.consequences(model)["value"]
    assert found["slope.se"] == pytest.approx(lmassume.tidy(model)["std.error"][1], rel=0.05)


def test_sensitivity_repeats_each_analysis_and_says_when_the_conclusion_changes():
    data = r_table()
    model = lmassume.fit("y ~ x + g", data)
    found = lmassume.sensitivity(model, "x", group="site")
    for method, other in {"classical": model, "cluster": lmassume.remedy(model, "cluster", "site")}.items():
        assert found.loc[method].tolist() == lmassume.tidy(other).iloc[1].tolist()
    assert "The conclusion holds" in repr(found)

    data = pd.DataFrame({"x": [*range(20), 60], "y": [*np.sin(np.arange(20) * 2), 30]})
    found = lmassume.sensitivity(lmassume.fit("y ~ x", data))
    assert found.loc["without-flagged", "estimate"] == pytest.approx(np.polyfit(data.x[:20], data.y[:20], 1)[0])
    assert "The conclusion changes" in repr(found)
    with pytest.raises(lmassume.InputError, match="no estimate called “q”"):
        lmassume.sensitivity(model, "q")


@pytest.mark.parametrize(
    "pattern",
    [
        Spread(np.arange(1.0, 8)),
        Shared(np.array([0, 1, 0, 2, 1, 0, 2]), np.arange(7.0) - 2, np.asarray(0.7)),
        Carried(np.array([0, 1, 0, 2, 1, 0, 2]), np.asarray(-0.6)),
    ],
)
def test_a_pattern_agrees_with_its_own_matrix(pattern):
    root = pattern.colour(np.eye(7))
    assert_allclose(pattern.whiten(root), np.eye(7), atol=1e-12)
    assert pattern.log_determinant == pytest.approx(np.linalg.slogdet(root.T @ root)[1])
    assert_allclose(pattern.row_variances(np.ones(7)), np.diag(root.T @ root))
