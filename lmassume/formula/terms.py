"""A formula's terms, expanded and ordered as R does."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from lmassume.errors import InputError
from lmassume.formula.grammar import TESTS, Node, variable
from lmassume.formula.reading import read_sides

MAX_POWER, MAX_COLUMNS = 3, 200

# The variables that a term multiplies together.
Term = tuple[Node, ...]


def term_label(term: Term) -> str:
    return ":".join(f"({node.text})" if node.kind in TESTS else node.text for node in term)


@dataclass(frozen=True)
class Formula:
    response: Node
    terms: tuple[Term, ...]
    intercept: bool = True
    # What is added to the linear predictor with a coefficient of one.
    offsets: tuple[Node, ...] = ()
    # What a pasted call of lm or glm asked for.
    family: str | None = field(default=None, compare=False)
    weights: str | None = field(default=None, compare=False)

    def __str__(self) -> str:
        right = [*["0"] * (not self.intercept), *map(term_label, self.terms)]
        right += [f"offset({node.text})" for node in self.offsets]
        return f"{self.response.text} ~ {' + '.join(right) or '1'}"

    @property
    def variables(self) -> list[Node]:
        return list(dict.fromkeys(node for term in self.terms for node in term))

    @property
    def predictors(self) -> list[str]:
        return list(dict.fromkeys(name for node in self.variables for name in node.names()))

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys([*self.response.names(), *self.needed]))

    @property
    def needed(self) -> list[str]:
        """The columns that a prediction takes."""
        return list(dict.fromkeys([*self.predictors, *(name for node in self.offsets for name in node.names())]))

    def with_variables(self, change: Callable[[Node], Node]) -> "Formula":
        return replace(self, terms=tuple(dict.fromkeys(tuple(map(change, term)) for term in self.terms)))

    def plus(self, *nodes: Node) -> "Formula":
        """With one more term: the product of these variables."""
        return replace(self, terms=tuple(sorted(dict.fromkeys([*self.terms, nodes]), key=len)))


class _Expansion:
    """R's algebra of terms. A term is a set of variables here; lists keep the order of first appearance."""

    def __init__(self, others: Iterable[str]) -> None:
        self.others = [variable(name) for name in others]
        self.seen: dict[Node, int] = {}
        self.intercept = True

    def terms(self, node: Node, adding: bool = True) -> list[frozenset[Node]]:
        match node.kind, node.parts:
            case "number", _ if node.text in {"0", "1"}:
                self.intercept = (node.text == "1") == adding
                return []
            case "|", _:
                raise InputError(
                    "The | sign belongs to mixed models, which lmassume does not fit. Add the group as a term, as in "
                    "y ~ x + g. For “or”, put the test inside I()."
                )
            case "%in%", _:
                raise InputError(f"Write an interaction as a:b. To test with %in%, write I({node.text}).")
            case "text", _:
                raise InputError(f"A column's name goes in backticks, not quotation marks: {variable(node.name).text}.")
            case kind, _ if kind in {"name", "call", "dot", *TESTS}:
                found = self.others if node.kind == "dot" else [node]
                for one in found:
                    self.seen.setdefault(one, len(self.seen))
                return [frozenset([one]) for one in found]
            case "group" | "+", (inner,):
                return self.terms(inner, adding)
            case "-", (inner,):
                self.terms(inner, not adding)
                return []
            case "+", (left, right):
                return self.unique([*self.terms(left, adding), *self.terms(right, adding)])
            case "-", (left, right):
                kept, removed = self.terms(left, adding), self.terms(right, not adding)
                return [term for term in kept if term not in removed]
            case ":" | "*", (left, right):
                first, second = self.terms(left, adding), self.terms(right, adding)
                if not first or not second:
                    raise InputError(f"To multiply by a number, write I({node.text}).")
                return self.unique([*(first + second if node.kind == "*" else []), *self.cross(first, second)])
            case "^", (base, power):
                return self.raised(node, self.terms(base, adding), power)
            case "/", _:
                raise InputError(f"To divide, write I({node.text}). For one factor within another, write a + a:b.")
        raise InputError(f"{node.text} cannot be a term. Use a column, or 0 or 1 for the intercept.")

    def raised(self, node: Node, base: list[frozenset[Node]], power: Node) -> list[frozenset[Node]]:
        if len(base) < 2:
            raise InputError(f"In a formula, {node.text} is not a power: R would ignore it. Write I({node.text}).")
        if power.text not in map(str, range(1, MAX_POWER + 1)):
            raise InputError(f"Interactions can go up to the power {MAX_POWER}; {node.text} asks for {power.text}.")
        terms = base
        for _ in range(int(power.text) - 1):
            terms = self.cross(base, terms)
        return terms

    def cross(self, first: list[frozenset[Node]], second: list[frozenset[Node]]) -> list[frozenset[Node]]:
        return self.unique(left | right for left in first for right in second)

    def unique(self, terms: Iterable[frozenset[Node]]) -> list[frozenset[Node]]:
        found: dict[frozenset[Node], None] = {}
        for term in terms:
            found[term] = None
            if len(found) > MAX_COLUMNS:
                raise InputError(f"A model can have at most {MAX_COLUMNS} columns; this formula has more terms.")
        return list(found)


def parse(text: str, columns: Sequence[str]) -> Formula:
    response, right, family, weights = read_sides(text, columns)
    if right.kind in TESTS - {"|"} and any(part.kind in {"+", "*", ":"} for part in right.parts):
        raise InputError(f"All of {right.text} would be one test. Put I() around the comparison, as in I(x > 5).")
    if not response.names():
        raise InputError(f"The response, {response.text}, must use a column of the data.")
    expansion = _Expansion(name for name in columns if name not in response.names())
    expanded = sorted(expansion.unique(expansion.terms(right)), key=len)
    terms = tuple(tuple(sorted(term, key=expansion.seen.__getitem__)) for term in expanded)
    alone = [term for term in terms if len(term) == 1 and term[0].kind == "call" and term[0].name == "offset"]
    used = {node for term in terms for node in term}
    removed = [node for node in expansion.seen if node.kind == "call" and node.name == "offset" and node not in used]
    if removed or any(len(node.parts) != 1 for (node,) in alone):
        raise InputError("Add an offset as + offset(x), or to subtract it, + offset(-x).")
    terms, offsets = tuple(term for term in terms if term not in alone), tuple(node.parts[0] for (node,) in alone)
    formula = Formula(response, terms, expansion.intercept, offsets, family, weights)
    if response in formula.variables or set(response.names()) <= set(formula.predictors):
        raise InputError(f"The response, {response.text}, cannot also be a predictor. Remove it after the ~.")
    if not terms and not formula.intercept:
        raise InputError("The model is empty. Add a predictor or keep the intercept.")
    return formula


@lru_cache(maxsize=16)
def additive(response: str, *predictors: str) -> Formula:
    return Formula(variable(response), tuple((variable(name),) for name in predictors))
