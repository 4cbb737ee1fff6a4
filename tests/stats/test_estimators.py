import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from lmassume.stats import inference
from lmassume.stats.estimators import Regression, box_cox_profile, ridge, theil_sen
from lmassume.stats.influence import cooks_distance, leave_one_out_sigma, mahalanobis_squared
from lmassume.stats.least_squares import solve
from lmassume.stats.resampling import Plan, pairs_bootstrap, randomisation, wild_bootstrap
from tests.support import R, r_table

X, Z, Y = (r_table()[name].to_numpy() for name in "xzy")
SLOPE = np.array([[0.0, 1.0]])
seeds = st.integers(0, 2**32)


def test_ridge_matches_mass():
    assert_allclose(ridge([X, Z], Y, np.array([0, 3, 40])), R["ridge"])


def test_box_cox_matches_mass():
    profile = box_cox_profile(Regression([X], Y))
    assert_allclose(profile - profile.max(), R["box_cox"], atol=1e-7)


def test_mahalanobis_matches_r():
    assert_allclose(mahalanobis_squared(solve([X, Z], Y)), R["mahalanobis"])


def test_theil_sen_is_the_median_of_pairwise_slopes():
    first, second = np.nonzero(X[:, None] < X)
    expected = np.median((Y[second] - Y[first]) / (X[second] - X[first]))
    assert_allclose(theil_sen(Regression([X], Y)).solution.coefficients[1], expected)


def test_bootstrap_errors_approach_the_sandwich():
    solution = solve([X], Y)
    loadings = solution.basis.loadings(SLOPE)
    sandwich = inference.heteroscedasticity_consistent(solution, 0).standard_error(loadings)
    for method in (wild_bootstrap, pairs_bootstrap):
        assert_allclose(method(solution, Plan(5000)).standard_error(loadings), sandwich, rtol=0.06)


def test_randomisation_approaches_the_exact_permutation_test():
    from scipy.stats import permutation_test

    x, y = X[::9], Z[::9]
    exact = permutation_test([y], lambda shuffled: shuffled @ x, permutation_type="pairings", n_resamples=np.inf)
    solution = solve([x], y)
    test = randomisation(solution, Plan(20_000), studentised=False)
    assert_allclose(test.p_value(solution.basis.loadings(SLOPE), solution.at(SLOPE)), exact.pvalue, atol=0.015)


@given(seeds)
def test_a_batch_equals_its_samples_and_survives_a_singular_one(seed):
    x, z, y = np.random.default_rng(seed).standard_normal((3, 4, 12))
    z[2] = 3 * x[2] + 1
    batch = solve([x, z], y).coefficients
    assert_allclose(batch, [solve([x[i], z[i]], y[i]).coefficients for i in range(4)], atol=1e-10)
    assert np.isnan(batch).tolist() == [[False, False, i == 2] for i in range(4)]


@given(seeds)
def test_influence_equals_refitting_without_the_row(seed):
    x, y = np.random.default_rng(seed).standard_normal((2, 15))
    whole, without = solve([x], y), solve([x[1:]], y[1:])
    rows = Regression([x], y).rows()
    moved = ((whole.at(rows) - without.at(rows)) ** 2).sum() / (2 * whole.sigma**2)
    assert_allclose([cooks_distance(whole)[0], leave_one_out_sigma(whole)[0]], [moved, without.sigma], rtol=1e-6)
