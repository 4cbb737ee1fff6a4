"""How each scenario turns draws into data. `s` is the severity, shaped to broadcast, and `sd` the noise."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from scipy import special

from lmassume.simulation.draws import X_MAX, Draws
from lmassume.stats.arrays import Array, autoregress, pick

SLOPE, MIDDLE, X_SD = 2.0, X_MAX / 2, X_MAX / 12**0.5

Data = dict[str, Array]
Generate = Callable[[Draws, Array, float], Data]
Mean = Callable[[Mapping[str, Array], Array, float], Array]

_EVERY_X = (np.arange(2000) + 0.5) * X_MAX / 2000


def centred(x: Array) -> Array:
    """From -1 to 1 over the range of x."""
    return x / MIDDLE - 1


def _best_slope(heights: Array) -> float:
    return float(np.mean((_EVERY_X - MIDDLE) * heights) / np.var(_EVERY_X))


def _line(data: Mapping[str, Array], s: Array, sd: float) -> Array:
    return SLOPE * data["x"]


def _on_line(x: Array, errors: Array) -> Data:
    return {"x": x, "y": SLOPE * x + errors}


def valid(draws: Draws, s: Array, sd: float) -> Data:
    return _on_line(draws.x, sd * draws.z)


@dataclass(frozen=True)
class Process:
    generate: Generate
    mean: Mean = _line
    slope: Callable[[Array, float], float] = lambda s, sd: SLOPE
    # Whether a new observation has the same fault, or comes from the clean population.
    fault_persists: bool = True
    predictors: tuple[str, ...] = ("x",)
    slope_at: tuple[tuple[str, float], ...] = ()


def placed(place: Callable[[Array], Array]) -> Process:
    """A valid model whose x is some function of the uniform draw."""
    return Process(lambda draws, s, sd: _on_line(place(draws.u), sd * draws.z), fault_persists=False)


def curved(shape: Callable[[Array], Array]) -> Process:
    """The shape loses its own straight part, so the population's best line stays 2x."""
    tilt = _best_slope(shape(_EVERY_X))
    rest = shape(_EVERY_X) - tilt * _EVERY_X
    level, size = rest.mean(), rest.std()

    def mean(data: Mapping[str, Array], s: Array, sd: float) -> Array:
        x = data["x"]
        return np.asarray(SLOPE * x + 6 * s**2 / size * (shape(x) - level - tilt * x))

    return Process(lambda draws, s, sd: {"x": draws.x, "y": mean({"x": draws.x}, s, sd) + sd * draws.z}, mean)


def _grown(straight: Array, s: Array) -> Array:
    """The inverse of a Box-Cox transformation with power 1 - s squared."""
    power, change = 1 - s**2, straight / X_MAX - 1
    base = 1 + power * change
    raised = np.copysign(np.abs(base) ** (1 / np.where(power > 0, power, 1)), base)
    return X_MAX * (raised if np.all(power > 0) else np.where(power > 0, raised, np.exp(change)))


_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(16)


def _mean_growth(data: Mapping[str, Array], s: Array, sd: float) -> Array:
    return np.asarray(_grown(SLOPE * data["x"][..., None] + sd * _NODES, s[..., None]) @ _WEIGHTS / _WEIGHTS.sum())


GROWTH = Process(
    lambda draws, s, sd: {"x": draws.x, "y": _grown(SLOPE * draws.x + sd * draws.z, s)},
    _mean_growth,
    lambda s, sd: _best_slope(_mean_growth({"x": _EVERY_X}, s, sd)),
)

_POSITIONS, _SHARES = np.polynomial.legendre.leggauss(24)


def spreading(log_spread: Callable[[Array], Array]) -> Process:
    """The error SD follows exp(s * log_spread(t)), scaled to leave the average variance as it was."""

    def generate(draws: Draws, s: Array, sd: float) -> Data:
        average_variance = (np.exp(2 * s * log_spread(_POSITIONS)) * _SHARES / 2).sum(-1, keepdims=True)
        errors = np.exp(s * log_spread(centred(draws.x)))
        errors *= sd / np.sqrt(average_variance)
        errors *= draws.z
        return _on_line(draws.x, errors)

    return Process(generate)


def shaped(errors: Callable[[Draws, Array], Array], *, fault_persists: bool = True) -> Process:
    """A straight line whose errors, in units of the noise, are these."""
    return Process(lambda draws, s, sd: _on_line(draws.x, sd * errors(draws, s)), fault_persists=fault_persists)


def skewed(draws: Draws, s: Array) -> Array:
    safe = np.where(s > 1e-8, s, 1)
    return np.where(s > 1e-8, np.expm1(safe * draws.z - safe**2 / 2) / np.sqrt(np.expm1(safe**2)), draws.z)


