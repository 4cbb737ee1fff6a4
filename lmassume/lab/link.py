"""A setup as the query of a link, and back. Old links must keep showing the same sample."""

import base64
import hashlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, quote, unquote, urlencode

from lmassume.entries import Range
from lmassume.errors import InputError
from lmassume.simulation import settings
from lmassume.simulation.setup import FEWEST_KEPT, MAX_EDITS, RANGES, Move, Setup

# A mystery token lists the values in this order, so a new key goes last.
KEYS = (
    *("scenario", "kind", "severity", "n", "noise", "level", "seed", "remedy", "move", "omit"),
    *("setting", "intercept", "slope", "xmin", "xmax", "xname", "yname"),
)
_ALWAYS = ("scenario", "kind", "severity", "n", "seed")
_FEWEST_IN_TOKEN = 10
_DEFAULT = Setup()


def _written(value: Any) -> str:
    if isinstance(value, tuple):
        return (":" if isinstance(value, Move) else ",").join(map(_written, value))
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)


def to_query(setup: Setup) -> dict[str, str]:
    wanted = [key for key in KEYS if key in _ALWAYS or getattr(setup, key) != getattr(_DEFAULT, key)]
    return {key: _written(getattr(setup, key)) for key in wanted}


def to_text(query: Mapping[str, str]) -> str:
    return urlencode(query, safe=":,")


def address(page: str, setup: Setup) -> str:
    return f"{page}?{to_text(to_query(setup))}"


def _number(name: str, text: str, allowed: Range) -> Any:
    try:
        value: Any = float(text)
    except ValueError:
        value = f"“{text}”"
    return allowed.check(name, value)


def _edited(setup: Setup, key: str, text: str) -> Setup:
    rows, entries = Range(1, setup.n, whole=True), text.split(",")
    if len(entries) + len(setup.move) > MAX_EDITS:
        raise InputError(f"At most {MAX_EDITS} points can be moved or left out.")
    if key == "omit":
        omitted = tuple(sorted({_number("A row", entry, rows) for entry in entries}))
        if setup.n - len(omitted) < FEWEST_KEPT:
            raise InputError(f"At least {FEWEST_KEPT} points must stay in the fit.")
        return replace(setup, omit=omitted)
    moves, example = {}, setup.example
    # A point may go far from the rest, but not so far that they are lost in rounding.
    across, up = (
        Range(middle - reach, middle + reach)
        for middle, reach in (
            (example.xmin, 2e4 * example.width),
            (example.intercept + example.slope * example.xmin, 2e6 * example.noise),
        )
    )
    for entry in entries:
        if len(parts := entry.split(":")) != 3:
            raise InputError(f"A moved point is written row:x:y; got “{entry[:30]}”.")
        row = _number("A row", parts[0], rows)
        moves[row] = Move(row, _number("x", parts[1], across), _number("y", parts[2], up))
    return replace(setup, move=tuple(moves.values()))


def _value(key: str, text: str) -> Any:
    if key in settings.NAMES:
        return settings.check_name(key, text)
    return _number(key, text, RANGES[key]) if key in RANGES else text


class Mistake(NamedTuple):
    keys: str
    cause: str

    @property
    def note(self) -> str:
        return f"The link's {self.keys} {'were' if ' and ' in self.keys else 'was'} ignored: {self.cause}"


def _with_line(setup: Setup, numbers: dict[str, float]) -> tuple[Setup, list[Mistake]]:
    """These numbers make sense only together, so those that clash fall back together."""
    causes: list[str] = []
    for dropped in ((), ("xmin", "xmax"), ("noise",), tuple(numbers)):
        kept: dict[str, Any] = {key: value for key, value in numbers.items() if key not in dropped}
        try:
            setup = replace(setup, **kept)
            break
        except InputError as error:
            causes.append(str(error))
    return setup, [Mistake(" and ".join(key for key in numbers if key not in kept), cause) for cause in causes[:1]]


def read(query: Mapping[str, str]) -> tuple[Setup, list[Mistake]]:
    """Each mistaken value falls back to its default."""
    setup, mistakes, numbers = _DEFAULT, [], {}
    if query.get("mystery"):
        try:
            query = {**_unveiled(query["mystery"]), **query}
        except InputError as error:
            mistakes.append(Mistake("mystery", str(error)))

    @contextmanager
    def noted(key: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            mistakes.append(Mistake(key, str(error)))

    given = {key: query[key] for key in KEYS if query.get(key)}
    edits = {key: given.pop(key) for key in ("move", "omit") if key in given}
    for key, text in given.items():
        with noted(key):
            if key in settings.NUMBERS:
                numbers[key] = _value(key, text)
            else:
                setup = Setup(text) if key == "scenario" else replace(setup, **{key: _value(key, text)})
    if numbers:
        setup, clashes = _with_line(setup, numbers)
        mistakes += clashes
    for key, text in edits.items():
        with noted(key):
            setup = _edited(setup, key, text)
    return setup, mistakes


def from_query(query: Mapping[str, str]) -> tuple[Setup, list[str]]:
    """The setup, and a note for each value that had to fall back to its default."""
    setup, mistakes = read(query)
    return setup, [each.note for each in mistakes]


def _masked(text: bytes, salt: bytes) -> bytes:
    return bytes(a ^ b for a, b in zip(text, hashlib.shake_128(salt).digest(len(text)), strict=True))


def _salt(text: bytes) -> bytes:
    return hashlib.shake_128(text).digest(3)


def mystery(setup: Setup) -> str:
    """A token that keeps the scenario out of sight. It is no secret. Padding hides the length of the names."""
    query = to_query(setup)
    values = [quote(query.get(key, ""), safe=":,+") for key in KEYS]
    while len(values) > _FEWEST_IN_TOKEN and not values[-1]:
        values.pop()
    text = "|".join(values).ljust(60).encode()
    return base64.urlsafe_b64encode(_salt(text) + _masked(text, _salt(text))).decode().rstrip("=")


def _unveiled(token: str) -> dict[str, str]:
    try:
        raw = base64.urlsafe_b64decode(token + "==")
    except ValueError:
        raw = b""
    text = _masked(raw[3:], raw[:3])
    if _salt(text) != raw[:3]:
        raise InputError("It is incomplete, so the valid scenario is shown. Copy the whole link again.")
    return dict(zip(KEYS, map(unquote, text.decode(errors="replace").rstrip().split("|")), strict=False))


def from_text(text: str) -> tuple[Setup, list[str]]:
    return from_query(dict(parse_qsl(text.partition("?")[2] if "?" in text else text)))
