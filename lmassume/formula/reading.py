"""From a formula's text, or a whole call of lm or glm, to its two sides with their columns found."""

import difflib
import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from lmassume.errors import InputError
from lmassume.formula.evaluation import FUNCTIONS
from lmassume.formula.grammar import NO_TILDE, Node, combine, parse_tree, variable

# A column of the same name comes first, as in R.
_CONSTANTS = {
    "T": Node("logical", "T", "TRUE"),
    "F": Node("logical", "F", "FALSE"),
    "pi": Node("number", "pi", repr(math.pi)),
    "Inf": Node("number", "Inf", "inf"),
}
_FLAGS = ("raw", "center", "scale", "na.rm", "right", "include.lowest")
_IN_OUR_WORDS = {
    "C": 'factor(g), or relevel(factor(g), ref = "a") to choose the baseline',
    "Treatment": 'relevel(factor(g), ref = "a")',
    "Q": "the name in backticks, as in `body mass`",
    "ln": "log(x)",
    "center": "scale(x, scale = FALSE)",
    "standardize": "scale(x)",
    "power": "I(x^2)",
    "square": "I(x^2)",
    "where": "ifelse(test, yes, no)",
    "ordered": "factor(g)",
    "as.integer": "as.numeric(x)",
    **dict.fromkeys(("bs", "cr", "s"), "ns(x, 4)"),
}
_POSITIONS = {"lm": ("formula", "data"), "aov": ("formula", "data"), "glm": ("formula", "family", "data")}
_FAMILIES = {
    "gaussian": r'"?gaussian"?(\(\))?',
    "binomial": r'"?binomial"?(\(((link = )?"?logit"?)?\))?',
}


class Sides(NamedTuple):
    response: Node
    right: Node
    # What a pasted call says.
    family: str | None = None
    weights: str | None = None


def find_column(name: str, columns: Sequence[str]) -> str:
    """The column with this name, or the only one that differs from it just in letter case."""
    if name in columns:
        return name
    alike = [column for column in columns if column.casefold() == name.casefold()]
    if len(alike) == 1:
        return alike[0]
    nearest = alike or difflib.get_close_matches(name, columns, n=1, cutoff=0.5)
    hint = f"Did you mean {variable(nearest[0]).text}?" if nearest else f"The columns are {', '.join(columns[:12])}."
    raise InputError(f"There is no column named “{name}”. {hint}")


def _check_function(name: str) -> None:
    if name in FUNCTIONS:
        return
    bare = re.sub(r"^(np|numpy|math)\.", "", name)
    if ours := _IN_OUR_WORDS.get(bare) or (bare in FUNCTIONS and f"{bare}()"):
        raise InputError(f"In place of {name}(), write {ours}.")
    raise InputError(f"A formula cannot use {name}(). It can use {', '.join(FUNCTIONS)}.")


def _resolved(node: Node, columns: Sequence[str]) -> Node:
    if node.kind == "name":
        if node.name == "np.pi" and node.name not in columns:
            raise InputError("In place of np.pi, write pi.")
        if node.name == "NA" and node.name not in columns:
            raise InputError("A formula cannot make a value missing with NA. Empty those cells, or leave the rows out.")
        is_constant = node.name in _CONSTANTS and node.name not in columns
        return _CONSTANTS[node.name] if is_constant else variable(find_column(node.name, columns))
    if node.kind == "~":
        raise InputError(NO_TILDE)
    if node.kind == "call":
        _check_function(node.name)
    if (
        node.kind == "keyword"
        and node.name in _FLAGS
        and (flag := node.parts[0].text) in {"T", "F"}
        and flag in columns
    ):
        return combine("keyword", replace(_CONSTANTS[flag], text=_CONSTANTS[flag].name), name=node.name)
    if not node.parts:
        return node
    return combine(node.kind, *[_resolved(part, columns) for part in node.parts], name=node.name)


def _arguments(call: Node) -> dict[str, Node]:
    named = {part.name: part.parts[0] for part in call.parts if part.kind == "keyword"}
    unnamed = [part for part in call.parts if part.kind != "keyword"]
    free = [name for name in _POSITIONS[call.name] if name not in named]
    known = {*_POSITIONS[call.name], "weights"}
    if extra := [*(name for name in named if name not in known), *(part.text for part in unnamed[len(free) :])]:
        raise InputError(f"Of a pasted call, only the formula, data, family and weights are read. Remove {extra[0]}.")
    given = named | dict(zip(free, unnamed, strict=False))
    # Its subset would be lost, since the table is the one at hand.
    if "data" in given and given["data"].kind != "name":
        raise InputError(f"{given['data'].text} cannot be worked out here. Prepare that table first, and use it.")
    return given


def _sides(text: str, columns: Sequence[str]) -> Sides:
    tree, family, weights = parse_tree(text), None, None
    if tree.kind == "call" and tree.name == "summary" and len(tree.parts) == 1:
        tree = tree.parts[0]
    if tree.kind == "call" and tree.name in _POSITIONS and "formula" in (given := _arguments(tree)):
        tree, asked = given["formula"], given["family"].text if "family" in given else "gaussian"
        if not (family := next((slug for slug, form in _FAMILIES.items() if re.fullmatch(form, asked)), None)):
            raise InputError(f"The family {asked} is not fitted here: only gaussian, and binomial with the logit link.")
        if "weights" in given:
            if given["weights"].kind != "name":
                raise InputError(f"The weights must be a column. Add one that holds {given['weights'].text}.")
            weights = find_column(given["weights"].name, columns)
    if tree.kind != "~":
        raise InputError(NO_TILDE)
    response, right = (_resolved(side, columns) for side in tree.parts)
    return Sides(response, right, family, weights)


def read_sides(text: str, columns: Sequence[str]) -> Sides:
    try:
        return _sides(text, columns)
    except InputError:
        bare = re.sub(r"`[^`]*`", "", text[:1000])
        awkward = [name for name in columns if re.search(r"[^\w.]", name) and re.search(r"[^\W\d]", name)]
        if typed := [name for name in awkward if name in bare]:
            name = variable(max(typed, key=len)).text
            raise InputError(f"A name with spaces or signs goes in backticks: write {name}.") from None
        raise
