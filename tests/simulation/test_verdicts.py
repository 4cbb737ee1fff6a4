import itertools
import json
import math

import pytest

import lmassume
from lmassume.simulation import long_run, sweeps, verdicts
from lmassume.simulation.hundred import hundred
from lmassume.simulation.measures import Measure
from lmassume.simulation.setup import Setup
from tests.support import ROOT

SIMULATED = json.loads((ROOT / "tests" / "reference" / "simulations.json").read_text(encoding="utf-8"))


def words(*arguments, **options):
    return [verdict.word for verdict in long_run.summary(Setup(*arguments, **options)).verdicts]


@pytest.mark.parametrize(
    ("misses", "word"),
    [(0.02, "needlessly wide"), (0.03, "holds"), (0.074, "holds"), (0.08, "strained"), (0.13, "breaks")],
)
def test_the_rule_for_misses(misses, word):
    assert verdicts.judge_misses(Measure(misses, 0.001), 0.05, 2000) == word


def test_a_figure_within_three_monte_carlo_errors_holds():
    assert verdicts.judge_misses(Measure(0.02, 0.0034), 0.01, 500) == "holds"
    assert [verdicts.judge_bias(Measure(bias, 0.01), 1) for bias in (0.2, 0.3, 1.1)] == ["holds", "strained", "breaks"]


@pytest.mark.parametrize(
    ("kind", "n", "level"),
    list(itertools.product(["plain", "skewed-x", "discrete-x"], [10, 30, 2000], [0.5, 0.95, 0.99])),
)
def test_a_valid_setup_is_never_called_broken(kind, n, level):
    assert words("valid", kind, n=n, level=level) == ["holds"] * 3


@pytest.mark.parametrize(
    ("scenario", "kind", "remedy", "expected"),
    [
        ("nonlinear", "quadratic", "", ["breaks", "breaks", "breaks"]),
        ("nonlinear", "quadratic", "hc3", ["breaks", "breaks", "breaks"]),
        ("nonlinear", "quadratic", "polynomial", ["holds", "holds", "holds"]),
        ("nonlinear", "growth", "log-y", ["holds", "holds", "holds"]),
        ("heteroscedastic", "fan", "", ["holds", "breaks", "breaks"]),
        ("heteroscedastic", "fan", "hc3", ["holds", "holds", "breaks"]),
        ("heteroscedastic", "fan", "wild-bootstrap", ["holds", "holds", "breaks"]),
        ("heteroscedastic", "fan", "permutation", ["holds", "breaks", "breaks"]),
        ("heteroscedastic", "fan", "studentised-permutation", ["holds", "holds", "breaks"]),
        ("heteroscedastic", "fan", "wls", ["holds", "holds", "holds"]),
        ("heteroscedastic", "bulge", "", ["holds", "needlessly wide", "breaks"]),
        ("non-normal", "skewed", "", ["holds", "holds", "strained"]),
        ("non-normal", "skewed", "quantile-prediction", ["holds", "holds", "holds"]),
        ("correlated", "eyes", "hc3", ["holds", "breaks", "holds"]),
        ("correlated", "eyes", "cluster", ["holds", "holds", "holds"]),
        ("leverage", "good-leverage", "", ["holds", "holds", "holds"]),
        ("leverage", "influential", "robust", ["holds", "holds", "holds"]),
        ("hidden", "confounder", "", ["breaks", "breaks", "holds"]),
        ("hidden", "confounder", "add-predictor", ["holds", "holds", "holds"]),
        ("hidden", "selection", "hc3", ["breaks", "breaks", "breaks"]),
        ("two-predictors", "collinear", "", ["holds", "holds", "holds"]),
        ("two-predictors", "interaction", "interaction", ["holds", "holds", "holds"]),
    ],
)
def test_what_theory_says_of_a_severe_fault(scenario, kind, remedy, expected):
    assert words(scenario, kind, 1.0, remedy=remedy) == expected


@pytest.mark.parametrize("kind", SIMULATED["kinds"])
def test_figures_agree_with_an_independent_simulation(kind):
    in_r = SIMULATED["kinds"][kind]
    ours = lmassume.consequences(in_r["scenario"], kind, severity=SIMULATED["severity"], n=SIMULATED["n"])
    for measure, theirs in in_r["figures"].items():
        value, error = ours.loc[measure]
        assert value == pytest.approx(theirs["value"], abs=4 * math.hypot(error, theirs["error"])), measure


def test_each_of_the_hundred_intervals_is_its_own_links():
    found, table = hundred(Setup("heteroscedastic", seed=5)), lmassume.simulate("heteroscedastic", seed=47)
    slope = lmassume.tidy(lmassume.fit("y ~ x", table)).iloc[1]
    assert [end[42] for end in found.intervals] == pytest.approx(slope[["estimate", "conf.low", "conf.high"]].tolist())


def test_detection_and_damage_differ():
    assert sweeps.point(Setup("non-normal", n=2000)).in_words(1) == "visible but harmless"
    assert sweeps.point(Setup("hidden")).in_words(1) == "invisible but harmful"
