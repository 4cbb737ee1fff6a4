"""A fitted model as tables, with the column names of R's broom."""

import warnings
from dataclasses import replace
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy import special

from lmassume.api.fitting import FittedModel
from lmassume.diagnosis.checks import CHECKS
from lmassume.errors import DataWarning, InputError
from lmassume.figures.export import to_plotly
from lmassume.figures.logistic import logistic_panels
from lmassume.figures.panels import four_panels
from lmassume.formula.terms import find_column
from lmassume.model import tabular
from lmassume.model.changes import robust_errors
from lmassume.model.fit import Fit
from lmassume.simulation.setup import Range
from lmassume.stats import influence
from lmassume.stats.arrays import Array, ratio, sum_of_squares
from lmassume.stats.estimators import least_squares
from lmassume.stats.logistic import deviances, probability
from lmassume.stats.residual_tests import f_test, generalised_vif

_LEVELS = Range(0.01, 0.99999)
_ROBUST = ("HC0", "HC1", "HC2", "HC3")


def _without_inference(model: FittedModel) -> bool:
    return model.separated or (bool(model.fit.solution.exact) and not model.fit.is_logistic)


def _weights(fit: Fit) -> Array:
    return np.ones(fit.sample.n) if fit.regression.weights is None else fit.regression.weights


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
    rows = np.eye(len(fit.design.names))
    loadings, interval = fit.solution.basis.loadings(rows), fit.interval(rows, _LEVELS.check("level", level))
    error = fit.uncertainty.standard_error(loadings)
    table = pd.DataFrame(
        {
            "term": fit.design.names,
            "estimate": interval.centre,
            "std.error": error,
            "statistic": ratio(interval.centre, error),
            "p.value": fit.uncertainty.p_value(loadings, interval.centre),
            "conf.low": interval.low,
            "conf.high": interval.high,
        }
    )
    table.loc[~fit.solution.basis.kept | model.separated, table.columns[1:]] = np.nan
    if _without_inference(model):
        table.iloc[:, 2:] = np.nan
    return table


def _criteria(fit: Fit, log_likelihood: float, parameters: int) -> dict[str, float]:
    return {
        "logLik": log_likelihood,
        "AIC": 2 * parameters - 2 * log_likelihood,
        "BIC": np.log(fit.sample.n) * parameters - 2 * log_likelihood,
    }


def _glance_linear(fit: Fit) -> dict[str, Any]:
    solution, n, constant = fit.solution, fit.sample.n, int(fit.regression.intercept)
    terms = int(solution.basis.rank) - constant
    explained = sum_of_squares(solution.effects[constant:])
    varies = explained + solution.rss > 1e-26 * sum_of_squares(solution.effects)
    r_squared = ratio(explained, (explained + solution.rss) * varies)
    rss = np.nan if solution.exact else float(solution.rss)
    statistic, p_value = f_test(explained, terms, np.asarray(rss), solution.df)
    log_likelihood = (np.log(_weights(fit)).sum() - n * (np.log(2 * np.pi * rss / n) + 1)) / 2
    row = {
        "r.squared": r_squared,
        "adj.r.squared": 1 - (1 - r_squared) * ratio(n - constant, solution.df),
        "sigma": solution.sigma,
        "statistic": statistic,
        "p.value": p_value,
        "df": terms,
        **_criteria(fit, log_likelihood, terms + constant + 1),
        "deviance": solution.rss,
    }
    if fit.model.estimator is not least_squares:  # These figures are defined for least squares with known weights.
        row = dict.fromkeys(row, np.nan) | {"df": terms, "sigma": solution.sigma if fit.is_weighted else np.nan}
    return {name: np.asarray(value).item() for name, value in row.items()}


def _glance_logistic(fit: Fit) -> dict[str, Any]:
    share, trials, chance = fit.regression.y, _weights(fit), probability(fit.fitted)
    made, missed = share * trials, (1 - share) * trials
    ways = special.gammaln(trials + 1) - special.gammaln(made + 1) - special.gammaln(missed + 1)
    log_likelihood = (ways + made * np.log(chance) + missed * np.log1p(-chance)).sum()
    null = np.average(share, weights=trials) if fit.regression.intercept else 0.5
    return {
        "null.deviance": deviances(share, trials, np.asarray(null)).sum(),
        "df.null": fit.sample.n - fit.regression.intercept,
        **_criteria(fit, log_likelihood, int(fit.solution.basis.rank)),
        "deviance": float(fit.estimate.parameters["deviance"]),
    }


