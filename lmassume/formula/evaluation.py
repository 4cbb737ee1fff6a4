"""The value of each expression in a formula: arithmetic and a fixed list of functions."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from lmassume.errors import InputError
from lmassume.formula.grammar import Node, r_number
from lmassume.formula.variables import Factor, Variables, name_rows
from lmassume.stats.arrays import Array, average
from lmassume.stats.curves import Columns, natural_splines, orthogonal_polynomials, spline_knots

MAX_DEGREE, MAX_LEVELS = 10, 100

Value = Array | Factor | list[Array]
_Learnt = TypeVar("_Learnt")

_OPERATORS: dict[str, Any] = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power}
_ELEMENTWISE: dict[str, Any] = {
    "log": np.log,
    "log2": np.log2,
    "log10": np.log10,
    "sqrt": np.sqrt,
    "exp": np.exp,
    "abs": np.abs,
    "I": np.asarray,
}
FACTOR_FUNCTIONS = ("factor", "as.factor")
FUNCTIONS = (*_ELEMENTWISE, *FACTOR_FUNCTIONS, "poly", "scale", "ns", "cbind")


@dataclass
class Evaluator:
    """What `poly`, `ns` and `scale` learn from the first data is kept in `learnt`, and reused for new data."""

    variables: Variables
    rows: Array
    learnt: dict[Node, Any] = field(default_factory=dict)

    def value(self, node: Node) -> Value:
        if node.kind == "name":
            return self.variables[node.name]
        if not node.names():
            raise InputError(f"{node.text} uses no column, so it cannot be part of the model.")
        if node.kind == "call" and node.name in FACTOR_FUNCTIONS:
            return self._factor(node)
        if node.kind == "call" and node.name in {"poly", "ns"}:
            return self._curve(node)
        return self.numbers(node)

    def numbers(self, node: Node) -> Array:
        with np.errstate(all="ignore"):
            values = self._arithmetic(node)
        if node.kind != "name" and not np.isfinite(values).all():
            raise self._undefined(node, values)
        return values

    def _undefined(self, node: Node, values: Array) -> InputError:
        where = name_rows(self.rows, ~np.isfinite(values)) if values.shape == self.rows.shape else "some rows"
        return InputError(
            f"{node.text} has no finite value in {where}. A logarithm needs values above zero, a square root "
            "needs zero or more, and nothing can be divided by zero."
        )

    def _arithmetic(self, node: Node) -> Array:
        match node.kind, node.parts:
            case "number", _:
                return np.asarray(float(node.name))
            case "name", _:
                return self._column(node)
            case "group" | "+", (inner,):
                return self._arithmetic(inner)
            case "-", (inner,):
                return -self._arithmetic(inner)
            case kind, (left, right) if kind in _OPERATORS:
                return np.asarray(_OPERATORS[kind](self._arithmetic(left), self._arithmetic(right)))
            case "call", _:
                return self._function(node)
        raise InputError(f"{node.text} cannot be used in arithmetic.")

    def _column(self, node: Node) -> Array:
        values = self.variables[node.name]
        if not isinstance(values, Factor):
            return values
        if set(values.levels) <= {"FALSE", "TRUE"}:
            return np.array([float(level == "TRUE") for level in values.levels])[values.codes]
        raise InputError(f"{node.text} holds text, such as “{values.levels[0]}”, where numbers are needed.")

    def _function(self, node: Node) -> Array:
        if node.name == "log" and len(node.parts) == 2:
            x, base = _arguments(node, "base")
            return np.asarray(np.log(self._arithmetic(x)) / np.log(self._arithmetic(base)))
        if node.name in _ELEMENTWISE:
            return np.asarray(_ELEMENTWISE[node.name](self._arithmetic(*_arguments(node))))
        if node.name == "scale":
            values = np.atleast_1d(self.numbers(*_arguments(node)))
            if node not in self.learnt and not np.ptp(values, axis=-1).all():
                raise InputError(f"{node.text} needs values that differ.")
            mean, sd = self._learn(node, lambda: (average(values), values.std(-1, ddof=1, keepdims=True)))
            return np.asarray((values - mean) / sd)
        if node.name == "cbind":
            raise InputError("cbind(successes, failures) can only be the response of a logistic (binomial) model.")
        if node.name in FUNCTIONS:
            raise InputError(f"{node.text} must be a term of its own, outside any arithmetic and after the ~.")
        hint = " For the natural logarithm, write log()." if node.name == "ln" else ""
        raise InputError(f"A formula cannot use {node.name}(). It can use {', '.join(FUNCTIONS)}.{hint}")

    def _factor(self, node: Node) -> Factor:
        (inner,) = _arguments(node)
        if isinstance(given := self.variables.get(inner.name) if inner.kind == "name" else None, Factor):
            return given
        levels, codes = np.unique(self.numbers(inner), return_inverse=True)
        check_level_count(node, len(levels))
        return Factor(codes, tuple(r_number(level + 0.0) for level in levels))

    def _curve(self, node: Node) -> list[Array]:
        if node.name == "poly":
            inner, size, raw = _arguments(node, "degree", "raw", defaults={"raw": Node("logical", "FALSE")})
        else:
            (inner, size), raw = _arguments(node, "df"), Node("logical", "FALSE")
        if size.text not in map(str, range(1, MAX_DEGREE + 1)) or raw.kind != "logical" or not inner.names():
            raise InputError(f"Write it as {node.name}(x, 3), with a whole number from 1 to {MAX_DEGREE}.")
        x, count = self.numbers(inner), int(size.text)

        def learn() -> Columns:
            if raw.text == "TRUE":
                return lambda values: [values**power for power in range(1, count + 1)]
            if ((np.diff(np.sort(x)) > 0).sum(-1) < count).any():
                raise InputError(f"{node.text} needs at least {count + 1} different values of {inner.text}.")
            if node.name == "poly":
                return orthogonal_polynomials(x, count)
            if (np.diff(breaks := spline_knots(x, count))[..., [0, -1]] <= 0).any():
                raise InputError(f"{inner.text} has too many ties for {node.text}. Try a smaller number.")
            return natural_splines(breaks)

        with np.errstate(all="ignore"):
            columns = self._learn(node, learn)(x)
        if not np.isfinite(columns[-1]).all():
            raise InputError(f"The values of {inner.text} are too large or too small for {node.text}. Rescale them.")
        return columns

    def _learn(self, node: Node, learn: Callable[[], _Learnt]) -> _Learnt:
        if node not in self.learnt:
            self.learnt[node] = learn()
        found: _Learnt = self.learnt[node]
        return found


def _arguments(node: Node, *names: str, defaults: dict[str, Node] | None = None) -> list[Node]:
    """The call's first argument and then the named ones, whether given by name or by position."""
    wanted = ["x", *names]
    named = {part.name: part.parts[0] for part in node.parts if part.kind == "keyword"}
    free = [name for name in wanted if name not in named and name not in (defaults or {})]
    unnamed = [part for part in node.parts if part.kind != "keyword"]
    if len(unnamed) != len(free) or not named.keys() <= set(wanted):
        raise InputError(f"{node.text} should have the form {node.name}({', '.join(wanted)}).")
    given = {**(defaults or {}), **named, **dict(zip(free, unnamed, strict=True))}
    return [given[name] for name in wanted]


def check_level_count(node: Node, count: int) -> None:
    if count > MAX_LEVELS:
        raise InputError(
            f"A factor can have at most {MAX_LEVELS} levels; {node.text} has {count:,}. "
            "If it is a name or an ID, leave it out of the model."
        )
