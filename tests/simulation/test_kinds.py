"""Single kinds against closed forms, scipy and published figures."""

import numpy as np
import pytest
from scipy import integrate, stats

import lmassume
from lmassume.simulation import long_run
from lmassume.simulation.setup import Setup
from lmassume.stats.poisson import poisson_quantile

BOTH = pytest.mark.parametrize("setting", ["classic", "story"])


def agrees(measure, expected, slack=0.0):
    assert measure["value"] == pytest.approx(expected, abs=4 * measure["mc.error"] + slack)


@BOTH
@pytest.mark.parametrize("severity", [0.6, 1.0])
@pytest.mark.parametrize(
    ("scenario", "kind", "remedy"),
    [("nonlinear", "logarithmic", "log-x"), ("heteroscedastic", "multiplicative", "log-y")],
)
def test_a_log_cures_it_exactly(scenario, kind, remedy, severity, setting):
    """Under a valid normal model every interval has exactly its nominal coverage."""
    case = {"scenario": scenario, "kind": kind, "severity": severity, "setting": setting}
    assert lmassume.consequences(**case)["value"].filter(like="coverage").min() < 0.85
    found = lmassume.consequences(**case, remedy=remedy)
    for name in ("mean.coverage", "prediction.coverage.low", "prediction.coverage.high"):
        agrees(found.loc[name], 0.95)


def test_the_logarithms_coefficient():
    """For x uniform on 0 to 50, log x has the best slope 3/50, so a best slope of 2 takes 100/3 times log x."""
    model = lmassume.fit("y ~ log(x)", lmassume.simulate("nonlinear", "logarithmic", n=100_000))
    assert lmassume.tidy(model)["estimate"][1] == pytest.approx(100 / 3, rel=1e-3)


def test_multiplicative_errors_are_lognormal():
    data = lmassume.simulate("heteroscedastic", "multiplicative", n=5000)
    exact = stats.lognorm(0.3, scale=50 * np.exp(data.x / 25 - 1))
    assert stats.kstest(exact.cdf(data.y), "uniform").pvalue > 0.01


def test_poisson_quantiles_agree_with_scipy():
    dice = np.random.default_rng(1)
    mean, score = np.exp(dice.uniform(-4, 9, 40_000)), dice.standard_normal(40_000)
    gaps = poisson_quantile(mean, score) - stats.poisson.ppf(stats.norm.cdf(score), mean)
    assert np.abs(gaps).max() <= 1
    assert np.mean(gaps != 0) < 5e-4


@BOTH
def test_counts_are_poisson_and_a_root_helps(setting):
    setup = Setup("heteroscedastic", "counts", 1.0, setting=setting)
    data = lmassume.simulate("heteroscedastic", "counts", 1, n=20_000, setting=setting)
    mean = setup.population().true_mean({"x": data.x.to_numpy()})
    spread_out = stats.poisson.cdf(data.y - 1, mean) + np.random.default_rng(1).random(20_000) * stats.poisson.pmf(
        data.y, mean
    )
    assert stats.kstest(spread_out, "uniform").pvalue > 0.01
    case = {"scenario": "heteroscedastic", "kind": "counts", "setting": setting}
    assert (lmassume.simulate(**case).y % 1 == 0).all()
    plain, rooted = (lmassume.consequences(**case, remedy=remedy)["value"] for remedy in (None, "sqrt-y"))
    assert plain["prediction.coverage.high"] < 0.9 < rooted["prediction.coverage.high"]


def test_two_groups_break_the_pooled_test_and_hc3_does_as_welch():
    case = {"scenario": "heteroscedastic", "kind": "two-groups", "severity": 1, "slope": 0}
    pooled, real = (199 + 49 * 16) / 248 * (1 / 200 + 1 / 50), 1 / 200 + 16 / 50
    agrees(lmassume.consequences(**case).loc["slope.rejection"], 2 * stats.t.sf(1.97 * (pooled / real) ** 0.5, 70))
    agrees(lmassume.consequences(**case, remedy="hc3").loc["slope.rejection"], 0.05)

    data = lmassume.simulate(**case)
    model, groups = lmassume.fit("y ~ x", data), (data.y[data.x == 1], data.y[data.x == 0])
    assert list(map(len, groups)) == [50, 200]
    assert lmassume.tidy(model)["p.value"][1] == pytest.approx(stats.ttest_ind(*groups).pvalue)
    welch = stats.ttest_ind(*groups, equal_var=False).statistic
    assert lmassume.tidy(model, se="HC3")["statistic"][1] == pytest.approx(welch, rel=0.011)


def test_a_ceiling_flattens_the_slope_as_the_censored_mean_says():
    data = lmassume.simulate("non-normal", "ceiling", 1, n=2000, setting="story")
    assert data.y.max() == 100
    middle = 100 - np.hypot(18 / 3**0.5, 9) / 4

    def censored_mean(x):
        return stats.norm(middle + 1.2 * (x - 15), 9).expect(lambda y: min(y, 100), lb=0, ub=200, points=[100])

    best_slope = integrate.fixed_quad(np.vectorize(lambda x: (x - 15) * censored_mean(x)), 0, 30, n=8)[0] / 30 / 75
    agrees(lmassume.consequences("non-normal", "ceiling", 1, setting="story").loc["slope.bias"], best_slope - 1.2)


@pytest.mark.parametrize(("n", "published"), [(50, 0.662), (250, 0.847)])
def test_random_walks_give_the_spurious_regression(n, published):
    """Davidson and MacKinnon's (1993) figures from 10,000 samples, as Wooldridge's textbook quotes them."""
    found = lmassume.consequences("correlated", "random-walks", 1, n=n, slope=0, reps=8000)
    agrees(found.loc["slope.rejection"], published, slack=0.005)


def test_error_in_x_shrinks_the_slope_by_its_reliability_and_leaves_the_plots_clean():
    agrees(lmassume.consequences("hidden", "noisy-x", 0.6).loc["slope.bias"], 2 * 0.7 - 2)
    model = lmassume.fit("y ~ x", lmassume.simulate("hidden", "noisy-x", 1, n=5000))
    assert lmassume.check(model)["p.value"].min() > 0.01


def test_power_follows_the_noncentral_t():
    found = lmassume.consequences(slope=0.02, reps=4000)
    shift = 0.02 * (249 * 2500 / 12) ** 0.5 / 2
    agrees(found.loc["slope.rejection"], stats.nct.sf(stats.t.isf(0.025, 248), 248, shift))


def test_a_slope_of_zero_is_judged_by_its_false_alarms():
    found = long_run.summary(Setup("heteroscedastic", severity=1.0, slope=0.0))
    assert f"an effect that is not there in {found.measures['slope.rejection'].value:.0%}" in found.verdicts[1].evidence
    assert found.measures["slope.rejection"].value == pytest.approx(1 - found.measures["slope.coverage"].value)


def test_the_estimates_verdict_says_what_is_off_and_by_how_much():
    def verdict(*arguments, **options):
        return long_run.summary(Setup(*arguments, **options)).verdicts[0]

    lifted = verdict("leverage", "outlier")
    assert lifted.word == "holds"
    assert "too high by 0.1" in lifted.evidence
    assert verdict("hidden", "offset", setting="story").evidence.startswith("The line runs too high by 3.6 kg")
    assert verdict("hidden", "noisy-x", setting="story").evidence.startswith(
        "The slope is too flat by 1.0 mmHg per gram"
    )
