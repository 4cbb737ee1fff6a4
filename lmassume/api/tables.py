"""A fitted model as tables, with the column names of R's broom."""

import warnings
from dataclasses import replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from lmassume.api.coefficients import coefficient_table
from lmassume.api.fitting import FittedModel
from lmassume.api.foreign import as_model
from lmassume.diagnosis.checks import CHECKS
from lmassume.entries import Range
from lmassume.errors import DataWarning, InputError
from lmassume.figures.export import to_plotly
from lmassume.figures.real_data import panels
from lmassume.formula.reading import find_column
from lmassume.formula.variables import name_rows
from lmassume.model import tabular
from lmassume.model.changes import robust_errors
from lmassume.model.fit import Fit
from lmassume.stats.arrays import Array
from lmassume.stats.residual_tests import variance_inflations

_LEVELS = Range(0.01, 0.99999)
_ROBUST = ("HC0", "HC1", "HC2", "HC3")


def tidy(model: FittedModel, se: str | None = None, level: float = 0.95) -> pd.DataFrame:
    """One row for each coefficient; NaN for an aliased one. `se` is "classical", or "HC0" to "HC3"."""
    fit = model.fit
    if se not in (None, "classical", *_ROBUST):
        raise InputError(f"se must be classical, {', '.join(_ROBUST)}; got “{se}”.")
    if se is not None:
        if model.remedy and fit.is_robust:
            raise InputError(f"{model.remedy.label} has standard errors of its own; leave se out.")
        method = robust_errors(_ROBUST.index(se)) if se in _ROBUST else None
        fit = replace(fit, model=replace(fit.model, uncertainty=method))
    return coefficient_table(fit, _LEVELS.check("level", level))


def glance(model: FittedModel) -> pd.DataFrame:
    """One row on the whole model. The overall test uses the same standard errors as `tidy`."""
    fit = model.fit
    return pd.DataFrame([fit.family.model_measures(fit) | {"df.residual": int(fit.solution.df), "nobs": fit.sample.n}])


def augment(model: FittedModel) -> pd.DataFrame:
    """The rows that the fit used, with their index, and each one's fitted value, residuals and influence.

    For a logistic model, `.fitted` is in log odds and the residuals are deviance residuals.
    """
    fit = model.fit
    if fit.model.prepare:
        rows = tabular.to_frame(fit.sample)
    else:
        rows = model.data if len(model.positions) == len(model.data) else model.data.iloc[model.positions]
    return rows.assign(**fit.family.row_measures(fit))


def _beyond_the_data(fit: Fit, rows: Array) -> Array:
    """The new rows in which an aliased column is not the same combination of the others as it is in the data."""
    found, basis = np.zeros(len(rows), dtype=bool), fit.solution.basis
    for at in np.flatnonzero(~basis.kept).tolist():
        own = fit.regression.columns[at - fit.regression.intercept]
        found |= np.abs(basis.solve(own).at(rows) - rows[:, at]) > 1e-7 * (np.abs(own).max() + np.abs(rows[:, at]))
    return found


def predict(
    model: FittedModel,
    new: pd.DataFrame | None = None,
    interval: Literal["confidence", "prediction"] = "confidence",
    level: float = 0.95,
    weights: Any = None,
) -> pd.DataFrame:
    """`fit`, `lwr` and `upr` for each row of `new`; NaN where a predictor is missing.

    A logistic model gives probabilities, and a remedy's power of y is undone.
    `weights` are those of the new rows, for a weighted prediction interval.
    """
    fit, new = model.fit, model.data.iloc[model.positions] if new is None else new
    if interval not in ("confidence", "prediction"):
        raise InputError(f"interval must be “confidence” or “prediction”; got “{interval}”.")
    if interval == "prediction" and (not fit.family.has_noise or (model.remedy and not model.remedy.predicts_rows)):
        raise InputError("This model gives no prediction interval for a single new row. Ask for “confidence”.")
    if interval == "prediction" and fit.model.weights and weights is None:
        warnings.warn(
            "No weights were given for the new rows, so each has weight 1, as in R.", DataWarning, stacklevel=2
        )
    names, predictors = tabular.column_names(new), fit.model.formula.needed
    table = tabular.select(new, [find_column(name, names) for name in predictors]).set_axis(predictors, axis=1)
    usable, values = tabular.complete_rows(table), np.full((len(new), 3), np.nan)
    if np.ndim(weights) > 1 or np.size(weights) not in (1, len(new)) or (weights is not None and np.min(weights) <= 0):
        raise InputError("weights must be one number above zero, or one for each new row.")
    if usable.any():
        sample = tabular.to_sample(table[usable])
        given = np.broadcast_to(1.0 if weights is None else weights, len(new))[usable]
        rows, offset = (each(sample.variables, sample.rows) for each in (fit.matrix.rows, fit.matrix.offset))
        bands = fit.bands(np.asarray(rows), _LEVELS.check("level", level), given, offset)
        unknown = _beyond_the_data(fit, np.asarray(rows))
        values[usable] = np.where(unknown[:, None], np.nan, np.column_stack(bands[interval == "prediction"]))
        if unknown.any():
            cause = "it needs a term that has no estimate, as for a combination of levels that the data lack"
            warnings.warn(f"No prediction for {name_rows(sample.rows, unknown)}: {cause}.", DataWarning, stacklevel=2)
    if fit.flaw:
        values[:, 1:] = np.nan
    return pd.DataFrame(values, index=new.index, columns=["fit", "lwr", "upr"])


def check(model: Any) -> pd.DataFrame:
    """Every formal test. `note` has the R call that gives it, or the reason that it does not apply."""
    fit = as_model(model).fit
    results = {test: test.run(fit) for test in CHECKS.values()}
    rows = [
        (test.slug, test.assumption, float(found.statistic), float(found.p_value), found.note)
        for test, found in results.items()
    ]
    return pd.DataFrame(rows, columns=["test", "assumption", "statistic", "p.value", "note"])


def vif(model: FittedModel) -> pd.DataFrame:
    """The generalised variance inflation factor of each term, as `car::vif` gives it; infinite if aliased."""
    fit, basis = model.fit, model.fit.solution.basis
    if not fit.regression.intercept:
        raise InputError("Variance inflation factors need a model with an intercept.")
    rows = [(term, *found) for term, found in variance_inflations(basis, fit.matrix.terms[1:]).items()]
    return pd.DataFrame(rows, columns=["term", "gvif", "df"])


def plot(model: Any) -> Any:
    """The four panels of R's `plot.lm` as a plotly Figure; for a logistic model, the panels that suit it."""
    return to_plotly(panels(as_model(model).fit), columns=2)
