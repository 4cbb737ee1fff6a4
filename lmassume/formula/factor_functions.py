"""The functions of a formula that make or read groups."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from lmassume.errors import InputError
from lmassume.formula.calls import Call, Value
from lmassume.formula.grammar import Node, r_number
from lmassume.formula.variables import Factor, name_rows
from lmassume.stats.arrays import Array
from lmassume.wording import listed

MAX_LEVELS = 100


def check_level_count(node: Node, count: int) -> None:
    if count > MAX_LEVELS:
        raise InputError(
            f"A factor can have at most {MAX_LEVELS} levels; {node.text} has {count:,}. "
            "If it is a name or an ID, leave it out of the model."
        )


def as_text(constant: str | float) -> str:
    return constant if isinstance(constant, str) else r_number(constant + 0.0)


def as_factor(node: Node, value: Array | Factor) -> Factor:
    if isinstance(value, Factor):
        return value
    levels = np.unique(value[np.isfinite(value)])
    check_level_count(node, len(levels))
    texts = [as_text(level) for level in levels]
    codes = np.where(np.isfinite(value), np.searchsorted(levels, value), -1)
    return Factor(codes, tuple(texts)).with_levels(list(dict.fromkeys(texts)))


def require_levels(node: Node, wanted: Sequence[str], factor: Factor) -> None:
    if unknown := [level for level in wanted if level not in factor.levels]:
        known = listed(f"“{level}”" for level in factor.levels[:10])
        raise InputError(f"In {node.text}, “{unknown[0]}” is not among the values, which include {known}.")


def _complete(call: Call, factor: Factor, missing: str) -> Factor:
    if not call.context.has_gaps and (outside := factor.codes < 0).any():
        where = name_rows(call.context.rows, np.broadcast_to(outside, call.context.rows.shape))
        raise InputError(f"{call.node.text} has no {missing} for {where}. Add one, or leave those rows out.")
    return factor


def _labelled(call: Call, factor: Factor) -> Factor:
    if "labels" not in call.given:
        return factor
    if call.given["labels"].kind == "logical":
        raise InputError(f"For the levels' numbers, leave labels out, and put as.numeric() around {call.node.name}().")
    if len(labels := list(map(as_text, call.constants("labels")))) != len(factor.levels):
        raise InputError(f"{call.node.text} needs one label for each of its {len(factor.levels)} levels.")
    return Factor(factor.codes, tuple(labels)).with_levels(list(dict.fromkeys(labels)))


def _everywhere(call: Call) -> Factor:
    """With the dropped rows, and any levels that a categorical column declares and no row has."""
    return as_factor(call.node, call.context.teacher.operand(call.given["x"]))


def _factor(call: Call) -> Factor:
    factor = as_factor(call.node, call.operand())
    if "levels" in call.given:
        if len(set(levels := list(map(as_text, call.constants("levels"))))) < len(levels):
            raise InputError(f"{call.node.text} names a level twice.")
        if set(levels).isdisjoint(factor.levels):
            require_levels(call.node, levels, factor)
        factor = _complete(call, factor.with_levels(levels), "level")
    elif "labels" in call.given:
        factor = _complete(call, factor.with_levels(call.learn(lambda: _everywhere(call).observed().levels)), "label")
    elif call.node.name == "factor":
        factor = factor.observed()
    return _labelled(call, factor)


def _relevel(call: Call) -> Factor:
    if not isinstance(factor := call.operand(), Factor):
        raise InputError(f"relevel needs groups, so put factor() around {call.given['x'].text}.")

    def baseline() -> str:
        (ref, *others), levels = call.constants("ref"), _everywhere(call).levels
        if others or not (isinstance(ref, str) or ref in range(1, len(levels) + 1)):
            raise InputError(f"In {call.node.text}, ref must be one level in quotation marks, or its position.")
        require_levels(call.node, [ref] if isinstance(ref, str) else [], Factor(factor.codes, levels))
        return ref if isinstance(ref, str) else levels[int(ref) - 1]

    return factor.with_levels(list(dict.fromkeys([call.learn(baseline), *factor.levels])))


def _breaks(call: Call) -> Array:
    given = call.constants("breaks")
    if any(isinstance(each, str) for each in given) or len(set(given)) < len(given):
        raise InputError(f"The breaks of {call.node.text} must be numbers that differ.")
    if len(given) > 1:
        return np.sort(given)
    x = call.all_values()
    if given[0] not in range(2, MAX_LEVELS + 1) or not np.ptp(x):
        raise InputError(f"{call.node.text} needs values that differ, and from 2 to {MAX_LEVELS} intervals.")
    breaks = np.linspace(x.min(), x.max(), int(given[0]) + 1)
    breaks[[0, -1]] += np.ptp(x) / 1000 * np.array([-1, 1])
    return breaks


def _break_texts(breaks: Array) -> list[str]:
    """To three digits, or as many more as tell them apart. R pads Inf to the width of -Inf."""
    for digits in range(3, 18):
        texts = [f"{each + 0.0:.{digits}g}".replace("inf", "Inf") for each in breaks]
        if len(set(texts)) == len(texts):
            break
    return [" Inf" if text == "Inf" and "-Inf" in texts else text for text in texts]


def _cut(call: Call) -> Factor:
    x, breaks, right = call.numbers(), call.learn(lambda: _breaks(call)), call.flag("right", True)
    codes = np.searchsorted(breaks, x, "left" if right else "right") - 1
    levels = [f"({low},{high}]" if right else f"[{low},{high})" for low, high in pairwise(_break_texts(breaks))]
    if call.flag("include.lowest", False):
        end = 0 if right else -1
        codes = np.where(x == breaks[end], end % len(levels), codes)
        levels[end] = f"[{levels[end][1:-1]}]"
    factor = Factor(np.where(codes < len(levels), codes, -1), tuple(levels))
    return _labelled(call, _complete(call, factor, "interval"))


def _ifelse(call: Call) -> Array | Factor:
    test, yes, no = call.numbers("test"), call.operand("yes"), call.operand("no")
    has_text = any(isinstance(each, Factor) and not each.is_logical for each in (yes, no))
    if not has_text and not (isinstance(yes, Factor) and isinstance(no, Factor)):
        return np.where(np.isnan(test), np.nan, np.where(test != 0, call.numbers("yes"), call.numbers("no")))
    if not (isinstance(yes, Factor) and isinstance(no, Factor)):
        raise InputError(f"The two results of {call.node.text} must both be numbers, or both be text.")
    if any(call.given[name].kind == "name" and not each.is_logical for name, each in (("yes", yes), ("no", no))):
        raise InputError(f"Write the results of {call.node.text} in quotation marks; a text column cannot be one.")
    levels = Factor.sorted_levels({*yes.levels, *no.levels})
    codes = np.where(test != 0, yes.with_levels(levels).codes, no.with_levels(levels).codes)
    return Factor(np.where(np.isnan(test), -1, codes), tuple(levels))


def _as_numeric(call: Call) -> Array:
    value, inner = call.operand(), call.given["x"]
    if not isinstance(value, Factor) or (value.is_logical and inner.name not in {"factor", "as.factor"}):
        return call.numbers()
    if inner.kind == "name" and any(re.match(r"[-+.]?[0-9]", level) for level in value.levels):
        raise InputError(
            f"{inner.text} is text that looks like numbers, so {call.node.text} could mean those or the levels' "
            f"positions. Read the column as numbers, or write as.numeric(factor({inner.text}))."
        )
    codes = value.with_levels(call.learn(lambda: _everywhere(call).levels)).codes
    return np.where(codes < 0, np.nan, codes + 1.0)


GROUPING: dict[str, tuple[str, Callable[[Call], Value]]] = {
    "factor": ("x levels? labels?", _factor),
    "as.factor": ("x", _factor),
    "relevel": ("x ref", _relevel),
    "cut": ("x breaks labels? include.lowest? right?", _cut),
    "ifelse": ("test yes no", _ifelse),
    "as.numeric": ("x", _as_numeric),
}
