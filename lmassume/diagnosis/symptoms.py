"""What a fault looks like in one sample: where to look, how large it is there, and the test made to find it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from lmassume.diagnosis.checks import CHECKS, Check
from lmassume.model.fit import Fit
from lmassume.stats.arrays import Array, pick, ratio
from lmassume.stats.binning import bin_means, bin_numbers
from lmassume.stats.estimators import lag_one_correlation
from lmassume.stats.shape import excess_kurtosis, skewness
from lmassume.wording import figure


@dataclass(frozen=True)
class Symptom:
    check: Check
    panel: str
    # Completes "Look at the panel for ...".
    sign: str
    # One clause for each sample of a batch, giving the size of what is there.
    measure: Callable[[Fit], list[str]]
    # The panels in which a line-up can find it.
    seen_in: tuple[str, ...]
    shows: Callable[[Fit], Array] | None = None
    # The position of the row that it is about, if it is about one.
    suspect: Callable[[Fit], Array] | None = None

    def p_value(self, fit: Fit) -> Array:
        return self.check.run(fit).p_value

    def visible(self, fit: Fit, p_value: Array, threshold: float = 0.05) -> Array:
        return self.shows(fit) if self.shows else p_value < threshold


def _each(values: Array) -> Array:
    return values.reshape(-1, values.shape[-1])


def along_fit(fit: Fit, values: Array) -> list[Array]:
    """For each sample, the mean of these values in each fifth (or third) of the fitted values."""
    bins = bin_numbers(fit.fitted, 5 if fit.sample.n >= 25 else 3)
    return list(map(bin_means, *map(_each, np.broadcast_arrays(values, bins))))


def _place(part: int | np.integer, parts: int) -> str:
    places = ("at the far left", "left of centre", "in the middle", "right of centre", "at the far right")
    return places[round(4 * part / max(1, parts - 1))]


def _bend(fit: Fit) -> list[str]:
    unit = "" if fit.is_weighted else f" {fit.unit}".rstrip()
    return [
        f"the residuals average {figure(means.max(), sign=True)}{unit} {_place(means.argmax(), len(means))} "
        f"but {figure(means.min(), sign=True)} {_place(means.argmin(), len(means))}"
        for means in along_fit(fit, fit.residuals)
    ]


def _spread(fit: Fit) -> list[str]:
    return [
        f"the residuals spread {ratio(sds.max(), sds.min(), np.inf):.1f} times as widely "
        f"{_place(sds.argmax(), len(sds))} as {_place(sds.argmin(), len(sds))}"
        for sds in map(np.sqrt, along_fit(fit, fit.residuals**2))
    ]


def outline(residuals: Array, skew: float, kurtosis: float) -> str:
    """Of one sample: "upper" or "lower" for a long tail, "heavier" or "lighter" for both tails, or empty."""
    ordered = np.sort(residuals)
    low, middle, high = ordered[[len(ordered) // 10, len(ordered) // 2, -1 - len(ordered) // 10]]
    # One wild value of a symmetric error gives a large skewness too, but leaves the deciles even.
    if abs(skew) > 0.3 and np.sign(skew) * (high + low - 2 * middle) > 0.15 * (high - low):
        return "upper" if skew > 0 else "lower"
    return "" if abs(kurtosis) <= 0.4 else "heavier" if kurtosis > 0 else "lighter"


def _shape(fit: Fit) -> list[str]:
    def in_words(found: str) -> str:
        if found in {"upper", "lower"}:
            return f"have a long {found} tail"
        return f"have {found} tails than a normal curve" if found else "are close to a normal curve in outline"

    residuals = _each(fit.residuals)
    return [
        f"the residuals {in_words(outline(own, skew, kurtosis))} "
        f"(skewness {figure(skew)}, excess kurtosis {figure(kurtosis)}; 0 and 0 if normal)"
        for own, skew, kurtosis in zip(residuals, skewness(residuals), excess_kurtosis(residuals), strict=True)
    ]


def _neighbours(fit: Fit) -> list[str]:
    return [f"neighbouring residuals have correlation {rho:z.2f}" for rho in lag_one_correlation(_each(fit.residuals))]


def _unusual(fit: Fit, position: Array) -> list[str]:
    shape, top = fit.residuals.shape, _each(position)
    facts = (fit.sample.rows, fit.studentised, fit.hat / fit.hat.mean(-1, keepdims=True), fit.cooks_distance)
    return [
        f"row {row} lies {abs(residual):.1f} SDs from the robust fit, with {leverage:.1f} times the average leverage"
        if fit.is_robust
        else f"row {row} lies {figure(abs(residual))} SDs from the fit to the other rows, with {leverage:.1f} times "
        f"the average leverage and Cook's distance {distance:.2f}"
        for row, residual, leverage, distance in zip(
            *(pick(_each(np.broadcast_to(values, shape)), top).ravel() for values in facts), strict=True
        )
    ]


def _far_out(fit: Fit) -> Array:
    return np.broadcast_to(fit.hat.max(-1) > 3 * fit.hat.mean(-1), fit.solution.rss.shape)


CURVE = Symptom(CHECKS["reset"], "Residuals vs Fitted", "a bend in the smoother", _bend, ("fitted",))
SPREAD = Symptom(CHECKS["white"], "Scale-Location", "a smoother that is not level", _spread, ("fitted", "scale"))
SHAPE = Symptom(CHECKS["shapiro-wilk"], "Normal Q-Q", "points that leave the line", _shape, ("qq", "histogram", "box"))
DEPENDENCE = Symptom(
    CHECKS["durbin-watson"],
    "an order, lag or pair plot",
    "neighbours that resemble each other",
    _neighbours,
    ("order", "lag"),
)


def _of_one_row(sign: str, score: Callable[[Fit], Array], *seen_in: str) -> Symptom:
    def suspect(fit: Fit) -> Array:
        return np.asarray(np.broadcast_to(np.nan_to_num(score(fit)), fit.residuals.shape).argmax(-1, keepdims=True))

    return Symptom(
        CHECKS["outlier"],
        "Residuals vs Leverage",
        sign,
        lambda fit: _unusual(fit, suspect(fit)),
        seen_in,
        suspect=suspect,
    )


OUTLIER = _of_one_row(
    "a point far above or below the rest", lambda fit: np.abs(fit.standardised), "leverage", "studentised"
)
INFLUENCE = _of_one_row(
    "a point near or past the dashed contours",
    lambda fit: np.abs(fit.standardised) if fit.is_robust else fit.cooks_distance,
    "leverage",
    "cook",
)
LEVERAGE = replace(_of_one_row("a point alone at the far right", lambda fit: fit.hat), shows=_far_out)
