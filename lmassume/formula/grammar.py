"""Formula text to a syntax tree. The text is only ever parsed, never run."""

import json
import re
from dataclasses import dataclass, field
from functools import cache

import numpy as np
from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from lmassume.errors import InputError

MAX_LENGTH, MAX_DEPTH = 500, 20

GRAMMAR = r"""
    ?start: formula
    ?formula: either | either TILDE either -> binary
    ?either: both | either OR both -> binary
    ?both: negation | both AND negation -> binary
    ?negation: test | NOT negation -> unary
    ?test: sum | sum COMPARE sum -> binary
    ?sum: product | sum (PLUS | MINUS) product -> binary
    ?product: among | product (TIMES | OVER) among -> binary
    ?among: cross | among IN cross -> binary
    ?cross: signed | cross COLON signed -> binary
    ?signed: power | (PLUS | MINUS) signed -> unary
    ?power: atom | atom HAT signed -> binary
    ?atom: NUMBER -> number
        | WORD -> word
        | QUOTED -> quoted
        | TEXT -> text
        | "(" either ")" -> group
        | WORD "(" (argument ("," argument)*)? ")" -> call
    ?argument: formula | WORD "=" formula -> keyword
    TILDE: "~"
    OR: "|"
    AND: "&"
    NOT: "!"
    IN: "%in%"
    COMPARE: /[<>]=?|[=!]=/
    TEXT: /"([^"\\]|\\["'\\])*"|'([^'\\]|\\["'\\])*'|“[^”]*”/
    PLUS: "+"
    MINUS: "-" | "\u2212"
    TIMES: "*"
    OVER: "/"
    COLON: ":"
    HAT: "^"
    NUMBER.2: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?/
    WORD: /([^\W\d]|\.)[\w.\u0300-\u036f]*/
    QUOTED: /`([^`\\]|\\.)+`/s
    %ignore /\s+/
    %ignore /#.*/
"""

_RESERVED = frozenset(
    "if else repeat while function for in next break TRUE FALSE NULL Inf NaN NA . ...".split()  # noqa: SIM905
)
_HINTS = {
    "%": 'The only % operator is %in%, as in I(g %in% c("a", "b")).',
    "[": "A formula cannot pick rows or columns with [ ]. Write the column's name alone.",
    "&&": "Write & for “and”.",
    "||": "Write | for “or”.",
    "$": "Write the column's name alone, without the data frame and the $.",
    "**": "Write a power with ^ inside I(), as in I(x^2).",
    '"': "A quotation mark is not closed. A name with spaces goes in backticks, as in `body mass`.",
    "'": "A quotation mark is not closed. A name with spaces goes in backticks, as in `body mass`.",
}
NO_TILDE = "A formula has a response, one ~ and the predictors, as in y ~ x + z."
TESTS = frozenset({"<", "<=", ">", ">=", "==", "!=", "&", "|", "!"})


@dataclass(frozen=True)
class Node:
    """`kind` is name, number, text, logical, dot, call, keyword, group or an operator. `text` is as R prints it."""

    kind: str
    text: str
    name: str = field(default="", compare=False)
    parts: tuple["Node", ...] = field(default=(), compare=False)
    depth: int = field(default=0, compare=False)

    def names(self) -> list[str]:
        """The columns that it reads, in order."""
        if self.kind == "name":
            return [self.name]
        return [name for part in self.parts for name in part.names()]


def r_number(value: float) -> str:
    """As R prints it: fixed notation unless scientific is shorter."""
    fixed = np.format_float_positional(value, precision=15, fractional=False, trim="-")
    scientific = np.format_float_scientific(value, precision=14, trim="-", exp_digits=2)
    return fixed if len(fixed) <= len(scientific) else scientific


def r_name(name: str) -> str:
    # Python counts signs such as ₂ and ² as word characters, and R does not.
    is_plain = all(letter.isalpha() or letter.isascii() for letter in name)
    if is_plain and re.fullmatch(r"([^\W\d_]|\.(?!\d))[\w.]*", name) and name not in _RESERVED:
        return name
    return "`" + name.replace("\\", "\\\\").replace("`", "\\`") + "`"


