"""Simulated yes/no outcomes: the Lab's curve and classes, moved to the logit scale."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from scipy import special

from lmassume.formula.terms import additive, parse
from lmassume.model.changes import cluster_errors
from lmassume.model.fit import Fit, Model
from lmassume.model.sample import Sample, Truth
from lmassume.simulation import draws as drawing
from lmassume.simulation import monte_carlo, verdicts
from lmassume.simulation.monte_carlo import GRID, Study
from lmassume.simulation.processes import MIDDLE, SLOPE
from lmassume.simulation.setup import Setup
from lmassume.simulation.verdicts import Verdict
from lmassume.stats.arrays import Array
from lmassume.stats.logistic import probability

N, REPLICATES, LOGIT_SLOPE = 400, 500, 0.08
PLAIN = Model(additive("y", "x"), "binomial")


@dataclass(frozen=True)
class Outcomes:
    label: str
    story: str
    # The linear scenario whose curve and errors it borrows.
    twin: Setup
    repair: Model | None = None
    repair_label: str = ""
    has_slope: bool = True

    def draw(self, draws: drawing.Draws, severity: float) -> Sample:
        """A success is a normal error below its threshold, so dependence leaves each row's own chance unchanged."""
        linear = self.twin.population.draw(draws, severity, noise=1)
        straight = linear.truth
        assert straight

        def chance(at: Mapping[str, Array]) -> Array:
            return probability(LOGIT_SLOPE * (at["x"] - MIDDLE) + 0.12 * (straight.mean(at) - SLOPE * at["x"]))

        at = {"x": linear["x"]}
        success = special.ndtr(linear["y"] - straight.mean(at)) < chance(at)
        return replace(linear.with_values(y=1.0 * success), truth=Truth(chance, lambda: LOGIT_SLOPE))

    def fit(self, draws: drawing.Draws, severity: float, repaired: bool) -> Fit:
        return (self.repair if repaired and self.repair else PLAIN).fit(self.draw(draws, severity))


OUTCOMES = {
    "straight": Outcomes(
        "Straight logit", "Each extra hour of revision multiplies the odds of passing alike.", Setup()
    ),
    "curved": Outcomes(
        "Curved logit",
        "The risk of a complication is raised in the very young, lowest in young adults, and then climbs with age.",
        Setup("nonlinear", "quadratic"),
        replace(PLAIN, formula=parse("y ~ x + I(x^2)", ["x", "y"])),
        "Add x²",
        has_slope=False,
    ),
    "clustered": Outcomes(
        "Clustered outcomes",
        "Seeds are sown in trays of ten, and those in one tray tend to sprout or fail together.",
        Setup("correlated", "classes"),
        replace(PLAIN, cluster="group", uncertainty=cluster_errors),
        "Use cluster-robust errors",
    ),
}


@lru_cache(maxsize=64)
def consequences(slug: str, severity: float, repaired: bool) -> tuple[Verdict, ...]:
    """For the estimate and the interval; one yes/no outcome has no prediction interval."""
    outcomes, chunks, at = OUTCOMES[slug], [], {"x": GRID}
    for draws, _ in drawing.in_chunks(verdicts.SEED, [50] * (REPLICATES // 50), N, 1):
        fit = outcomes.fit(draws, severity, repaired)
        chunks.append(monte_carlo.score_mean(fit, at, fit.bands(fit.rows_for(at), 0.95)[0]))
        if outcomes.has_slope:
            chunks[-1] |= monte_carlo.score_slope(fit, LOGIT_SLOPE, 0.95)
    return verdicts.judge(Study(outcomes.twin, REPLICATES, LOGIT_SLOPE, monte_carlo.joined(chunks)))[:2]
