"""Two published simulations, repeated on the batched core."""

import numpy as np
import pytest

from lmassume.stats import inference
from lmassume.stats.least_squares import solve


def rejection_rate(solution, uncertainty, df):
    """Of the true hypothesis that the slope is zero."""
    slope = np.array([[0.0, 1.0]])
    error = uncertainty.standard_error(solution.basis.loadings(slope))
    return np.mean(np.abs(solution.at(slope)) > inference.t_quantile(0.95, df) * error)


def test_the_clustering_vignette_of_sandwich():
    """Zeileis, Köll and Graham (2020): 100 clusters of 5, error correlation 0.5, a cluster-level regressor."""
    generator, groups = np.random.default_rng(1), np.repeat(np.arange(100), 5)
    x, shared = generator.standard_normal((2, 6000, 100))[..., groups]
    solution = solve([x], np.sqrt(0.5) * (shared + generator.standard_normal(x.shape)))
    assert 1 - rejection_rate(solution, inference.classical(solution), 498) == pytest.approx(0.741, abs=0.02)
    assert 1 - rejection_rate(solution, inference.clustered(solution, groups), 99) == pytest.approx(0.939, abs=0.02)


def test_angrist_and_pischke_table_8_1_1():
    """n = 30, and a dummy with three ones, where the error SD is 1 instead of 0.5."""
    dummy = 1.0 * (np.arange(30) < 3)
    solution = solve([dummy], (0.5 + 0.5 * dummy) * np.random.default_rng(1).standard_normal((25_000, 30)))
    hc3 = inference.heteroscedasticity_consistent(solution, 3)
    assert rejection_rate(solution, inference.classical(solution), 28) == pytest.approx(0.249, abs=0.02)
    assert rejection_rate(solution, hc3, 28) == pytest.approx(0.114, abs=0.02)
