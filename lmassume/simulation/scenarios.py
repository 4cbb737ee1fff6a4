"""Every scenario and its kinds. One `Kind` here appears in the Lab, Consequences and Practice."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from lmassume.diagnosis import symptoms
from lmassume.diagnosis.symptoms import Symptom
from lmassume.model.sample import Sample, Truth
from lmassume.simulation import processes as make
from lmassume.simulation.draws import X_MAX, Draws
from lmassume.simulation.processes import Process
from lmassume.stats.arrays import Array, column


@dataclass(frozen=True)
class Kind:
    slug: str
    label: str
    # Real data that behave so, in one line.
    story: str
    process: Process
    # Why the fault does what it does, whatever the severity.
    why: str
    # None where no plot can name the fault.
    symptom: Symptom | None = None
    # The Lab's extra panel.
    panel: str = "histogram"
    # For the scoreboard, tempting failures included.
    remedies: tuple[str, ...] = ("hc3",)
    # False for what only looks like a fault.
    violates: bool = True

    def draw(self, draws: Draws, severity: float | Array, noise: float) -> Sample:
        """Several severities make a batch of one sample's frames."""
        s, process = column(severity), self.process
        data = process.generate(draws, s, noise)
        truth = Truth(lambda at: process.mean(at, s, noise), lambda: process.slope(s, noise), dict(process.slope_at))
        return Sample(data, np.arange(1, data["y"].shape[-1] + 1), truth)

    def draw_new(self, draws: Draws, severity: float | Array, noise: float) -> make.Data:
        """The observations that a prediction interval is meant to catch."""
        return (self.process.generate if self.process.fault_persists else make.valid)(draws, column(severity), noise)

    def quantile(self, x: Array, score: Array, severity: float | Array, noise: float) -> Array:
        """The y at each x that lies as far into the population as `score` does into a standard normal."""
        chosen = Draws(lambda stream: {"u": x / X_MAX, "z": score}.get(stream, 0 * x))
        return self.draw_new(chosen, severity, noise)["y"]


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


def _kinds(*kinds: Kind) -> dict[str, Kind]:
    return {kind.slug: kind for kind in kinds}


_valid = partial(
    Kind,
    why="Every assumption holds, so any pattern here is chance. Draw new samples to learn what chance looks like.",
    remedies=("hc3", "wls", "robust", "polynomial", "leave-out"),
)
_curve = partial(
    Kind,
    why="A straight line runs above a curved mean at some x and below it at others, however many points you have.",
    symptom=symptoms.CURVE,
    panel="against-x",
    remedies=("polynomial", "spline", "log-x", "sqrt-x", "hc3"),
)
_spread = partial(
    Kind,
    why="The line stays unbiased, but the formulas use one error variance where the data have many.",
    symptom=symptoms.SPREAD,
    panel="against-x",
    remedies=("hc3", "wls", "pairs-bootstrap", "wild-bootstrap", "permutation", "studentised-permutation", "log-y"),
)
_shape = partial(
    Kind,
    why="A slope averages many errors, so the central limit theorem makes it nearly normal. A new point has one error.",
    symptom=symptoms.SHAPE,
    remedies=("quantile-prediction", "pairs-bootstrap", "robust", "theil-sen", "hc3"),
)
_dependent = partial(
    Kind,
    why="Rows that share their errors, and have similar x, hold less information than the formulas count.",
    symptom=symptoms.DEPENDENCE,
    remedies=("cluster", "cluster-means", "better-design", "hc3", "pairs-bootstrap"),
)
_point = partial(Kind, panel="cook", remedies=("robust", "leave-out", "theil-sen", "hc3"))

