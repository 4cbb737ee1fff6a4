"""An explanation in words, and the Lab's scenario that looks like it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lmassume.diagnosis.account import DESIGN, MEAN, POINTS, SHAPE, VARIANCE, Explanation
from lmassume.diagnosis.subject import Subject
from lmassume.diagnosis.symptoms import outline
from lmassume.formula.variables import Factor, name_rows
from lmassume.stats.error_patterns import Spread
from lmassume.stats.shape import excess_kurtosis, skewness
from lmassume.wording import figure, percent


class Alike(NamedTuple):
    scenario: str
    kind: str


class Description(NamedTuple):
    text: str
    alike: Alike


def rows_in_words(subject: Subject, positions: list[int]) -> str:
    """The positions are in the whole fit."""
    return name_rows(subject.whole.sample.rows, positions)


def _mean(found: Explanation, subject: Subject) -> Description:
    gain = f"would explain {percent(found.size)} of the residuals' variation"
    if found.kind == "constant":
        return Description(f"The line is forced through zero, and an intercept {gain}.", Alike("hidden", "offset"))
    names = [each.name for each in found.along]
    if found.kind == "interaction":
        text = f"The effect of {names[0]} depends on {names[1]}: their interaction {gain}."
        return Description(text, Alike("two-predictors", "interaction"))
    what = "mean bends" if subject.fit.family.has_noise else "log odds bend"
    kind = "logarithmic" if found.kind == "logarithm" else "quadratic"
    return Description(f"The {what} along {names[0]}: a curve {gain}.", Alike("nonlinear", kind))


def _variance(found: Explanation, subject: Subject) -> Description:
    if not isinstance(found.pattern, Spread):
        text = (
            f"The counts scatter {figure(np.exp(found.size))} times as widely as independent trials would "
            "(overdispersion), so the plain intervals are too narrow."
        )
        return Description(text, Alike("correlated", "classes"))
    (direction,), sd, times = found.along, found.pattern.sd, figure(np.exp(found.size))
    if direction.is_factor:
        own = subject.fit.matrix.levels.get(direction.node) if direction.node else None
        values = subject.fit.sample.variables[direction.terms[0]]
        levels = own or (values.levels if isinstance(values, Factor) else ())
        wide, narrow = (levels[direction.values[at]] for at in (sd.argmax(), sd.argmin()))
        text = (
            f"The spread differs with {direction.name}: it is about {times} times as wide for {wide} as for {narrow}."
        )
        return Description(text, Alike("heteroscedastic", "two-groups"))
    low, middle, high = sd[np.argsort(direction.values)[[len(sd) // 20, len(sd) // 2, -1 - len(sd) // 20]]]
    verb, kind = "grows" if high > low else "shrinks", "fan"
    if 1.2 * middle < min(low, high):
        verb, kind = "narrows and widens again", "bow-tie"
    elif middle > 1.2 * max(low, high):
        verb, kind = "widens and narrows again", "bulge"
    text = f"The spread {verb} along {direction.name}: at its widest it is about {times} times its narrowest."
    if subject.fit.model.weights:
        text += " That is after your weights, so they do not match the errors."
    return Description(text, Alike("heteroscedastic", kind))


def _shape(found: Explanation, subject: Subject) -> Description:
    skew, kurtosis = float(skewness(found.residuals)), float(excess_kurtosis(found.residuals))
    looks, kind = {
        "upper": ("a long upper tail", "skewed"),
        "lower": ("a long lower tail", "skewed"),
        "heavier": ("longer tails than a normal curve", "heavy"),
        "lighter": ("shorter tails than a normal curve, or two humps", "light"),
        "": ("an outline that is not quite normal", "skewed"),
    }[outline(found.residuals, skew, kurtosis)]
    text = f"The errors have {looks} (skewness {figure(skew)}, excess kurtosis {figure(kurtosis)}; 0 and 0 if normal)."
    return Description(text, Alike("non-normal", kind))


def _points(found: Explanation, subject: Subject) -> Description:
    named, size = rows_in_words(subject, subject.positions[list(found.rows)].tolist()), min(found.size, 1000)
    verb = "lies" if len(found.rows) == 1 else "lie up to"
    text = (
        f"R{named[1:]} {verb} {'over ' if size < found.size else ''}{figure(size)} SDs from the fit to the other rows."
    )
    if found.kind == "outcome":
        text = f"The outcome of {named} is very unlikely under the fit to the other rows."
    is_far_out = subject.fit.hat[list(found.rows)].max() > 2 * subject.fit.hat.mean()
    return Description(text, Alike("leverage", "influential" if is_far_out else "outlier"))


def _design(found: Explanation, subject: Subject) -> Description:
    group, size = subject.design.group, figure(found.size)
    if found.kind == "groups":
        text = f"Rows with the same {group} share part of their error (correlation {size})."
    elif found.kind == "slopes":
        text = f"Each {group} follows a slope of its own along {found.along[0].name}, so its rows' errors are linked."
    else:
        within = f" within each {group}" if found.kind == "series in groups" else ""
        verb = "resemble each other" if found.size > 0 else "alternate"
        text = f"Neighbouring errors{within} {verb} (correlation {size})."
    return Description(text, Alike("correlated", "ar1" if found.kind == "series" else "classes"))


_DESCRIBE: dict[str, Callable[[Explanation, Subject], Description]] = {
    DESIGN: _design,
    POINTS: _points,
    MEAN: _mean,
    VARIANCE: _variance,
    SHAPE: _shape,
}


def describe(found: Explanation, subject: Subject) -> Description:
    return _DESCRIBE[found.topic](found, subject)


def response_hint(subject: Subject) -> str:
    """What the response's own values say about an uneven spread or an odd shape."""
    fit = subject.whole
    if (response := fit.formula.response).kind != "name" or not fit.family.has_noise:
        return ""
    y = fit.regression.y
    is_whole = not (y % 1).any()
    for end, word in ((y.max(), "ceiling"), (y.min(), "floor")):
        if (share := (y == end).mean()) > 0.1 and (y == end).sum() > 5 and not (is_whole and end == 0):
            return f"{percent(share)} of the values of {response.name} sit at {figure(end, 3)}, which may be a {word}."
    if is_whole and 0 <= y.min() <= max(3, np.median(y) / 2) and y.min() < 20:
        return (
            f"The values of {response.name} are whole numbers from {y.min():g} up. If they are counts, their spread "
            "grows with their mean, and Poisson or negative binomial regression is made for them."
        )
    return ""
