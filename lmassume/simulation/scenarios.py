"""Every scenario and its kinds. One `Kind` here appears in the Lab, Consequences and Practice."""

from functools import partial

import numpy as np

from lmassume.diagnosis import symptoms
from lmassume.simulation import kinds
from lmassume.simulation.faults import dependence, hidden, mean, points, shape, variance
from lmassume.simulation.kinds import Kind, Scenario, placed, with_second


def _kinds(*entries: Kind) -> dict[str, Kind]:
    return {kind.slug: kind for kind in entries}


_valid = partial(
    Kind,
    why="Every assumption holds, so any pattern here is chance. Draw new samples to learn what chance looks like.",
    remedies=("hc3", "polynomial", "leave-out", "wls", "robust"),
)
_curve = partial(
    Kind,
    why="A straight line runs above a curved mean at some x and below it at others, however many points you have.",
    symptom=symptoms.CURVE,
    panel="against-x",
    remedies=("polynomial", "spline", "hc3", "log-x", "sqrt-x"),
)
_spread = partial(
    Kind,
    why="The line stays unbiased, but the formulas use one error variance where the data have many.",
    symptom=symptoms.SPREAD,
    panel="against-x",
    remedies=("hc3", "wls", "permutation", "studentised-permutation", "pairs-bootstrap", "wild-bootstrap"),
)
_shape = partial(
    Kind,
    why="A slope averages many errors, so the central limit theorem makes it nearly normal. A new point has one error.",
    symptom=symptoms.SHAPE,
    remedies=("quantile-prediction", "robust", "hc3", "pairs-bootstrap", "theil-sen"),
)
_dependent = partial(
    Kind,
    why="Rows that share their errors, and have similar x, hold less information than the formulas count.",
    symptom=symptoms.DEPENDENCE,
    remedies=("cluster", "better-design", "hc3", "cluster-means", "pairs-bootstrap"),
)
_point = partial(Kind, panel="cook", remedies=("robust", "leave-out", "hc3", "theil-sen"))

