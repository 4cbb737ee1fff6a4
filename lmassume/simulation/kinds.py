"""What a scenario and its kinds are. `scenarios.py` lists them."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from lmassume.diagnosis.symptoms import Symptom
from lmassume.simulation.draws import Draws
from lmassume.simulation.faults.base import GradedFault
from lmassume.simulation.faults.variance import SMALLER_SHARE
from lmassume.simulation.population import Data, Fault, Population, Predictors
from lmassume.simulation.settings import Setting, stories
from lmassume.stats.arrays import Array, column

# How many of a kind's remedies the Lab offers at first.
OFFERED = 3
Placing = Callable[[Setting], Predictors]


def placed(position: Callable[[Array], Array] = lambda u: u) -> Placing:
    """One predictor, whose place in its range is this function of the uniform draw."""
    return lambda setting: Predictors(
        lambda draws: {"x": setting.x_at(position(draws.u))}, (setting.xmin, setting.xmax)
    )


_UNIFORM = placed()


def with_second(second: Callable[[Draws], Array]) -> Placing:
    def predictors(setting: Setting) -> Predictors:
        def draw(draws: Draws) -> Data:
            return {"x": setting.x_at(draws.u), "x2": second(draws)}

        return Predictors(draw, (setting.xmin, setting.xmax), ("x", "x2"))

    return predictors


def in_smaller_group(u: Array) -> Array:
    """A fixed number of rows, and enough of them to have a spread."""
    larger = u.shape[-1] - max(3, round(SMALLER_SHARE * u.shape[-1]))
    return np.asarray(1.0 * (u >= np.sort(u)[..., larger, None]))


@dataclass(frozen=True)
class Need:
    """What a kind asks of its setting, and the nearest setting that has it."""

    reason: str
    meet: Callable[[Setting], Setting]


POSITIVE_Y = Need(
    "y must be well above zero, so the line was raised",
    lambda setting: setting.lifted(max(setting.half_rise, 2 * setting.noise)),
)
COUNTABLE_Y = Need(
    "counts need a mean above zero, so the line was raised", lambda setting: setting.lifted(max(setting.half_rise, 3))
)
POSITIVE_X = Need(
    "x must not be negative, so its range starts at zero",
    lambda setting: setting if setting.xmin >= 0 else replace(setting, xmin=0, xmax=setting.width),
)
ZERO_OR_ONE = Need(
    "x is 0 or 1",
    lambda setting: replace(setting, intercept=setting.intercept + setting.slope * setting.xmin, xmin=0, xmax=1),
)


@dataclass(frozen=True)
class Kind:
    slug: str
    label: str
    fault: Callable[[Setting, Array], Fault] = GradedFault
    # Why the fault does what it does, whatever the severity.
    why: str = ""
    # None where no plot can name the fault.
    symptom: Symptom | None = None
    # The Lab's extra panel.
    panel: str = "histogram"
    # For the scoreboard, tempting failures included. Those that teach most come first.
    remedies: tuple[str, ...] = ("hc3",)
    # False for what only looks like a fault.
    violates: bool = True
    # The other scenarios whose fault it has too.
    also: tuple[str, ...] = ()
    predictors: Placing = _UNIFORM
    need: Need | None = None
    # Whether the fault works through the slope, so that `why` is untrue without one.
    needs_slope: bool = False

    @property
    def story(self) -> Setting:
        """Real data that behave so."""
        return stories()[self.slug]

    def population(self, setting: Setting, severity: float | Array) -> Population:
        return Population(
            self.predictors(setting),
            lambda data: setting.line(data["x"]),
            setting.slope,
            setting.noise,
            self.fault(setting, column(severity)),
            titles={"x": setting.xname, "y": setting.yname},
        )


@dataclass(frozen=True)
class Scenario:
    slug: str
    label: str
    # The assumption at stake, as a student would name the problem.
    problem: str
    kinds: dict[str, Kind]
    has_severity: bool = True
    in_lab: bool = True

    @property
    def first(self) -> Kind:
        return next(iter(self.kinds.values()))
