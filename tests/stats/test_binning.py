import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from lmassume.stats.binning import bin_numbers


@given(st.integers(0, 2**32), st.integers(2, 10), st.sampled_from([2, 6, 30, 10**6]))
def test_bins_follow_the_quantiles_keep_ties_together_and_ignore_order(seed, count, distinct):
    values = np.random.default_rng(seed).integers(distinct, size=(3, 47)).astype(float)
    for own, bins in zip(values, bin_numbers(values, count), strict=True):
        cuts = np.quantile(own, np.arange(1, count) / count)
        groups = own if len(set(own)) <= count else np.searchsorted(cuts + 1e-7, own)
        assert bins.tolist() == pd.factorize(groups, sort=True)[0].tolist()
        assert bin_numbers(own[::-1], count).tolist() == bins[::-1].tolist()
