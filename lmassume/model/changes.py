"""The changes that remedies make to a model. Each raises `InputError` where it cannot apply, and says why."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from lmassume.errors import InputError
from lmassume.formula.grammar import Node, call, number, variable
from lmassume.formula.variables import Factor, name_rows
from lmassume.model.fit import Fit, Model
from lmassume.model.sample import Sample
from lmassume.stats import estimators, inference
from lmassume.stats.arrays import Array, group_means
from lmassume.stats.estimators import Estimate, Regression
from lmassume.stats.inference import Uncertainty
from lmassume.stats.least_squares import Solution
from lmassume.stats.resampling import Plan

THEIL_SEN_MOST = 2000
# Rows times the square of the number of coefficients; a few seconds of resampling.
RESAMPLING_MOST = 1_000_000


@dataclass(frozen=True)
class Case:
    """A model to change, its data, and the column that the user singled out, if any."""

    model: Model
    sample: Sample
    column: str | None = None


Change = Callable[[Case], Model]


def with_fields(**fields: Any) -> Change:
    return lambda case: replace(case.model, **fields)


def _numeric_variables(case: Case) -> list[Node]:
    evaluator = case.sample.evaluator()
    return [node for node in case.model.formula.variables if isinstance(evaluator.value(node), np.ndarray)]


def bending(function: str, *arguments: float) -> Change:
    """Wrap one numeric predictor, the first unless a column is named, in a function."""

    def change(case: Case) -> Model:
        candidates = [node for node in _numeric_variables(case) if case.column in (None, *node.names())]
        if not candidates:
            raise InputError("This remedy needs a numeric predictor that is not already a curve.")
        bent = call(function, candidates[0], *map(number, arguments))
        formula = case.model.formula.with_variables(lambda node: bent if node == candidates[0] else node)
        return replace(case.model, formula=formula)

    return change


def raising(power: float | Literal["box-cox"]) -> Change:
    def change(case: Case) -> Model:
        if case.model.power is not None:
            raise InputError("This model already fits a power of y. Start again from the plain fit.")
        if case.model.formula.offsets:
            raise InputError("An offset is on the scale of y, so y cannot be raised to a power beside it.")
        return replace(case.model, power=power)

    return change


def add_predictor(case: Case) -> Model:
    if case.column is None or case.column in case.model.formula.columns:
        raise InputError("There is no predictor to add: it takes a measured column that is not yet in the model.")
    return replace(case.model, formula=case.model.formula.plus(variable(case.column)))


def add_interaction(case: Case) -> Model:
    if len(variables := case.model.formula.variables) < 2:
        raise InputError("An interaction needs two predictors.")
    return replace(case.model, formula=case.model.formula.plus(*variables[:2]))


def refitting(estimator: Callable[[Regression], Estimate]) -> Change:
    def change(case: Case) -> Model:
        if case.model.weights:
            raise InputError("This remedy chooses its own weights, so it cannot be used with a weights column.")
        return replace(case.model, estimator=checked)

    def checked(regression: Regression) -> Estimate:
        if regression.y.ndim == 1 and regression.solve().exact.all():
            raise InputError("The model already fits every row exactly, so there are no residuals to learn from.")
        return estimator(regression)

    return change


def theil_sen(case: Case) -> Model:
    regression = case.model.pose(case.sample).regression
    if len(regression.columns) != 1 or not regression.intercept or not np.ptp(regression.columns[0], axis=-1).all():
        raise InputError("Theil-Sen fits a line with an intercept and exactly one predictor that varies.")
    if case.sample.n > THEIL_SEN_MOST:
        raise InputError(f"Theil-Sen compares every pair of rows, so it takes at most {THEIL_SEN_MOST:,}.")
    return refitting(estimators.theil_sen)(case)


def require_room(fit: Fit, method: str) -> None:
    if (full := fit.hat == 1).any():
        where = name_rows(fit.sample.rows, full) if full.shape == fit.sample.rows.shape else "a row"
        raise InputError(f"{method} cannot be used: the fit passes through {where} whatever its y (leverage one).")


def robust_errors(variant: int) -> Callable[[Fit], Uncertainty]:
    def uncertainty(fit: Fit) -> Uncertainty:
        if variant > 1:
            require_room(fit, f"HC{variant}")
        # A logistic model's tests stay z tests.
        return replace(inference.heteroscedasticity_consistent(fit.solution, variant), df=fit.estimate.uncertainty.df)

    return uncertainty


def resampling(method: Callable[[Solution, Plan], Uncertainty]) -> Change:
    def uncertainty(fit: Fit) -> Uncertainty:
        if (most := RESAMPLING_MOST // len(fit.matrix.names) ** 2) < fit.sample.n:
            raise InputError(f"Resampling this model takes at most {most:,} rows. At this size HC3 does the same job.")
        require_room(fit, "Resampling")
        return method(fit.solution, fit.model.plan)

    return with_fields(uncertainty=uncertainty)


def grouping(**fields: Any) -> Change:
    def change(case: Case) -> Model:
        if case.column is None:
            raise InputError("This remedy needs to know which rows belong together, and these data name no groups.")
        return replace(case.model, cluster=case.column, **fields)

    return change


def _clusters(model: Model, sample: Sample) -> Array:
    assert model.cluster
    if len(np.unique(groups := sample[model.cluster])) < 2:
        raise InputError("This remedy needs at least two groups.")
    return groups


def cluster_errors(fit: Fit) -> Uncertainty:
    return inference.clustered(fit.solution, _clusters(fit.model, fit.sample), linear=fit.family.has_noise)


def cluster_means(model: Model, sample: Sample) -> Sample:
    groups = _clusters(model, sample)
    _, first, position = np.unique(groups, return_index=True, return_inverse=True)
    if model.weights:
        raise InputError("Cluster means cannot be combined with a weights column.")
    means = {}
    for name, values in sample.variables.items():
        if not isinstance(values, Factor):
            means[name] = group_means(values, groups)
        elif (values.codes != values.codes[first][position]).any():
            raise InputError(f"{name} is text that differs within a group, so it has no group mean.")
    return sample.take(first).with_values(**means)


def most_influential(model: Model, sample: Sample) -> Array:
    return np.asarray(np.nan_to_num(model.fit(sample).cooks_distance).argmax(-1, keepdims=True))


def without_most_influential(model: Model, sample: Sample) -> Sample:
    worst = most_influential(model, sample)
    positions = np.arange(sample.n - 1)
    return sample.take(positions + (positions >= worst))
