"""The plots of a model whose truth nobody knows."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lmassume.diagnosis.subject import StudyDesign
from lmassume.errors import InputError
from lmassume.figures import extra_panels, logistic
from lmassume.figures.envelope import with_envelopes
from lmassume.figures.extra_panels import EXTRA_PANELS
from lmassume.figures.panels import four_panels, observations
from lmassume.figures.plot import Axis, Plot, across, guide
from lmassume.figures.scatter import fitted_line
from lmassume.figures.thinning import thinned
from lmassume.formula.factor_functions import MAX_LEVELS
from lmassume.model.families import LINEAR, LOGISTIC
from lmassume.model.fit import Fit
from lmassume.stats.arrays import Array

MOST_PREDICTOR_PLOTS, MOST_FOR_ENVELOPE = 12, 5000


_POINT_AT = "Point at a row to mark it in every plot."


def _lone_number(fit: Fit) -> str | None:
    names = fit.formula.predictors
    return names[0] if len(names) == 1 and not (fit.matrix.levels or fit.formula.offsets) else None


def _response(fit: Fit) -> tuple[Axis, Array]:
    return Axis(fit.model.formula.response.text), fit.on_original_scale(fit.regression.y)


def _data_and_fit(fit: Fit, name: str) -> Plot:
    x, (axis, y) = fit.sample[name], _response(fit)
    marks = (observations(fit, x, y), fitted_line(fit, across(x, 120), name))
    return Plot("Data and fit", Axis(name), axis, marks, hint=_POINT_AT)


def _observed_against_fitted(fit: Fit) -> Plot:
    fitted, (axis, y) = fit.on_original_scale(fit.fitted), _response(fit)
    ends = across(fitted, 2)
    marks = (observations(fit, fitted, y), guide(ends, ends, role="fit", dashed=False, thin=False, name="Perfect fit"))
    return Plot("Observed vs Fitted", Axis("Fitted value"), axis, marks, hint=_POINT_AT)


def _residuals_along(fit: Fit, names: Sequence[str]) -> list[Plot]:
    plots = [extra_panels.against(fit, name) for name in names]
    return [*plots, extra_panels.by_order(fit), extra_panels.lagged(fit)]


def _binned_along(fit: Fit, names: Sequence[str]) -> list[Plot]:
    axes = [(extra_panels.axis_of(fit, name), fit.sample[name]) for name in names]
    order = Axis("row, in order"), np.arange(1.0, fit.sample.n + 1)
    # A factor's levels are its bins.
    return [logistic.binned_residuals(fit, MAX_LEVELS if along[0].span else None, along) for along in (*axes, order)]


@dataclass(frozen=True)
class _FamilyPlots:
    against_predictor: Callable[[Fit, str], Plot]
    against_fitted: Callable[[Fit], Plot]
    panels: Callable[[Fit], list[Plot]]
    along: Callable[[Fit, Sequence[str]], list[Plot]]


_PLOTS = {
    LINEAR: _FamilyPlots(_data_and_fit, _observed_against_fitted, four_panels, _residuals_along),
    LOGISTIC: _FamilyPlots(logistic.shares, logistic.calibration, logistic.logistic_panels, _binned_along),
}


def panels(fit: Fit) -> list[Plot]:
    """The four that suit its family."""
    return _PLOTS[fit.family].panels(fit)


def overview(fit: Fit) -> Plot:
    """The data with the fit where there is one numeric predictor; otherwise observed against fitted."""
    if name := _lone_number(fit):
        with suppress(InputError):  # A term such as I(1/x) may have no value between the data.
            return _PLOTS[fit.family].against_predictor(fit, name)
    return _PLOTS[fit.family].against_fitted(fit)


def main_plots(fit: Fit, extra: str, *, envelope: bool = False) -> tuple[list[Plot], str]:
    """In the Lab's arrangement, with a note if points were thinned."""
    found = [] if fit.flaw else panels(fit)
    if found and fit.family.has_noise:
        found = with_envelopes(found, fit) if envelope else found
        found.insert(2, EXTRA_PANELS[extra].build(fit))
    return thinned([overview(fit), *found], fit.sample.n)


def further_plots(fit: Fit, design: StudyDesign) -> list[Plot]:
    """Residuals against each predictor, the groups and the order."""
    names = dict.fromkeys([*fit.formula.predictors[:MOST_PREDICTOR_PLOTS], *filter(None, [design.group])])
    return [] if fit.flaw else _PLOTS[fit.family].along(fit, list(names))


def correlations(fit: Fit) -> pd.DataFrame:
    """Between the model's columns that vary."""
    names = fit.matrix.names[fit.regression.intercept :]
    varying = {name: values for name, values in zip(names, fit.regression.columns, strict=True) if np.ptp(values)}
    matrix = np.atleast_2d(np.corrcoef(list(varying.values()))) if varying else None
    return pd.DataFrame(matrix, index=list(varying), columns=list(varying))
