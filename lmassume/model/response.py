"""The left-hand side as numbers: a measurement, a power of one, or a share of successes."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from lmassume.errors import InputError
from lmassume.formula.grammar import Node, call, combine, number
from lmassume.formula.variables import Factor, name_rows
from lmassume.model.sample import Sample
from lmassume.stats.arrays import Array, column
from lmassume.stats.estimators import BOX_COX_POWERS, Regression, box_cox_profile

_NAMES: dict[float | str, str] = {0: "logarithm", 0.5: "square root"}


class Response(NamedTuple):
    values: Array
    weights: Array | None
    # What counts as a success, for a yes/no response.
    event: str = ""


@dataclass(frozen=True)
class Power:
    """y to this power, one for each sample; 0 stands for the logarithm."""

    exponent: Array

    def apply(self, y: Array) -> Array:
        power = column(self.exponent)
        return np.where(power == 0, np.log(np.where(power == 0, y, 1)), y**power)

    def undo(self, values: Array) -> Array:
        power = column(self.exponent)
        with np.errstate(divide="ignore", over="ignore"):
            return np.where(power == 0, np.exp(values), np.maximum(values, 0) ** (1 / np.where(power == 0, 1, power)))

    def written_on(self, response: Node) -> Node:
        exponent = float(self.exponent)
        if exponent in {0, 0.5}:
            return call("sqrt" if exponent else "log", response)
        base = response if response.kind in {"name", "call", "group"} else combine("group", response)
        return response if exponent == 1 else call("I", combine("^", base, number(exponent)))


def raised(
    regression: Regression, exponent: float | Literal["box-cox"], response: Node, rows: Array
) -> tuple[Regression, Power]:
    impossible = regression.y < 0 if exponent == 0.5 else regression.y <= 0
    if impossible.any():
        where = name_rows(rows, impossible) if impossible.shape == rows.shape else "some samples"
        limit = "below zero" if exponent == 0.5 else "zero or less"
        raise InputError(
            f"{response.text} is {limit} in {where}, where it has no {_NAMES.get(exponent, 'such power')}."
        )
    chosen = BOX_COX_POWERS[box_cox_profile(regression).argmax(-1)] if exponent == "box-cox" else exponent
    power = Power(np.asarray(chosen))
    return replace(regression, y=power.apply(regression.y)), power


def describe_text(response: Node, value: Factor) -> str:
    shown = ", ".join(f"“{level}”" for level in value.levels[:6]) + "…" * (len(value.levels) > 6)
    return f"The response, {response.text}, is text with {len(value.levels)} values ({shown})"


def measurements(response: Node, sample: Sample) -> Array:
    evaluator = sample.evaluator()
    if isinstance(value := evaluator.value(response), Factor) and not value.is_logical:
        raise InputError(
            f"{describe_text(response, value)}. A linear model needs numbers; for exactly two values, fit a logistic "
            "(binomial) one."
        )
    return value if isinstance(value, np.ndarray) else evaluator.numbers(response)


def successes(response: Node, sample: Sample, weights: Array | None) -> Response:
    """The share of successes in each row, weighted by the number of trials if that is not one."""
    evaluator = sample.evaluator()
    if response.kind == "call" and response.name == "cbind":
        if len(response.parts) != 2 or not all(part.names() for part in response.parts) or weights is not None:
            raise InputError("Write the response as cbind(successes, failures), with two columns and no weights.")
        made, missed = map(evaluator.numbers, response.parts)
        wrong = (made < 0) | (missed < 0) | (made % 1 != 0) | (missed % 1 != 0) | (made + missed == 0)
        if wrong.any():
            where = name_rows(sample.rows, wrong)
            raise InputError(f"{response.text} needs whole counts, with at least one trial in a row; see {where}.")
        return Response(made / (made + missed), made + missed, response.parts[0].text)
    value = evaluator.value(response)
    if isinstance(value, Factor) and len(value.levels) == 2:
        return Response(value.codes.astype(float), weights, f"{response.text} = {value.levels[1]}")
    # As in R, shares will do when the weights give the number of trials.
    if isinstance(value, np.ndarray) and np.all(
        np.isin(value, (0, 1)) if weights is None else (value >= 0) & (value <= 1)
    ):
        return Response(value, weights, f"{response.text} = 1")
    if isinstance(value, Factor):
        raise InputError(
            f"{describe_text(response, value)}, and a logistic model needs exactly two. Correct or merge some."
        )
    raise InputError(
        f"A logistic model needs a response of 0 and 1, or text with exactly two values; {response.text} is neither. "
        "For counts, write cbind(successes, failures); for two other numbers, factor(y)."
    )