_VALID = _kinds(
    _valid(
        "plain",
        "Plain",
        "A spring stretches in step with its load, and the ruler is equally unsure at every length.",
        Process(make.valid),
    ),
    _valid(
        "skewed-x",
        "Skewed x",
        "Most parcels are light and a few are heavy. The model asks nothing of how x is spread.",
        make.placed(lambda u: 50 * u**2),
    ),
    _valid(
        "discrete-x",
        "Discrete x",
        "A trial uses five doses. Stripes in the plots come from the design, not from a fault.",
        make.placed(lambda u: 5 + 10 * np.floor(5 * u)),
    ),
)
_NONLINEAR = _kinds(
    _curve(
        "quadratic",
        "Quadratic",
        "Braking distance grows with the square of speed.",
        make.curved(lambda x: make.centred(x) ** 2),
    ),
    _curve(
        "saturating",
        "Saturating",
        "The first bags of fertiliser raise the harvest most; later ones add less.",
        make.curved(lambda x: np.log1p(np.maximum(x, 0))),
    ),
    _curve(
        "s-curve",
        "S-curve",
        "A drug's effect climbs fastest at middling doses, and more slowly at both ends.",
        make.curved(lambda x: np.tanh(4 * make.centred(x))),
    ),
    _curve(
        "kink",
        "Kink",
        "Pay rises steadily with hours worked, then faster once overtime starts.",
        make.curved(lambda x: np.maximum(x - 30, 0)),
    ),
    _curve(
        "growth",
        "Growth",
        "A colony grows in proportion to its size. The square root straightens it at severity 0.7, the log at 1.",
        make.GROWTH,
        remedies=("sqrt-y", "log-y", "box-cox", "polynomial", "hc3"),
    ),
)
_HETEROSCEDASTIC = _kinds(
    _spread(
        "fan",
        "Fan",
        "Richer households spend more on holidays, and differ more in how much.",
        make.spreading(lambda t: 2 * t),
    ),
    _spread(
        "bow-tie",
        "Bow-tie",
        "A sensor is precise in the middle of its range and noisy at both ends.",
        make.spreading(lambda t: 2.5 * t**2),
    ),
    _spread(
        "bulge",
        "Bulge",
        "Marks vary most among middling students; near the floor and the ceiling there is little room.",
        make.spreading(lambda t: -2.5 * t**2),
    ),
)
_NON_NORMAL = _kinds(
    _shape("skewed", "Skewed errors", "A journey can be very late, but only a little early.", make.shaped(make.skewed)),
    _shape(
        "heavy",
        "Heavy tails",
        "A share's price moves little on most days, and wildly on a few.",
        make.shaped(make.heavy),
        why="The slope averages the wild errors out. Predictions are about right at 95% by luck: try a level of 0.5.",
    ),
    _shape(
        "light",
        "Light tails",
        "A reading that is rounded is never off by more than half a step.",
        make.shaped(make.light),
    ),
    _shape(
        "bimodal",
        "Two humps",
        "Two machines fill the bottles, one a little high and one a little low, and nobody noted which.",
        make.shaped(make.bimodal),
    ),
)
_CORRELATED = _kinds(
    _dependent(
        "ar1",
        "Time series",
        "Sales are recorded week by week, and a good week tends to follow a good week.",
        make.AUTOREGRESSIVE,
        panel="order",
        remedies=("gls", "newey-west", "better-design", "hc3", "pairs-bootstrap"),
    ),
    _dependent(
        "eyes",
        "Pairs of eyes",
        "Both eyes of each patient are measured, and one person's eyes are alike.",
        make.clustered(2, 0.95),
        panel="pairs",
    ),
    _dependent(
        "classes",
        "Classes",
        "Pupils are tested in classes of ten, and classmates share a teacher.",
        make.clustered(10, 0.6),
        panel="order",
    ),
)
_LEVERAGE = _kinds(
    _point(
        "influential",
        "Influential point",
        "One mansion, sold cheaply to a relative, sits among ordinary house sales.",
        make.one_point(lambda x: x, right=50, up=-60),
        "A point far out in x has leverage. When it is also off the line, it pulls the line towards itself.",
        symptoms.INFLUENCE,
    ),
    _point(
        "good-leverage",
        "Leverage, on the line",
        "One mansion, sold at the going rate, sits among ordinary house sales.",
        make.one_point(lambda x: x, right=50),
        "Leverage alone breaks nothing. A far point that follows the line makes the slope more precise.",
        symptoms.LEVERAGE,
        violates=False,
    ),
    _point(
        "outlier",
        "Outlier",
        "One ordinary house has its price typed in wrongly.",
        make.one_point(lambda x: -np.abs(x - make.MIDDLE), up=60),
        "An outlier at central x hardly tilts the line. It lifts it a little, and inflates the estimated noise.",
        symptoms.OUTLIER,
        panel="studentised",
    ),
)
_HIDDEN = _kinds(
    Kind(
        "confounder",
        "Confounder",
        "People who exercise more also eat better, and diet was not recorded.",
        make.CONFOUNDED,
        "No panel can show this. x gets the credit for a hidden cause that moves with it: the line predicts well, "
        "but its slope is not x's effect.",
        panel="against-x",
        remedies=("add-predictor", "hc3", "robust"),
    ),
    Kind(
        "selection",
        "Selection",
        "Weaker students drop out before the exam, above all those who studied least.",
        make.shaped(make.selected, fault_persists=False),
        "The panels may hint at skew or uneven spread, but cannot say that cases are missing. No refit brings them "
        "back: it takes a random sample.",
        remedies=("hc3", "wls", "robust", "pairs-bootstrap"),
    ),
    Kind(
        "offset",
        "Offset",
        "The scale was never zeroed, so every weight reads too high.",
        make.OFFSET,
        "No panel can show this. The intercept soaks up the shift, so residuals average zero though the errors do "
        "not. It takes a calibrated instrument.",
        remedies=("hc3", "robust"),
    ),
)
_TWO_PREDICTORS = _kinds(
    Kind(
        "collinear",
        "Collinear",
        "Left and right leg length both predict height, and are nearly the same number.",
        make.COLLINEAR,
        "No assumption is broken, and the panels are clean. The intervals stay honest, but grow wide: the data "
        "cannot tell the two slopes apart.",
        violates=False,
    ),
    Kind(
        "interaction",
        "Interaction",
        "Training helps one group more than the other, but the model gives both one slope.",
        make.interacting(lambda draws: np.sign(draws.w)),
        "One shared slope is wrong for each group. The misfit crosses over in the middle, and looks like uneven "
        "spread.",
        symptoms.SPREAD,
        "against-x",
        ("interaction", "hc3"),
    ),
)

SCENARIOS = {
    scenario.slug: scenario
    for scenario in (
        Scenario("valid", "Valid", "Nothing wrong", _VALID, has_severity=False),
        Scenario("nonlinear", "Nonlinear", "Curved mean", _NONLINEAR),
        Scenario("heteroscedastic", "Heteroscedastic", "Unequal variance", _HETEROSCEDASTIC),
        Scenario("non-normal", "Non-normal", "Non-normal errors", _NON_NORMAL),
        Scenario("correlated", "Correlated errors", "Dependent errors", _CORRELATED),
        Scenario("leverage", "High leverage", "An unusual point", _LEVERAGE),
        Scenario("hidden", "Hidden", "A fault that plots cannot name", _HIDDEN),
        Scenario("two-predictors", "Two predictors", "A fault between predictors", _TWO_PREDICTORS, in_lab=False),
    )
}


def every_kind() -> list[tuple[Scenario, Kind]]:
    return [(scenario, kind) for scenario in SCENARIOS.values() for kind in scenario.kinds.values()]