def variable(name: str) -> Node:
    return Node("name", r_name(name), name)


def number(value: float) -> Node:
    if not np.isfinite(value):
        raise InputError("A number in the formula is too large.")
    return Node("number", r_number(value), repr(float(value)))


def combine(kind: str, *parts: Node, name: str = "") -> Node:
    texts = [part.text for part in parts]
    chained = len(parts) == 2 and kind in {"+", "-", "*", "/", ":", "~"}
    depth = max((part.depth for part in parts), default=0) + (not chained)
    if depth > MAX_DEPTH:
        raise InputError(f"A formula can nest at most {MAX_DEPTH} levels deep.")
    if kind in {"call", "group"}:
        text = f"{name}({', '.join(texts)})"
    elif kind == "keyword":
        text = f"{name} = {texts[0]}"
    elif len(parts) == 1:
        text = kind + texts[0]
    else:
        text = (kind if kind in {"/", ":", "^"} else f" {kind} ").join(texts)
    return Node(kind, text, name, parts, depth)


def call(function: str, *arguments: Node) -> Node:
    return combine("call", *arguments, name=function)


@v_args(inline=True)
class _Build(Transformer[Token, Node]):
    def binary(self, left: Node, sign: Token, right: Node) -> Node:
        return combine(sign.replace("−", "-"), left, right)

    def unary(self, sign: Token, operand: Node) -> Node:
        return combine(sign.replace("−", "-"), operand)

    def number(self, token: Token) -> Node:
        return number(float(token))

    def word(self, token: Token) -> Node:
        special = {".": "dot", "TRUE": "logical", "FALSE": "logical"}
        return Node(special[token], str(token), str(token)) if token in special else variable(str(token))

    def quoted(self, token: Token) -> Node:
        return variable(re.sub(r"\\(.)", r"\1", token[1:-1], flags=re.S))

    def text(self, token: Token) -> Node:
        value = token[1:-1] if token[0] == "“" else re.sub(r"\\(.)", r"\1", token[1:-1])
        if not value.isprintable():
            raise InputError("Text in quotation marks cannot hold a line break or another invisible character.")
        return Node("text", json.dumps(value, ensure_ascii=False), value)

    def group(self, inner: Node) -> Node:
        return combine("group", inner)

    def call(self, function: Token, *arguments: Node) -> Node:
        return call(str(function), *arguments)

    def keyword(self, key: Token, value: Node) -> Node:
        return combine("keyword", value, name=str(key))


@cache
def _parser() -> Lark:
    return Lark(GRAMMAR, parser="lalr", transformer=_Build())


def parse_tree(text: str) -> Node:
    """Without any assignment in front, such as "m <-"."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"A formula can have at most {MAX_LENGTH} characters; this one has {len(text):,}.")
    text = re.sub(r"\A\s*[\w.]+\s*(?:<-|=(?=\s*(?:lm|glm|aov)\())", "", text)
    try:
        tree: Node = _parser().parse(text)  # type: ignore[assignment]
    except UnexpectedInput as error:
        raise InputError(_explain(text, error)) from None
    return tree


def _explain(text: str, error: UnexpectedInput) -> str:
    bare = re.sub(r"""`[^`]*`|"[^"]*"|'[^']*'""", "", text)
    if bare.count("~") != 1 or bare.strip().startswith("~"):
        return NO_TILDE
    for sign, hint in _HINTS.items():
        if sign in bare:
            return hint
    if bare.count("(") != bare.count(")"):
        return "The formula's brackets do not match: count the ( and the )."
    if getattr(getattr(error, "token", None), "type", "") == "$END":
        return "The formula stops too early: something must follow its last sign."
    rest = text[error.pos_in_stream :][:20]
    if rest.startswith("="):
        return 'To test for equality, write ==, as in I(g == "a").'
    return f"The formula cannot be read from “{rest}”. Join terms with +, and put a name with spaces in backticks."
