"""What must hold for every scenario, remedy and panel, including the next one added."""

from dataclasses import replace

import numpy as np
import plotly.graph_objects as go
import pytest
from numpy.testing import assert_allclose

import lmassume
from lmassume.errors import InputError
from lmassume.figures.export import to_plotly
from lmassume.figures.extra_panels import EXTRA_PANELS
from lmassume.figures.panels import four_panels
from lmassume.lab import link
from lmassume.model.remedies import DEPENDENCE, REMEDIES
from lmassume.simulation import long_run
from lmassume.simulation.draws import of_seed
from lmassume.simulation.scenarios import every_kind
from lmassume.simulation.setup import Setup

SETUPS = [Setup(scenario.slug, kind.slug) for scenario, kind in every_kind()]
STORIES = [replace(setup, setting="story") for setup in SETUPS]


def each(setups):
    return pytest.mark.parametrize("setup", setups, ids=lambda setup: f"{setup.kind} {setup.setting}")


@each(SETUPS + STORIES)
def test_a_batch_of_severities_equals_the_single_samples(setup):
    batch = setup.fit(setup.sample([0.0, 0.35, 1.0]))
    for frame, severity in enumerate([0.0, 0.35, 1.0]):
        single = replace(setup, severity=severity).fit()
        assert_allclose(np.broadcast_to(batch.residuals, (3, setup.n))[frame], single.residuals, atol=1e-9)


@each([setup for setup in SETUPS if setup.scenario_entry.has_severity and setup.kind != "two-groups"])
def test_severity_zero_is_the_valid_sample(setup):
    assert_allclose(np.sort(replace(setup, severity=0.0).sample()["y"]), np.sort(Setup().sample()["y"]), atol=1e-9)


@each(SETUPS)
def test_severity_morphs_the_same_draws(setup):
    before, after = (replace(setup, severity=severity).sample()["y"] for severity in (0.6, 0.601))
    moves = np.abs(after - before)
    if setup.kind == "counts":  # A whole number moves in steps of one.
        assert moves.max() <= 1
        assert moves.mean() < 0.05
    else:  # These three reach their full shape sooner, and so move faster.
        assert moves.max() < (0.25 if setup.kind in {"logarithmic", "multiplicative", "random-walks"} else 0.15)


@each(SETUPS)
def test_the_link_round_trips(setup):
    full = replace(setup, severity=0.35, n=77, noise=3.5, level=0.8, seed=12, remedy="hc3", omit=(3, 9))
    full = replace(full, setting="story", slope=0.25, xname="A | B & 100% (µg/l)")
    assert link.from_text(link.to_text(link.to_query(full))) == (full, [])
    assert link.from_query({"mystery": link.mystery(full)}) == (full, [])


@each(SETUPS)
def test_its_figure_builds_and_its_names_exist(setup):
    fit, kind = setup.fit(), setup.kind_entry
    figure = to_plotly([*four_panels(fit), EXTRA_PANELS[kind.panel].build(fit)], 3)
    assert len(go.Figure(figure.to_dict()).layout.annotations) == 5  # Building it again validates it.
    assert set(kind.remedies) <= set(REMEDIES)


@each([setup for setup in SETUPS if setup.kind_entry.symptom])
def test_its_symptom_shows_at_full_severity_and_seldom_at_none(setup):
    def share_visible(severity):
        fit = setup.fit(setup.experiment(severity).draw(of_seed(range(200), setup.n)))
        return setup.kind_entry.symptom.visible(fit, setup.kind_entry.symptom.p_value(fit)).mean()

    assert share_visible(1.0) > 0.9
    assert share_visible(0.0) < 0.12


@each(SETUPS + STORIES)
def test_without_a_fault_every_verdict_holds(setup):
    assert {verdict.word for verdict in long_run.summary(replace(setup, severity=0.0)).verdicts} == {"holds"}


@pytest.mark.parametrize("remedy", REMEDIES)
def test_a_remedy_gives_the_same_in_a_batch_as_alone(remedy):
    scenario = {"add-predictor": ("hidden", ""), "interaction": ("two-predictors", "interaction")}.get(remedy)
    scenario = scenario or (
        ("correlated", "classes") if REMEDIES[remedy].target == DEPENDENCE else ("nonlinear", "growth")
    )
    setup = Setup(*scenario, n=60, remedy=remedy)
    batch = setup.fit(setup.experiment().draw(of_seed([1, 2, 3], setup.n)))
    assert_allclose(batch.solution.coefficients[0], setup.fit().solution.coefficients, rtol=1e-7)


@pytest.mark.parametrize("remedy", ["log-y", "sqrt-y", "box-cox", "cluster", "add-predictor", "interaction"])
def test_a_remedy_that_cannot_apply_says_so(remedy):
    with pytest.raises(InputError):
        long_run.summary(Setup(remedy=remedy))


@each(STORIES)
def test_a_story_has_names_and_enough_scatter(setup):
    assert len({setup.example.xname, setup.example.yname, "x", "y"}) == 4
    fit = setup.fit(setup.experiment().draw(of_seed(range(40), setup.n)))
    r_squared = np.median(1 - fit.residuals.var(-1) / fit.regression.y.var(-1))
    assert 0.3 < r_squared < 0.83 if setup.example.slope else r_squared < 0.1


@each(SETUPS + STORIES)
def test_a_kinds_own_remedies_all_apply(setup):
    assert not set(setup.kind_entry.remedies) & set(long_run.refusals(setup))


@each(STORIES)
def test_a_remedy_is_refused_ahead_just_when_its_simulation_would_be(setup):
    setup = replace(setup, n=30)
    for remedy in ("log-y", "sqrt-y", "log-x", "sqrt-x", "polynomial", "cluster", "better-design", "interaction"):
        failed = isinstance(long_run.summary_or_reason(replace(setup, remedy=remedy)), str)
        assert failed == (remedy in long_run.refusals(setup)), remedy


@each(SETUPS + STORIES)
def test_the_true_mean_and_the_bounds_are_those_of_new_observations(setup):
    population = setup.population(1.0)
    new = population.newcomers.draw(of_seed(3, 3000))
    at = {name: new[name] for name in population.predictors.names}
    misses = new["y"] - population.true_mean(at)
    assert abs(misses.mean()) < 4 * misses.std() / 3000**0.5
    low, high = np.quantile(population.responses_at(at), [0.025, 0.975], axis=-1)
    assert np.mean((low < new["y"]) & (new["y"] < high)) < 0.965
    assert np.mean((low <= new["y"]) & (new["y"] <= high)) > 0.935


@each([setup for setup in SETUPS if not setup.kind_entry.need])
def test_a_change_of_units_changes_no_rate(setup):
    kind = {"scenario": setup.scenario, "kind": setup.kind, "n": 40, "reps": 200}
    plain = lmassume.consequences(**kind)["value"]
    moved = lmassume.consequences(**kind, intercept=-7e4, slope=5e3, xmin=1900, xmax=1910, noise=1e3)["value"]
    rates = plain.filter(regex="coverage|miss|rejection").index
    assert_allclose(moved[rates], plain[rates], atol=1e-9)
