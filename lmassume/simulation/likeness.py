"""A population like a student's data: their own predictors, with the mean and the errors that the diagnosis found."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lmassume.diagnosis.account import DESIGN, MEAN, POINTS, SHAPE, VARIANCE, Account
from lmassume.diagnosis.descriptions import describe
from lmassume.diagnosis.subject import Direction
from lmassume.errors import InputError
from lmassume.formula.terms import additive
from lmassume.model.fit import Model
from lmassume.model.remedies import GROUPS, Remedy
from lmassume.simulation import monte_carlo
from lmassume.simulation.draws import Draws
from lmassume.simulation.experiment import Experiment
from lmassume.simulation.measures import Measure, Study
from lmassume.simulation.population import Data, Fault, Population, Predictors
from lmassume.stats.arrays import Array, ranks, stack, standardise
from lmassume.stats.shape import normal_scores
from lmassume.wording import figure, level_percent, percent

# In rows times coefficients times plain fits: what a simulation usually gets, and what it may never pass.
USUAL_WORK, MOST_WORK, FEWEST_REPLICATES = 12_000_000, 500_000_000, 200
BLIND_SPOT = "It cannot see confounding or a biased sample, which can matter more than any of this."


@dataclass(frozen=True)
class _NewRow(Fault):
    """One more observation at a row's predictors. It shares no error with the sample."""

    shaped: Callable[[Array], Array]
    sd: Array

    def errors(self, data: Data, draws: Draws) -> Array:
        return np.asarray(self.sd[data["row"]] * self.shaped(draws.z))


@dataclass(frozen=True)
class _AsFound(Fault):
    account: Account
    # The draws that pick each row once, in its own place.
    places: Array
    shifts: Array

    @cached_property
    def _quantiles(self) -> Array | None:
        return np.sort(standardise(self.account.free_residuals)) if self.account.of(SHAPE) else None

    def _shaped(self, z: Array) -> Array:
        own = self._quantiles
        return z if own is None else np.asarray(np.interp(z, normal_scores(len(own)), own))

    def columns_for(self) -> dict[str, str]:
        return {} if self.account.subject.groups is None else {GROUPS: "group"}

    def collected(self, draws: Draws) -> Draws:
        return Draws(lambda stream: self.places if stream == "u" else getattr(draws, stream))

    def errors(self, data: Data, draws: Draws) -> Array:
        has_noise = self.account.subject.fit.family.has_noise
        return self.account.colour(self._shaped(draws.z)) if has_noise else draws.z

    def recorded(self, y: Array, data: Data, draws: Draws) -> Array:
        return np.asarray(y + self.shifts) if self.account.rows else y

    def for_newcomers(self) -> Fault:
        variances = np.ones(len(self.places))
        for pattern in self.account.patterns[::-1]:
            variances = pattern.row_variances(variances)
        return _NewRow(self._shaped, np.sqrt(variances))


