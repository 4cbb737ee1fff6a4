"""Fit a formula to a table, and repair the fit."""

import warnings
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from lmassume.errors import DataWarning, InputError
from lmassume.formula.matrix import check_magnitude
from lmassume.formula.terms import find_column, parse
from lmassume.model import tabular
from lmassume.model.changes import Case
from lmassume.model.fit import Family, Fit, Model
from lmassume.model.remedies import MEAN, Remedy, find_remedy
from lmassume.model.sample import Sample, name_rows
from lmassume.stats.arrays import Array
from lmassume.stats.logistic import is_separated


@dataclass(frozen=True, repr=False)
class FittedModel:
    """What `fit` returns. It prints like R's summary; `notes` lists all that was done to the data."""

    fit: Fit
    data: pd.DataFrame
    # The usable rows before any remedy, and their positions in `data`.
    sample: Sample
    positions: Array
    notes: tuple[str, ...]
    separated: bool = False
    remedy: Remedy | None = None

    def __repr__(self) -> str:
        from lmassume.api.summary import summary  # The summary is built from this class's tables.

        return summary(self)

    def warned(self, known: tuple[str, ...] = ()) -> "FittedModel":
        for note in self.notes:
            if note not in known:
                warnings.warn(note, DataWarning, stacklevel=3)
        return self


def _remarks(fit: Fit, separated: bool) -> list[str]:
    notes, kept = [], fit.solution.basis.kept
    if not kept.all():
        aliased = ", ".join(np.array(fit.design.names)[~kept])
        notes.append(
            f"Dropped {aliased}: an exact combination of the terms before it (aliased), so it has no estimate."
        )
    if separated:
        notes.append(
            "The data are separated: the predictors split some outcomes perfectly, so the best coefficients are "
            "infinite. No estimates or Wald tests are given. Merge rare groups, drop a term, or collect more data."
        )
    elif fit.solution.exact and not fit.is_logistic:
        notes.append("The model fits every row exactly, so there are no standard errors, tests or diagnostics.")
    elif (full := fit.hat == 1).any():
        notes.append(
            f"The fit passes through {name_rows(fit.sample.rows, full)} whatever the response there (leverage one), "
            "so there is no standardised residual or Cook's distance for it."
        )
    return notes


def build(model: Model, data: pd.DataFrame, remedy: Remedy | None = None) -> FittedModel:
    """Without warnings: the app shows the notes itself."""
    sample, positions, notes = tabular.prepare(data, model.formula, model.weights, model.cluster)
    design, regression = model.regression(sample)
    names = [model.formula.response.text, *design.names[model.formula.intercept :]]
    for name, values in zip(names, [regression.y, *regression.columns], strict=True):
        check_magnitude(name, values)
    fit = model.fit(sample) if model.prepare else model.fit_regression(sample, design, regression)
    if not fit.solution.basis.rank:
        raise InputError("Every predictor is zero in every row, so there is nothing to fit.")
    if model.uncertainty:
        _ = fit.uncertainty  # A remedy that cannot apply says so now, not at the first table.
    separated = fit.is_logistic and is_separated(fit.regression, fit.estimate)
    return FittedModel(fit, data, sample, positions, (*notes, *_remarks(fit, separated)), separated, remedy)


def fit_quietly(formula: str, data: pd.DataFrame, weights: Any = None, family: Family = "gaussian") -> FittedModel:
    if family not in ("gaussian", "binomial"):
        raise InputError(f"family must be “gaussian” or “binomial”; got “{family}”.")
    if not isinstance(formula, str):
        raise InputError("The formula must be text, such as “y ~ x”.")
    names = tabular.column_names(data)
    parsed, data = parse(formula, names), data.copy(deep=False)
    if isinstance(weights, str):
        weights = find_column(weights, names)
    elif weights is not None:
        if np.ndim(weights) != 1 or len(weights) != len(data):
            raise InputError(f"weights must be a column's name, or one number for each of the {len(data):,} rows.")
        data["(weights)"], weights = weights, "(weights)"
    return build(Model(parsed, family, weights), data)


def fit(formula: str, data: pd.DataFrame, weights: Any = None, family: Family = "gaussian") -> FittedModel:
    """Fit an R-style formula, as R's `lm` does, or as `glm` does with `family="binomial"`.

    `weights` is a column's name or one number for each row. Rows with a missing value are dropped, with a warning.
    """
    return fit_quietly(formula, data, weights, family).warned()


def remedy_quietly(model: FittedModel, name: str, column: str | None = None) -> FittedModel:
    chosen, before = find_remedy(name), model.fit.model
    if chosen.redesign:
        raise InputError("A better design takes a new study; it cannot be applied to data already collected.")
    if model.remedy:
        raise InputError(f"This model already has a remedy ({model.remedy.label}). Start again from the plain fit.")
    column = column and find_column(column, tabular.column_names(model.data))
    case = Case(replace(before, cluster=column) if chosen.needs_groups else before, model.sample, column)
    repaired = chosen.repair(case)
    changes_formula = chosen.target == MEAN and repaired.power is None
    if model.fit.is_logistic and not changes_formula and name not in {"hc3", "cluster"}:
        raise InputError("This remedy is for linear models. A logistic model takes new terms, hc3 or cluster.")
    if chosen.target != MEAN:
        return build(repaired, model.data, chosen)
    # A new mean is just another formula, which can take a further remedy.
    formula = repaired.formula if changes_formula else repaired.fit(model.sample).formula
    return build(replace(before, formula=formula), model.data)


def remedy(model: FittedModel, name: str, column: str | None = None) -> FittedModel:
    """The model refitted with a remedy, such as "hc3", "wls" or "log-y".

    `column` names the groups for the cluster remedies, the predictor to add, or the predictor to bend.
    """
    return remedy_quietly(model, name, column).warned(model.notes)
