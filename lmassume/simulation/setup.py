"""Everything that decides what the Lab shows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from lmassume.errors import InputError
from lmassume.formula.terms import additive
from lmassume.model.changes import Case
from lmassume.model.fit import Fit, Model
from lmassume.model.remedies import REMEDIES, Remedy, find_remedy
from lmassume.model.sample import Sample
from lmassume.simulation import draws as drawing
from lmassume.simulation.draws import Draws
from lmassume.simulation.scenarios import SCENARIOS, Kind, Scenario
from lmassume.stats.arrays import Array

MAX_EDITS, FEWEST_KEPT = 20, 5
SEVERITIES = tuple(step / 20 for step in range(21))


class Range(NamedTuple):
    low: float
    high: float
    whole: bool = False

    def check(self, name: str, value: Any) -> Any:
        is_number = isinstance(value, Real) and not isinstance(value, bool)
        if not (is_number and self.low <= value <= self.high and not (self.whole and value % 1)):
            noun = "a whole number" if self.whole else "a number"
            raise InputError(f"{name} must be {noun} from {self.low:,} to {self.high:,}; got {str(value)[:30]}.")
        return int(value) if self.whole else float(value) + 0.0


RANGES = {
    "severity": Range(0, 1),
    "n": Range(10, 2000, whole=True),
    "noise": Range(0.5, 20),
    "level": Range(0.5, 0.99),
    # The largest whole number that a browser holds exactly.
    "seed": Range(0, 2**53 - 1, whole=True),
}


class Move(NamedTuple):
    row: int
    x: float
    y: float


def find_scenario(slug: str) -> Scenario:
    if slug not in SCENARIOS:
        raise InputError(f"scenario must be one of {', '.join(SCENARIOS)}; got “{str(slug)[:30]}”.")
    return SCENARIOS[slug]


def find_kind(scenario: Scenario, slug: str | None) -> Kind:
    if slug and slug not in scenario.kinds:
        raise InputError(
            f"kind must be one of {', '.join(scenario.kinds)} for {scenario.slug}; got “{str(slug)[:30]}”."
        )
    return scenario.kinds[slug] if slug else scenario.first


@dataclass(frozen=True)
class Setup:
    """The fields are the keys of a link. An empty kind becomes the scenario's first."""

    scenario: str = "valid"
    kind: str = ""
    severity: float = 0.6
    n: int = 250
    noise: float = 2.0
    level: float = 0.95
    seed: int = 1
    remedy: str = ""
    move: tuple[Move, ...] = ()
    omit: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "kind", find_kind(find_scenario(self.scenario), self.kind).slug)
        if self.remedy:
            find_remedy(self.remedy)

    @property
    def family(self) -> Scenario:
        return SCENARIOS[self.scenario]

    @property
    def population(self) -> Kind:
        return self.family.kinds[self.kind]

    @property
    def cure(self) -> Remedy | None:
        return REMEDIES.get(self.remedy)

    @property
    def is_faulty(self) -> bool:
        return self.family.has_severity and self.severity > 0

    @property
    def is_slow(self) -> bool:
        return self.cure is not None and (self.cure.cost > 10 or self.cure.pairwise)

    @property
    def label(self) -> str:
        kind = self.population.label if self.kind != "plain" else self.family.label
        return f"{kind} + {self.cure.label}" if self.cure else kind

    def long_run(self) -> "Setup":
        """Without what belongs to one sample, so that equal studies share a cache entry."""
        return replace(self, seed=0, move=(), omit=(), severity=self.severity * self.family.has_severity)

    def baseline(self) -> "Setup":
        return Setup(n=self.n, noise=self.noise, level=self.level, seed=self.seed)

    def draw(self, draws: Draws, severity: float | Array | None = None) -> Sample:
        if self.cure and self.cure.redesign:
            draws = replace(draws, randomised=True)
        return self.population.draw(draws, self.severity if severity is None else severity, self.noise)

    def sample(self, severities: Sequence[float] | None = None) -> Sample:
        """The sample on show, with any dragged points moved; at several severities, a batch."""
        sample = self.draw(drawing.of_seed(self.seed, self.n), None if severities is None else np.array(severities))
        if not self.move:
            return sample
        x, y = sample["x"].copy(), sample["y"].copy()
        for move in self.move:
            x[..., move.row - 1], y[..., move.row - 1] = move.x, move.y
        return sample.with_values(x=x, y=y)

    def kept(self, sample: Sample) -> Sample:
        """Without the rows that were left out."""
        return sample.take(np.flatnonzero(~np.isin(sample.rows, self.omit))) if self.omit else sample

    def model(self, sample: Sample) -> Model:
        formula = additive("y", *self.population.process.predictors)
        plain = Model(formula, cluster="group" if "group" in sample.variables else None)
        return self.cure.repair(Case(plain, sample)) if self.cure else plain

    def fit(self, sample: Sample | None = None) -> Fit:
        sample = self.kept(sample or self.sample())
        return self.model(sample).fit(sample)
