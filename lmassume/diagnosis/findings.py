"""A plain-language reading of a real model. With no known truth, it claims no bias and no coverage."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from lmassume import wording
from lmassume.diagnosis import symptoms
from lmassume.diagnosis.checks import CHECKS
from lmassume.diagnosis.symptoms import Symptom
from lmassume.model.fit import Fit
from lmassume.model.remedies import DEPENDENCE, VARIANCE, Remedy
from lmassume.stats.arrays import standardise
from lmassume.stats.estimators import Regression, estimated_weights, lag_one_correlation
from lmassume.stats.logistic import logistic
from lmassume.stats.residual_tests import deviance_test, holm
from lmassume.stats.shape import excess_kurtosis, skewness

PROBLEM, SLIGHT, QUIET, UNKNOWN = "needs attention", "detectable but small", "no clear sign", "cannot tell"
BY_SPREAD = "explained by the spread"

SAMPLING = {
    "unknown": ("Not sure", "Find out how the rows were chosen: no plot can show a biased sample or a confounder."),
    "random": (
        "A random sample",
        "A random sample lets you generalise to its population, but a slope is still an association, not a cause.",
    ),
    "experiment": (
        "A randomised experiment",
        "Random assignment supports a causal reading of the assigned treatment, for units like these.",
    ),
    "convenience": (
        "Whatever was at hand",
        "Without random sampling or assignment, the fit describes these rows and may not reach beyond them.",
    ),
}


@dataclass(frozen=True)
class StudyDesign:
    """What only the owner of the data can say."""

    sampling: str = "unknown"
    in_order: bool = False
    group: str | None = None


class Alike(NamedTuple):
    """The Lab's scenario that looks like a finding."""

    scenario: str
    kind: str


@dataclass(frozen=True)
class Finding:
    topic: str
    status: str
    text: str
    next_step: str = ""
    alike: Alike | None = None


@dataclass(frozen=True)
class _Topic:
    name: str
    symptom: Symptom
    checks: tuple[str, ...]
    # Whether the fault is large enough to matter, and the Lab scenario that it resembles.
    assess: Callable[[Fit], tuple[bool, Alike]]
    next_step: str


def _assess_points(fit: Fit) -> tuple[bool, Alike]:
    influential = bool((fit.cooks_distance > 0.5).any())
    return influential or bool((np.abs(fit.standardised) > 3).mean() > 0.001), Alike(
        "leverage", "influential" if influential else "outlier"
    )