def heavy(draws: Draws, s: Array) -> Array:
    return np.asarray(draws.z * np.exp(0.15 * s * draws.z**2) * (1 - 0.6 * s) ** 0.75)


def light(draws: Draws, s: Array) -> Array:
    flat = np.sqrt(3) * (2 * special.ndtr(draws.z) - 1)
    variance = (1 - s) ** 2 + s**2 + 2 * s * (1 - s) * np.sqrt(3 / np.pi)
    return np.asarray(((1 - s) * draws.z + s * flat) / np.sqrt(variance))


def bimodal(draws: Draws, s: Array) -> Array:
    return np.asarray((draws.z + 3 * s * np.sign(draws.w)) / np.sqrt(1 + 9 * s**2))


def selected(draws: Draws, s: Array) -> Array:
    """The lowest outcomes at each x are never sampled, and more of them at low x."""
    missing = 0.8 * s * (1 - draws.u)
    return np.asarray(-special.ndtri((1 - missing) * special.ndtr(-draws.z)))


def _in_collection_order(draws: Draws) -> tuple[Array, Array]:
    if draws.randomised:
        return draws.x, draws.z
    order = np.argsort(draws.x)
    return pick(draws.x, order), pick(draws.z, order)


def _autoregressive(draws: Draws, s: Array, sd: float) -> Data:
    (x, z), rho = _in_collection_order(draws), 0.9 * s
    shocks = np.sqrt(1 - rho**2) * z
    shocks[..., 0] = z[..., 0]
    return _on_line(x, sd * autoregress(shocks, rho))


AUTOREGRESSIVE = Process(_autoregressive, fault_persists=False)


def clustered(size: int, correlation: float) -> Process:
    def generate(draws: Draws, s: Array, sd: float) -> Data:
        (x, z), rho = _in_collection_order(draws), correlation * s
        group = np.arange(x.shape[-1]) // min(size, x.shape[-1] // 5)
        errors = np.sqrt(1 - rho) * z + np.sqrt(rho) * draws.w[..., group]
        return _on_line(x, sd * errors) | {"group": group + 1}

    return Process(generate, fault_persists=False)


def one_point(choose: Callable[[Array], Array], *, right: float = 0, up: float = 0) -> Process:
    """Move the point that scores highest along the line, then off it."""

    def generate(draws: Draws, s: Array, sd: float) -> Data:
        chosen = np.arange(draws.x.shape[-1]) == choose(draws.x).argmax(-1, keepdims=True)
        return _on_line(draws.x + right * s * chosen if right else draws.x, sd * draws.z + up * s * chosen)

    return Process(generate, fault_persists=False)


def _confounder_given(x: Array) -> Array:
    return 0.7 * (x - MIDDLE) / X_SD


def _confounded(draws: Draws, s: Array, sd: float) -> Data:
    hidden = _confounder_given(draws.x) + np.sqrt(0.51) * draws.w
    return _on_line(draws.x, 2 * s * hidden + sd * draws.z) | {"hidden": hidden}


CONFOUNDED = Process(
    _confounded, lambda data, s, sd: SLOPE * data["x"] + 2 * s * data.get("hidden", _confounder_given(data["x"]))
)
OFFSET = Process(lambda draws, s, sd: _on_line(draws.x, 5 * s + sd * draws.z), fault_persists=False)


def collinear_severity(correlation: Array) -> Array:
    """The VIF is 10 to the power 4s."""
    return np.asarray(-np.log10(1 - correlation**2) / 4)


def _collinear(draws: Draws, s: Array, sd: float) -> Data:
    correlation = np.sqrt(1 - 10.0 ** (-4 * s))
    apart = X_SD * np.sqrt((1 - correlation) / (1 + correlation)) * draws.w
    return valid(draws, s, sd) | {"x": draws.x + apart, "x2": draws.x - apart}


COLLINEAR = Process(_collinear, lambda data, s, sd: data["x"] + data["x2"], lambda s, sd: 1.0, predictors=("x", "x2"))


def _twisted(data: Mapping[str, Array], s: Array, sd: float) -> Array:
    return np.asarray(SLOPE * data["x"] + 0.3 * s * data["x2"] * (data["x"] - MIDDLE))


def interacting(second: Callable[[Draws], Array]) -> Process:
    """The slope in x is 2 + 0.3 s x2, and is scored where x2 is 1."""

    def generate(draws: Draws, s: Array, sd: float) -> Data:
        data = {"x": draws.x, "x2": second(draws)}
        return data | {"y": _twisted(data, s, sd) + sd * draws.z}

    return Process(
        generate, _twisted, lambda s, sd: SLOPE + 0.3 * s.item(), predictors=("x", "x2"), slope_at=(("x2", 1.0),)
    )
