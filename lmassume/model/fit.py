"""A model, and what fitting it to a sample, or to a batch of samples, gives."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from lmassume.formula.evaluation import Evaluator
from lmassume.formula.matrix import Design, learn
from lmassume.formula.terms import Formula
from lmassume.model.response import Power, raised, successes
from lmassume.model.sample import Sample, Variables
from lmassume.stats import influence
from lmassume.stats.arrays import Array, column, ratio
from lmassume.stats.estimators import Estimate, Regression, least_squares
from lmassume.stats.inference import Uncertainty
from lmassume.stats.least_squares import Solution, unchanged
from lmassume.stats.logistic import logistic, probability
from lmassume.stats.resampling import Plan, central_range

Family = Literal["gaussian", "binomial"]


class Interval(NamedTuple):
    centre: Array
    low: Array
    high: Array


@dataclass(frozen=True)
class Model:
    """A plain model needs only a formula. A remedy changes one of the other fields."""

    formula: Formula
    family: Family = "gaussian"
    weights: str | None = None
    cluster: str | None = None
    power: float | Literal["box-cox"] | None = None
    prepare: Callable[["Model", Sample], Sample] | None = None
    estimator: Callable[[Regression], Estimate] = least_squares
    uncertainty: Callable[["Fit"], Uncertainty] | None = None
    quantile_prediction: bool = False
    plan: Plan = field(default_factory=Plan)

    @property
    def changes_only_intervals(self) -> bool:
        return self.uncertainty is not None or self.quantile_prediction

    def regression(self, sample: Sample) -> tuple[Design, Regression]:
        design, columns = learn(self.formula, sample)
        weights = None if self.weights is None else sample[self.weights]
        if self.family == "binomial":
            y, weights, _ = successes(self.formula.response, sample, weights)
        else:
            y = Evaluator(sample.variables, sample.rows).numbers(self.formula.response)
        return design, Regression(columns, y, self.formula.intercept, weights)

    def fit(self, sample: Sample) -> "Fit":
        if self.prepare:
            sample = self.prepare(replace(self, prepare=None), sample)
        return self.fit_regression(sample, *self.regression(sample))

    def fit_regression(self, sample: Sample, design: Design, regression: Regression) -> "Fit":
        power = None
        if self.power is not None:
            regression, power = raised(regression, self.power, self.formula.response, sample.rows)
        estimate = (logistic if self.family == "binomial" else self.estimator)(regression)
        return Fit(self, sample, design, regression, estimate, power)


@dataclass(frozen=True, repr=False)
class Fit:
    model: Model
    sample: Sample
    design: Design
    regression: Regression
    estimate: Estimate
    power: Power | None

    @property
    def solution(self) -> Solution:
        return self.estimate.solution

    @property
    def is_logistic(self) -> bool:
        return self.model.family == "binomial"

    @property
    def is_weighted(self) -> bool:
        return self.solution.basis.whiten is not unchanged

    @property
    def is_robust(self) -> bool:
        return self.estimate.robust_scale is not None

    @property
    def formula(self) -> Formula:
        """With any power of the response written out; for a single fit."""
        formula = self.model.formula
        return replace(formula, response=self.power.written_on(formula.response)) if self.power else formula

    @cached_property
    def uncertainty(self) -> Uncertainty:
        if self.model.uncertainty is None:
            return self.estimate.uncertainty
        return self.model.uncertainty(self)

    @cached_property
    def fitted(self) -> Array:
        """On the scale of the fit: after any power, and in log odds for a logistic model."""
        if self.is_weighted:
            return self.solution.at(self.regression.rows())
        return np.asarray(self.regression.y - self.solution.residuals)

    @cached_property
    def residuals(self) -> Array:
        """The residuals that should have one variance: weighted in a weighted fit, Pearson's in a logistic one."""
        if not self.is_logistic:
            return self.solution.residuals
        chance, trials = probability(self.fitted), self.regression.weights
        return np.asarray(
            (self.regression.y - chance) / np.sqrt(chance * (1 - chance) / (1 if trials is None else trials))
        )

    @cached_property
    def hat(self) -> Array:
        return self.solution.basis.hat

    @cached_property
    def standardised(self) -> Array:
        if self.is_logistic:
            return ratio(self.residuals, np.sqrt(1 - self.hat))
        if self.estimate.robust_scale is not None:
            return ratio(self.residuals, self.estimate.robust_scale)
        return influence.standardised_residuals(self.solution)

    @cached_property
    def studentised(self) -> Array:
        """A robust scale already discounts the row itself."""
        return self.standardised if self.is_robust else influence.studentised_residuals(self.solution)

    @cached_property
    def cooks_distance(self) -> Array:
        return influence.cooks_distance(self.solution, self.standardised * (np.nan if self.is_robust else 1))

    def rows_for(self, new: Variables) -> Array:
        count = max((values.shape[-1] for values in new.values() if isinstance(values, np.ndarray)), default=1)
        return self.design.rows(new, np.arange(count))

    def interval(self, rows: Array, level: float) -> Interval:
        """For linear combinations of the coefficients, by the model's own method of inference."""
        centre = self.solution.at(rows)
        below, above = self.uncertainty.margins(self.solution.basis.loadings(rows), level)
        return Interval(centre, centre + below, centre + above)

    def bands(self, rows: Array, level: float, weights: Array | float = 1.0) -> tuple[Interval, Interval]:
        """For the mean and for a new observation, on the response's original scale."""
        centre, uncertainty = self.solution.at(rows), self.uncertainty
        error = uncertainty.standard_error(self.solution.basis.loadings(rows))
        margin = uncertainty.margin(error, level)
        if self.model.quantile_prediction:
            below, above = map(column, central_range(self.residuals, level, axis=-1))
        else:
            above = uncertainty.margin(np.sqrt(error**2 + self.estimate.noise(rows) ** 2 / weights), level)
            below = -above
        return self._original(centre, -margin, margin), self._original(centre, below, above)

    def on_original_scale(self, values: Array) -> Array:
        return self.power.undo(values) if self.power else probability(values) if self.is_logistic else values

    def _original(self, centre: Array, below: Array, above: Array) -> Interval:
        middle, one, other = map(self.on_original_scale, (centre, centre + below, centre + above))
        if self.power:  # A negative power swaps the ends.
            one, other = np.minimum(one, other), np.maximum(one, other)
        return Interval(middle, one, other)
