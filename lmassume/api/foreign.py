"""A statsmodels result as a model of ours. It is read by its attributes, so statsmodels is never imported."""

import re
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from lmassume.api.fitting import FittedModel, build, fit_quietly, remedy_quietly
from lmassume.errors import InputError
from lmassume.formula.grammar import variable
from lmassume.formula.terms import Formula
from lmassume.model.families import LINEAR
from lmassume.model.fit import Model

_IN_R = {r"\b(?:np|numpy)\.": "", r"\bC\(": "factor(", r"\*\*": "^", r"""\bQ\(["']([^"'`\\]*)["']\)""": r"`\1`"}


def _from_formula(model: Any, weights: Any) -> FittedModel:
    """This keeps what belongs together, such as a factor's columns, and the table's other columns."""
    formula, frame = model.formula, pd.DataFrame(model.data.frame)
    for pattern, replacement in _IN_R.items():
        formula = re.sub(pattern, replacement, formula)
    if len(frame) != len(model.endog):
        frame = frame.loc[model.data.row_labels]
    return fit_quietly(formula, frame, weights)


def _from_columns(model: Any, weights: Any) -> FittedModel:
    labels, dropped = model.data.row_labels, list(getattr(model.data, "missing_row_idx", ()))
    if labels is None:
        labels = np.delete(np.arange(len(model.endog) + len(dropped)), np.array(dropped, dtype=int))
    table = pd.DataFrame(model.exog, index=labels, columns=list(map(str, model.exog_names)))
    constants = table.columns[(table == 1).all()][:1]
    table = table.drop(columns=constants)
    terms, response = tuple((variable(str(name)),) for name in table), variable(str(model.endog_names))
    table[response.name] = model.endog
    if weights is not None:
        table["(weights)"] = weights
    formula = Formula(response, terms, intercept=len(constants) > 0)
    return build(Model(formula, LINEAR, None if weights is None else "(weights)"), table)


def _refitted(result: Any, weights: Any) -> FittedModel:
    model = result.model
    if isinstance(getattr(model, "formula", None), str):
        # Its formula language is Python, so ours reads only some of them, and could read one differently.
        with suppress(InputError):
            found = _from_formula(model, weights)
            fitted, scale = np.asarray(result.fittedvalues), 1e-8 * np.ptp(model.endog)
            if found.fit.fitted.shape == fitted.shape and np.allclose(found.fit.fitted, fitted, rtol=0, atol=scale):
                return found
    return _from_columns(model, weights)


def as_model(model: Any) -> FittedModel:
    if isinstance(model, FittedModel):
        return model
    kind = type(getattr(model, "model", None)).__name__
    if kind not in {"OLS", "WLS"} or not hasattr(model, "cov_type"):
        raise InputError(
            "Give a model from lmassume.fit, or a fitted statsmodels OLS or WLS result; got "
            f"{kind if hasattr(model, 'cov_type') else type(model).__name__}."
        )
    found = _refitted(model, np.broadcast_to(model.model.weights, len(model.model.endog)) if kind == "WLS" else None)
    return remedy_quietly(found, "hc3") if model.cov_type.upper() == "HC3" else found