@dataclass(frozen=True)
class Likeness:
    """The model's columns are its predictors, and the chosen coefficient's is "x"."""

    account: Account
    term: str

    def __post_init__(self) -> None:
        fit = self.account.subject.fit
        if self.term not in self._columns:
            raise InputError(f"{self.term} is not a slope that these rows can estimate, so it cannot be simulated.")
        if not fit.family.has_noise and (
            fit.regression.weights is not None or fit.formula.offsets or self.account.of(DESIGN)
        ):
            raise InputError(
                "A logistic model can be simulated only with one independent yes or no in each row, and no offset."
            )

    @cached_property
    def _columns(self) -> dict[str, Array]:
        fit = self.account.subject.fit
        first = int(fit.regression.intercept)
        named = zip(fit.matrix.names[first:], fit.regression.columns, fit.solution.basis.kept[first:], strict=True)
        return {name: values for name, values, is_kept in named if is_kept}

    @cached_property
    def along(self) -> Direction:
        """Where the damage shows: the first direction that the diagnosis names, or else the fitted values."""
        named = (each for found in self.account.allowed for each in found.along if found.topic in {MEAN, VARIANCE})
        return next((each for each in named if not each.is_factor), Direction(self.account.subject.fit.fitted))

    @cached_property
    def population(self) -> Population:
        account, subject, fit = self.account, self.account.subject, self.account.subject.fit
        n, others = fit.sample.n, [values for name, values in self._columns.items() if name != self.term]
        columns = {"x": self._columns[self.term]} | {f"x{at}": values for at, values in enumerate(others, 2)}
        extras = {"row": np.arange(n), "along": self.along.values, "group": subject.groups, "w": fit.regression.weights}
        table = columns | {name: values for name, values in extras.items() if values is not None}
        order = np.argsort(self.along.values, kind="stable")

        def draw(draws: Draws) -> Data:
            rows = order[(draws.u * n).astype(int)]
            return {name: values[rows] for name, values in table.items()}

        design = stack([np.ones(n)] * fit.regression.intercept + account.columns, axis=-1)
        shifted = account.solution.at(design)
        design[:, design.shape[1] - len(account.rows) :] = 0
        mean = account.solution.at(design)
        # Where the mean bends, the slope to catch is that of the straight fit to it.
        straight = fit.family.estimate(replace(fit.regression, y=fit.family.mean(mean), offset=0.0)).solution
        return Population(
            Predictors(draw, (0, 1), tuple(columns), carried=("row", "along"), along="along"),
            lambda data: mean[data["row"]],
            float(straight.coefficients[fit.matrix.names.index(self.term)]),
            float(account.solution.sigma),
            _AsFound(account, (ranks(self.along.values) + 0.5) / n, shifted - mean),
            fit.family,
        )

    def study(self, remedy: Remedy | None, level: float, replicates: int | None = None, seed: int = 1) -> Study:
        population, fit = self.population, self.account.subject.fit
        formula = replace(additive("y", *population.predictors.names), intercept=fit.regression.intercept)
        plain = Model(formula, fit.family, None if fit.regression.weights is None else "w")
        n, cost = fit.sample.n, (1 if fit.family.has_noise else 8) * (remedy.cost if remedy else 1)
        work = n * len(fit.matrix.names) * cost * (n if remedy and remedy.pairwise else 1)
        if replicates is None and work * FEWEST_REPLICATES > MOST_WORK:
            raise InputError("It is too slow to simulate on a model of this size.")
        replicates = replicates or int(np.clip(USUAL_WORK // work // 100 * 100, FEWEST_REPLICATES, 2000))
        return monte_carlo.run(Experiment(population, n, level, remedy, plain), replicates, seed)

    def measures(self, study: Study) -> dict[str, Measure]:
        """For the whole table, of which a large one has only some rows simulated."""
        subject, found = self.account.subject, dict(study.measures)
        if (share := subject.fit.sample.n / subject.total) < 1:
            for name in {"slope.sd", "slope.se", "slope.width", "mean.sd.worst"} & found.keys():
                found[name] = Measure(*(share**0.5 * each for each in found[name]))
            found.pop("slope.rejection", None)
        return found

    def roughness(self, study: Study) -> float:
        """About two standard errors of the slope's coverage: the simulation's, and that of the fault's size."""
        coverage = study.measures["slope.coverage"]
        strongest = max((each.evidence for each in self.account.allowed), default=np.inf)
        # A fault found at z standard errors is known to about one part in z. Near 0% or 100%, that changes little.
        gap, room = abs(study.experiment.level - coverage.value), 2 * np.sqrt(coverage.value * (1 - coverage.value))
        from_fault = 1.5 * gap * room / np.sqrt(2 * strongest)
        return float(2 * np.hypot(coverage.error, from_fault))

    def headline(self, study: Study) -> str:
        if "slope.coverage" not in study.measures:
            return f"This remedy changes what the coefficient of {self.term} means, so only the fitted mean is scored."
        remedy, caught = study.experiment.remedy, percent(study.measures["slope.coverage"].value)
        return (
            f"In data like yours, {f'using {remedy.in_a_sentence}, ' if remedy else ''}a "
            f"{level_percent(study.experiment.level)} interval would catch the coefficient of {self.term} about "
            f"{caught} of the time, give or take {max(2, round(100 * self.roughness(study)))} points."
        )

    @property
    def assumptions(self) -> str:
        account, subject = self.account, self.account.subject
        n = subject.fit.sample.n
        rows = "your own predictors" if n == subject.total else f"{n:,} of your rows' predictors"
        found = dict.fromkeys(describe(each, subject).text for each in account.allowed)
        parts = [
            f"The simulation keeps {rows}, and takes {'these findings' if found else 'your model'} to be true.",
            *found,
        ]
        if account.of(MEAN):
            parts.append("The coefficient to catch is that of the best straight fit to the true mean.")
        if account.of(POINTS):
            parts.append("Those rows are taken to be errors, which recur in every sample.")
        if account.allowed:
            truth = figure(self.population.true_slope, 3)
            parts.append(
                f"Allowing for all this puts the true coefficient at {truth}, which may differ from your estimate."
            )
        if not (subject.design.group or subject.design.in_order):
            parts.append("Rows are taken to be independent.")
        return " ".join([*parts, f"A fault too faint to detect in {n:,} rows is not in it.", BLIND_SPOT])

    # What a verdict needs to put its figures into words.

    @property
    def yname(self) -> str:
        return self.account.subject.fit.formula.response.text

    def in_slope_units(self, text: str) -> str:
        return text

    def in_y_units(self, text: str) -> str:
        return text

    def place_in_words(self, x: float) -> str:
        return f"{self.along.name} = {figure(x, 3)}" if self.along.node else f"a fitted value of {figure(x, 3)}"
