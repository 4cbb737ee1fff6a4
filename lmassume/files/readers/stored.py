"""Columns that arrive with types and labels of their own, made into the few kinds that a model uses."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from lmassume.errors import InputError
from lmassume.files.readers.grid import and_more, quoted
from lmassume.files.readers.limits import MAX_CHARACTERS, MAX_ROWS, MAX_SHEET_CELLS, at_most, check_shape

DAY = 86_400


@dataclass(frozen=True, eq=False)
class Stored:
    frame: pd.DataFrame
    notes: tuple[str, ...]
    name: str | None = None  # of the data frame, where a file can hold several
    names: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Variable:
    name: str
    values: pd.Series  # float64 or text, or already of its final type
    labels: Mapping[Any, str] = field(default_factory=dict)
    missing: Sequence[tuple[Any, Any]] = ()  # ranges of codes that stand for no answer
    notes: Sequence[str] = ()


def check_table(rows: int, columns: int) -> None:
    at_most(rows, MAX_ROWS, "rows")
    check_shape(rows, columns, MAX_SHEET_CELLS)


def assemble(variables: Iterable[Variable]) -> Stored:
    columns: dict[str, pd.Series] = {}
    notes, characters = [], 0
    for position, variable in enumerate(variables, start=1):
        name = stem = variable.name.strip() or f"V{position}"
        copies = 0
        while name in columns:
            copies += 1
            name = f"{stem}.{copies}"
        if copies or not variable.name.strip():
            notes.append(f"Named column {position} {quoted(name)}, as its name is blank or repeated.")
        columns[name], own_notes = _settle(variable)
        notes += [f"Column {quoted(name)} {note}" for note in (*variable.notes, *own_notes)]
        if columns[name].dtype == "str":
            characters += int(columns[name].str.len().sum())
            at_most(characters, MAX_CHARACTERS, "characters of text")
    frame = pd.DataFrame(columns)
    if frame.empty:
        raise InputError("The table has no rows of data, or no columns of numbers or text. Check that it is the one.")
    return Stored(frame, tuple(notes))


def iso_dates(seconds: pd.Series, zone: str = "UTC") -> pd.Series:
    """Seconds since 1970 as a workbook's dates are written: with a time only where it is not midnight."""
    known = seconds[seconds.abs() < 1e13]
    stamps = pd.DatetimeIndex((known.to_numpy() * 1000).round().astype("int64").astype("datetime64[ms]"))
    local = stamps.tz_localize("UTC").tz_convert(zone).tz_localize(None).to_numpy()
    text = pd.Series(np.datetime_as_string(local, unit="ms"), known.index, dtype="str")
    return text.str.removesuffix(".000").str.removesuffix("T00:00:00").str.replace("T", " ").reindex(seconds.index)


def declared_missing(count: int, first: str) -> str:
    return f"has a code that the file declares missing in {count:,} of its cells: {first}. Read as missing."


def _settle(variable: Variable) -> tuple[pd.Series, list[str]]:
    values, labels, notes = variable.values, variable.labels, []
    declared = pd.Series(False, values.index)
    for low, high in variable.missing:
        declared |= values.between(low, high)
    if declared.any():
        codes = values[declared].unique()
        notes.append(declared_missing(int(declared.sum()), quoted(_code(codes[0])) + and_more(len(codes))))
        values = values.mask(declared)
    if values.dtype == "str":
        values = values.mask(values.str.strip() == "")
    observed = sorted(values.dropna().unique()) if labels else []
    labelled = [code for code in observed if labels.get(code, "").strip()]
    if labelled and len(labelled) == len(observed):
        # A label that nobody chose still has its place in the order.
        codes = sorted(
            code for code, label in labels.items()
            if label.strip() and isinstance(code, str) == isinstance(observed[0], str)
            and not any(low <= code <= high for low, high in variable.missing)
        )  # fmt: skip
        uses = Counter(labels[code] for code in codes)  # two codes with one label are still two groups
        levels = [labels[code] + (f" ({_code(code)})" if uses[labels[code]] > 1 else "") for code in codes]
        positions = pd.Index(codes).get_indexer(pd.Index(values))
        return pd.Series(pd.Categorical.from_codes(positions, pd.Index(levels))), notes
    if labelled:
        example = f"{_code(labelled[0])} is {quoted(labels[labelled[0]])}"
        notes.append(f"has labels for only some of its values ({example}), so it keeps its codes.")
    if values.dtype == "float64" and values.abs().lt(2**53).all() and values.eq(values.round()).all():
        values = values.astype("int64")
    return values, notes


def _code(code: object) -> str:
    return str(code).removesuffix(".0") if isinstance(code, float) else str(code)
