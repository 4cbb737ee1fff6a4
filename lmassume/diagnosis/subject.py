"""What a diagnosis looks at: a least-squares problem, the study's design, and the directions to look along."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lmassume.formula.grammar import Node, variable
from lmassume.formula.variables import Factor
from lmassume.model.fit import Fit
from lmassume.stats.arrays import Array, standardise
from lmassume.stats.error_patterns import Carried, Pattern, Spread

# Of a larger table, rivals are compared on about this many rows.
MOST_EXAMINED = 5000
_RUN, _AT_EACH_EXTREME = 50, 10

SAMPLING = {
    "unknown": ("Not sure", "Find out how the rows were chosen: no plot can show a biased sample or a confounder."),
    "random": (
        "A random sample",
        "A random sample lets you generalise to its population, but a slope is still an association, not a cause.",
    ),
    "experiment": (
        "A randomised experiment",
        "Random assignment supports a causal reading of the assigned treatment, for units like these.",
    ),
    "convenience": (
        "Whatever was at hand",
        "Without random sampling or assignment, the fit describes these rows and may not reach beyond them.",
    ),
}


@dataclass(frozen=True)
class StudyDesign:
    """What only the owner of the data can say."""

    sampling: str = "unknown"
    in_order: bool = False
    group: str | None = None
    # Whether the group was noticed in the table, and not declared.
    is_guessed: bool = False
    group_is_numeric: bool = False


@dataclass(frozen=True)
class Direction:
    """A predictor as the model uses it, or the fitted values, which have no node."""

    values: Array
    node: Node | None = None
    is_factor: bool = False

    @property
    def terms(self) -> tuple[str, ...]:
        return tuple(self.node.names()[:1]) if self.node else ()

    @property
    def name(self) -> str:
        if self.node is None:
            return "the fitted values"
        return self.terms[0] if self.is_factor or self.node.kind == "name" else self.node.text

    @cached_property
    def scaled(self) -> Array:
        """Rounded, so that rounding error in tied fitted values cannot pass for a pattern."""
        return standardise(self.values).round(9)

    @cached_property
    def distinct(self) -> int:
        return len(np.unique(self.scaled))

    @property
    def columns(self) -> list[Array]:
        if self.is_factor:
            return [1.0 * (self.values == code) for code in range(1, self.distinct)]
        return [self.scaled]

    @property
    def takes_logs(self) -> bool:
        """Over a narrow range, a logarithm is nearly a straight line."""
        return bool(self.distinct > 2 and 0 < 3 * self.values.min() < self.values.max())


@dataclass(frozen=True)
class Subject:
    """The design's group, if it has one, is a variable of the fit's sample."""

    fit: Fit
    design: StudyDesign
    # The fit to every row, and where the examined rows are in it.
    whole: Fit
    positions: Array

    @property
    def total(self) -> int:
        return self.whole.sample.n

    def refitted(self, fit: Fit) -> "Subject":
        return replace(self, fit=fit)

    @cached_property
    def given(self) -> tuple[Pattern, ...]:
        """What the model itself already allows for."""
        fit = self.fit
        if "rho" in fit.estimate.parameters:
            return (Carried(np.zeros(fit.sample.n), fit.estimate.parameters["rho"]),)
        return (Spread(1 / fit.solution.basis.whiten(np.ones(fit.sample.n))),) if fit.is_weighted else ()

    @cached_property
    def y(self) -> Array:
        """Less any offset. For a logistic model, the working response of its last step."""
        fit = self.fit
        if fit.family.has_noise:
            return fit.regression.net().y
        return np.asarray(fit.fitted - fit.regression.offset + self.given[0].colour(fit.solution.residuals))

    @cached_property
    def groups(self) -> Array | None:
        group = self.design.group
        return None if group is None else np.unique(self.fit.sample[group], return_inverse=True)[1]

    @property
    def group_count(self) -> int:
        return 0 if self.groups is None else int(self.groups.max()) + 1

    @cached_property
    def predictors(self) -> list[Direction]:
        sample, formula, found = self.fit.sample, self.fit.model.formula, []
        evaluator = replace(sample.evaluator(), learnt=dict(self.fit.matrix.learnt))
        for name in formula.predictors:
            own = [node for node in formula.variables if set(node.names()) == {name}]
            node = own[0] if len(own) == 1 else variable(name)
            if isinstance(values := evaluator.value(node), list):
                node, values = variable(name), sample[name]
            is_factor = isinstance(values, Factor)
            found.append(Direction(values.codes if isinstance(values, Factor) else values, node, is_factor))
        return [each for each in found if each.distinct > 1]

    @cached_property
    def numeric(self) -> list[Direction]:
        """With the fitted values, where they are more than a copy of the one predictor."""
        found, fit = [each for each in self.predictors if not each.is_factor], self.fit
        varies = np.ptp(fit.fitted) > 1e-9 * np.abs(self.y).max()
        return (
            [*found, Direction(fit.solution.at(fit.regression.rows()))]
            if varies and fit.solution.basis.rank > 2
            else found
        )


def _to_examine(fit: Fit, design: StudyDesign) -> Array:
    """Runs of neighbours where dependence is in question, any wild rows, and a few of every level."""
    n, sample = fit.sample.n, fit.sample
    order = np.argsort(sample[design.group], kind="stable") if design.group else np.arange(n)
    run = _RUN if design.group or design.in_order else 1
    starts = run * np.random.default_rng(0).choice(n // run, MOST_EXAMINED // run, replace=False)
    chosen = [order[(starts[:, None] + np.arange(run)).ravel()]]
    # Ordinary extremes would make the tails look long, so only those that chance would not give are added.
    for score in (np.abs(np.nan_to_num(fit.standardised)) / 6, np.nan_to_num(fit.cooks_distance) / 0.05):
        worst = np.argpartition(score, -_AT_EACH_EXTREME)[-_AT_EACH_EXTREME:]
        chosen.append(worst[score[worst] > 1])
    for name in fit.model.formula.predictors:
        if isinstance(sample.variables[name], Factor) or len(np.unique(sample[name])) <= 100:
            chosen += [np.flatnonzero(sample[name] == level)[:3] for level in np.unique(sample[name])]
    return np.unique(np.concatenate(chosen))


def subject_of(fit: Fit, design: StudyDesign) -> Subject:
    """A robust fit has set its odd rows aside, so it is the plain fit that is looked at."""
    n, power = fit.sample.n, float(fit.power.exponent) if fit.power else None
    plain = replace(fit.model, prepare=None, power=power, estimator=None if fit.is_robust else fit.model.estimator)
    fit = plain.fit(fit.sample) if fit.is_robust else replace(fit, model=plain)
    if n <= MOST_EXAMINED + _RUN or fit.flaw:
        return Subject(fit, design, fit, np.arange(n))
    positions = _to_examine(fit, design)
    return Subject(plain.fit(fit.sample.take(positions)), design, fit, positions)
