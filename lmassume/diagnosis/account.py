"""An account of the residuals: the model, with some explanations allowed for."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy import special

from lmassume.diagnosis.subject import Direction, Subject
from lmassume.stats.arrays import Array, column, sum_of_squares
from lmassume.stats.error_patterns import Carried, Pattern, Shared, Spread
from lmassume.stats.least_squares import RANK_TOLERANCE, Solution, solve

DESIGN, POINTS, MEAN, VARIANCE, SHAPE, COLLINEARITY = "design", "points", "mean", "variance", "shape", "collinearity"
# Each topic may raise a false alarm in this share of valid samples, at most.
ALARM_RATE = 0.0125
_OUTERMOST_FIRST = (Spread, Shared, Carried)


def evidence_of(gain: Array | float, df: Array | int, log_tries: Array | float) -> Array:
    """Minus the log of a chi-squared p-value, corrected for the number of tries. It does not underflow."""
    half, shape = np.maximum(gain, 1e-9) / 2, np.maximum(df, 1) / 2
    p = special.gammaincc(shape, half)
    far = half - (shape - 1) * np.log(half) + special.gammaln(shape)
    return np.where(np.asarray(df) > 0, np.where(p > 1e-300, -np.log(np.maximum(p, 1e-300)), far) - log_tries, -np.inf)


@dataclass(frozen=True, eq=False)
class Explanation:
    """One rival, fitted. It adds columns to the mean, shifts some rows, or gives the errors a pattern."""

    topic: str
    kind: str
    evidence: float
    # How large the fault is, on its topic's own scale, and whether that is large enough to matter.
    size: float
    is_large: bool
    along: tuple[Direction, ...] = ()
    columns: Sequence[Array] = ()
    rows: tuple[int, ...] = ()
    pattern: Pattern | None = None
    # Those whose shape it is about.
    residuals: Array = field(default_factory=lambda: np.zeros(0))

    @property
    def terms(self) -> tuple[str, ...]:
        return tuple(name for direction in self.along for name in direction.terms)

    @property
    def identity(self) -> tuple[object, ...]:
        """An account has one curve and one spread along a direction, one set of rows, and one of each dependence."""
        return self.topic, self.terms, self.kind if self.topic == DESIGN else ""

    @property
    def is_detected(self) -> bool:
        return bool(self.evidence > -np.log(ALARM_RATE))

    @property
    def matters(self) -> bool:
        return self.is_detected and self.is_large


def indicators(rows: Array | Sequence[int], n: int) -> Array:
    return np.asarray(1.0 * (column(np.asarray(rows)) == np.arange(n)))


@dataclass(frozen=True)
class Account:
    subject: Subject
    allowed: tuple[Explanation, ...] = ()

    def plus(self, explanation: Explanation) -> "Account":
        return Account(self.subject, (*self.allowed, explanation))

    def without(self, explanation: Explanation) -> "Account":
        return Account(self.subject, tuple(each for each in self.allowed if each is not explanation))

    def of(self, topic: str) -> list[Explanation]:
        return [each for each in self.allowed if each.topic == topic]

    @cached_property
    def patterns(self) -> list[Pattern]:
        found = [*self.subject.given, *(each.pattern for each in self.allowed if each.pattern)]
        return sorted(found, key=lambda pattern: _OUTERMOST_FIRST.index(type(pattern)))

    def whiten(self, values: Array) -> Array:
        for pattern in self.patterns:
            values = pattern.whiten(values)
        return values

    def colour(self, values: Array) -> Array:
        for pattern in self.patterns[::-1]:
            values = pattern.colour(values)
        return values

    @property
    def rows(self) -> list[int]:
        return [row for each in self.allowed for row in each.rows]

    @cached_property
    def columns(self) -> list[Array]:
        """The model's, those added to its mean, and last of all one for each shifted row."""
        fit = self.subject.fit
        added = [values for each in self.allowed for values in each.columns]
        return [*fit.regression.columns, *added, *indicators(self.rows, fit.sample.n)]

    @cached_property
    def solution(self) -> Solution:
        fit = self.subject.fit
        if not self.allowed:
            return fit.solution
        return solve(self.columns, self.subject.y, intercept=fit.regression.intercept, whiten=self.whiten)

    @property
    def is_exhausted(self) -> bool:
        """Whether too little is left to explain: few degrees of freedom, or only the rounding of the data."""
        solution = self.solution
        return bool(solution.df < 3 or solution.exact or solution.rss < 1e-5 * self.subject.fit.solution.rss)

    @cached_property
    def free_residuals(self) -> Array:
        """Of equal variance, and without the rows that the account fits exactly."""
        room = 1 - self.solution.basis.hat
        return np.asarray(self.solution.residuals[room > 0] / np.sqrt(room[room > 0]))

    def widened(self, columns: Array) -> Solution:
        """The residuals on what is new in these columns, which are shaped (..., count, n)."""
        vectors, whitened = self.solution.basis.vectors, self.whiten(columns)
        new = whitened - whitened @ vectors.T @ vectors
        new *= column(sum_of_squares(new) > RANK_TOLERANCE * sum_of_squares(whitened))
        return solve(list(np.moveaxis(new, -2, 0)), self.solution.residuals, intercept=False)

    def gains(self, wider: Solution) -> tuple[Array, Array, Array]:
        """For the first one, two and so on of its columns: the gain, its df, and the share of the residuals explained.

        The multiplier is Box's, which makes the gain's chi-squared p-value agree with the F test's.
        """
        df = np.cumsum(wider.basis.kept, axis=-1)
        share = np.minimum(np.cumsum(wider.effects**2, axis=-1) / self.solution.rss, 1 - 1e-15)
        left = self.solution.df - df
        return -(left + df / 2 - 1) * np.log1p(-share), np.where(left >= 2, df, 0), share
