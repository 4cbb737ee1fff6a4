"""The value of each expression in a formula: operators, and a fixed list of functions."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lmassume.errors import InputError
from lmassume.formula.calls import Call, Value, constants
from lmassume.formula.factor_functions import GROUPING, as_factor, as_text, require_levels
from lmassume.formula.grammar import Node
from lmassume.formula.numeric_functions import NUMERIC
from lmassume.formula.variables import Factor, Variables, name_rows
from lmassume.stats.arrays import Array

_ARITHMETIC: dict[str, Any] = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power}
_TESTS: dict[str, Any] = {
    "<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal, "==": np.equal, "!=": np.not_equal,
    "&": np.logical_and, "|": np.logical_or,
}  # fmt: skip
_FUNCTIONS: dict[str, tuple[str, Callable[[Call], Value]]] = {"I": ("x", Call.operand), **NUMERIC, **GROUPING}
_LISTS = ("c", "seq", "quantile")
_ELSEWHERE = {
    "cbind": "cbind(successes, failures) can only be the response of a logistic (binomial) model.",
    "offset": "offset() must be a term of its own, added after the ~.",
    **{name: f"{name}() can only list levels, labels or breaks, or follow %in%." for name in _LISTS},
}
FUNCTIONS = (*_FUNCTIONS, *_ELSEWHERE)


@dataclass
class Evaluator:
    """What a function such as `poly` learns from the first data is kept in `learnt`, and reused for new data."""

    variables: Variables
    rows: Array
    learnt: dict[Node, Any] = field(default_factory=dict)
    # The same variables before any row was dropped, with NaN or -1 for a gap.
    undropped: Variables | None = None
    has_gaps: bool = False

    @property
    def teacher(self) -> "Evaluator":
        """What is learnt from."""
        if self.undropped is None:
            return self
        first = next(iter(self.undropped.values()))
        rows = np.arange(len(first.codes if isinstance(first, Factor) else first))
        return Evaluator(self.undropped, rows, self.learnt, has_gaps=True)

    def value(self, node: Node) -> Value:
        """Of a whole variable of the model: one for each row, and finite."""
        if node.kind == "name":
            return self.variables[node.name]
        with np.errstate(all="ignore"):
            value = self._any(node)
        last = value.codes if isinstance(value, Factor) else value[-1] if isinstance(value, list) else value
        if not node.names() or last.shape[-1:] != self.rows.shape[-1:]:
            raise InputError(f"{node.text} is the same for every row, so it cannot be part of the model.")
        if not np.isfinite(last).all():
            where = name_rows(self.rows, ~np.isfinite(last)) if last.shape == self.rows.shape else "some rows"
            raise InputError(
                f"{node.text} has no finite value in {where}. A logarithm needs values above zero, a square root "
                "needs zero or more, nothing can be divided by zero, and a power can overflow."
            )
        return _complete(node, value, self.rows) if isinstance(value, Factor) else value

    def numbers(self, node: Node) -> Array:
        return _as_numbers(node, self.value(node))

    def arithmetic(self, node: Node) -> Array:
        return _as_numbers(node, self._any(node))

    def operand(self, node: Node) -> Array | Factor:
        return value if isinstance(value := self._any(node), Factor) else _as_numbers(node, value)

    def _any(self, node: Node) -> Value:
        match node.kind, node.parts:
            case "number", _:
                return np.asarray(float(node.name))
            case "text" | "logical", _:
                return Factor(np.zeros(1, dtype=np.intp), (node.name,))
            case "name", _:
                return self.variables[node.name]
            case "group", (inner,):
                return self._any(inner)
            case "+" | "-", (inner,):
                return np.asarray(_ARITHMETIC[node.kind](0, self.arithmetic(inner)))
            case "!", (inner,):
                return Factor.of_test((values := self.arithmetic(inner)) == 0, np.isnan(values))
            case "%in%", (left, right):
                return self._among(node, left, constants(right, self))
            case kind, (left, right) if kind in _ARITHMETIC:
                return np.asarray(_ARITHMETIC[kind](self.arithmetic(left), self.arithmetic(right)))
            case kind, (left, right) if kind in _TESTS:
                return self._test(node, left, right)
            case "call", _ if node.name in _FUNCTIONS:
                signature, function = _FUNCTIONS[node.name]
                return function(Call(node, signature, self))
        raise InputError(_ELSEWHERE.get(node.name) or f"{node.text} cannot be used in arithmetic.")

    def _among(self, node: Node, inner: Node, listed: list[Any]) -> Factor:
        value = self.operand(inner)
        if not isinstance(value, Factor) and not any(isinstance(each, str) for each in listed):
            return Factor.of_test(np.isin(value, listed), np.isnan(value))
        factor, wanted = as_factor(inner, value), list(map(as_text, listed))
        if node not in self.learnt:  # A misspelt level would quietly match nothing.
            require_levels(node, wanted, as_factor(inner, self.teacher.operand(inner)))
            self.learnt[node] = None
        return Factor.of_test(factor.with_levels(list(dict.fromkeys(wanted))).codes >= 0, factor.codes < 0)

    def _test(self, node: Node, left: Node, right: Node) -> Factor:
        first, second = self.operand(left), self.operand(right)
        if node.kind in {"==", "!="} and any(isinstance(v, Factor) and not v.is_logical for v in (first, second)):
            inner, other = (right, left) if right.names() else (left, right)
            if other.names():
                raise InputError(f"In {node.text}, compare text with a value in quotation marks.")
            same = self._among(node, inner, constants(other, self))
            return Factor.of_test((same.codes == 1) == (node.kind == "=="), same.codes < 0)
        one, two = _as_numbers(left, first), _as_numbers(right, second)
        return Factor.of_test(_TESTS[node.kind](one, two), np.isnan(one) | np.isnan(two))


def _complete(node: Node, factor: Factor, rows: Array) -> Factor:
    if (factor.codes < 0).any():
        raise InputError(f"{node.text} has no value in {name_rows(rows, factor.codes < 0)}.")
    return factor.observed()


def _as_numbers(node: Node, value: Value) -> Array:
    if isinstance(value, list):
        raise InputError(f"{node.text} must be a term of its own, outside any arithmetic and after the ~.")
    if not isinstance(value, Factor):
        return value
    if value.is_logical:
        return np.array([*(float(level == "TRUE") for level in value.levels), np.nan])[value.codes]
    example = f", such as “{value.levels[0]}”," if value.levels else ""
    raise InputError(f"{node.text} holds text{example} where numbers are needed.")
