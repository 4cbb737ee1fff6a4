"""Joins a fitted model to what is known of its study: the order of the rows, and their groups."""

from dataclasses import replace

import numpy as np
import pandas as pd
from pandas.api.types import is_float_dtype, is_numeric_dtype

from lmassume.api.fitting import FittedModel
from lmassume.diagnosis.account import DESIGN
from lmassume.diagnosis.diagnose import Diagnosis
from lmassume.diagnosis.rivals import FEWEST_GROUPS
from lmassume.diagnosis.subject import StudyDesign, subject_of
from lmassume.errors import InputError
from lmassume.formula.reading import find_column
from lmassume.formula.variables import Factor
from lmassume.model import tabular
from lmassume.model.fit import Fit
from lmassume.stats.residual_tests import pure_error

_MOST_SCANNED, _SURE = 30, 1e-4


def _column(model: FittedModel, name: str) -> pd.Series:
    return tabular.select(model.data, [name]).iloc[model.positions, 0]


def _groups(values: pd.Series) -> Factor:
    """A row whose group is missing is a group of its own."""
    codes, levels = pd.factorize(values, sort=is_numeric_dtype(values))
    missing = codes < 0
    codes[missing] = len(levels) + np.arange(missing.sum())
    return Factor(codes, (*map(str, levels), *["(missing)"] * missing.sum()))


def _likely_group(model: FittedModel) -> str | None:
    """A column outside the model that looks like an ID, and whose rows have clearly similar residuals."""
    names, found = tabular.column_names(model.data), {}
    unused = [name for name in names if name not in model.sample.variables and names.count(name) == 1]
    for name in unused[:_MOST_SCANNED]:
        if is_float_dtype(values := _column(model, name)):
            continue
        sizes = np.bincount(codes := _groups(values).codes)
        # A whole-number measurement repeats too, but neither in runs nor equally often.
        is_label = not is_numeric_dtype(values) or np.ptp(sizes) == 0 or (np.diff(codes) != 0).sum() < len(sizes)
        if is_label and FEWEST_GROUPS + 2 <= len(sizes) <= len(codes) / 2:
            found[name] = float(pure_error(model.fit.solution, codes, spent=1)[1])
    return min((name for name in found if found[name] < _SURE), key=found.__getitem__, default=None)


def with_design(model: FittedModel, design: StudyDesign) -> tuple[Fit, StudyDesign]:
    """The fit, with the groups among its variables. The design gains what the remedy in force implies."""
    fit, covers = model.fit, model.remedy.covers if model.remedy else ()
    if fit.model.prepare and fit.model.cluster:  # Each group has become one row.
        return fit, StudyDesign(design.sampling)
    name = design.group or fit.model.cluster
    design = replace(design, in_order=design.in_order or "series" in covers or "rho" in fit.estimate.parameters)
    if name is None and not (fit.flaw or fit.model.prepare or design.in_order):
        name = _likely_group(model)
        design = replace(design, is_guessed=name is not None)
    if name is None:
        return fit, design
    values = _column(model, name := find_column(str(name), tabular.column_names(model.data)))
    if not 1 < len((groups := _groups(values)).levels) < len(values):
        raise InputError(f"{name} cannot mark groups: that takes at least two values, and some rows that share one.")
    if name not in fit.formula.columns:
        sample = replace(model.sample, variables={**model.sample.variables, name: groups})
        fit = fit.model.fit(sample) if fit.model.prepare else replace(fit, sample=sample)
    return fit, replace(design, group=name, group_is_numeric=is_numeric_dtype(values))


def diagnosis_of(model: FittedModel, design: StudyDesign) -> Diagnosis:
    """A guessed group stands only if its dependence is still there once the other faults are allowed for."""
    found = Diagnosis(subject_of(*with_design(model, design)), model.remedy)
    if found.subject.design.is_guessed and not found.comparison.account.of(DESIGN):
        return Diagnosis(subject_of(model.fit, design), model.remedy)
    return found
