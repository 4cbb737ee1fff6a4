"""One column's cells to numbers or text, with what a student should know about it."""

import unicodedata
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from lmassume.files.readers.grid import and_more, quoted
from lmassume.files.readers.numbers import MARKS, OTHER_NO_VALUE, Spelling

Kind = Literal["number", "text", "date"]
_ISO_DATE = r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?:[ T][0-9:.]+)?"
_OTHER_DATE = (
    r"(?:[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{1,4}|[0-9]{1,2}[- ][A-Za-z]{3,9}[- ][0-9]{2,4}"
    r"|[A-Za-z]{3,9} [0-9]{1,2}, [0-9]{4})(?: [0-9:]+)?"
)
_SERIAL_DATES = (25_569, 54_789)  # 1970 to 2050, as a spreadsheet counts days


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind  # a date is held as text
    missing: int
    note: str
    # A number in it that is probably a code for a missing value.
    code: int | None = None


@dataclass(frozen=True)
class TypedColumn:
    values: pd.Series
    kind: Kind
    notes: list[str]  # each continues the words "Column “x” "


def read_column(
    cells: pd.Series, spelling: Spelling, decimal: str, kind: str | None, na_is_missing: bool
) -> TypedColumn:
    if kind == "text":
        return TypedColumn(_as_text(cells, na_is_missing).values, "text", [])
    numbers, grouped = spelling.parse(decimal)
    strays = spelling.cells.drop(numbers.index) if len(numbers) < len(spelling.cells) else cells.iloc[:0]
    if numbers.empty and len(strays) and strays.str.fullmatch(_ISO_DATE).all():
        return _as_dates(cells, strays, kind)
    if kind is None and len(strays):
        text = _as_text(cells, na_is_missing)
        if len(numbers) >= len(strays):
            note = (
                f"is mostly numbers, but stays text because of {_first(cells[strays.index])}. "
                "Correct or empty such cells, or read the column as numbers to make them missing."
            )
            return TypedColumn(text.values, "text", [note])
        if strays.str.fullmatch(_OTHER_DATE).all():
            note = f"holds dates such as {quoted(strays.iloc[0])}, kept as text. To use them, write them as 2024-01-31."
            return TypedColumn(text.values, "date", [note])
        return text

    notes = []
    unread = cells[cells.isin(OTHER_NO_VALUE)] if len(numbers) < len(cells) else strays
    if len(unread) or len(strays):
        notes.append(f"has {_first(cells[unread.index.union(strays.index)])} in place of a number, read as missing.")
    elif numbers.empty:
        notes.append("has no values.")
    if spelling.symbol:
        notes.append(f"was read without its {spelling.symbol} {'signs' if spelling.symbol in '$€£¥%' else 'unit'}.")
    if len(grouped):
        notes.append(f"has thousands marks: {quoted(grouped.iloc[0])} was read as {numbers.get(grouped.index[0])}.")
    if "date" in str(cells.name).lower() and len(numbers) and numbers.between(*_SERIAL_DATES).all():
        notes.append("seems to hold dates as a spreadsheet's count of days, and was read as those numbers.")
    return TypedColumn(numbers.reindex(cells.index), "number", notes)


def _first(cells: pd.Series) -> str:
    return f"{quoted(cells.iloc[0])} on line {cells.index[0]}{and_more(len(cells))}"


def _as_dates(cells: pd.Series, dates: pd.Series, kind: str | None) -> TypedColumn:
    if kind is None:
        return TypedColumn(dates.reindex(cells.index), "date", [])
    days = (pd.to_datetime(dates, format="ISO8601", errors="coerce") - pd.Timestamp(0).as_unit("s")) / pd.Timedelta(
        "1D"
    )
    notes = ["holds dates, read as days since 1970-01-01."]
    if days.hasnans:
        notes.append(f"has {_first(dates[days.isna()])}, which is not in the calendar, read as missing.")
    return TypedColumn(days.reindex(cells.index), "number", notes)


def group_key(label: str) -> str:
    """The same for labels that are probably one group."""
    return unicodedata.normalize("NFKC", label).lower().replace(" ", "").rstrip(".")


def _as_text(cells: pd.Series, na_is_missing: bool) -> TypedColumn:
    notes = []
    is_na = cells.eq("NA") & na_is_missing
    if count := int(is_na.sum()):
        notes.append(
            f"has “NA” in {count:,} of its cells, read as missing. If it is a real value, turn off “NA is missing”."
        )
    if (is_mark := cells.isin(MARKS) & na_is_missing).any():
        notes.append(f"has {_first(cells[is_mark])}, read as missing. If it is a real value, turn off “NA is missing”.")
    values = cells.mask(cells.eq("") | is_na | is_mark)
    levels = values.dropna().drop_duplicates()
    keys = levels.map(group_key)
    if (repeated := keys.duplicated()).any():
        twins = levels[keys.eq(keys[repeated].iloc[0])]
        notes.append(
            f"has both {_first(twins.iloc[:1])} and {_first(twins.iloc[1:2])}, kept as different groups. "
            "If they are one group, spell them alike."
        )
    return TypedColumn(values, "text", notes)
