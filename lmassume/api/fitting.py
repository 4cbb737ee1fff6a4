"""Fit a formula to a table, and apply a remedy to the fit."""

import warnings
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from lmassume.api.summary import summary
from lmassume.errors import DataWarning, InputError
from lmassume.formula.matrix import check_magnitude
from lmassume.formula.reading import find_column
from lmassume.formula.terms import parse
from lmassume.formula.variables import name_rows
from lmassume.model import tabular
from lmassume.model.changes import most_influential
from lmassume.model.families import find_family
from lmassume.model.fit import Fit, Model
from lmassume.model.remedies import MEAN, Remedy, find_remedy
from lmassume.model.sample import Sample
from lmassume.stats.arrays import Array


@dataclass(frozen=True, repr=False)
class FittedModel:
    """What `fit` returns. It prints like R's summary; `notes` lists all that was done to the data."""

    fit: Fit
    data: pd.DataFrame
    # The usable rows before any remedy, and their positions in `data`.
    sample: Sample
    positions: Array
    notes: tuple[str, ...]
    # One that changed the mean is simply part of the model, and is not held here.
    remedy: Remedy | None = None

    def __repr__(self) -> str:
        return summary(self.fit, self.remedy, self.notes)

    def warned(self, known: tuple[str, ...] = ()) -> "FittedModel":
        for note in self.notes:
            if note not in known:
                warnings.warn(note, DataWarning, stacklevel=3)
        return self


def _remarks(fit: Fit) -> list[str]:
    notes, kept = [], fit.solution.basis.kept
    if not kept.all():
        aliased = ", ".join(np.array(fit.matrix.names)[~kept])
        notes.append(
            f"Dropped {aliased}: an exact combination of the terms before it (aliased), so it has no estimate."
        )
    if fit.flaw:
        notes.append(fit.flaw.note)
    elif (full := fit.hat == 1).any():
        notes.append(
            f"The fit passes through {name_rows(fit.sample.rows, full)} whatever the response there (leverage one), "
            "so there is no standardised residual or Cook's distance for it."
        )
    return notes


def build(model: Model, data: pd.DataFrame, remedy: Remedy | None = None) -> FittedModel:
    """Without warnings: the app shows the notes itself."""
    sample, positions, notes = tabular.prepare(data, model.formula, model.weights, model.cluster)
    problem = model.pose(sample)
    names = [model.formula.response.text, *problem.matrix.names[model.formula.intercept :]]
    for name, values in zip(names, [problem.regression.y, *problem.regression.columns], strict=True):
        check_magnitude(name, values)
    fit = problem.solve()
    if not fit.solution.basis.rank:
        raise InputError("Every predictor is zero in every row, so there is nothing to fit.")
    if model.uncertainty:
        _ = fit.uncertainty  # A remedy that cannot apply says so now, not at the first table.
    if model.prepare and not model.cluster:
        gone = [int(most_influential(replace(model, prepare=None), sample)[0])]
        notes.append(f"The remedy left out {name_rows(sample.rows, gone)}, which has the largest Cook's distance.")
    return FittedModel(fit, data, sample, positions, (*notes, *_remarks(fit)), remedy)


def fit_quietly(formula: str, data: pd.DataFrame, weights: Any = None, family: str = "gaussian") -> FittedModel:
    if not isinstance(formula, str):
        raise InputError("The formula must be text, such as “y ~ x”.")
    names = tabular.column_names(data)
    parsed, data = parse(formula, names), data.copy(deep=False)
    if parsed.family and family not in ("gaussian", parsed.family):
        raise InputError(f"The pasted call fits a {parsed.family} model, but family is “{family}”. Change one of them.")
    family, weights = parsed.family or family, parsed.weights if weights is None else weights
    if isinstance(weights, str):
        weights = find_column(weights, names)
    elif weights is not None:
        if np.ndim(weights) != 1 or len(weights) != len(data):
            raise InputError(f"weights must be a column's name, or one number for each of the {len(data):,} rows.")
        index = weights.index if isinstance(weights, pd.Series) else data.index
        if not (index.equals(data.index) or (index.is_unique and index.isin(data.index).all())):
            raise InputError("The weights' index is not the data's. To match them by position, add .to_numpy().")
        data["(weights)"], weights = weights, "(weights)"
    return build(Model(parsed, find_family(family), weights), data)


def fit(formula: str, data: pd.DataFrame, weights: Any = None, family: str = "gaussian") -> FittedModel:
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
    if model.fit.power:  # A further remedy keeps the power that Box-Cox chose.
        before = replace(before, power=float(model.fit.power.exponent))
    column = find_column(column, tabular.column_names(model.data)) if column else None
    return build(chosen.apply(before, model.sample, column), model.data, None if chosen.target == MEAN else chosen)


def remedy(model: FittedModel, name: str, column: str | None = None) -> FittedModel:
    """The model refitted with a remedy, such as "hc3", "wls" or "log-y".

    `column` names the groups for the cluster remedies, the predictor to add, or the predictor to bend.
    """
    return remedy_quietly(model, name, column).warned(model.notes)
