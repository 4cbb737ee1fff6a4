"""The columns of the model matrix, coded and named as R does."""

import math
from dataclasses import dataclass
from functools import reduce
from itertools import product
from typing import Any

import numpy as np

from lmassume.errors import InputError
from lmassume.formula.calls import Value
from lmassume.formula.evaluation import Evaluator
from lmassume.formula.factor_functions import check_level_count
from lmassume.formula.grammar import Node
from lmassume.formula.terms import MAX_COLUMNS, Formula, Term, term_label
from lmassume.formula.variables import Factor, Variables, name_rows
from lmassume.stats.arrays import Array, stack

MAX_CELLS = 10_000_000
# Beyond this, sums of squares overflow.
LARGEST = 1e150


@dataclass(frozen=True)
class ModelMatrix:
    formula: Formula
    levels: dict[Node, tuple[str, ...]]
    # For each term and each of its variables, the suffixes of the columns that it contributes.
    codings: dict[Term, list[list[str]]]
    learnt: dict[Node, Any]

    @property
    def names(self) -> list[str]:
        return [name for name, _ in self._labels()]

    @property
    def terms(self) -> list[str]:
        """The term that each column belongs to."""
        return [term for _, term in self._labels()]

    def baselines(self) -> dict[Node, tuple[str, ...]]:
        """The factors that some term compares with their first level."""
        return {
            node: self.levels[node]
            for term, coding in self.codings.items()
            for node, suffixes in zip(term, coding, strict=True)
            if len(suffixes) < len(self.levels.get(node, ()))
        }

    def _labels(self) -> list[tuple[str, str]]:
        labels = [("(Intercept)", "(Intercept)")] * self.formula.intercept
        for term, coding in self.codings.items():
            for suffixes in _first_fastest(coding):
                name = ":".join(node.text + suffix for node, suffix in zip(term, suffixes, strict=True))
                labels.append((name, term_label(term)))
        return labels

    def columns(self, values: dict[Node, Value]) -> list[Array]:
        """All but the intercept."""
        columns = []
        for term, coding in self.codings.items():
            parts = [_coded(values[node], suffixes) for node, suffixes in zip(term, coding, strict=True)]
            columns += [reduce(np.multiply, factors) for factors in _first_fastest(parts)]
        return columns

    def rows(self, new: Variables, labels: Array) -> Array:
        """The rows for new data, shaped (..., rows, columns)."""
        evaluator = Evaluator(new, labels, self.learnt)
        values = {node: self._as_learnt(node, evaluator.value(node), labels) for node in self.formula.variables}
        return stack([np.ones(len(labels))] * self.formula.intercept + self.columns(values), axis=-1)

    def offset(self, new: Variables, labels: Array) -> Array | float:
        return sum(map(Evaluator(new, labels, self.learnt).numbers, self.formula.offsets), 0.0)

    def _as_learnt(self, node: Node, value: Value, labels: Array) -> Value:
        if isinstance(value, Factor) != (node in self.levels):
            raise InputError(f"{node.text} must hold {'text' if node in self.levels else 'numbers'}, as in the fit.")
        if not isinstance(value, Factor):
            return value
        known = self.levels[node]
        codes = value.with_levels(known).codes
        if (codes < 0).any():
            raise InputError(f"{node.text} has a level that the fit never saw in {name_rows(labels, codes < 0)}.")
        return Factor(codes, known)


def _first_fastest(lists: list[list[Any]]) -> list[tuple[Any, ...]]:
    return [combination[::-1] for combination in product(*lists[::-1])]


def _coded(value: Value, suffixes: list[str]) -> list[Array]:
    if isinstance(value, Factor):
        count = len(value.levels)
        return [(value.codes == code).astype(float) for code in range(count - len(suffixes), count)]
    return value if isinstance(value, list) else [value]


def _check_levels(node: Node, factor: Factor) -> tuple[str, ...]:
    check_level_count(node, len(factor.levels))
    if len(factor.levels) < 2:
        raise InputError(f"{node.text} is “{factor.levels[0]}” in every row used, so it can explain nothing.")
    return factor.levels


def _codings(formula: Formula, values: dict[Node, Value]) -> dict[Term, list[list[str]]]:
    """A factor loses its baseline level only where the rest of its term is already in the model."""
    codings: dict[Term, list[list[str]]] = {}
    needs_constant = not formula.intercept
    for term in formula.terms:
        coding = []
        for node in term:
            value, rest = values[node], set(term) - {node}
            if isinstance(value, Factor):
                covered = not rest or any(rest <= set(earlier) for earlier in codings)
                loses_baseline = covered and not needs_constant
                coding.append(list(value.levels[1:] if loses_baseline else value.levels))
                needs_constant = False
            else:
                several = isinstance(value, list) and len(value) > 1
                coding.append([str(index + 1) for index in range(len(value))] if several else [""])
        codings[term] = coding
    return codings


def _check_size(count: int, n: int) -> None:
    if count > MAX_COLUMNS:
        raise InputError(f"A model can have at most {MAX_COLUMNS} columns; this one would have {count:,} or more.")
    if count * n > MAX_CELLS:
        raise InputError(
            f"A model can have at most {MAX_CELLS:,} cells; this one would have {n:,} rows by {count} or more columns."
        )


def learn(formula: Formula, evaluator: Evaluator) -> tuple[ModelMatrix, list[Array]]:
    """The matrix and its columns, without the intercept's."""
    rows, values, held = evaluator.rows, {}, 0
    _check_size(len(formula.terms) + formula.intercept, len(rows))
    for node in formula.variables:
        values[node] = value = evaluator.value(node)
        _check_size(held := held + (len(value) if isinstance(value, list) else 1), len(rows))
    for node in formula.offsets:
        evaluator.numbers(node)
    levels = {node: _check_levels(node, value) for node, value in values.items() if isinstance(value, Factor)}
    codings = _codings(formula, values)
    _check_size(formula.intercept + sum(math.prod(map(len, coding)) for coding in codings.values()), len(rows))
    matrix = ModelMatrix(formula, levels, codings, evaluator.learnt)
    with np.errstate(over="ignore", invalid="ignore"):
        return matrix, matrix.columns(values)


def check_magnitude(name: str, values: Array) -> None:
    size = np.abs(values).max()
    if not size < LARGEST or 0 < size < 1 / LARGEST:
        raise InputError(f"The values of {name} are too large or too small to compute with. Rescale them.")
