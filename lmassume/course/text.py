"""Reads what an instructor can edit under assets/: checked entries, and simulated figures quoted in the text."""

import re
import tomllib
from collections.abc import Callable
from dataclasses import MISSING, fields
from pathlib import Path
from typing import Any, TypeVar, get_origin
from urllib.parse import parse_qsl

from lmassume.errors import InputError
from lmassume.lab import link
from lmassume.simulation import verdicts
from lmassume.simulation.setup import Setup
from lmassume.wording import figure, percent

_Entry = TypeVar("_Entry")
_TYPES = {str: "text in quotes", bool: "true or false", int: "a whole number", list: "a list of texts"}


def read_text(file: Path) -> str:
    """Afresh each time, so that an instructor's edit shows without a restart."""
    return file.read_text(encoding="utf-8-sig", errors="replace")


def read_toml(text: str, place: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        # The nearest id above the mistake names its entry.
        line = re.search(r"line (\d+)", str(error))
        above = "\n".join(text.splitlines()[: int(line[1]) if line else None])
        entry = re.findall(r'^id *= *"(.*)"', above.rpartition("[[")[2], re.MULTILINE)
        raise InputError(f"{place}{f', entry “{entry[-1]}”' if entry else ''}: {error}.") from None


def build(kind: Callable[..., _Entry], values: dict[str, Any], place: str) -> _Entry:
    """A dataclass from a TOML table, or a message that names the place and the mistake."""
    wanted = {field.name: field for field in fields(kind)}  # type: ignore[arg-type]
    try:
        if unknown := values.keys() - wanted.keys():
            raise InputError(f"“{min(unknown)}” is not one of {', '.join(wanted)}.")
        for name, field in wanted.items():
            expected: Any = get_origin(field.type) or field.type
            required = field.default is MISSING and field.default_factory is MISSING
            value = values.get(name)
            mixed = isinstance(value, list) and not all(isinstance(each, str) for each in value)
            if (required or name in values) and (type(value) is not expected or value == "" or mixed):
                raise InputError(f"{name} must be given, as {_TYPES[expected]}.")
        return kind(**values)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def entries(kind: Callable[..., _Entry], path: Path) -> list[_Entry]:
    """The file's [[entry]] tables, each with an id of its own."""
    whole = read_toml(read_text(path), file := path.name)
    tables = whole.get("entry")
    if whole.keys() != {"entry"} or not isinstance(tables, list) or not tables:
        raise InputError(f"{file}: every entry must start with a line [[entry]].")
    names = [str(table.get("id", f"number {number}")) for number, table in enumerate(tables, 1)]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise InputError(f"{file}, entry “{repeated[0]}”: another entry has the same id.")
    return [build(kind, table, f"{file}, entry “{name}”") for name, table in zip(names, tables, strict=True)]


def setup_of(query: str) -> Setup:
    """Unlike a visitor's link, one in course text must be right."""
    setup, notes = link.from_text(query)
    if notes:
        raise InputError(notes[0])
    return setup


def with_figures(text: str) -> str:
    """Replaces each [[measure: link]] with that measure, simulated at that link's setup."""

    def simulated(found: re.Match[str]) -> str:
        name, query = found.groups()
        if unknown := dict(parse_qsl(query)).keys() - set(link.KEYS):
            raise InputError(f"In {found[0]}, {min(unknown)} is not a key of a link.")
        measures = verdicts.summary(setup_of(query)).measures
        if name not in measures:
            raise InputError(f"In {found[0]}, the measure must be one of {', '.join(measures)}.")
        value, error = measures[name]
        return percent(value, error if "miss" in name else 1) if "coverage" in name or "miss" in name else figure(value)

    return re.sub(r"\[\[([\w.]+): *(\S*)\]\]", simulated, text)
