"""A population is predictors, a mean, a family and a fault. Every simulated sample is drawn from one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from lmassume.model.families import LINEAR
from lmassume.model.fit import Family
from lmassume.model.sample import Sample
from lmassume.simulation.draws import Draws, evenly, lattice
from lmassume.stats.arrays import Array

Data = dict[str, Array]
# Results along x are read at this many places, each with an equal share of the population.
PLACES = 20


@dataclass(frozen=True)
class Predictors:
    """The slope is that of the first. Its values rise with the draw `u`."""

    draw: Callable[[Draws], Data]
    span: tuple[float, float]
    names: tuple[str, ...] = ("x",)
    # What else the mean and the errors need to know of a place, and which value rises with `u`, if not the first.
    carried: tuple[str, ...] = ()
    along: str = ""

    def known(self, data: Data, names: Sequence[str]) -> Data:
        """A place as a model with these predictors knows it."""
        return {name: data[name] for name in (*names, *self.carried)}


class Fault:
    """The steps from draws to data, in order. This one changes nothing, and a fault overrides the steps it touches."""

    # Whether a new observation has the fault too, or comes from the clean population.
    persists = True
    # Whether the mean of y hides what x really does to it.
    hides_effect = False
    # Whether the order of the rows matters.
    is_serial = False

    def columns_for(self) -> dict[str, str]:
        """The column to give a remedy, by what the remedy asks for."""
        return {}

    def for_newcomers(self) -> "Fault":
        return self if self.persists else Fault()

    def collected(self, draws: Draws) -> Draws:
        return draws

    def predictors(self, data: Data, draws: Draws) -> Data:
        return data

    def centre(self, straight: Array, data: Data) -> Array:
        return straight

    def errors(self, data: Data, draws: Draws) -> Array:
        """In SDs of the noise."""
        return draws.z

    def recorded(self, y: Array, data: Data, draws: Draws) -> Array:
        return y

    def expected(self, centre: Array) -> Array:
        """The mean of what is recorded."""
        return centre

    def slope(self, nominal: float) -> float:
        """What the fitted slope is meant to estimate."""
        return nominal


@dataclass(frozen=True)
class Population:
    predictors: Predictors
    # Before the fault, and on the family's linear scale. The slope is NaN where none is to be scored.
    mean: Callable[[Data], Array]
    slope: float
    noise: float
    fault: Fault = field(default_factory=Fault)
    family: Family = LINEAR
    titles: Mapping[str, str] = field(default_factory=dict)

    def _predictors(self, draws: Draws) -> Data:
        return self.fault.predictors(self.predictors.draw(draws), draws)

    def _responses(self, data: Data, draws: Draws) -> Array:
        centre, errors = self.fault.centre(self.mean(data), data), self.fault.errors(data, draws)
        return self.fault.recorded(self.family.outcomes(centre, errors, self.noise), data, draws)

    def draw(self, draws: Draws) -> Sample:
        draws = self.fault.collected(draws)
        data = self._predictors(draws)
        y = self._responses(data, draws)
        return Sample(data | {"y": y}, np.arange(1, y.shape[-1] + 1), self.titles)

    @cached_property
    def newcomers(self) -> "Population":
        """The observations that a prediction interval is meant to catch."""
        fault = self.fault.for_newcomers()
        return self if fault is self.fault else replace(self, fault=fault)

    @cached_property
    def grid(self) -> Data:
        """The predictors at each of `PLACES`."""
        return self.newcomers._predictors(evenly(PLACES))

    @property
    def moves_x(self) -> bool:
        """Whether x differs among a batch of severities."""
        return self._predictors(evenly(PLACES))["x"].ndim > 1

    @cached_property
    def true_slope(self) -> float:
        return self.fault.slope(self.slope)

    @cached_property
    def scatter(self) -> float:
        """The SD of new observations about their mean, over all x. A fault can make it differ from the noise."""
        at = {name: values[2::5] for name, values in self.predictors.known(self.grid, self.predictors.names).items()}
        return float(np.sqrt(self.responses_at(at).var(-1).mean()))

    def true_mean(self, at: Data) -> Array:
        return self.fault.expected(self.family.mean(self.fault.centre(self.mean(at), at)))

    def responses_at(self, at: Data) -> Array:
        """The whole distribution of a new y at each of these places: equally likely values, along a last axis."""
        draws, newcomers = lattice(), self.newcomers
        count, places = len(draws.z), len(next(iter(at.values())))
        tiled = Draws(lambda stream: np.tile(getattr(draws, stream), places))
        data = {name: np.repeat(values, count) for name, values in at.items()}
        y = newcomers._responses(newcomers.fault.predictors(data, tiled) | data, tiled)
        return y.reshape(*y.shape[:-1], places, count)
