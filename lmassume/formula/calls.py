"""One call of a function in a formula: its arguments, and their values."""

from collections.abc import Callable, Mapping
from typing import Any, Protocol, TypeVar

import numpy as np

from lmassume.errors import InputError
from lmassume.formula.grammar import Node
from lmassume.formula.variables import Factor
from lmassume.stats.arrays import Array

Value = Array | Factor | list[Array]
_Learnt = TypeVar("_Learnt")
MOST_CONSTANTS = 200


class Context(Protocol):
    rows: Array
    learnt: dict[Node, Any]
    # Whether its rows may have gaps, so that nothing is refused for lacking a value.
    has_gaps: bool

    @property
    def teacher(self) -> "Context": ...

    def operand(self, node: Node) -> Array | Factor: ...

    def arithmetic(self, node: Node) -> Array: ...


class Call:
    """The signature is R's, in order, with ? after a parameter that may be left out."""

    def __init__(self, node: Node, signature: str, context: Context) -> None:
        self.node, self.context = node, context
        parameters = [name.rstrip("?") for name in signature.split()]
        named = [(part.name, part.parts[0]) for part in node.parts if part.kind == "keyword"]
        unnamed = [part for part in node.parts if part.kind != "keyword"]
        free = [name for name in parameters if name not in dict(named)]
        self.given: Mapping[str, Node] = dict(named) | dict(zip(free, unnamed, strict=False))
        required = {name for name in signature.split() if not name.endswith("?")}
        if len(self.given) < len(node.parts) or not required <= self.given.keys() <= set(parameters):
            raise InputError(f"{node.text} should have the form {node.name}({', '.join(parameters)}).")

    def numbers(self, name: str = "x") -> Array:
        return self.context.arithmetic(self.given[name])

    def operand(self, name: str = "x") -> Array | Factor:
        return self.context.operand(self.given[name])

    def flag(self, name: str, default: bool) -> bool:
        if name in self.given and self.given[name].kind != "logical":
            raise InputError(f"In {self.node.text}, {name} must be TRUE or FALSE.")
        return self.given[name].name == "TRUE" if name in self.given else default

    def number(self, name: str) -> float:
        return _one_number(self.given[name], self.context)

    def constants(self, name: str) -> list[Any]:
        return constants(self.given[name], self.context)

    def learn(self, learn: Callable[[], _Learnt]) -> _Learnt:
        """Once, so that new data get the same columns."""
        if self.node not in self.context.learnt:
            self.context.learnt[self.node] = learn()
        found: _Learnt = self.context.learnt[self.node]
        return found

    def all_values(self) -> Array:
        """Of x. As in R, these include the rows that are dropped for a gap in another column."""
        values = np.atleast_1d((teacher := self.context.teacher).arithmetic(self.given["x"]))
        if teacher.has_gaps:
            values = values[np.isfinite(values)]
        if not values.size or not np.isfinite(values).all():
            raise InputError(f"{self.node.text} needs a finite value of {self.given['x'].text} in every row.")
        return values


def _one_number(node: Node, context: Context) -> float:
    if (value := context.arithmetic(node)).size != 1 or np.isnan(value).any():
        raise InputError(f"{node.text} must be a single number here.")
    return float(value.item())


def _steps(node: Node, start: float, end: float, by: float) -> list[Any]:
    count = (end - start) / by + 1e-10 if by else -1
    if not 0 <= count < MOST_CONSTANTS:
        raise InputError(f"{node.text} must give from 1 to {MOST_CONSTANTS} numbers.")
    return [start + by * step for step in range(int(count) + 1)]


def constants(node: Node, context: Context) -> list[Any]:
    """Numbers or texts, as `c`, a:b, `seq` or `quantile` list them."""
    match node.kind, node.name:
        case "text" | "logical", _:
            return [node.name]
        case ":", _:
            start, end = (_one_number(part, context) for part in node.parts)
            return _steps(node, start, end, 1 if end >= start else -1)
        case "call", "c":
            return [each for part in node.parts for each in constants(part, context)]
        case "call", "seq":
            return _steps(node, *map(Call(node, "from to by", context).number, ("from", "to", "by")))
        case "call", "quantile":
            call = Call(node, "x probs? na.rm?", context)
            call.flag("na.rm", False)
            shares = call.constants("probs") if "probs" in call.given else [0, 0.25, 0.5, 0.75, 1]
            if not all(not isinstance(share, str) and 0 <= share <= 1 for share in shares):
                raise InputError(f"In {node.text}, probs must be numbers from 0 to 1.")
            return list(call.learn(lambda: np.quantile(call.all_values(), shares).tolist()))
    return [_one_number(node, context)]