_VALID = _kinds(
    _valid("plain", "Plain"),
    _valid("skewed-x", "Skewed x", predictors=placed(lambda u: u**2)),
    _valid("discrete-x", "Discrete x", predictors=placed(lambda u: 0.1 + 0.2 * np.floor(5 * u))),
)
_NONLINEAR = _kinds(
    _curve("quadratic", "Quadratic", partial(mean.Curve, shape=lambda u: (2 * u - 1) ** 2)),
    _curve("saturating", "Saturating", partial(mean.Curve, shape=lambda u: np.log1p(50 * np.maximum(u, 0)))),
    _curve("s-curve", "S-curve", partial(mean.Curve, shape=lambda u: np.tanh(8 * u - 4))),
    _curve("kink", "Kink", partial(mean.Curve, shape=lambda u: np.maximum(u - 0.6, 0))),
    _curve(
        "growth",
        "Growth",
        mean.Growth,
        needs_slope=True,
        why="Growth bends the mean and widens the spread together, so a power of y can undo both: the square root "
        "at severity 0.7, and the log at 1.",
        remedies=("sqrt-y", "log-y", "box-cox", "polynomial", "hc3"),
        also=("heteroscedastic",),
        need=kinds.POSITIVE_Y,
    ),
    _curve(
        "logarithmic",
        "Logarithmic",
        mean.Logarithm,
        needs_slope=True,
        why="y follows the logarithm of x, which no straight line in x can. From severity 0.6 up, the log of x "
        "cures it exactly.",
        remedies=("log-x", "polynomial", "hc3", "sqrt-x", "spline"),
        need=kinds.POSITIVE_X,
    ),
)
_HETEROSCEDASTIC = _kinds(
    _spread("fan", "Fan", partial(variance.Spread, log_spread=lambda t: 2 * t)),
    _spread("bow-tie", "Bow-tie", partial(variance.Spread, log_spread=lambda t: 2.5 * t**2)),
    _spread("bulge", "Bulge", partial(variance.Spread, log_spread=lambda t: -2.5 * t**2)),
    _spread(
        "multiplicative",
        "Multiplicative",
        variance.Multiplicative,
        needs_slope=True,
        why="Errors are percentages of the mean, so the points fan out as it rises, and it bends a little too. From "
        "severity 0.6 up, the log of y cures both exactly.",
        remedies=("log-y", "hc3", "wls", "box-cox", "sqrt-y"),
        also=("nonlinear", "non-normal"),
        need=kinds.POSITIVE_Y,
    ),
    _spread(
        "counts",
        "Counts",
        variance.Counts,
        needs_slope=True,
        why="A count's variance follows its mean, and here the mean bends too. A square root evens out most of "
        "both; Poisson regression, a model made for counts, is the real answer.",
        remedies=("sqrt-y", "hc3", "wls", "wild-bootstrap"),
        also=("nonlinear",),
        need=kinds.COUNTABLE_Y,
    ),
    _spread(
        "two-groups",
        "Two unequal groups",
        variance.UnequalGroups,
        why="The slope's test is the pooled t test, which gives the small, noisy group the large one's variance. "
        "HC3 lets each keep its own, as Welch's test does.",
        remedies=("hc3", "wls", "permutation", "studentised-permutation"),
        predictors=placed(kinds.in_smaller_group),
        need=kinds.ZERO_OR_ONE,
    ),
)
_NON_NORMAL = _kinds(
    _shape("skewed", "Skewed errors", shape.Skewed),
    _shape(
        "heavy",
        "Heavy tails",
        shape.HeavyTails,
        why="The slope averages the wild errors out. Predictions are about right at 95% by luck: try a level of 0.5.",
    ),
    _shape("light", "Light tails", shape.LightTails),
    _shape("bimodal", "Two humps", shape.TwoHumps),
    _shape(
        "ceiling",
        "Ceiling",
        shape.Ceiling,
        needs_slope=True,
        why="Severity lifts the scores until they pile up at the top of the scale. The errors are no longer normal, "
        "and the slope flattens too. It takes a longer scale, or a model for cut-off data.",
        remedies=("quantile-prediction", "hc3", "robust"),
        also=("nonlinear", "heteroscedastic"),
    ),
)
_CORRELATED = _kinds(
    _dependent(
        "ar1",
        "Time series",
        dependence.TimeSeries,
        panel="order",
        remedies=("gls", "newey-west", "better-design", "hc3", "pairs-bootstrap"),
    ),
    _dependent(
        "eyes",
        "Pairs of eyes",
        partial(dependence.Clusters, size=2, correlation=0.95),
        panel="pairs",
    ),
    _dependent(
        "classes",
        "Classes",
        partial(dependence.Clusters, size=10, correlation=0.6),
        panel="order",
    ),
    _dependent(
        "random-walks",
        "Random walks",
        dependence.RandomWalks,
        why="x and the errors both drift, and two drifting series seem to move together for a while. Even when the "
        "true slope is zero, the test finds one: a spurious regression.",
        panel="order",
        remedies=("gls", "newey-west", "hc3", "better-design"),
    ),
)
_LEVERAGE = _kinds(
    _point(
        "influential",
        "Influential point",
        partial(points.OnePoint, nearest=1, along=1, off=-30),
        "A point far out in x has leverage. When it is also off the line, it pulls the line towards itself.",
        symptoms.INFLUENCE,
    ),
    _point(
        "good-leverage",
        "Leverage, on the line",
        partial(points.OnePoint, nearest=1, along=1),
        "Leverage alone breaks nothing. A far point that follows the line makes the slope more precise.",
        symptoms.LEVERAGE,
        violates=False,
    ),
    _point(
        "outlier",
        "Outlier",
        partial(points.OnePoint, nearest=0.5, off=30),
        "On average, an outlier at central x lifts the line and does not tilt it. Above all it inflates the "
        "estimated noise, so every interval widens.",
        symptoms.OUTLIER,
        panel="studentised",
    ),
)
_HIDDEN = _kinds(
    Kind(
        "confounder",
        "Confounder",
        hidden.Confounder,
        "No panel can show this. x gets the credit for a hidden cause that moves with it: the line predicts well, "
        "but its slope is not x's effect.",
        panel="against-x",
        remedies=("add-predictor", "hc3", "robust"),
    ),
    Kind(
        "selection",
        "Selection",
        hidden.Selection,
        "The panels may hint at skew or uneven spread, but cannot say that cases are missing. No refit brings them "
        "back: it takes a random sample.",
        remedies=("hc3", "wls", "robust", "pairs-bootstrap"),
    ),
    Kind(
        "offset",
        "Offset",
        hidden.Offset,
        "No panel can show this. The intercept soaks up the shift, so residuals average zero though the errors do "
        "not. It takes a calibrated instrument.",
        remedies=("hc3", "robust"),
    ),
    Kind(
        "noisy-x",
        "Noisy x",
        hidden.NoisyX,
        "No panel can show this. A high reading of x is partly luck, so y changes less with the reading than with the "
        "real x. It takes a better measurement.",
        panel="against-x",
        remedies=("hc3", "robust"),
        needs_slope=True,
    ),
)
_TWO_PREDICTORS = _kinds(
    Kind(
        "collinear",
        "Collinear",
        mean.Collinearity,
        "No assumption is broken, and the panels are clean. The intervals stay honest, but grow wide: the data "
        "cannot tell the two slopes apart.",
        predictors=with_second(lambda draws: draws.u),
        violates=False,
    ),
    Kind(
        "interaction",
        "Interaction",
        mean.Interaction,
        "One shared slope is wrong for each group. The misfit crosses over in the middle, and looks like uneven "
        "spread.",
        symptoms.SPREAD,
        "against-x",
        ("interaction", "hc3"),
        predictors=with_second(lambda draws: np.where(draws.w < 0, -1.0, 1.0)),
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
