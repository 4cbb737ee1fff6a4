"""One study, ready to be run any number of times: a population, a sample size and an analysis."""

from dataclasses import dataclass, replace

from lmassume.errors import InputError
from lmassume.formula.terms import additive
from lmassume.model.fit import Fit, Model
from lmassume.model.remedies import Remedy
from lmassume.model.sample import Sample
from lmassume.simulation.draws import Draws
from lmassume.simulation.population import Population


@dataclass(frozen=True)
class Experiment:
    population: Population
    n: int
    level: float = 0.95
    remedy: Remedy | None = None
    # The model before any remedy, unless it is simply y on all the predictors.
    plain: Model | None = None

    @property
    def column(self) -> str | None:
        """The one that the remedy asks for, if the population has it."""
        return self.population.fault.columns_for().get(self.remedy.asks_for) if self.remedy else None

    def draw(self, draws: Draws) -> Sample:
        return self.population.draw(replace(draws, randomised=True) if self.remedy and self.remedy.redesign else draws)

    def model(self, sample: Sample) -> Model:
        plain = self.plain or Model(additive("y", *self.population.predictors.names), self.population.family)
        if self.remedy is None:
            return plain
        if self.remedy.redesign and not self.population.fault.is_serial:
            raise InputError("These rows share no errors, so a new order of x would change nothing.")
        return self.remedy.apply(plain, sample, self.column)

    def fit(self, sample: Sample) -> Fit:
        return self.model(sample).fit(sample)
