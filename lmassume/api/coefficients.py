"""A fit's table of coefficients."""

import numpy as np
import pandas as pd

from lmassume.model.fit import Fit
from lmassume.stats.arrays import ratio


def coefficient_table(fit: Fit, level: float = 0.95) -> pd.DataFrame:
    rows = np.eye(len(fit.matrix.names))
    loadings, interval = fit.solution.basis.loadings(rows), fit.interval(rows, level)
    error = fit.uncertainty.standard_error(loadings)
    p_value = fit.uncertainty.p_value(loadings, interval.centre)
    values = np.array([interval.centre, error, ratio(interval.centre, error), p_value, interval.low, interval.high])
    values[:, ~fit.solution.basis.kept] = np.nan
    if fit.flaw:
        values[1 if fit.flaw.has_estimates else 0 :] = np.nan
    names = ("estimate", "std.error", "statistic", "p.value", "conf.low", "conf.high")
    return pd.DataFrame({"term": fit.matrix.names, **dict(zip(names, values, strict=True))})
