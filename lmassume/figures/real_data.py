"""The plots of a model whose truth nobody knows."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from lmassume.diagnosis.findings import StudyDesign
from lmassume.errors import InputError
from lmassume.figures import extra_panels, logistic
from lmassume.figures.envelope import with_envelopes
from lmassume.figures.extra_panels import EXTRA_PANELS
from lmassume.figures.panels import four_panels, observations
from lmassume.figures.plot import Axis, Plot, across, guide
from lmassume.figures.scatter import fitted_line
from lmassume.figures.thinning import thinned
from lmassume.formula.evaluation import MAX_LEVELS
from lmassume.model import tabular
from lmassume.model.fit import Fit

MOST_PREDICTOR_PLOTS, MOST_FOR_ENVELOPE = 12, 5000


def _lone_number(fit: Fit) -> str | None:
    names = fit.formula.predictors
    return names[0] if len(names) == 1 and not fit.design.levels else None


def overview(fit: Fit) -> Plot:
    """The data with the fit where there is one numeric predictor; otherwise observed against fitted."""
    y, name = fit.regression.y, _lone_number(fit)
    axis = Axis(fit.formula.response.text)
    if name:
        with suppress(InputError):  # A term such as I(1/x) may have no value between the data.
            if fit.is_logistic:
                return logistic.shares(fit, name)
            marks = (observations(fit, fit.sample[name], y), fitted_line(fit, across(fit.sample[name], 120), name))
            return Plot("Data and fit", Axis(name), axis, marks, hint="Point at a row to mark it in every plot.")
    if fit.is_logistic:
        return logistic.calibration(fit)
    fitted = fit.on_original_scale(fit.fitted)
    ends = across(fitted, 2)
    marks = (observations(fit, fitted, y), guide(ends, ends, role="fit", dashed=False, thin=False, name="Perfect fit"))
    return Plot(
        "Observed vs Fitted", Axis("Fitted value"), axis, marks, hint="Point at a row to mark it in every plot."
    )


def main_plots(fit: Fit, extra: str, *, envelope: bool = False) -> tuple[list[Plot], str]:
    """In the Lab's arrangement, with a note if points were thinned."""
    if fit.is_logistic:
        plots = [overview(fit), *logistic.logistic_panels(fit)]
    elif fit.solution.exact:
        plots = [overview(fit)]
    else:
        panels = with_envelopes(four_panels(fit), fit) if envelope else four_panels(fit)
        plots = [overview(fit), *panels[:2], EXTRA_PANELS[extra].build(fit), *panels[2:]]
    return thinned(plots, fit.sample.n)


def _with_groups(fit: Fit, data: pd.DataFrame, name: str) -> Fit:
    labels = tabular.select(data, [name]).astype("str").fillna("(missing)")
    variables = {**fit.sample.variables, **tabular.to_sample(labels).variables}
    return replace(fit, sample=replace(fit.sample, variables=variables))


def further_plots(fit: Fit, data: pd.DataFrame, design: StudyDesign) -> list[Plot]:
    """Residuals against each predictor, the groups and the order. `data` holds the fit's rows."""
    if fit.solution.exact:
        return []
    names = fit.formula.predictors[:MOST_PREDICTOR_PLOTS]
    if design.group and design.group not in fit.formula.predictors and not fit.model.prepare:
        fit, names = _with_groups(fit, data, design.group), [*names, design.group]
    if fit.is_logistic:
        axes = [(extra_panels.axis_of(fit, name), fit.sample[name]) for name in names]
        order = Axis("row, in order"), np.arange(1.0, fit.sample.n + 1)
        # A factor's levels are its bins.
        return [
            logistic.binned_residuals(fit, MAX_LEVELS if along[0].span else None, along) for along in (*axes, order)
        ]
    plots = [extra_panels.against(fit, name) for name in names]
    return thinned([*plots, extra_panels.by_order(fit), extra_panels.lagged(fit)], fit.sample.n)[0]


def correlations(fit: Fit) -> pd.DataFrame:
    """Between the model's columns that vary."""
    names = fit.design.names[fit.regression.intercept :]
    varying = {name: values for name, values in zip(names, fit.regression.columns, strict=True) if np.ptp(values)}
    matrix = np.atleast_2d(np.corrcoef(list(varying.values()))) if varying else None
    return pd.DataFrame(matrix, index=list(varying), columns=list(varying))
