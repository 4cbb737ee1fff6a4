"""A setup as the query of a link, and back. Old links must keep showing the same sample."""

import base64
import hashlib
from collections.abc import Mapping
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl, urlencode

from lmassume.errors import InputError
from lmassume.simulation.setup import FEWEST_KEPT, MAX_EDITS, RANGES, Move, Range, Setup

KEYS = ("scenario", "kind", "severity", "n", "noise", "level", "seed", "remedy", "move", "omit")
_ALWAYS = ("scenario", "kind", "severity", "n", "seed")
_COORDINATE = Range(-1_000_000, 1_000_000)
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
    moves = {}
    for entry in entries:
        if len(parts := entry.split(":")) != 3:
            raise InputError(f"A moved point is written row:x:y; got “{entry[:30]}”.")
        row = _number("A row", parts[0], rows)
        moves[row] = Move(row, _number("x", parts[1], _COORDINATE), _number("y", parts[2], _COORDINATE))
    return replace(setup, move=tuple(moves.values()))


def _with(setup: Setup, key: str, text: str) -> Setup:
    if key in {"move", "omit"}:
        return _edited(setup, key, text)
    if key == "scenario":
        return Setup(text)
    return replace(setup, **{key: _number(key, text, RANGES[key]) if key in RANGES else text})  # type: ignore[arg-type]


def from_query(query: Mapping[str, str]) -> tuple[Setup, list[str]]:
    """The setup, and a note for each value that had to fall back to its default."""
    setup, notes = _DEFAULT, []
    if query.get("mystery"):
        try:
            query = {**_unveiled(query["mystery"]), **query}
        except InputError as error:
            notes.append(str(error))
    for key in KEYS:
        if text := query.get(key, ""):
            try:
                setup = _with(setup, key, text)
            except InputError as error:
                notes.append(f"The link's {key} was ignored: {error}")
    return setup, notes


def _masked(text: bytes, salt: bytes) -> bytes:
    return bytes(a ^ b for a, b in zip(text, hashlib.shake_128(salt).digest(len(text)), strict=True))


def _salt(text: bytes) -> bytes:
    return hashlib.shake_128(text).digest(3)


def mystery(setup: Setup) -> str:
    """A token that keeps the scenario out of sight. It is no secret. Padding hides the length of the names."""
    query = to_query(setup)
    text = "|".join(query.get(key, "") for key in KEYS).ljust(60).encode()
    return base64.urlsafe_b64encode(_salt(text) + _masked(text, _salt(text))).decode().rstrip("=")


def _unveiled(token: str) -> dict[str, str]:
    try:
        raw = base64.urlsafe_b64decode(token + "==")
    except ValueError:
        raw = b""
    text = _masked(raw[3:], raw[:3])
    if _salt(text) != raw[:3]:
        raise InputError("This mystery link is incomplete, so the valid scenario is shown. Copy the whole link again.")
    return dict(zip(KEYS, text.decode(errors="replace").rstrip().split("|"), strict=False))


def from_text(text: str) -> tuple[Setup, list[str]]:
    return from_query(dict(parse_qsl(text.partition("?")[2] if "?" in text else text)))
