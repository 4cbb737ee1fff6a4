"""The functions of a formula that give numbers."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from lmassume.errors import InputError
from lmassume.formula.calls import Call, Value
from lmassume.stats.arrays import Array, average, column, median, sum_of_squares
from lmassume.stats.curves import Columns, natural_splines, orthogonal_polynomials, spline_knots

MAX_DEGREE = 10
_ELEMENTWISE: dict[str, Any] = {
    "log2": np.log2, "log10": np.log10, "log1p": np.log1p, "sqrt": np.sqrt, "exp": np.exp, "abs": np.abs,
    "sin": np.sin, "cos": np.cos, "tan": np.tan, "asin": np.arcsin, "floor": np.floor, "ceiling": np.ceil,
}  # fmt: skip
_SUMMARIES: dict[str, Callable[[Array], Array]] = {
    "mean": average,
    "median": median,
    "sd": lambda x: np.sqrt(column(sum_of_squares(x - average(x))) / np.float64(x.shape[-1] - 1)),
    "min": lambda x: x.min(-1, keepdims=True),
    "max": lambda x: x.max(-1, keepdims=True),
}


def _elementwise(function: Any, call: Call) -> Array:
    return np.asarray(function(*map(call.numbers, call.given)))


def _log(call: Call) -> Array:
    logs = np.log(call.numbers())
    return np.asarray(logs / np.log(call.numbers("base")) if "base" in call.given else logs)


def _summary(function: Callable[[Array], Array], call: Call) -> Array:
    def learn() -> Array:
        values, teacher = call.all_values(), call.context.teacher
        if not call.flag("na.rm", False) and 1 < values.shape[-1] < len(teacher.rows):
            inner = call.given["x"].text
            raise InputError(f"{inner} has missing values, so write {call.node.name}({inner}, na.rm = TRUE).")
        return function(values)

    return call.learn(learn)


def _scale(call: Call) -> Array:
    def setting(name: str, usual: Array, off: float) -> Array | float:
        if name in call.given and call.given[name].kind != "logical":
            return call.number(name)
        return usual if call.flag(name, True) else off

    def learn() -> tuple[Array | float, Array | float]:
        values = call.all_values()
        centre = setting("center", average(values), 0)
        spread = setting("scale", np.sqrt(column(sum_of_squares(values - centre)) / max(1, values.shape[-1] - 1)), 1)
        if not np.all(np.abs(spread) > 1e-14 * np.abs(centre)):
            raise InputError(f"{call.node.text} needs values that differ.")
        return centre, spread

    centre, spread = call.learn(learn)
    return np.asarray((call.numbers() - centre) / spread)


def _curve(call: Call) -> list[Array]:
    node, inner = call.node, call.given["x"]
    size = call.given.get("degree") or call.given["df"]
    if size.text not in map(str, range(1, MAX_DEGREE + 1)) or not inner.names():
        raise InputError(f"Write it as {node.name}(x, 3), with a whole number from 1 to {MAX_DEGREE}.")

    def learn() -> Columns:
        x, count = call.all_values(), int(size.text)
        if call.flag("raw", False):
            return lambda values: [values**power for power in range(1, count + 1)]
        if ((np.diff(np.sort(x)) > 0).sum(-1) < count).any():
            raise InputError(f"{node.text} needs at least {count + 1} different values of {inner.text}.")
        if node.name == "poly":
            return orthogonal_polynomials(x, count)
        if (np.diff(breaks := spline_knots(x, count))[..., [0, -1]] <= 0).any():
            raise InputError(f"{inner.text} has too many ties for {node.text}. Try a smaller number.")
        return natural_splines(breaks)

    return call.learn(learn)(call.numbers())


# By name, the signature and what works it out.
NUMERIC: dict[str, tuple[str, Callable[[Call], Value]]] = {
    "log": ("x base?", _log),
    **{name: ("x", partial(_elementwise, function)) for name, function in _ELEMENTWISE.items()},
    "pmin": ("x y", partial(_elementwise, np.minimum)),
    "pmax": ("x y", partial(_elementwise, np.maximum)),
    **{name: ("x na.rm?", partial(_summary, function)) for name, function in _SUMMARIES.items()},
    "scale": ("x center? scale?", _scale),
    "poly": ("x degree raw?", _curve),
    "ns": ("x df", _curve),
}
