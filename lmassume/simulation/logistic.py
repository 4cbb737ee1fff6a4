"""Simulated yes/no outcomes: the Lab's faults, in a population of the logistic family."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from lmassume.model.families import LOGISTIC
from lmassume.model.remedies import REMEDIES, Remedy
from lmassume.simulation import long_run, monte_carlo
from lmassume.simulation.experiment import Experiment
from lmassume.simulation.kinds import Kind
from lmassume.simulation.scenarios import SCENARIOS
from lmassume.simulation.settings import Setting
from lmassume.simulation.verdicts import Verdict, judge

N, REPLICATES = 400, 500
# The line is in log odds.
SETTING = Setting("logistic", "x", "y", -2, 0.08, 0, 50, 1, slope_unit="in log odds", fault_size=0.24)


@dataclass(frozen=True)
class Outcomes:
    label: str
    story: str
    kind: Kind
    remedy: Remedy | None = None
    # A bent logit has no true slope to score.
    has_slope: bool = True

    def experiment(self, severity: float, remedied: bool) -> Experiment:
        linear = self.kind.population(SETTING, severity)
        population = replace(linear, family=LOGISTIC, slope=linear.slope if self.has_slope else np.nan)
        return Experiment(population, N, remedy=self.remedy if remedied else None)


OUTCOMES = {
    "straight": Outcomes(
        "Straight logit", "Each extra hour of revision multiplies the odds of passing alike.", SCENARIOS["valid"].first
    ),
    "curved": Outcomes(
        "Curved logit",
        "The risk of a complication changes little through childhood, and then climbs ever faster with age.",
        SCENARIOS["nonlinear"].kinds["quadratic"],
        REMEDIES["polynomial"],
        has_slope=False,
    ),
    "clustered": Outcomes(
        "Clustered outcomes",
        "Seeds are sown in trays of ten, and those in one tray tend to sprout or fail together.",
        SCENARIOS["correlated"].kinds["classes"],
        REMEDIES["cluster"],
    ),
}


@lru_cache(maxsize=64)
def consequences(slug: str, severity: float, remedied: bool) -> tuple[Verdict, ...]:
    """For the estimate and the interval; one yes/no outcome has no prediction interval."""
    study = monte_carlo.run(OUTCOMES[slug].experiment(severity, remedied), REPLICATES, long_run.SEED)
    return judge(study, SETTING)[:2]
