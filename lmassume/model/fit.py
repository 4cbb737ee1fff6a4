"""A model, and what fitting it to a sample, or to a batch of samples, gives."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from lmassume.formula.grammar import Node
from lmassume.formula.matrix import ModelMatrix, learn
from lmassume.formula.terms import Formula
from lmassume.formula.variables import Variables
from lmassume.model.response import Power, Response, raised
from lmassume.model.sample import Sample
from lmassume.stats import influence
from lmassume.stats.arrays import Array, column
from lmassume.stats.estimators import Estimate, Regression
from lmassume.stats.inference import Uncertainty
from lmassume.stats.least_squares import Solution, unchanged
from lmassume.stats.resampling import Plan, central_range
from lmassume.wording import split_unit


class Interval(NamedTuple):
    centre: Array
    low: Array
    high: Array


class Flaw(NamedTuple):
    """Why a fit has no tests or diagnostics."""

    note: str
    has_estimates: bool


class Family(ABC):
    """A kind of response, and all that follows from it. `families.py` has the two."""

    slug: str
    label: str
    # R's function, and the arguments that it needs after the data.
    r_function: str
    r_options: tuple[str, ...]
    test_letter: str
    # Whether the errors have a spread of their own, which residual tests and prediction intervals are about.
    has_noise: bool

    @abstractmethod
    def response(self, node: Node, sample: Sample, weights: Array | None) -> Response: ...

    @abstractmethod
    def estimate(self, regression: Regression) -> Estimate: ...

    @abstractmethod
    def mean(self, linear: Array) -> Array:
        """The mean of y, given the linear predictor."""

    @abstractmethod
    def outcomes(self, linear: Array, errors: Array, noise: float) -> Array:
        """Simulated y, from errors that are each standard normal when nothing is wrong."""

    @abstractmethod
    def residuals(self, fit: "Fit") -> Array:
        """Those that should have one variance."""

    @abstractmethod
    def standardised(self, fit: "Fit") -> Array: ...

    @abstractmethod
    def summary_residuals(self, fit: "Fit") -> tuple[str, Array]:
        """The heading and the residuals that R's summary prints."""

    @abstractmethod
    def row_measures(self, fit: "Fit") -> dict[str, Array]:
        """As broom's augment names them."""

    @abstractmethod
    def model_measures(self, fit: "Fit") -> dict[str, float]:
        """As broom's glance names them."""

    @abstractmethod
    def flaw(self, fit: "Fit") -> Flaw | None: ...


@dataclass(frozen=True)
class Model:
    """A plain model needs only a formula and a family. A remedy changes one of the fields."""

    formula: Formula
    family: Family
    weights: str | None = None
    cluster: str | None = None
    power: float | Literal["box-cox"] | None = None
    prepare: Callable[["Model", Sample], Sample] | None = None
    estimator: Callable[[Regression], Estimate] | None = None
    uncertainty: Callable[["Fit"], Uncertainty] | None = None
    quantile_prediction: bool = False
    plan: Plan = field(default_factory=Plan)

    @property
    def changes_only_intervals(self) -> bool:
        return self.uncertainty is not None or self.quantile_prediction

    def without_remedy(self) -> "Model":
        """A remedy that changed the mean is simply part of the model, and stays."""
        return Model(self.formula, self.family, self.weights, power=self.power)

    def response(self, sample: Sample) -> Response:
        weights = None if self.weights is None else sample[self.weights]
        return self.family.response(self.formula.response, sample, weights)

    def pose(self, sample: Sample) -> "Problem":
        """All that comes before the estimator, and so most of what can be refused."""
        if self.prepare:
            sample = self.prepare(replace(self, prepare=None), sample)
        (matrix, columns), response = learn(self.formula, sample.evaluator()), self.response(sample)
        offset = matrix.offset(sample.variables, sample.rows)
        regression, power = Regression(columns, response.values, self.formula.intercept, response.weights, offset), None
        if self.power is not None:
            regression, power = raised(regression, self.power, self.formula.response, sample.rows)
        return Problem(self, sample, matrix, regression, power)

    def fit(self, sample: Sample) -> "Fit":
        return self.pose(sample).solve()


