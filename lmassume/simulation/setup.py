"""Everything that decides what the Lab shows."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from lmassume.entries import Range
from lmassume.errors import InputError
from lmassume.model.fit import Fit
from lmassume.model.remedies import REMEDIES, Remedy, find_remedy
from lmassume.model.sample import Sample
from lmassume.simulation import settings
from lmassume.simulation.draws import of_seed
from lmassume.simulation.experiment import Experiment
from lmassume.simulation.kinds import Kind, Scenario
from lmassume.simulation.population import Population
from lmassume.simulation.scenarios import SCENARIOS
from lmassume.simulation.settings import CLASSIC, STORY, Setting, find_setting
from lmassume.stats.arrays import Array

MAX_EDITS, FEWEST_KEPT = 20, 5
SEVERITIES = tuple(step / 20 for step in range(21))
RANGES = {
    "severity": Range(0, 1),
    "n": Range(10, 2000, whole=True),
    "level": Range(0.5, 0.99),
    # The largest whole number that a browser holds exactly.
    "seed": Range(0, 2**53 - 1, whole=True),
    **settings.NUMBERS,
}
# The fields that override the setting's.
OVERRIDES = (*settings.NUMBERS, *settings.NAMES)
# Those that belong to one sample, and leave the long run alone.
OF_ONE_SAMPLE = ("seed", "move", "omit")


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
    """The fields are the keys of a link. An empty kind becomes the scenario's first; None is the setting's value."""

    scenario: str = "valid"
    kind: str = ""
    severity: float = 0.6
    n: int = 250
    noise: float | None = None
    level: float = 0.95
    seed: int = 1
    remedy: str = ""
    move: tuple[Move, ...] = ()
    omit: tuple[int, ...] = ()
    setting: str = CLASSIC.id
    intercept: float | None = None
    slope: float | None = None
    xmin: float | None = None
    xmax: float | None = None
    xname: str | None = None
    yname: str | None = None
    # The setting as overridden, and then as the kind needs it.
    asked: Setting = field(init=False, repr=False)
    example: Setting = field(init=False, repr=False)

    def __post_init__(self) -> None:
        kind = find_kind(find_scenario(self.scenario), self.kind)
        if self.remedy:
            find_remedy(self.remedy)
        named = find_setting(self.setting, kind.story)
        changes = {key: value for key in OVERRIDES if (value := getattr(self, key)) not in (None, getattr(named, key))}
        # A story's intercept may lie far outside its data, so a flat line goes through their middle.
        levelled = {"intercept": named.middle} if self.setting == STORY and changes.get("slope") == 0 else {}
        asked = named.overridden(levelled | changes)
        settled = {"kind": kind.slug, "asked": asked, "example": kind.need.meet(asked) if kind.need else asked}
        for key, value in (dict.fromkeys(OVERRIDES) | changes | settled).items():
            object.__setattr__(self, key, value)

    @property
    def scenario_entry(self) -> Scenario:
        return SCENARIOS[self.scenario]

    @property
    def kind_entry(self) -> Kind:
        return self.scenario_entry.kinds[self.kind]

    @property
    def remedy_entry(self) -> Remedy | None:
        return REMEDIES.get(self.remedy)

    @property
    def is_faulty(self) -> bool:
        return self.scenario_entry.has_severity and self.severity > 0

    @property
    def is_slow(self) -> bool:
        return self.remedy_entry is not None and (self.remedy_entry.cost > 10 or self.remedy_entry.pairwise)

    @property
    def label(self) -> str:
        kind = self.kind_entry.label if self.kind != "plain" else self.scenario_entry.label
        return f"{kind} + {self.remedy_entry.label}" if self.remedy_entry else kind

    @property
    def is_overridden(self) -> bool:
        return any(getattr(self, key) is not None for key in OVERRIDES)

    @property
    def adjustment(self) -> str:
        """What the kind had to change in the example, if anything."""
        need = self.kind_entry.need
        return f"For this kind, {need.reason}." if need and self.example != self.asked else ""

    @property
    def story(self) -> str:
        """The example in a sentence or two. Once it is changed, its own story may no longer be true."""
        text = self.example.story if self.example.story and not self.is_overridden else self.example.in_words()
        return f"{text} {self.adjustment}".strip()

    @property
    def why(self) -> str:
        if self.kind_entry.needs_slope and self.example.slope == 0:
            return "This fault works mostly through the slope, so with a slope of zero little of it is left."
        return self.kind_entry.why

    def of_kind(self, scenario: str, kind: str = "") -> "Setup":
        """Without the remedy and edits. Another story has other units, so only a slope of zero carries over to it."""
        forgotten: dict[str, Any] = {"remedy": "", "move": (), "omit": ()}
        if self.setting == STORY:
            forgotten |= dict.fromkeys(OVERRIDES) | {"slope": 0.0 if self.slope == 0 else None}
        return replace(self, scenario=scenario, kind=kind, **forgotten)

    def long_run(self) -> "Setup":
        """Without what belongs to one sample, so that equal studies share a cache entry."""
        return replace(self, seed=0, move=(), omit=(), severity=self.severity if self.is_faulty else 0.0)

    def baseline(self) -> "Setup":
        """The same example and draws, with no fault and no remedy."""
        return replace(self, severity=0.0, remedy="", move=(), omit=())

    def population(self, severities: Sequence[float] | Array | None = None) -> Population:
        return self.kind_entry.population(self.example, np.array(self.severity if severities is None else severities))

    def experiment(self, severities: Sequence[float] | Array | None = None) -> Experiment:
        return Experiment(self.population(severities), self.n, self.level, self.remedy_entry)

    def sample(self, severities: Sequence[float] | Array | None = None) -> Sample:
        """The sample on show, with any dragged points moved; at several severities, a batch."""
        sample = self.experiment(severities).draw(of_seed(self.seed, self.n))
        if not self.move:
            return sample
        x, y = sample["x"].copy(), sample["y"].copy()
        for move in self.move:
            x[..., move.row - 1], y[..., move.row - 1] = move.x, move.y
        return sample.with_values(x=x, y=y)

    def kept(self, sample: Sample) -> Sample:
        """Without the rows that were left out."""
        return sample.take(np.flatnonzero(~np.isin(sample.rows, self.omit))) if self.omit else sample

    def fit(self, sample: Sample | None = None) -> Fit:
        return self.experiment().fit(self.kept(sample or self.sample()))