def glance(model: FittedModel) -> pd.DataFrame:
    """One row on the whole model."""
    fit = model.fit
    row = _glance_logistic(fit) if fit.is_logistic else _glance_linear(fit)
    return pd.DataFrame([row | {"df.residual": int(fit.solution.df), "nobs": fit.sample.n}])


def augment(model: FittedModel) -> pd.DataFrame:
    """The rows that the fit used, with their index, and each one's fitted value, residuals and influence.

    For a logistic model, `.fitted` is in log odds and the residuals are deviance residuals.
    """
    fit = model.fit
    if fit.is_logistic:
        share, chance = fit.regression.y, probability(fit.fitted)
        residuals = np.sign(share - chance) * np.sqrt(np.maximum(deviances(share, _weights(fit), chance), 0))
        rest = {".cooksd": fit.cooks_distance, ".std.resid": ratio(residuals, np.sqrt(1 - fit.hat))}
    else:
        residuals = fit.regression.y - fit.fitted if fit.is_weighted else fit.residuals
        rest = {
            ".sigma": np.where(fit.is_robust, np.nan, influence.leave_one_out_sigma(fit.solution)),
            ".cooksd": fit.cooks_distance,
            ".std.resid": fit.standardised,
            ".stud.resid": fit.studentised,
        }
    if fit.model.prepare:
        rows = tabular.to_frame(fit.sample)
    else:
        rows = model.data if len(model.positions) == len(model.data) else model.data.iloc[model.positions]
    return rows.assign(**{".fitted": fit.fitted, ".resid": residuals, ".hat": fit.hat}, **rest)


def predict(
    model: FittedModel,
    new: pd.DataFrame | None = None,
    interval: Literal["confidence", "prediction"] = "confidence",
    level: float = 0.95,
    weights: Any = None,
) -> pd.DataFrame:
    """`fit`, `lwr` and `upr` for each row of `new`; NaN where a predictor is missing.

    A logistic model gives probabilities. `weights` are those of the new rows, for a weighted prediction interval.
    """
    fit, new = model.fit, model.data.iloc[model.positions] if new is None else new
    if interval not in ("confidence", "prediction"):
        raise InputError(f"interval must be “confidence” or “prediction”; got “{interval}”.")
    if interval == "prediction" and (fit.is_logistic or (model.remedy and not model.remedy.predicts_rows)):
        raise InputError("This model gives no prediction interval for a single new row. Ask for “confidence”.")
    if interval == "prediction" and fit.model.weights and weights is None:
        warnings.warn(
            "No weights were given for the new rows, so each has weight 1, as in R.", DataWarning, stacklevel=2
        )
    names, predictors = tabular.column_names(new), fit.model.formula.predictors
    table = tabular.select(new, [find_column(name, names) for name in predictors]).set_axis(predictors, axis=1)
    usable, values = tabular.complete_rows(table), np.full((len(new), 3), np.nan)
    if np.ndim(weights) > 1 or np.size(weights) not in (1, len(new)) or (weights is not None and np.min(weights) <= 0):
        raise InputError("weights must be one number above zero, or one for each new row.")
    if usable.any():
        sample = tabular.to_sample(table[usable])
        given = np.broadcast_to(1.0 if weights is None else weights, len(new))[usable]
        bands = fit.bands(fit.design.rows(sample.variables, sample.rows), _LEVELS.check("level", level), given)
        values[usable] = np.column_stack(bands[interval == "prediction"])
    if _without_inference(model):
        values[:, 1:] = np.nan
    return pd.DataFrame(values, index=new.index, columns=["fit", "lwr", "upr"])


def check(model: FittedModel) -> pd.DataFrame:
    """Every formal test. `note` has the R call that gives it, or the reason that it does not apply."""
    results = {test: test.run(model.fit) for test in CHECKS.values()}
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
    terms, kept = np.array(fit.design.terms[1:]), basis.kept[1:]
    slopes = basis.transform[:, 1:][:, kept]
    covariance, rows = slopes.T @ slopes, []
    for term in dict.fromkeys(terms.tolist()):
        own = terms[kept] == term
        rows.append((term, generalised_vif(covariance, own) if own.any() else np.inf, int(own.sum())))
    return pd.DataFrame(rows, columns=["term", "gvif", "df"])


def plot(model: FittedModel) -> Any:
    """The four panels of R's `plot.lm` as a plotly Figure; for a logistic model, the panels that suit it."""
    return to_plotly((logistic_panels if model.fit.is_logistic else four_panels)(model.fit), columns=2)