@dataclass(frozen=True, repr=False)
class Problem:
    """A model set against its rows, ready to solve."""

    model: Model
    sample: Sample
    matrix: ModelMatrix
    regression: Regression
    power: Power | None

    def solve(self) -> "Fit":
        family = self.model.family
        estimate = (self.model.estimator or family.estimate)(
            self.regression.net() if family.has_noise else self.regression
        )
        return Fit(self.model, self.sample, self.matrix, self.regression, self.power, estimate)


@dataclass(frozen=True, repr=False)
class Fit(Problem):
    estimate: Estimate

    @property
    def solution(self) -> Solution:
        return self.estimate.solution

    @property
    def family(self) -> Family:
        return self.model.family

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

    @property
    def unit(self) -> str:
        """Of the fitted values, where a simulated sample names one."""
        return "" if self.power else split_unit(self.sample.titles.get("y", ""))[1]

    @cached_property
    def flaw(self) -> Flaw | None:
        """For a single fit."""
        return self.family.flaw(self)

    @cached_property
    def uncertainty(self) -> Uncertainty:
        if self.model.uncertainty is None:
            return self.estimate.uncertainty
        return self.model.uncertainty(self)

    @cached_property
    def fitted(self) -> Array:
        """On the scale of the fit: after any power, and in log odds for a logistic model."""
        if self.is_weighted:
            return self.solution.at(self.regression.rows()) + self.regression.offset
        return np.asarray(self.regression.y - self.solution.residuals)

    @cached_property
    def residuals(self) -> Array:
        """The residuals that should have one variance: weighted in a weighted fit, Pearson's in a logistic one."""
        return self.family.residuals(self)

    @cached_property
    def hat(self) -> Array:
        return self.solution.basis.hat

    @cached_property
    def standardised(self) -> Array:
        return self.family.standardised(self)

    @cached_property
    def studentised(self) -> Array:
        """A robust scale already discounts the row itself."""
        return self.standardised if self.is_robust else influence.studentised_residuals(self.solution)

    @cached_property
    def cooks_distance(self) -> Array:
        return influence.cooks_distance(self.solution, self.standardised * (np.nan if self.is_robust else 1))

    @cached_property
    def dfbetas(self) -> Array:
        """For a single fit. As in R, a logistic one uses its deviance residuals."""
        own = replace(self.solution, residuals=self.family.summary_residuals(self)[1])
        return influence.dfbetas(own)

    def rows_for(self, new: Variables) -> Array:
        count = max((values.shape[-1] for values in new.values() if isinstance(values, np.ndarray)), default=1)
        return self.matrix.rows(new, np.arange(count))

    def interval(self, rows: Array, level: float) -> Interval:
        """For linear combinations of the coefficients, by the model's own method of inference."""
        centre = self.solution.at(rows)
        below, above = self.uncertainty.margins(self.solution.basis.loadings(rows), level)
        return Interval(centre, centre + below, centre + above)

    def bands(
        self, rows: Array, level: float, weights: Array | float = 1.0, offset: Array | float = 0.0
    ) -> tuple[Interval, Interval]:
        """For the mean and for a new observation, on the response's original scale."""
        centre, uncertainty = self.solution.at(rows) + offset, self.uncertainty
        error = uncertainty.standard_error(self.solution.basis.loadings(rows))
        margin = uncertainty.margin(error, level)
        if self.model.quantile_prediction:
            below, above = (column(end) / np.sqrt(weights) for end in central_range(self.residuals, level, axis=-1))
        else:
            above = uncertainty.margin(np.sqrt(error**2 + self.estimate.noise(rows) ** 2 / weights), level)
            below = -above
        return self._original(centre, -margin, margin), self._original(centre, below, above)

    def on_original_scale(self, values: Array) -> Array:
        return self.power.undo(values) if self.power else self.family.mean(values)

    def _original(self, centre: Array, below: Array, above: Array) -> Interval:
        middle, one, other = map(self.on_original_scale, (centre, centre + below, centre + above))
        if self.power:  # A negative power swaps the ends.
            one, other = np.minimum(one, other), np.maximum(one, other)
        return Interval(middle, one, other)