def _assess_mean(fit: Fit) -> tuple[bool, Alike]:
    means = symptoms.along_fit(fit, fit.residuals)[0]
    arched = means[len(means) // 2] > (means[0] + means[-1]) / 2
    explained = CHECKS["reset"].run(fit).statistic * 2 / fit.solution.df
    large = np.ptp(means) > 0.4 * fit.solution.sigma or explained > 0.03
    return bool(large), Alike("nonlinear", "saturating" if arched else "quadratic")


def _assess_variance(fit: Fit) -> tuple[bool, Alike]:
    spreads = np.sqrt(symptoms.along_fit(fit, fit.residuals**2)[0])
    ends, middle = spreads[[0, -1]], spreads[len(spreads) // 2]
    kind = "bulge" if middle > 1.2 * ends.max() else "bow-tie" if 1.2 * middle < ends.min() else "fan"
    return bool(spreads.max() > 1.5 * spreads.min()), Alike("heteroscedastic", kind)


def _assess_shape(fit: Fit) -> tuple[bool, Alike]:
    skew, kurtosis = float(skewness(fit.residuals)), float(excess_kurtosis(fit.residuals))
    lopsided = symptoms.outline(fit.residuals, skew, kurtosis) in {"upper", "lower"}
    kind = "skewed" if lopsided else "heavy" if kurtosis > 0 else "light"
    return bool(abs(skew) > 0.5 or abs(kurtosis) > 0.8), Alike("non-normal", kind)


_ORDER = _Topic(
    "Study design",
    symptoms.DEPENDENCE,
    ("durbin-watson",),
    lambda fit: (bool(lag_one_correlation(fit.residuals) > 0.15), Alike("correlated", "ar1")),
    "Model the dependence, with GLS or Newey-West errors. A missed curve can also make neighbours alike.",
)
_POINTS = _Topic(
    "Unusual points",
    symptoms.INFLUENCE,
    ("outlier",),
    _assess_points,
    "Find out why the row is unusual. Compare the fit with and without it, and report both if they differ.",
)
_TOPICS = (
    _POINTS,
    _Topic(
        "The mean",
        symptoms.CURVE,
        ("reset", "lack-of-fit"),
        _assess_mean,
        "Try a transformation, a curved term or a missing predictor, then read the plots again.",
    ),
    _Topic(
        "The variance",
        symptoms.SPREAD,
        ("white", "breusch-pagan", "levene"),
        _assess_variance,
        "Use HC3 standard errors for the coefficients. Predictions need weights, or a log or root of y. Plot the "
        "residuals against each predictor too.",
    ),
    _Topic(
        "The shape",
        symptoms.SHAPE,
        ("shapiro-wilk",),
        _assess_shape,
        "This matters most for prediction intervals: build them from residual quantiles. With many rows, intervals "
        "for coefficients are little affected.",
    ),
)


def _finding(topic: _Topic, fit: Fit, adjusted: dict[str, float]) -> Finding:
    (large, alike), text = topic.assess(fit), wording.sentence(topic.symptom.measure(fit)[0])
    tested = {slug: adjusted[slug] for slug in topic.checks if not np.isnan(adjusted[slug])}
    if tested:
        slug = min(tested, key=tested.__getitem__)
        text += f" {CHECKS[slug].name} test, adjusted: {wording.p_value(tested[slug])}."
        detected = tested[slug] < 0.05
    elif fit.sample.n > 1000:  # Too many rows for the test, and enough to trust the size.
        detected = large
    else:
        return Finding(topic.name, UNKNOWN, f"{text} {CHECKS[topic.checks[0]].run(fit).note}")
    if topic is _POINTS:
        if (fit.hat == 1).any() or (fit.cooks_distance > 0.5).any():
            detected = large = True
        if (fit.hat == 1).any():
            text += " A row of leverage one decides part of the fit on its own, and nothing can check it."
        elif detected and alike.kind == "outlier" and not fit.is_robust:
            outlier = wording.sentence(symptoms.OUTLIER.measure(fit)[0])
            text = f"{outlier} {text.partition('. ')[2]} No row passes a Cook's distance of 0.5."
    if not detected:
        return Finding(
            topic.name, QUIET, f"{text} Chance can do this much, which does not prove that the assumption holds."
        )
    if not large:
        return Finding(
            topic.name, SLIGHT, f"{text} With many rows a test finds even faults too small to matter.", "", alike
        )
    return Finding(topic.name, PROBLEM, text, topic.next_step, alike)


def _design(fit: Fit, design: StudyDesign, adjusted: dict[str, float]) -> Finding:
    sampling = SAMPLING[design.sampling][1]
    if design.group and design.group not in fit.formula.predictors:
        text = (
            f"{sampling} Rows that share a value of {design.group} may share part of their error, and this model "
            "treats them as independent."
        )
        step = "With a few groups, add the group as a predictor. With many, use cluster-robust errors or cluster means."
        return Finding("Study design", PROBLEM, text, step, Alike("correlated", "classes"))
    if design.in_order and not np.isnan(adjusted["durbin-watson"]):
        found = _finding(_ORDER, fit, adjusted)
        return replace(found, text=f"{sampling} {found.text}")
    text = (
        f"{sampling} Independence also rests on how the data were collected: say whether rows are in time order, or "
        "come in groups."
    )
    return Finding("Study design", UNKNOWN, text, "", Alike("hidden", "confounder"))


def _logistic_findings(fit: Fit) -> list[Finding]:
    position, distance = int(np.nan_to_num(fit.cooks_distance).argmax()), float(np.nan_to_num(fit.cooks_distance).max())
    text = f"Row {fit.sample.rows[position]} has the largest Cook's distance, {distance:.2f}."
    points = Finding(_POINTS.name, PROBLEM if distance > 0.5 else QUIET, text, _POINTS.next_step * (distance > 0.5))
    regression: Regression = fit.regression
    wider = logistic(replace(regression, columns=[*regression.columns, standardise(fit.fitted) ** 2]))
    gain = fit.estimate.parameters["deviance"] - wider.parameters["deviance"]
    p = float(deviance_test(gain, fit.solution.df - wider.solution.df)[1])
    text = f"Adding a bend to the fitted log odds lowers the deviance by {max(gain, 0):.1f} ({wording.p_value(p)})."
    if np.isnan(p):
        logit = Finding("The logit", UNKNOWN, "There are too few different fitted values to look for a bend.")
    elif p < 0.05:
        logit = Finding("The logit", PROBLEM, text, "Add a curved term, and read the binned residuals again.")
    else:
        logit = Finding("The logit", QUIET, f"{text} That does not prove that the logit is straight.")
    return [points, logit]


def _spread_explains(topic: _Topic, fit: Fit, adjusted: dict[str, float]) -> bool:
    """Unequal variance sets off the tests for outliers and curves. Weights that allow for it then quieten them."""
    # Levene's test is the one that a single wild row cannot set off.
    if topic.symptom not in (symptoms.INFLUENCE, symptoms.CURVE) or not adjusted["levene"] < 0.05 or fit.is_weighted:
        return False
    if (fit.cooks_distance > 0.5).any() or (fit.hat == 1).any():
        return False
    weighted = replace(fit, estimate=estimated_weights(fit.regression))
    return all(CHECKS[slug].run(weighted).p_value > 0.01 for slug in topic.checks)


def read_model(fit: Fit, design: StudyDesign, remedy: Remedy | None = None) -> list[Finding]:
    """In the order to deal with them. The p-values are adjusted over the whole family by Holm's method."""
    family = [slug for slug in CHECKS if design.in_order or slug != "durbin-watson"]
    raw = np.array([CHECKS[slug].run(fit).p_value for slug in family])
    adjusted = dict.fromkeys(CHECKS, np.nan) | dict(zip(family, holm(raw), strict=True))
    findings = [_design(fit, design, adjusted)]
    if not fit.family.has_noise:
        return findings + _logistic_findings(fit)
    if fit.solution.exact or fit.solution.df < 2:
        return [*findings, Finding("The residuals", UNKNOWN, CHECKS["reset"].run(fit).note)]
    troubled = False
    for topic in _TOPICS:
        found = _finding(topic, fit, adjusted)
        if found.status == PROBLEM and _spread_explains(topic, fit, adjusted):
            text = f"{found.text} This goes away once the unequal variance, below, is allowed for."
            found = Finding(topic.name, BY_SPREAD, text)
        if troubled and found.status == PROBLEM:
            found = replace(
                found, text=f"{found.text} A problem listed above can cause this too, so deal with that first."
            )
        harmless_outlier = found.alike is not None and found.alike.kind == "outlier"
        troubled = troubled or (found.status == PROBLEM and not harmless_outlier)
        findings.append(found)
    if remedy and fit.model.uncertainty:
        handled = {DEPENDENCE: "Study design", VARIANCE: "The variance"}.get(remedy.target)
        note = f"The remedy ({remedy.label}) changes the intervals and tests only, so the residuals stay as they were."
        findings = [
            replace(found, next_step=note) if found.topic == handled and found.next_step else found
            for found in findings
        ]
    return findings
