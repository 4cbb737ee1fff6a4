"""Checks what people write: a number in a link or a call, and the entries of an instructor's TOML file."""

import re
import tomllib
from collections.abc import Callable
from dataclasses import MISSING, fields
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, get_origin

from lmassume.errors import InputError

_Entry = TypeVar("_Entry")
_TYPES = {
    str: "text in quotes",
    bool: "true or false",
    int: "a whole number",
    float: "a number, without quotes",
    list: "a list of texts",
}


class Range(NamedTuple):
    low: float
    high: float
    whole: bool = False

    def check(self, name: str, value: Any) -> Any:
        is_number = isinstance(value, Real) and not isinstance(value, bool)
        if not (is_number and self.low <= value <= self.high and not (self.whole and value % 1)):
            noun = "a whole number" if self.whole else "a number"
            low, high = (f"{end:,}" if isinstance(end, int) else f"{end:g}" for end in (self.low, self.high))
            raise InputError(f"{name} must be {noun} from {low} to {high}; got {str(value).removesuffix('.0')[:30]}.")
        return int(value) if self.whole else float(value) + 0.0


def read_text(file: Path) -> str:
    """Afresh each time, so that an instructor's edit shows without a restart."""
    try:
        return file.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise InputError(f"{file.name} cannot be read: {error.strerror}.") from None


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
            if expected is float and type(value) is int:
                value = 0.0  # TOML tells 2 from 2.0, and a person need not.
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
    if whole.keys() != {"entry"} or not isinstance(tables, list) or {type(each) for each in tables} != {dict}:
        raise InputError(f"{file}: every entry must start with a line [[entry]].")
    names = [str(table.get("id", f"number {number}")) for number, table in enumerate(tables, 1)]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise InputError(f"{file}, entry “{repeated[0]}”: another entry has the same id.")
    return [build(kind, table, f"{file}, entry “{name}”") for name, table in zip(names, tables, strict=True)]
